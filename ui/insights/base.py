"""A look inside the algorithm, in the card beside the chart."""

from typing import ClassVar

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QMouseEvent

from ui.run.canvas import Canvas
from ui.run.handle import RunHandle


class InsightView(Canvas):
    """Draws `latest.insight`, or anything else that its link knows.

    The card paints the title and the background. The area is about 280 by 170 at scale 1 in the
    smallest window. A view is made anew for each run, and repainted a few times a second.
    """

    title: ClassVar[str]
    animated: ClassVar[bool] = False
    """Whether it follows the stage's replay, and so is repainted at every tick."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.setAccessibleName(self.title)

    def ready(self) -> bool:
        return super().ready() and (self.run.replay is not None or not self.animated)

    def caption(self) -> str:
        """A few words beside the title, such as `one dot a walker`. Asked only when ready."""
        return ""


class PointedView(InsightView):
    """A view that tells more about whatever is under `pointer`."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.setMouseTracking(True)
        self.pointer: QPointF | None = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.update()
