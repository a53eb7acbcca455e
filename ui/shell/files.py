"""Opening and saving runs from the window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from algorithms.api import InputError
from app import storage
from app.folders import home
from app.opening import Opening, from_file
from app.run import frames
from app.run.record import Record
from app.storage import autosaves, edited_plugins
from app.storage.replaced import keep_copy
from ui.kit.dialogs import ask_what, ask_where, ask_which, saved_words
from ui.kit.preferences import preferences, remembered
from ui.kit.unsaved import SAVE, Unsaved
from ui.kit.widgets import menu_text
from ui.run.channel import Job
from ui.run.workspace import Workspace
from ui.shell.autosave import RUN_FILES, Autosave, file_name

RECENT = 10
REPLACE = "Replace it"

Version = tuple[int, int] | None  # a file's modification time and size; None if it is missing


class WriteTask(NamedTuple):
    """A Save or an export, which can be tried again with another path."""

    write: Callable[[Path], object]
    records: list[Record] | None = None  # the runs being saved, or None for an export


class ChangedOutsideError(Exception):
    """A file has changed since this window last opened or wrote it."""


class Files(QObject):
    """Reads in a worker and writes in a thread. The open run is untouched by any failure."""

    changed = Signal()  # what `unsaved` returns may have changed
    _written = Signal(object, object, object)

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self.workspace, self.window = workspace, window
        self.autosave = Autosave(workspace)
        self.autosave.changed.connect(self.changed)
        self._seen: dict[Path, Version] = {}  # each file's version when last opened or written
        # Each file's version when this window saved it. Replacing that version needs no backup.
        self._own_saves: dict[Path, Version] = {}
        self._failed: dict[str, Unsaved] = {}  # the last failed Save or export of each suffix
        self._written.connect(self._report)
        workspace.opened.connect(self._opened)

    def choose_and_open(self, folder: str = "") -> None:
        if path := ask_which(self.window, "Open a run", RUN_FILES, folder):
            self.open(path)

    def open(self, path: Path) -> None:
        """Open a saved run, paused."""
        loaded = partial(self._loaded, _version(path))
        job = Job(from_file, (path,), loaded, self.workspace.failed.emit, retry=True)
        self.workspace.channels.replay.submit(job)

    def save(self) -> None:
        if path := self.workspace.opening.path:
            self.save_to(path, only_if_unchanged=True)
        else:
            self.save_as()

    def save_as(self) -> None:
        name = file_name(self.workspace.records, storage.SUFFIX)
        if path := ask_where(self.window, "Save the run", name, RUN_FILES):
            self.save_to(path)

    def save_to(self, path: Path, only_if_unchanged: bool = False) -> None:
        """Save the run, or both runs of a race. If that works, Save uses this file from then on."""
        self.autosave.save()
        copies = [record.copy() for record in self.workspace.records]

        def write(path: Path) -> None:
            storage.save(path, copies)
            self._own_saves[path] = _version(path)
            self.autosave.saved_by_user(copies)

        self._submit(path, WriteTask(write, self.workspace.records), only_if_unchanged)

    def write(self, path: Path, job: Callable[[Path], object]) -> None:
        """Export to a file in the background, and tell the user the result."""
        self._submit(path, WriteTask(job))

    def flush(self) -> None:
        """Wait until every write, and a last autosave, has worked or failed."""
        for _ in range(2):  # a failed write may ask the user a question, which may start another
            self.autosave.flush()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.MetaCall)

    def unsaved(self) -> list[Unsaved]:
        """Whatever could not be saved, exported or autosaved."""
        return [*self._failed.values(), *self.autosave.unsaved()]

    def fill_recent(self, menu: QMenu) -> None:
        self._fill(menu, {Path(name): Path(name).name for name in remembered("recent")})

    def fill_earlier(self, menu: QMenu) -> None:
        self._fill(menu, {path: autosaves.describe(path) for path in autosaves.earlier()[:20]})
        menu.addSeparator()
        menu.addAction("All earlier runs…", partial(self.choose_and_open, str(home("runs"))))

    def _fill(self, menu: QMenu, files: dict[Path, str]) -> None:
        menu.clear()
        for path, words in files.items():
            menu.addAction(menu_text(words), partial(self.open, path))
        if not files:
            menu.addAction("None yet").setEnabled(False)

    def _loaded(self, version: Version, opening: Opening) -> None:
        path = opening.path
        if path and path.parent == home("runs"):  # Save must never overwrite an autosave
            path = None
        self.workspace.open(replace(opening, path=path), playing=False)
        if path:
            self._seen[path] = version
            self._note_saved(path, opening.records)

    def _opened(self) -> None:
        if path := self.workspace.opening.path:
            self._seen.setdefault(path, _version(path))
        for lane, record in enumerate(self.workspace.records):
            if words := edited_plugins.notice(record):
                self.workspace.said.emit(words)
            if record.origin:
                job = Job(frames.reproduces, (lane,), partial(self._verified, record.origin))
                self.workspace.channels.search.submit(job)

    def _verified(self, origin: str, same: bool) -> None:
        if not same:
            self.workspace.said.emit(f"Made with {origin}. Its champion scores differently here.")

    def _note_saved(self, path: Path, records: list[Record]) -> None:
        """Make Save go to this file from now on, and list it among the recent files."""
        self.workspace.set_file(records, path)
        names = dict.fromkeys([str(path.resolve()), *remembered("recent")])
        preferences().setValue("recent", list(names)[:RECENT])

    def _submit(self, path: Path, task: WriteTask, only_if_unchanged: bool = False) -> None:
        def write() -> None:
            try:
                outcome: object = self._write(path, task, only_if_unchanged)
            except Exception as error:  # the window's thread reports it
                outcome = error
            self._written.emit(path, task, outcome)

        self.autosave.writer.submit(write)

    def _write(self, path: Path, task: WriteTask, only_if_unchanged: bool = False) -> Path | None:
        """Write the file, in the writer's thread. Return the replaced file's backup, if any."""
        found = _version(path)
        if only_if_unchanged and found and found != self._seen.get(path):
            raise ChangedOutsideError
        own_earlier_save = only_if_unchanged and found == self._own_saves.get(path)
        copy = keep_copy(path) if found and not own_earlier_save else None
        task.write(path)
        self._seen[path] = _version(path)
        return copy

    def _write_and_wait(self, failed: Path, task: WriteTask, path: Path) -> None:
        copy = self.autosave.writer.submit(self._write, path, task).result()
        self._failed.pop(failed.suffix, None)
        self._report(path, task, copy)

    def _report(self, path: Path, task: WriteTask, outcome: Exception | Path | None) -> None:
        if isinstance(outcome, InputError):
            again = partial(self._write_and_wait, path, task)
            kinds = f"{path.suffix[1:].upper()} (*{path.suffix})"
            self._failed[path.suffix] = Unsaved(path.name, str(outcome), path.name, kinds, again)
        if isinstance(outcome, ChangedOutsideError):
            self._ask_about_change(path, task)
        elif isinstance(outcome, Exception):
            self.workspace.failed.emit(outcome)
        else:
            self._failed.pop(path.suffix, None)
            if task.records:
                self._note_saved(path, task.records)
            self.workspace.said.emit(saved_words(path, outcome))
        self.changed.emit()

    def _ask_about_change(self, path: Path, task: WriteTask) -> None:
        words = (
            f"{path.name} has changed since this window opened or saved it.\n\n"
            f"If you replace it, a copy is kept in {home('replaced')}."
        )
        answer = ask_what(self.window, words, SAVE, REPLACE)
        if answer == REPLACE:
            self._submit(path, task)
        elif answer and (other := ask_where(self.window, "Save the run", path.name, RUN_FILES)):
            self._submit(other, task)


def _version(path: Path) -> Version:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
