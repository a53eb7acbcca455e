"""The files in which drawings are kept as they are made, so that none depends on being saved."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from app.catalog.setting_files import read_text
from app.folders import home
from app.storage.atomic import write_whole

MOST_LISTED = 12

D = TypeVar("D")
"""A drawing: any immutable, hashable value that the user edits with the mouse."""


@dataclass(frozen=True)
class DrawingFiles(Generic[D]):
    """How one kind of drawing is written and read, and the folder where all of them are kept."""

    noun: str
    """What the user calls such a drawing, as in "Open a map"."""
    folder_name: str
    file_filter: str
    write: Callable[[D], str]
    read: Callable[[str], D]
    """Raises ValueError, with the reason, if the text is not such a drawing."""
    describe: Callable[[D], str]
    suffix: str = ".txt"

    @property
    def folder(self) -> Path:
        return home(self.folder_name)

    def keep(self, drawing: D, path: Path | None) -> Path:
        """Write a drawing over this file, or to a new file if there is no path."""
        name = f"{datetime.now():%Y-%m-%d %H.%M.%S} {uuid.uuid4().hex[:6]}{self.suffix}"
        path = path or self.folder / name
        with suppress(OSError):  # writing then fails, and says why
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
