"""MAP-Elites' grid, coloured by fitness. Pointing at a cell puts its elite on stage."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter

from algorithms.api import Array
from algorithms.api.populations import EliteMap
from ui.insights.optimiser import OptimiserView
from ui.kit import paint
from ui.kit.plane import Plane, with_axes
from ui.kit.theme import look
from ui.kit.widgets import show_hand
from ui.run.handle import RunHandle

Cell = tuple[int, int]


def first_two(cells: Array) -> Array:
    """Each cell's column and row in the picture."""
    return np.pad(cells[:, :2], [(0, 0), (0, max(0, 2 - cells.shape[1]))])


def best_in_each_cell(seen: EliteMap) -> Array:
    """The elite to show, by column and row, or -1. Of further behaviours, it shows the best."""
    order = seen.elite_fitness.argsort()
    rows = np.full((seen.bins, seen.bins if seen.cells.shape[1] > 1 else 1), -1)
    np.maximum.at(rows, tuple(first_two(seen.cells)[order].T), np.arange(len(order)))
    return np.asarray(np.append(order, -1)[rows])


class EliteMapView(OptimiserView[EliteMap]):
    title = "Map of elites"

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.box = QRectF()
        self.chosen: Cell | None = None
        self.pinned = False
        """Whether the chosen cell was clicked, and so stays on stage when the pointer leaves."""
        self.setMouseTracking(True)
        self.setAccessibleDescription("Point at a cell to see its elite. Click to keep it there.")
        run.replay_changed.connect(self._follow_the_stage)

    def caption(self) -> str:
        return f"{paint.number(self.seen.coverage, '%', digits=2)} filled"

    def cell_at(self, point: QPointF) -> Cell | None:
        """The filled cell under a point."""
        if not (self.ready() and self.box.contains(point)):
            return None
        rows, box = best_in_each_cell(self.seen), self.box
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
            row = best_in_each_cell(self.seen)[cell]
            fitness = paint.number(self.seen.elite_fitness[row], self.run.lab.unit)
            self.run.spotlight(self.seen.elite_genomes[[row]], f"Elite: {fitness}")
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

    def _follow_the_stage(self) -> None:
        if self.pinned and not self.run.label:  # Esc or Play has ended the spotlight
            self.chosen, self.pinned = None, False
            self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        seen, unit, line = self.seen, self.run.lab.unit, paint.text_height("small")
        floor = paint.number(seen.space.fitness_floor, unit)
        score = paint.text(
            painter,
            area.left(),
            area.top(),
            f"QD score {paint.number(seen.qd_score)}",
            "small",
            bold=True,
            anchor=(0, 0),
        )
        offset = f"  from fitness above {floor}"
        if paint.text_width(offset, "small") > area.right() - score.right():
            offset = f"  from {floor}"
        paint.text(
            painter,
            score.right(),
            area.top(),
            offset,
            "small",
            "muted",
            anchor=(0, 0),
            room=area.right() - score.right(),
        )
        fitness = seen.elite_fitness if len(seen.elite_fitness) else np.zeros(1)
        low, high = float(np.quantile(fitness, 0.05)), float(fitness.max())  # a few dire ones aside
        ends = paint.number(high, unit, 2), paint.number(low, unit, 2)
        room = max(paint.text_width(words, "small") for words in (*ends, "fitness")) + look.px(24)
        names = seen.space.behaviour_names
        self.box = box = with_axes(
            painter, area.adjusted(0, line + look.px(4), -room, 0), names, "Behaviour"
        )

        rows = best_in_each_cell(seen)
        shares = np.append((fitness - low) / (high - low or 1), np.nan)[rows]
        painter.fillRect(box, look.colour("well"))
        painter.drawImage(box, paint.heat_image(shares.T[::-1]))
        bar = QRectF(box.right() + look.px(8), box.top(), look.px(10), box.height())
        paint.colour_scale(painter, bar, ends[0], "fitness", ends[1])

        plane, centres = Plane(painter, box), (first_two(seen.cells) + 0.5) / rows.shape
        if len(centres):
            plane.mark(centres[fitness.argmax()], "star", "#000000", 13)
        if self.chosen:
            for colour, size in (("#000000", 16), ("#ffffff", 12)):
                plane.mark((np.array(self.chosen) + 0.5) / rows.shape, "ring", colour, size)


VIEW = EliteMapView
