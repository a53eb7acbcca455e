"""The footfalls of the gait on trial."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.broken_leg import Recovery
from ui.insights.base import InsightView
from ui.labs.walker.views.gait import paint_footfalls


class Limp(InsightView):
    """The six percentages at the right are the behaviour that places a gait on the map."""

    title = "Footfalls"
    subtitle = "filled while a foot is down"
    animated = True

    def draw(self, painter: QPainter, area: QRectF) -> None:
        assert isinstance(self.run.replay, Recovery)
        paint_footfalls(painter, area, self.run.replay.walk, self.run.time)


VIEW = Limp
