"""The undo history of a drawing, which also keeps the drawings that the user makes as files."""

import weakref
from pathlib import Path
from typing import Generic

from PySide6.QtGui import QUndoCommand, QUndoStack

from ui.kit.drawings import D, DrawingFiles


class UndoHistory(QUndoStack, Generic[D]):
    """Every step replaces one whole drawing with another, so no edit needs its own way back."""

    present: D
    """The drawing after the last step. It exists once `arrive` has been called."""

    def __init__(self, files: DrawingFiles[D]) -> None:
        super().__init__()
        self._files = files
        self._from_elsewhere: set[D] = set()
        self._last_kept: tuple[D, str] | None = None
        """The drawing in `_last_file`, and the kind of step that led to it."""
        self._last_file: Path | None = None

    def arrive(self, drawing: D) -> None:
        """Go to a drawing from elsewhere, such as a built-in one. Undo restores earlier edits."""
        if drawing == getattr(self, "present", None):
            return
        self._from_elsewhere.add(drawing)
        if self.canUndo():
            self.edit(drawing)
        else:
            self.clear()
            self.present = drawing

    def edit(self, drawing: D) -> None:
        """Go to a new drawing, as one step."""
        self.push(_Replacement(self, drawing))

    def keep_as_file(self, before: D, step: str) -> None:
        """Write the present drawing, which a `step` has just made from the drawing `before`.

        Consecutive steps of one kind share a file, so a hundred strokes make one file, but
        undoing or erasing everything leaves that file as it was. Raises InputError on failure.
        """
        same_file = self._last_file if self._last_kept == (before, step) else None
        self._last_kept = None
        if self.present not in self._from_elsewhere:
            self._last_file = self._files.keep(self.present, same_file)
            self._last_kept = self.present, step


class _Replacement(QUndoCommand, Generic[D]):
    def __init__(self, history: UndoHistory[D], drawing: D) -> None:
        super().__init__()
        self._history = weakref.proxy(history)  # the history owns its commands
        self._before = history.present
        self._after = drawing

    def redo(self) -> None:
        self._history.present = self._after

    def undo(self) -> None:
        self._history.present = self._before
