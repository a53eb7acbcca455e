"""The footfalls of the walker that the stage follows."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import look
from ui.labs.walker.footfalls import paint_footfalls
from ui.labs.walker.profile import followed
from ui.labs.walker.wording import fate


class Gait(InsightView):
    """A trot shows as diagonal legs keeping time, and a bound as each pair doing so."""

    title = "Footfalls"
    animated = True

    def caption(self) -> str:
        return f"{followed(self.run).name}: feet on the ground"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        entrant, line = followed(self.run).entrant, paint.text_height("small") + look.px(4)
        paint_footfalls(painter, area.adjusted(0, 0, 0, -line), entrant.walk, self.run.time)
        words, room = fate(entrant), area.width()
        draw_note(painter, area.left(), area.bottom(), words, "bottom left", "text", room=room)


VIEW = Gait
