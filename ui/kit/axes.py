"""The axes of the small charts that stages and views paint."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from algorithms.api import Array
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import look

Values = TypeVar("Values", float, Array)


@dataclass(frozen=True)
class Axes:
    """Converts values to the pixels of a box, and draws grid lines, labels and curves there."""

    box: QRectF
    x_range: tuple[float, float] = (0, 1)  # the values at the left and right edges
    y_range: tuple[float, float] = (0, 1)  # the values at the bottom and top edges
    log_y: bool = False

    def x(self, value: Values) -> Values:
        left, right = self.x_range
        return self.box.left() + (value - left) / (right - left) * self.box.width()

    def y(self, value: Values) -> Values:
        bottom, top = self.y_range
        share: Values
        if self.log_y:
            share = np.log(value / bottom) / math.log(top / bottom)
        else:
            share = (value - bottom) / (top - bottom)
        return self.box.bottom() - share * self.box.height()

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(self.x(x), self.y(y))

    def bar(self, x: float, width: float, value: float) -> QRectF:
        """The box of a bar that starts at `x` and reaches from zero up or down to `value`."""
        return QRectF(self.point(x, 0), self.point(x + width, value)).normalized()

    def x_ticks(self, spacing: float) -> list[float]:
        """Round whole numbers along the x axis, at least `spacing` pixels apart."""
        return paint.ticks(*self.x_range, self.box.width() / spacing, whole=True)

    def y_ticks(self, spacing: float) -> list[float]:
        """Round numbers along the y axis, at least `spacing` pixels apart."""
        return paint.ticks(*self.y_range, self.box.height() / spacing)

    def draw_x_grid(self, painter: QPainter, ticks: Iterable[float]) -> None:
        """Draw a sharp vertical line at each value."""
        for tick in ticks:
            line = QRectF(round(self.x(tick)), self.box.top(), 1, self.box.height())
            painter.fillRect(line, look.colour("grid"))

    def draw_y_grid(self, painter: QPainter, ticks: Iterable[float], zero: str = "grid") -> None:
        """Draw a sharp horizontal line at each value. `zero` is the colour of the line at 0."""
        for tick in ticks:
            line = QRectF(self.box.left(), round(self.y(tick)), self.box.width(), 1)
            painter.fillRect(line, look.colour("grid" if tick else zero))

    def draw_x_labels(self, painter: QPainter, labels: Mapping[float, str], gap: float = 0) -> None:
        """Write each value's label `gap` pixels below the box."""
        for tick, words in labels.items():
            draw_note(painter, self.x(tick), self.box.bottom() + gap, words, "top")

    def draw_y_labels(
        self, painter: QPainter, labels: Mapping[float, str], gap: float, inset: float = 0
    ) -> None:
        """Write each value's label `gap` pixels left of the box, at least `inset` from its ends."""
        for tick, words in labels.items():
            y = min(max(self.y(tick), self.box.top() + inset), self.box.bottom() - inset)
            draw_note(painter, self.box.left() - gap, y, words, "right")

    def draw_curve(self, painter: QPainter, x: Array, y: Array, pen: QPen) -> None:
        """Join the points with separate lines, which Qt paints far faster than one wide path."""
        ends = paint.polygon(self.x(x).repeat(2)[1:-1], self.y(y).repeat(2)[1:-1])
        painter.setPen(pen)
        painter.drawLines(ends.toList())

    def draw_band(
        self, painter: QPainter, x: Array, first: Array, second: Array, colour: QColor
    ) -> None:
        """Fill the area between two curves."""
        outline = self.x(np.append(x, x[::-1])), self.y(np.append(first, second[::-1]))
        paint.fill_with(painter, colour)
        painter.drawPolygon(paint.polygon(*outline))


def numbered(ticks: Iterable[float]) -> dict[float, str]:
    """Label each tick with its own value."""
    return {tick: paint.number(tick) for tick in ticks}
