"""The last pull's update of an estimate, with its numbers."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sim.records.bandit import BanditMoment, Pull
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.formula import formula
from ui.kit.notes import draw_note
from ui.kit.theme import look
from ui.labs.bandit import sums

AVERAGE = r"Q \leftarrow Q + \frac{1}{n}\,(r - Q)"
CONSTANT = r"Q \leftarrow Q + \alpha\,(r - Q)"


class ArmUpdate(InsightView):
    title = "Update"

    @property
    def bandit(self) -> BanditMoment:
        assert isinstance(self.latest.request, BanditMoment)
        return self.latest.request

    def caption(self) -> str:
        last, many = self.bandit.last, self.bandit.settings["runs"] > 1
        return f"arm {last.arm + 1}{' of the first run' if many else ''}" if last else ""

    def draw(self, painter: QPainter, area: QRectF) -> None:
        pull, middle = self.bandit.last, area.center().x()
        settings = self.latest.spec.settings["algorithm"]
        averaging = settings["rate"] == "average"
        if pull:  # the setting may have changed since that pull
            pulls = int(self.bandit.choice.pulls[pull.arm])
            averaging = pull.rate == 1 / pulls and (averaging or pull.rate != settings["alpha"])
        y = area.top() + area.height() * 0.16
        formula(painter, middle, y, AVERAGE if averaging else CONSTANT, anchor=(0.5, 0.5))
        if pull is None:
            words = "Each pull moves that arm's estimate Q part of the way to its reward r."
            paint.paragraph(painter, area.adjusted(0, area.height() * 0.3, 0, 0), words)
            return
        self._draw_sum(painter, area, sums.working(pull, pulls))
        self._draw_line(painter, area, pull)

    def _draw_sum(self, painter: QPainter, area: QRectF, pieces: list[tuple[str, str]]) -> None:
        """Write the sum on one line or, if it does not fit, with its result on a second."""
        y, line = area.top() + area.height() * 0.43, paint.text_height("small")
        tall = max(line, area.height() / 6)
        box = QRectF(area.left(), y - tall / 2, area.width(), tall)
        if not sums.draw(painter, pieces, box, 0.5):
            for part, top in ((pieces[:-2], y - line), (pieces[-2:], y)):
                sums.draw(painter, part, QRectF(area.left(), top, area.width(), line), 0.5)

    def _draw_line(self, painter: QPainter, area: QRectF, pull: Pull) -> None:
        """Draw a line from the old estimate to the reward, with an arrow to the new estimate."""
        y, margin = area.top() + area.height() * 0.77, paint.text_width("reward", "small") * 0.7
        ends = [area.left() + margin, area.right() - margin]
        old, reward = (QPointF(x, y) for x in (ends if pull.reward >= pull.old else ends[::-1]))
        new, gap = old + (reward - old) * pull.rate, look.px(9)
        painter.setPen(look.pen("border", 3))
        painter.drawLine(old, reward)
        paint.mark(painter, old, "dot", "muted", look.px(10))
        paint.mark(painter, reward, "dot", "gold", look.px(12))
        paint.arrow(painter, old, new, "crowd", 3)
        draw_note(painter, old.x(), y + gap, "old Q", "top")
        draw_note(painter, reward.x(), y + gap, "reward", "top", "gold")
        draw_note(painter, new.x(), y - gap, "new Q", "bottom", "crowd")


VIEW = ArmUpdate
