"""Painting on the map. Each finished stroke changes the map of the run, which carries on."""

from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication

from algorithms.api import InputError
from sim.records.grid import WALL, GridMap
from sim.records.grid_file import read_map
from ui.kit.drawings import DrawingFiles
from ui.kit.editor import DrawingEditor
from ui.run.handle import RunHandle

PATIENCE = 1500  # milliseconds for which an edit is shown while the run may still refuse it


def _write(grid: GridMap) -> str:
    return grid.text + "\n"


def _describe(grid: GridMap) -> str:
    height, width = grid.shape
    walls = int(grid.where(WALL).sum())
    return f"{height} × {width}, {walls:,} {'wall' if walls == 1 else 'walls'}"


class GridEditor(DrawingEditor[GridMap]):
    FILES = DrawingFiles("map", "grids", "Text (*.txt *.csv);;All (*)", _write, read_map, _describe)
    KEY_HELP = "Undo a change to the map", "Redo it"
    UNDO_CANCELS_DRAG = False
    run: RunHandle

    def __init__(self, run: RunHandle, parent: QObject) -> None:
        super().__init__(run, parent)
        self.brush: str | float | None = None  # a kind of cell, an exit's reward, or None to select
        self._last_cell = 0
        self._waiting = QTimer(self, singleShot=True, interval=PATIENCE)
        self._waiting.timeout.connect(self.changed)

    @property
    def grid(self) -> GridMap:
        """The map to show."""
        assert self.reported is not None
        return self.draft or (self.drawing if self._waiting.isActive() else self.reported)

    @property
    def has_brush(self) -> bool:
        return self.brush is not None

    def choose(self, brush: str | float | None) -> None:
        self.brush = brush
        self.changed.emit()

    def paint(self, cell: int) -> None:
        """Begin a stroke at a cell, or continue the stroke to that cell without gaps."""
        assert self.brush is not None
        grid, width = self.grid, self.grid.shape[1]
        start = divmod(self._last_cell if self.draft else cell, width)
        end = divmod(cell, width)
        count = np.abs(np.subtract(end, start)).max() + 1
        for row, column in np.linspace(start, end, count).round().tolist():
            grid = grid.painted(int(row * width + column), self.brush)
        self._last_cell = cell
        self.drag_to(grid)

    def paste(self) -> None:
        self.load(QGuiApplication.clipboard().text(), "Not pasted")

    def copy(self) -> None:
        if self.reported:
            QGuiApplication.clipboard().setText(_write(self.grid))
            self.say("The map is on the clipboard, as text.")

    def settings_for(self, grid: GridMap) -> dict[str, Any]:
        return {"map": grid.text}

    def checked(self, grid: GridMap) -> GridMap:
        try:
            return read_map(grid.text)
        except ValueError as error:  # only a painted map can be invalid here
            raise InputError(f"Not painted: {error}") from None

    def send(self, settings: dict[str, Any]) -> None:
        """Send the map to the run. A map of another size needs a new table, so the run restarts."""
        if self.reported and self.drawing.shape == self.reported.shape:
            self._waiting.start()
            super().send(settings)
        else:
            self._waiting.stop()
            self.run.restart(settings)
