"""Painting on the map, with undo. Each finished stroke is a live change of the run's map."""

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from sim.records.grid import WALL, GridMap
from sim.records.grid_file import read_map
from ui.kit.drawings import Drawings
from ui.kit.edit_history import EditHistory
from ui.run.handle import RunHandle

PATIENCE = 1500
"""Milliseconds for which a draft is shown while the run takes it up, or refuses it."""


def _describe(grid: GridMap) -> str:
    (height, width), walls = grid.shape, int(grid.where(WALL).sum())
    return f"{height} × {width}, {walls:,} wall{'s' * (walls != 1)}"


DRAWINGS = Drawings("grids", lambda grid: grid.text + "\n", read_map, _describe)


class Editor(QObject):
    changed = Signal()

    def __init__(self, run: RunHandle, parent: QObject) -> None:
        super().__init__(parent)
        self.run = run
        self.brush: str | float | None = None
        """The kind of cell that the mouse paints, or an exit's reward; None to select cells."""
        self.history = EditHistory.of_page(DRAWINGS, run)
        self._actual: GridMap | None = None
        self._draft: GridMap | None = None
        self._stroke: tuple[GridMap, int] | None = None
        """The map before the stroke under way, and the cell that it has reached."""
        self._timer = QTimer(self, singleShot=True, interval=PATIENCE)
        self._timer.timeout.connect(self._drop_draft)

    @property
    def grid(self) -> GridMap:
        """The map to show."""
        grid = self._draft or self._actual
        assert grid is not None
        return grid

    @property
    def painting(self) -> bool:
        """Whether a brush is in hand."""
        return self.brush is not None

    def follow(self, grid: GridMap) -> None:
        """This is the run's map now."""
        if grid != self._actual and self._draft is None:  # not by an edit of this editor's
            self.history.arrive(grid)
        self._actual = grid
        if grid == self._draft and not self._stroke:
            self._draft = None
        self.changed.emit()

    def choose(self, brush: str | float | None) -> None:
        """Take up a brush, or put it down."""
        self.brush = brush
        self.changed.emit()

    def paint(self, state: int) -> None:
        """Begin a stroke at a cell, or carry it on to there without gaps."""
        assert self.brush is not None
        self._timer.stop()
        before, last = self._stroke or (self.grid, state)
        self._stroke, width = (before, state), before.shape[1]
        ends = np.array([divmod(last, width), divmod(state, width)])
        count = int(np.ptp(ends, axis=0).max()) + 1
        for row, column in np.linspace(ends[0], ends[1], count).round().tolist():
            self._draft = self.grid.painted(int(row * width + column), self.brush)
        self.changed.emit()

    def finish(self) -> None:
        """End the stroke. If the map makes no sense now, say why and take the stroke back."""
        if self._stroke:
            (before, _), self._stroke = self._stroke, None
            painted, self._draft = self.grid, before
            self.load(painted.text, "Not painted", "paint")
            self._timer.start()

    def load(self, text: str, refusal: str, step: str = "open") -> None:
        """Replace the map."""
        try:
            grid = read_map(text)
        except ValueError as error:
            self.run.said.emit(f"{refusal}: {error}")
        else:
            self.take(grid, step)
        self.changed.emit()

    def take(self, grid: GridMap, step: str = "open") -> None:
        """Run on this map from here on."""
        if self._actual and grid != self.grid:
            self.history.edit(grid, step)
            self._send(grid)

    def paste(self) -> None:
        """Take the map on the clipboard."""
        if self._actual:
            self.load(QGuiApplication.clipboard().text(), "Not pasted")

    def copy(self) -> None:
        """Put the map on the clipboard."""
        if self._actual:
            QGuiApplication.clipboard().setText(self.grid.text + "\n")
            self.run.said.emit("The map is on the clipboard, as text.")

    def undo(self) -> None:
        """Take back the last stroke or paste."""
        if not self._stroke and (grid := self.history.undo()):
            self._send(grid)

    def redo(self) -> None:
        """Make it again."""
        if not self._stroke and (grid := self.history.redo()):
            self._send(grid)

    def _send(self, grid: GridMap) -> None:
        if self._actual and grid.shape == self.grid.shape:
            self._draft = grid
            self._timer.start()
            self.run.set("world", {"map": grid.text})
        else:
            self.run.restart({"map": grid.text})
        self.changed.emit()

    def _drop_draft(self) -> None:
        self._draft = None
        self.changed.emit()
