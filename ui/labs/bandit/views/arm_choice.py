"""Each arm's chance of being pulled next."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api.bandit import ArmEstimates
from ui.insights.base import AlgorithmView
from ui.kit import paint
from ui.kit.notes import draw_note, draw_title
from ui.kit.theme import look


class ArmChoice(AlgorithmView[ArmEstimates]):
    title = "Chances"

    def caption(self) -> str:
        many = self.latest.spec.settings["world"]["runs"] > 1
        return "in the first run" if many else "of each arm, next pull"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        chances = self.insight.chances
        line, width = paint.text_height("small"), area.width() / len(chances)
        floor = area.bottom() - line - look.px(3)
        tallest = floor - area.top() - line - look.px(2)
        unit = "%" if width > paint.text_width("100%", "small", True) else ""
        for arm, chance in enumerate(chances.tolist()):
            x, half = area.left() + (arm + 0.5) * width, min(width * 0.36, look.px(30))
            paint.panel(painter, QRectF(x - half, floor - tallest, 2 * half, tallest), "well", 3)
            top = floor - tallest * chance
            paint.panel(painter, QRectF(x - half, top, 2 * half, floor - top), "crowd", 3)
            draw_note(painter, x, area.bottom(), str(arm + 1), "bottom")
            words = "<1" if 0 < chance < 0.005 else f"{100 * chance:.0f}"
            draw_title(painter, x, top - look.px(2), words + unit, "bottom")
        painter.setPen(look.pen("border"))
        paint.lines(painter, [area.left(), floor, area.right(), floor])


VIEW = ArmChoice
