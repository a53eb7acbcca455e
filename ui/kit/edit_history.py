"""Undo and redo for a maze or a map. Each lab, scene and challenge has a history of its own."""

from pathlib import Path
from typing import Generic

from algorithms.api import InputError
from ui.kit.drawings import Drawings, Map
from ui.run.handle import RunHandle


class EditHistory(Generic[Map]):
    """The maps before and after the present one. Each map that an edit makes is kept as a file.

    Steps of one kind that follow each other share a file, which holds the last of them. So
    undoing, erasing everything or going to another map leaves the drawing before it whole.
    """

    def __init__(self, drawings: Drawings[Map], run: RunHandle) -> None:
        self.present: Map | None = None
        self.past: list[Map] = []
        self.future: list[Map] = []
        self._drawings, self._link = drawings, run
        self._given: set[Map] = set()
        """Those that came from elsewhere, such as the built-in ones. They need no file."""
        self._last_kept: tuple[Map, str] | None = None
        self._file: Path | None = None

    @classmethod
    def of_page(cls, drawings: Drawings[Map], run: RunHandle) -> "EditHistory[Map]":
        """The history of the page that a run is on, which carries on from its earlier runs."""
        history: EditHistory[Map] = run.page_state.setdefault(cls, cls(drawings, run))
        history._link = run
        return history

    def arrive(self, drawing: Map) -> None:
        """Take a map from elsewhere. If that replaces a drawing, Undo brings it back."""
        if drawing != self.present:
            if self.present is not None and self.past:
                self.past.append(self.present)
            self.future.clear()
            self._given.add(drawing)
            self.present = drawing

    def edit(self, drawing: Map, step: str) -> None:
        """Go on to a map that the user has made by a step of some kind."""
        self.future.clear()
        self._go_to(drawing, self.past, step)

    def undo(self) -> Map | None:
        """Go back to the map before, if there is one."""
        return self._go_to(self.past.pop(), self.future, "undo") if self.past else None

    def redo(self) -> Map | None:
        """Go forward again, if there is anywhere to go."""
        return self._go_to(self.future.pop(), self.past, "undo") if self.future else None

    def _go_to(self, drawing: Map, left_behind: list[Map], step: str) -> Map:
        assert self.present is not None
        left_behind.append(self.present)
        same_file = self._last_kept == (self.present, step)
        self.present, self._last_kept = drawing, None
        if drawing not in self._given:
            try:
                self._file = self._drawings.keep(drawing, self._file if same_file else None)
                self._last_kept = drawing, step
            except InputError as error:
                self._link.said.emit(f"{error} Save this drawing yourself, or it may be lost.")
        return drawing
