"""The footfalls of the gait on trial."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.broken_leg import Recovery
from ui.insights.base import InsightView
from ui.labs.walker.footfalls import paint_footfalls


class Limp(InsightView):
    """The six shares at its right are a gait's behaviour."""

    title = "Footfalls"
    animated = True

    def caption(self) -> str:
        return "filled while a foot is down"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        assert isinstance(self.run.replay, Recovery)
        paint_footfalls(painter, area, self.run.replay.walk, self.run.time)


VIEW = Limp
