"""Each arm's chance of being pulled next."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api.bandit import Choice
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.theme import look


class ArmChoice(InsightView):
    title = "Chances"

    def caption(self) -> str:
        many = self.latest.spec.settings["world"]["runs"] > 1
        return "in the first run" if many else "of each arm, next pull"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        choice = self.latest.insight
        assert isinstance(choice, Choice)
        line, width = paint.text_height("small"), area.width() / len(choice.chances)
        floor = area.bottom() - line - look.px(3)
        tallest = floor - area.top() - line - look.px(2)
        roomy = width > paint.text_width("100%", "small", True)
        for arm, chance in enumerate(choice.chances.tolist()):
            x, half = area.left() + (arm + 0.5) * width, min(width * 0.36, look.px(30))
            paint.panel(painter, QRectF(x - half, floor - tallest, 2 * half, tallest), "well", 3)
            top = floor - tallest * chance
            paint.panel(painter, QRectF(x - half, top, 2 * half, floor - top), "crowd", 3)
            paint.text(painter, x, area.bottom(), str(arm + 1), "small", "muted", anchor=(0.5, 1))
            words = "<1" if 0 < chance < 0.005 else f"{100 * chance:.0f}"
            words += "%" * roomy
            paint.text(painter, x, top - look.px(2), words, "small", bold=True, anchor=(0.5, 1))
        painter.setPen(look.pen("border"))
        painter.drawLine(QPointF(area.left(), floor), QPointF(area.right(), floor))


VIEW = ArmChoice
