"""The undo history of a drawing, and the files to which drawings are saved automatically."""

import uuid
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtGui import QUndoCommand, QUndoStack

from app.catalog.setting_files import read_text
from app.folders import home
from app.storage.atomic import write_whole

MOST_LISTED = 12

D = TypeVar("D")  # a drawing: any immutable, hashable value that the user edits with the mouse


@dataclass(frozen=True)
class DrawingFiles(Generic[D]):
    """How one kind of drawing is written and read, and the folder where all of them are kept."""

    noun: str  # what the user calls such a drawing, as in "Open a map"
    folder_name: str
    file_filter: str
    write: Callable[[D], str]
    read: Callable[[str], D]  # raises ValueError, with the reason, if the text is not valid
    describe: Callable[[D], str]
    suffix: str = ".txt"

    @property
    def folder(self) -> Path:
        return home(self.folder_name)

    def keep(self, drawing: D, path: Path | None) -> Path:
        """Write a drawing over this file, or to a new file if there is no path."""
        name = f"{datetime.now():%Y-%m-%d %H.%M.%S} {uuid.uuid4().hex[:6]}{self.suffix}"
        path = path or self.folder / name
        with suppress(OSError):  # if this fails, the write below reports the error
            path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, self.write(drawing))
        return path

    def newest(self) -> list[tuple[str, D]]:
        """The last few different drawings in the folder, newest first, each with a title."""
        times = {}
        for path in self.folder.glob(f"*{self.suffix}"):
            with suppress(OSError):
                times[path] = path.stat().st_mtime_ns
        titles: dict[D, str] = {}
        for path in sorted(times, key=times.__getitem__, reverse=True):
            with suppress(ValueError, OSError):  # the folder may hold other files
                drawing = self.read(read_text(path))
                when = datetime.fromtimestamp(times[path] / 1e9)
                titles.setdefault(drawing, f"{when:%Y-%m-%d %H:%M}, {self.describe(drawing)}")
            if len(titles) == MOST_LISTED:
                break
        return [(title, drawing) for drawing, title in titles.items()]


class UndoHistory(QUndoStack, Generic[D]):
    """An undo stack in which each step replaces the whole drawing, so any edit can be undone."""

    present: D  # the drawing after the last step; it exists once `arrive` has been called

    def __init__(self, files: DrawingFiles[D]) -> None:
        super().__init__()
        self._files = files
        self._from_elsewhere: set[D] = set()
        # The drawing in `_last_file`, and the kind of step that made it.
        self._last_kept: tuple[D, str] | None = None
        self._last_file: Path | None = None

    def arrive(self, drawing: D) -> None:
        """Switch to a drawing not made here, such as a built-in one. Earlier edits stay in Undo."""
        if drawing == getattr(self, "present", None):
            return
        self._from_elsewhere.add(drawing)
        if self.canUndo():
            self.edit(drawing)
        else:
            self.clear()
            self.present = drawing

    def edit(self, drawing: D) -> None:
        """Switch to an edited drawing, as one undo step."""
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
        self._before, self._after = history.present, drawing

    def redo(self) -> None:
        self._history.present = self._after

    def undo(self) -> None:
        self._history.present = self._before
