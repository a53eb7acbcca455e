"""Keeps every maze and map as a file while it is drawn, so that none depends on being saved."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtWidgets import QMenu, QWidget

from algorithms.api import InputError
from app.catalog.setting_files import read_text
from app.folders import home
from app.storage.atomic import write_whole
from ui.kit.widgets import button

LISTED = 12

Map = TypeVar("Map")


@dataclass(frozen=True)
class Drawings(Generic[Map]):
    """The folder of one lab's drawings. None is ever deleted."""

    name: str
    write: Callable[[Map], str]
    read: Callable[[str], Map]
    describe: Callable[[Map], str]

    @property
    def folder(self) -> Path:
        """Where they lie."""
        return home(self.name)

    def keep(self, drawing: Map, path: Path | None) -> Path:
        """Write a drawing to this file, or to a new one."""
        name = f"{datetime.now():%Y-%m-%d %H.%M.%S} {uuid.uuid4().hex[:6]}.txt"
        path = path or self.folder / name
        with suppress(OSError):  # writing then fails, and says why
            path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, self.write(drawing))
        return path

    def newest(self) -> list[tuple[str, Map]]:
        """The latest few drawings that differ, newest first, each with a title."""
        times = {}
        for path in self.folder.glob("*.txt"):
            with suppress(OSError):
                times[path] = path.stat().st_mtime_ns
        titles: dict[Map, str] = {}
        for path in sorted(times, key=times.__getitem__, reverse=True):
            with suppress(InputError, ValueError, OSError):  # something else in the folder
                drawing = self.read(read_text(path))
                when = datetime.fromtimestamp(times[path] / 1e9)
                titles.setdefault(drawing, f"{when:%Y-%m-%d %H:%M}, {self.describe(drawing)}")
            if len(titles) == LISTED:
                break
        return [(title, drawing) for drawing, title in titles.items()]


class EarlierDrawings(QMenu, Generic[Map]):
    """The latest drawings, and the button that offers them."""

    def __init__(
        self,
        parent: QWidget,
        drawings: Drawings[Map],
        take: Callable[[Map], None],
        browse: Callable[[str], None],
    ) -> None:
        super().__init__(parent)
        self._drawings, self._take, self._browse = drawings, take, browse
        self.aboutToShow.connect(self._list)
        tip = "Every drawing is kept as you make it"
        self.button = button("Earlier drawings…", self._offer, tip=tip)

    def _offer(self) -> None:
        self.popup(self.button.mapToGlobal(self.button.rect().bottomLeft()))

    def _list(self) -> None:
        self.clear()
        found = self._drawings.newest()
        for title, drawing in found:
            self.addAction(title, partial(self._take, drawing))
        if found:
            self.addAction("All of them…", partial(self._browse, str(self._drawings.folder)))
        else:
            self.addAction("Nothing has been drawn yet").setEnabled(False)
