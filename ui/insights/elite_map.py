"""MAP-Elites' cells, coloured by fitness. Pointing at a cell puts its elite on stage."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter

from algorithms.api import Array
from algorithms.api.populations import EliteMap
from ui.insights.base import AlgorithmView
from ui.kit import paint
from ui.kit.notes import draw_note, draw_title
from ui.kit.plane import Plane, with_axes
from ui.kit.theme import look
from ui.kit.widgets import show_hand
from ui.run.handle import RunHandle

Cell = tuple[int, int]


def columns_and_rows(cells: Array) -> Array:
    """Each cell's column and row in the picture, which are its first two behaviours."""
    return np.pad(cells[:, :2], [(0, 0), (0, max(0, 2 - cells.shape[1]))])


def best_in_each_cell(insight: EliteMap) -> Array:
    """The index of the elite to show at each column and row, or -1 where there is none.

    With more than two behaviours several elites share a place, and the fittest is shown.
    """
    order = insight.elite_fitness.argsort()
    rows = np.full((insight.bins, insight.bins if insight.cells.shape[1] > 1 else 1), -1)
    np.maximum.at(rows, tuple(columns_and_rows(insight.cells)[order].T), np.arange(len(order)))
    return np.asarray(np.append(order, -1)[rows])


class EliteMapView(AlgorithmView[EliteMap]):
    title = "Map of elites"

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.box = QRectF()
        self.chosen: Cell | None = None
        self.pinned = False  # whether the user clicked the chosen cell, so its elite stays on stage
        self.setMouseTracking(True)
        self.setAccessibleDescription("Point at a cell to see its elite. Click to keep it there.")
        run.replay_changed.connect(self._unpin_after_spotlight)

    def caption(self) -> str:
        return f"{paint.number(self.insight.coverage, '%', digits=2)} filled"

    def cell_at(self, point: QPointF) -> Cell | None:
        """The filled cell under a point."""
        if not (self.ready() and self.box.contains(point)):
            return None
        rows, box = best_in_each_cell(self.insight), self.box
        shares = (point.x() - box.left()) / box.width(), (box.bottom() - point.y()) / box.height()
        across, up = (min(int(s * n), n - 1) for s, n in zip(shares, rows.shape, strict=True))
        return (across, up) if rows[across, up] >= 0 else None

    def choose(self, cell: Cell | None) -> None:
        """Put a cell's elite on stage, or go back to the population."""
        if cell == self.chosen:
            return
        self.chosen = cell
        if cell is None:
            self.run.spotlight(None)
        else:
            row = best_in_each_cell(self.insight)[cell]
            fitness = paint.number(self.insight.elite_fitness[row], self.run.lab.unit)
            self.run.spotlight(self.insight.elite_genomes[[row]], f"Elite: {fitness}")
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell = self.cell_at(event.position())
        show_hand(self, cell is not None)
        if not self.pinned:
            self.choose(cell)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        cell = self.cell_at(event.position())
        self.pinned = cell is not None and not (self.pinned and cell == self.chosen)
        self.choose(cell if self.pinned else None)

    def leaveEvent(self, event: QEvent) -> None:
        if not self.pinned:
            self.choose(None)

    def _unpin_after_spotlight(self) -> None:
        if self.pinned and not self.run.label:  # Esc or Play has ended the spotlight
            self.chosen, self.pinned = None, False
            self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        insight, unit, line = self.insight, self.run.lab.unit, paint.text_height("small")
        floor = paint.number(insight.space.fitness_floor, unit)
        words = f"QD score {paint.number(insight.qd_score)}"
        score = draw_title(painter, area.left(), area.top(), words, "top left")
        words, room = f"  from fitness above {floor}", area.right() - score.right()
        if paint.text_width(words, "small") > room:
            words = f"  from {floor}"
        draw_note(painter, score.right(), area.top(), words, "top left", room=room)

        fitness = insight.elite_fitness if len(insight.elite_fitness) else np.zeros(1)
        # The worst few elites are left out of the range, or they would use up most of the colours.
        low, high = float(np.quantile(fitness, 0.05)), float(fitness.max())
        ends = paint.number(high, unit, 2), paint.number(low, unit, 2)
        room = max(paint.text_width(words, "small") for words in (*ends, "fitness")) + look.px(24)
        picture = area.adjusted(0, line + look.px(4), -room, 0)
        self.box = box = with_axes(painter, picture, insight.space.behaviour_names, "Behaviour")

        rows = best_in_each_cell(insight)
        shares = np.append((fitness - low) / (high - low or 1), np.nan)[rows]
        painter.fillRect(box, look.colour("well"))
        painter.drawImage(box, paint.heat_image(shares.T[::-1]))
        bar = QRectF(box.right() + look.px(8), box.top(), look.px(10), box.height())
        paint.colour_scale(painter, bar, ends[0], "fitness", ends[1])

        plane, centres = Plane(painter, box), (columns_and_rows(insight.cells) + 0.5) / rows.shape
        if len(centres):
            plane.mark(centres[fitness.argmax()], "star", "#000000", 13)
        if self.chosen:
            for colour, size in (("#000000", 16), ("#ffffff", 12)):
                plane.mark((np.array(self.chosen) + 0.5) / rows.shape, "ring", colour, size)


VIEW = EliteMapView
