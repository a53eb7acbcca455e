"""Painting on the map, with undo. Each finished stroke is a live change of the run's map."""

from typing import ClassVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from sim.records.grid import GridMap
from sim.records.grid_file import read_map
from ui.link import Link

PATIENCE = 1500
"""Milliseconds for which a draft is shown while the run takes it up, or refuses it."""


class Editor(QObject):
    changed = Signal()

    _handover: ClassVar[tuple[GridMap, list[GridMap], list[GridMap]] | None] = None
    """A map of another size starts a new run, whose editor carries on with this one's history."""

    def __init__(self, link: Link, parent: QObject) -> None:
        super().__init__(parent)
        self.link = link
        self.brush: str | float | None = None
        """The kind of cell that the mouse paints, or an exit's reward; None to select cells."""
        self.done: list[GridMap] = []
        self.undone: list[GridMap] = []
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
        if self._actual is None and (handover := Editor._handover):
            Editor._handover = None
            if handover[0] == grid:
                _, self.done, self.undone = handover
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
            self.load(painted.text, "Not painted")
            self._timer.start()

    def load(self, text: str, refusal: str) -> None:
        """Replace the map."""
        try:
            grid = read_map(text)
        except ValueError as error:
            self.link.said.emit(f"{refusal}: {error}")
        else:
            if grid != self.grid:
                self.done.append(self.grid)
                self.undone.clear()
                self._send(grid)
        self.changed.emit()

    def paste(self) -> None:
        """Take the map on the clipboard."""
        if self._actual:
            self.load(QGuiApplication.clipboard().text(), "Not pasted")

    def copy(self) -> None:
        """Put the map on the clipboard."""
        if self._actual:
            QGuiApplication.clipboard().setText(self.grid.text + "\n")
            self.link.said.emit("The map is on the clipboard, as text.")

    def undo(self) -> None:
        """Take back the last stroke or paste."""
        self._swap(self.done, self.undone)

    def redo(self) -> None:
        """Make it again."""
        self._swap(self.undone, self.done)

    def _swap(self, source: list[GridMap], sink: list[GridMap]) -> None:
        if source and not self._stroke:
            sink.append(self.grid)
            self._send(source.pop())
            self.changed.emit()

    def _send(self, grid: GridMap) -> None:
        if grid.shape == self.grid.shape:
            self._draft = grid
            self._timer.start()
            self.link.set("world", {"map": grid.text})
        else:
            Editor._handover = grid, self.done, self.undone
            self.link.restart({"map": grid.text})

    def _drop_draft(self) -> None:
        self._draft = None
        self.changed.emit()
