"""A stage with clickable areas."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from ui.kit import paint
from ui.kit.widgets import show_hand
from ui.labs.stage import R, ReplayStage
from ui.run.handle import RunHandle


class ButtonStage(ReplayStage[R]):
    """`draw` registers the clickable areas at every paint. Give each one a key in `shortcuts`."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.targets: dict[str, tuple[QRectF, Callable[[], object]]] = {}
        self.hovered: str | None = None
        self.pointer: QPointF | None = None
        self.setMouseTracking(True)

    def add_target(self, name: str, box: QRectF, action: Callable[[], object]) -> bool:
        """Make a box clickable, and return whether the pointer is over it."""
        self.targets[name] = box, action
        return name == self.hovered

    def add_move_target(self, name: str, box: QRectF, action: int) -> bool:
        """Make a box take one of the world's actions, unless that would make a race unfair."""
        return not self.contender and self.add_target(name, box, partial(self.run.move, action))

    def button(
        self, painter: QPainter, corner: QPointF, words: str, action: Callable[[], object]
    ) -> QRectF:
        """Paint a clickable button whose bottom right is at `corner`, and return its box."""
        colour = "text" if words == self.hovered else "accent"
        box = paint.pill(painter, corner.x(), corner.y(), words, colour, role="body", anchor=(1, 1))
        self.add_target(words, box, action)
        return box

    def compose(self, painter: QPainter, area: QRectF) -> None:
        self.targets = {}
        super().compose(painter, area)

    def _target_at(self, point: QPointF) -> str | None:
        return next((name for name, (box, _) in self.targets.items() if box.contains(point)), None)

    def _point_at(self, point: QPointF | None) -> None:
        self.pointer = point
        name = None if point is None else self._target_at(point)
        if name != self.hovered:
            self.hovered = name
            show_hand(self, bool(name))
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        name = self._target_at(event.position())
        if name and event.button() == Qt.MouseButton.LeftButton:
            _, action = self.targets[name]
            action()
