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
class Save:
    """Runs to be autosaved. If that fails, they stay in memory until a later try works."""

    records: list[Record]
    title: str
    cause: str = ""  # why the last attempt failed
    rescue_file: Path | None = None  # a temporary file that holds the runs until a save works
    in_rescue_file: bool = False  # whether that file has their latest state


class Autosave(QObject):
    """Each window locks a marker file naming its newest autosave. A crash leaves it unlocked."""

    changed = Signal()  # what `unsaved` returns may have changed

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace = workspace
        self.writer = ThreadPoolExecutor(1)  # writes every file, in order, in the background
        self._path: Path | None = None
        self._saved: object = None
        self._writing: Future[None] | None = None
        self._failed_saves: dict[Path, Save] = {}  # by path; only the writer's thread changes this
        self._marker = home("sessions", f"{os.getpid()}-{id(self):x}.txt")
        self._lock = locks.acquire(self._marker)
        self.timer = QTimer(self, interval=INTERVAL)
        self.timer.timeout.connect(self._due)
        self.timer.start()
        workspace.leaving.connect(self._leaving)
        workspace.opened.connect(self._opened)

    def crashed_run(self) -> Path | None:
        """The last autosave of a window that never closed, if there is one. It is offered once."""
        found = []
        for marker in self._marker.parent.glob("*.txt"):
            if marker != self._marker and not locks.is_locked(marker):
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
            save = Save([record.copy() for record in records], autosaves.title(specs))
            self._writing = self.writer.submit(self._write, self._path, save)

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
            if failed.in_rescue_file:
                what += ", in a temporary file"
                fate = f"For now it is in {failed.rescue_file}, a temporary file."
            words = f"Autosave is failing for “{failed.title}”: {failed.cause}. {fate}"
            name = file_name(failed.records, storage.SUFFIX)
            write = partial(self._save_as, failed.records)
            found.append(Unsaved(what, words, name, RUN_FILES, write))
        return found

    def saved_by_user(self, records: list[Record]) -> None:
        """Stop retrying runs that the user has saved to a file. Call in the writer's thread."""
        for path, failed in list(self._failed_saves.items()):
            if _fingerprint(failed.records) == _fingerprint(records):
                del self._failed_saves[path]
        self.changed.emit()

    def close(self) -> None:
        """Finish writing, and delete the marker file to show that the window did not crash."""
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
            self._write(path, failed)

    def _write(self, path: Path, save: Save) -> None:
        newest: Path | None = path
        try:
            autosaves.put(path, save.records)
            self._failed_saves.pop(path, None)
        except Exception as error:  # the user must be told, whatever the cause
            if not save.in_rescue_file:
                save.cause = str(error).removeprefix(f"Cannot write {path}: ").rstrip(".")
                self._rescue(path, save)
            self._failed_saves[path] = save
            newest = save.rescue_file
        if newest:
            with suppress(OSError):
                self._marker.write_text(str(newest), encoding="utf-8")
        self.changed.emit()

    def _rescue(self, path: Path, save: Save) -> None:
        """Write runs to a temporary file, reusing the same file at each failed autosave."""
        save.rescue_file = self._failed_saves.get(path, save).rescue_file
        with suppress(Exception):  # the first failure is the one to report
            if save.rescue_file:
                storage.save(save.rescue_file, save.records)
            else:
                save.rescue_file = autosaves.rescue(save.records)
            save.in_rescue_file = True


def file_name(records: list[Record], ending: str) -> str:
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
