"""Writes a command's files, so that no input, earlier file or unfinished run is lost."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from algorithms.api import InputError
from app import storage
from app.cli.terminal import say
from app.opening import Opening
from app.run import Run
from app.storage import autosaves
from app.storage.atomic import WriteError, check_writable, replacing, write_elsewhere
from app.storage.replaced import keep_copy, new_folder, refuse_overwriting, same_file

INTERVAL = 10.0  # seconds between saves


def check_outputs(inputs: Iterable[Path], outputs: list[Path]) -> None:
    """Raise `InputError` if writing an output would fail or overwrite an input."""
    for path in outputs:
        check_writable(path)
    refuse_overwriting(inputs, outputs)


def back_up(path: Path) -> Path | None:
    """Keep a copy of the file at `path`, if there is one, and tell the user where the copy is."""
    if copy := keep_copy(path):
        say(f"The earlier {path} is kept as {copy}")
    return copy


def write_somewhere(path: Path, write: Callable[[Path], object]) -> bool:
    """Write a file at `path` and return True, or else write it elsewhere and return False."""
    try:
        back_up(path)
        write(path)
    except WriteError as error:
        say(f"twoclocks: {error}")
        with suppress(WriteError):
            spare = write_elsewhere(new_folder("rescued") / path.name, write)
            say(f"It is saved as {spare} instead.")
        return False
    return True


class RunSaver:
    """Saves runs periodically: to `out` if that is given and writable, or else as an autosave."""

    def __init__(self, opening: Opening, out: Path | None = None) -> None:
        self.opening = opening
        self.out = out
        self._rounds_at_first = self._rounds()
        self._edited = any(record.latest_edits for record in opening.records)
        self._due = time.monotonic() + INTERVAL
        self._saved_to: Path | None = None
        self._autosave: Path | None = None
        self._backup: Path | None = None  # a copy of the different run that was in `out`
        self._reported: set[str] = set()  # the causes of failure that the user has been told

    def save_if_due(self, run: Run) -> None:
        """Call this between rounds."""
        if time.monotonic() > self._due:
            run.checkpoint()
            self._save(self.out)
            self._due = time.monotonic() + INTERVAL

    def finish(self, interrupted: bool = False) -> bool:
        """Save for the last time. Return False if the run could not go where the user asked."""
        out = self.out or (self.opening.path if interrupted else None)
        if out or interrupted or self._saved_to:
            self._save(out, announce=True)
        return out is None or self._saved_to == out

    @contextmanager
    def saving_on_failure(self) -> Iterator[None]:
        """A run that fails is saved as far as it got, but never over a different run."""
        try:
            yield
        except BaseException:
            out = None if self._backup or self._holds_other_run(self.out) else self.out
            if self.out and self._backup:
                with suppress(InputError), replacing(self.out) as scratch:
                    shutil.copyfile(self._backup, scratch)
            if self._rounds() > self._rounds_at_first:
                self._save(out, announce=True)
            if self.out and not out:
                say(f"{self.out} is as it was.")
            raise

    def _rounds(self) -> int:
        return sum(len(record.history) for record in self.opening.records)

    def _holds_other_run(self, path: Path | None) -> bool:
        """Whether saving there would lose a run. Continuing a file's own run only adds to it."""
        if path is None or path == self._saved_to or not path.is_file():
            return False
        return self._edited or not (self.opening.path and same_file(self.opening.path, path))

    def _save(self, out: Path | None, announce: bool = False) -> None:
        before = self._saved_to
        self._saved_to = out if out and self._save_as(out) else self._save_as_autosave()
        if self._saved_to and announce:
            say(f"Saved {self._saved_to}")
        elif self._saved_to and self._saved_to != before:
            say(f"Saving every {INTERVAL:g} s as {self._saved_to}")

    def _save_as(self, out: Path) -> bool:
        with self._reporting_failure():
            if self._holds_other_run(out) and not self._backup:
                self._backup = back_up(out)
            storage.save(out, self.opening.records)
            return True
        return False

    def _save_as_autosave(self) -> Path | None:
        if self._autosave:
            with suppress(InputError):
                storage.save(self._autosave, self.opening.records)
                return self._autosave
        with self._reporting_failure():
            self._autosave = autosaves.rescue(self.opening.records)
            return self._autosave
        return None

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        """A save that fails does not stop the run. Each cause is reported once."""
        try:
            yield
        except InputError as error:
            cause = str(error).rpartition(":")[2]
            if cause not in self._reported:
                self._reported.add(cause)
                say(f"twoclocks: {error}")
