"""Saves the open runs every few seconds, and finds them again after a crash."""

import os
import re
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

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
class FailedSave:
    """Runs that could not be autosaved. They stay in memory until a later try works."""

    records: list[Record]
    title: str
    cause: str
    rescued: Path | None
    """A temporary file that holds them meanwhile, if one could be written."""
    up_to_date: bool
    """Whether the temporary file has their latest state."""


class Autosave(QObject):
    """Each window locks a marker file naming its newest autosave. An unlocked one means a crash."""

    changed = Signal()
    """What `unsaved` returns may have changed."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace = workspace
        self.writer = ThreadPoolExecutor(1)
        """One thread writes every file, in order, so that the window never waits for the disk."""
        self._path: Path | None = None
        self._saved: object = None
        self._writing: Future[None] | None = None
        self._failed_saves: dict[Path, FailedSave] = {}
        """By the autosave's path. Only the writer's thread changes this."""
        self._marker = home("sessions", f"{os.getpid()}-{id(self):x}.txt")
        self._lock = locks.hold(self._marker)
        self.timer = QTimer(self, interval=INTERVAL)
        self.timer.timeout.connect(self._due)
        self.timer.start()
        workspace.leaving.connect(self._leaving)
        workspace.opened.connect(self._opened)

    def crashed_run(self) -> Path | None:
        """The last autosave of a window that never closed, if there is one. It is offered once."""
        found = []
        for marker in self._marker.parent.glob("*.txt"):
            if marker != self._marker and not locks.is_held(marker):
                with suppress(OSError):
                    path = Path(marker.read_text(encoding="utf-8"))
                    marker.unlink()
                    if path.is_file():
                        found.append((path.stat().st_mtime, path))
        return max(found)[1] if found else None

    def save(self) -> None:
        """Write the open runs, if they have changed."""
        records = self.workspace.records
        if records and _fingerprint(records) != self._saved:
            self._saved = _fingerprint(records)
            specs = [record.spec for record in records]
            self._path = self._path or autosaves.new_path(specs)
            copies = [record.copy() for record in records]
            title = autosaves.title(specs)
            self._writing = self.writer.submit(self._write, self._path, copies, title)

    def flush(self) -> None:
        """Write all that is still to be written, and wait for it."""
        self.save()
        self.writer.submit(self._retry).result()

    def unsaved(self) -> list[Unsaved]:
        """The runs that could not be autosaved, the newest first."""
        found = []
        for failed in reversed(list(self._failed_saves.values())):
            what = f"The run “{failed.title}”"
            fate = "It will be lost when the window closes."
            if failed.up_to_date:
                what += ", in a temporary file"
                fate = f"For now it is in {failed.rescued}, a temporary file."
            words = f"Autosave is failing for “{failed.title}”: {failed.cause}. {fate}"
            name = file_name(failed.records, storage.SUFFIX)
            write = partial(self._save_as, failed.records)
            found.append(Unsaved(what, words, name, RUN_FILES, write))
        return found

    def saved_by_user(self, records: list[Record]) -> None:
        """Stop retrying runs that the user has saved to a file. Call it in the writer's thread."""
        for path, failed in list(self._failed_saves.items()):
            if _fingerprint(failed.records) == _fingerprint(records):
                del self._failed_saves[path]
        self.changed.emit()

    def close(self) -> None:
        """Finish writing, and leave no sign of a crash."""
        self.timer.stop()
        self.writer.shutdown()
        with suppress(OSError):
            self._marker.unlink()
        self._lock.unlock()

    def _opened(self) -> None:
        workspace = self.workspace
        self._path = None
        self._saved = _fingerprint(workspace.records)
        if workspace.in_lab and not workspace.opening.path and _only_a_map(workspace.leader.record):
            self._saved = None

    def _leaving(self) -> None:
        self.save()
        self._path = None

    def _due(self) -> None:
        if self._writing is None or self._writing.done():
            if self._failed_saves:
                self._writing = self.writer.submit(self._retry)
            self.save()

    def _save_as(self, records: list[Record], path: Path) -> None:
        keep_copy(path)
        storage.save(path, records)
        self.writer.submit(self.saved_by_user, records).result()

    def _retry(self) -> None:
        for path, failed in list(self._failed_saves.items()):
            self._write(path, failed.records, failed.title)

    def _write(self, path: Path, records: list[Record], title: str) -> None:
        try:
            autosaves.put(path, records)
        except Exception as error:  # whatever the cause, the user must hear of it
            cause = str(error).removeprefix(f"Cannot write {path}: ").rstrip(".")
            self._failed_saves[path] = failed = self._rescue(path, records, title, cause)
            newest = failed.rescued
        else:
            self._failed_saves.pop(path, None)
            newest = path
        if newest:
            with suppress(OSError):
                self._marker.write_text(str(newest), encoding="utf-8")
        self.changed.emit()

    def _rescue(self, path: Path, records: list[Record], title: str, cause: str) -> FailedSave:
        """Write runs to a temporary file, reusing the same file at each failed autosave."""
        before = self._failed_saves.get(path)
        if before and before.records is records and before.up_to_date:
            return before
        rescued = before.rescued if before else None
        try:
            if rescued:
                storage.save(rescued, records)
            else:
                rescued = autosaves.rescue(records)
        except Exception:  # the first failure is the one to report
            return FailedSave(records, title, cause, rescued, up_to_date=False)
        return FailedSave(records, title, cause, rescued, up_to_date=True)


def file_name(records: list[Record], ending: str) -> str:
    """A file name that says what a run is."""
    spec = records[0].spec
    return re.sub(r"[^\w.-]", "-", f"{spec.world}-{spec.algorithm}-{spec.seed}{ending}")


def _fingerprint(records: list[Record]) -> object:
    """A value that changes whenever a saved file of the runs would."""
    return [(r.spec, len(r.history), r.moment, list(r.changes)) for r in records]


def _only_a_map(record: Record) -> bool:
    """Whether a run has not begun but has a map that the user drew, which is worth saving."""
    values, known = record.spec.settings["world"], record.spec.declared("world")
    own = (each.from_file and values[key] not in each.choices for key, each in known.items())
    return not len(record.history) and any(own)
