"""Where a map's cells lie on the stage, and the colours of the marks laid over them."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from algorithms.api import Array
from sim.records.grid import MOVES
from ui.kit.theme import look

INK, PAPER, STONE, AGENT, CHOSEN = "#18202b", "#ffffff", "#8c96a3", "#ee6a10", "#d6249f"
"""These are drawn over viridis colours, so like viridis they are the same in every theme."""
HEADINGS = tuple(QPointF(right, down) for down, right in MOVES)


@dataclass(frozen=True)
class Board:
    """Converts between a map's states and the stage's pixels."""

    rows: int
    columns: int
    left: float
    top: float
    size: float

    @classmethod
    def within(cls, area: QRectF, shape: tuple[int, int]) -> "Board":
        """The largest board that fits, centred, with whole pixels unless its cells are tiny."""
        rows, columns = shape
        size = max(0.1, min(area.width() / columns, area.height() / rows, look.px(190)))
        size = math.floor(size) if size > 8 else size
        corner = area.center() - QPointF(columns, rows) * size / 2
        return cls(rows, columns, round(corner.x()), round(corner.y()), size)

    @property
    def box(self) -> QRectF:
        return QRectF(self.left, self.top, self.columns * self.size, self.rows * self.size)

    def cell(self, state: int) -> QRectF:
        row, column = divmod(int(state), self.columns)
        size = self.size
        return QRectF(self.left + column * size, self.top + row * size, size, size)

    def centres(self, states: Array) -> tuple[Array, Array]:
        rows, columns = np.divmod(states, self.columns)
        return self.left + (columns + 0.5) * self.size, self.top + (rows + 0.5) * self.size

    def triangle(self, state: int, action: int) -> QPolygonF:
        box = self.cell(state)
        corners = box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()
        return QPolygonF([box.center(), corners[action], corners[(action + 1) % 4]])

    def at(self, point: QPointF) -> tuple[int, int] | None:
        """The state and the action whose triangle contains a point."""
        column, x = divmod((point.x() - self.left) / self.size, 1)
        row, y = divmod((point.y() - self.top) / self.size, 1)
        if not (0 <= row < self.rows and 0 <= column < self.columns):
            return None
        towards = [down * (y - 0.5) + right * (x - 0.5) for down, right in MOVES]
        return int(row * self.columns + column), towards.index(max(towards))
