"""Keeps the open run on the shelf, and finds it again after a crash."""

import os
import re
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from algorithms.api import declarations
from app import storage
from app.folders import home
from app.run.record import Record
from app.storage import autosaves
from app.storage.replaced import keep_copy
from ui.kit import locks
from ui.kit.unsaved import Unsaved
from ui.run.workspace import Workspace

INTERVAL = 10_000  # milliseconds
RUN_FILES = f"Two Clocks runs (*{storage.SUFFIX})"


@dataclass
class Backlog:
    """Runs that the shelf would not take. They stay in memory until it does."""

    records: list[Record]
    title: str
    cause: str
    rescued: Path | None
    """Where they are kept meanwhile, if anywhere."""
    up_to_date: bool
    """Whether that file holds them as they are."""


class Autosave(QObject):
    """A window holds a lock and notes its newest file. A note whose lock is free marks a crash."""

    changed = Signal()
    """`unsaved` may have another answer."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace = workspace
        self.writer = ThreadPoolExecutor(1)
        """One thread writes every file, in order, so that the window never waits for the disk."""
        self._path: Path | None = None
        self._saved: object = None
        self._writing: Future[None] | None = None
        self._backlog: dict[Path, Backlog] = {}
        """By their place on the shelf. Only the writer's thread changes it."""
        self._note = home("sessions", f"{os.getpid()}-{id(self):x}.txt")
        self._lock = locks.hold(self._note)
        self.timer = QTimer(self, interval=INTERVAL)
        self.timer.timeout.connect(self._due)
        self.timer.start()
        workspace.leaving.connect(self._leaving)
        workspace.opened.connect(self._opened)

    def crashed_run(self) -> Path | None:
        """The last autosave of a window that never closed, if there is one. It is offered once."""
        found = []
        for note in self._note.parent.glob("*.txt"):
            if note != self._note and not locks.is_held(note):
                with suppress(OSError):
                    path = Path(note.read_text(encoding="utf-8"))
                    note.unlink()
                    found += [(path.stat().st_mtime, path)] if path.is_file() else []
        return max(found)[1] if found else None

    def save(self) -> None:
        """Write the open runs, if they have changed."""
        records = self.workspace.records
        if records and _state(records) != self._saved:
            self._saved = _state(records)
            specs = [record.spec for record in records]
            self._path = self._path or autosaves.new_path(specs)
            copies = [record.copy() for record in records]
            self._writing = self.writer.submit(
                self._write, self._path, copies, autosaves.title(specs)
            )

    def flush(self) -> None:
        """Write all that is still to be written, and wait for it."""
        self.save()
        self.writer.submit(self._retry).result()

    def unsaved(self) -> list[Unsaved]:
        """The runs that are not on the shelf, the newest first."""
        found = []
        for late in reversed(list(self._backlog.values())):
            if late.up_to_date:
                fate = f"For now it is in {late.rescued}, a temporary file."
            else:
                fate = "It will be lost when the window closes."
            words = f"Autosave is failing for “{late.title}”: {late.cause}. {fate}"
            name = file_name(late.records, storage.SUFFIX)
            what = f"The run “{late.title}”" + ", in a temporary file" * late.up_to_date
            write = partial(self._save_as, late.records)
            found.append(Unsaved(what, words, name, RUN_FILES, write))
        return found

    def saved_by_user(self, records: list[Record]) -> None:
        """These runs have a file of the user's, so they are safe. For the writer's thread."""
        for path, late in list(self._backlog.items()):
            if _state(late.records) == _state(records):
                del self._backlog[path]
        self.changed.emit()

    def close(self) -> None:
        """Finish writing, and leave no sign of a crash."""
        self.timer.stop()
        self.writer.shutdown()
        with suppress(OSError):
            self._note.unlink()
        self._lock.unlock()

    def _opened(self) -> None:
        records = self.workspace.records
        drawn = (
            self.workspace.in_lab
            and not self.workspace.opening.path
            and _only_a_drawing(records[0])
        )
        self._path, self._saved = None, None if drawn else _state(records)

    def _leaving(self) -> None:
        self.save()
        self._path = None

    def _due(self) -> None:
        if self._writing is None or self._writing.done():
            if self._backlog:
                self._writing = self.writer.submit(self._retry)
            self.save()

    def _save_as(self, records: list[Record], path: Path) -> None:
        keep_copy(path)
        storage.save(path, records)
        self.writer.submit(self.saved_by_user, records).result()

    def _retry(self) -> None:
        for path, late in list(self._backlog.items()):
            self._write(path, late.records, late.title)

    def _write(self, path: Path, records: list[Record], title: str) -> None:
        try:
            autosaves.put(path, records)
        except Exception as error:  # whatever the cause, the user must hear of it
            cause = str(error).removeprefix(f"Cannot write {path}: ").rstrip(".")
            self._backlog[path] = late = self._rescue(path, records, title, cause)
            newest = late.rescued
        else:
            self._backlog.pop(path, None)
            newest = path
        if newest:
            with suppress(OSError):
                self._note.write_text(str(newest), encoding="utf-8")
        self.changed.emit()

    def _rescue(self, path: Path, records: list[Record], title: str, cause: str) -> Backlog:
        """Keep runs wherever there is room: in one file, however often the shelf refuses them."""
        before = self._backlog.get(path)
        if before and before.records is records and before.up_to_date:
            return before
        rescued = before.rescued if before else None
        try:
            if rescued:
                storage.save(rescued, records)
            else:
                rescued = autosaves.rescue(records)
        except Exception:  # the shelf's own refusal is the one to report
            return Backlog(records, title, cause, rescued, up_to_date=False)
        return Backlog(records, title, cause, rescued, up_to_date=True)


def file_name(records: list[Record], ending: str) -> str:
    """A file name that says what a run is."""
    spec = records[0].spec
    return re.sub(r"[^\w.-]", "-", f"{spec.world}-{spec.algorithm}-{spec.seed}{ending}")


def _state(records: list[Record]) -> object:
    """Differs whenever a file of the runs would."""
    return [(r.spec, len(r.history), r.moment, list(r.changes)) for r in records]


def _only_a_drawing(record: Record) -> bool:
    """Whether a run has yet to begin, but is in a map of the user's own, which is worth keeping."""
    values, known = record.spec.settings["world"], declarations(record.spec.model("world"))
    own = (each.from_file and values[key] not in each.choices for key, each in known.items())
    return not len(record.history) and any(own)
