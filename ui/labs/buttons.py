"""A stage with things painted on it that can be clicked."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from ui.kit import paint
from ui.kit.widgets import show_hand
from ui.labs.stage import Stage
from ui.run.handle import RunHandle


class ButtonStage(Stage):
    """`draw` offers each target anew. Give every one a key in `shortcuts` too."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.targets: dict[str, tuple[QRectF, Callable[[], object]]] = {}
        self.hovered: str | None = None
        self.setMouseTracking(True)

    def offer(self, name: str, box: QRectF, action: Callable[[], object]) -> bool:
        """Make a box clickable, and say whether the pointer is over it."""
        self.targets[name] = box, action
        return name == self.hovered

    def offer_move(self, name: str, box: QRectF, action: int) -> bool:
        """Offer to take an action by hand, except in a race, which that would make unfair."""
        return not self.contender and self.offer(name, box, partial(self.run.move, action))

    def button(
        self, painter: QPainter, corner: QPointF, words: str, action: Callable[[], object]
    ) -> QRectF:
        """Paint and offer a button, by its bottom right corner."""
        colour = "text" if words == self.hovered else "accent"
        box = paint.pill(painter, corner.x(), corner.y(), words, colour, role="body", anchor=(1, 1))
        self.offer(words, box, action)
        return box

    def compose(self, painter: QPainter, area: QRectF) -> None:
        self.targets = {}
        super().compose(painter, area)

    def _under(self, point: QPointF) -> str | None:
        return next((name for name, (box, _) in self.targets.items() if box.contains(point)), None)

    def _hover(self, name: str | None) -> None:
        if name != self.hovered:
            self.hovered = name
            show_hand(self, bool(name))
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._under(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (name := self._under(event.position())):
            self.targets[name][1]()
