"""The base classes of the views in the card beside the chart."""

from typing import ClassVar, Generic, TypeVar, cast

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QMouseEvent

from algorithms.api import Insight
from ui.run.canvas import Canvas
from ui.run.handle import RunHandle

T = TypeVar("T", bound=Insight)


class InsightView(Canvas):
    """Draws `latest.insight`, or anything else that the run handle holds.

    The card paints the title and the background. The area is about 280 by 170 at scale 1 in the
    smallest window. Each run gets new views, which are repainted a few times a second.
    """

    title: ClassVar[str]
    subtitle: ClassVar[str] = ""  # a few words beside the title, such as `one cell a state`
    animated: ClassVar[bool] = False  # True if it follows the replay, and is repainted at each tick

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.setAccessibleName(self.title)

    def ready(self) -> bool:
        return super().ready() and (self.run.replay is not None or not self.animated)

    def caption(self) -> str:
        """The subtitle, which a view may work out from the run. Only called when `ready()`."""
        return self.subtitle


class AlgorithmView(InsightView, Generic[T]):
    """A view that names the type of insight that it draws, as in `AlgorithmView[EliteMap]`."""

    @property
    def insight(self) -> T:
        return cast(T, self.latest.insight)


class PointedView(InsightView):
    """A view that tracks the mouse in `pointer`, so that it can describe what is under it."""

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
