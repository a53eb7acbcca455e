"""The journal: a file to which each run's outcome is appended as the run finishes."""

import errno
from collections.abc import Collection
from pathlib import Path

from pydantic import ValidationError

from algorithms.api import InputError
from app.catalog.labs import Data
from app.experiments.outcomes import POINTS, Outcome

OPENING = b'{"key"'  # how every line begins
# These errors mean that the user named the wrong folder. Before the first run, they are raised.
WRONG_PLACE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOENT, errno.ENOTDIR, errno.EEXIST)


class JournalLine(Data):
    key: str  # the condition's digest, then the seed and the budget, with spaces between
    outcome: Outcome


class Journal:
    """A journal that is read from several paths, and written to the first that works."""

    def __init__(self, places: list[Path], conditions: Collection[str]) -> None:
        self._places = list(places)  # a path is dropped when writing to it fails
        self.troubles: list[str] = []  # a message for the user about each path that failed
        first, *spare = (_read(place, conditions) for place in places)
        self._elsewhere = {key: each for found in spare for key, each in found.items()}
        self.outcomes = self._elsewhere | first

    def begin(self) -> None:
        """Check that writing works, end any half-written line, and copy in the spare's lines."""
        for path in self._places[:1]:
            starts = [line[: len(OPENING)] for line in _contents(path) if line.strip()]
            if starts and not any(map(OPENING.startswith, starts)):
                raise InputError(f"{path} is not an experiment's journal. Choose another folder.")
        self._write("\n" + _lines(self._elsewhere), refusing=WRONG_PLACE)

    def add(self, key: str, outcome: Outcome) -> None:
        """Record an outcome. A full disk does not stop the experiment."""
        self.outcomes[key] = outcome
        self._write(_lines({key: outcome}))

    def _write(self, text: str, refusing: Collection[int] = ()) -> None:
        while self._places:
            path, *later = self._places
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("a", encoding="utf-8") as file:
                    file.write(text)
                return
            except OSError as error:
                trouble = f"Cannot write in {path.parent}: {error.strerror}."
                if later and error.errno in refusing:
                    raise InputError(trouble) from None
                self._places = later
                instead = f"go to {later[0]}" if later else "are not being saved as they come"
                self.troubles.append(f"{trouble} Finished runs {instead}.")
                text = "\n" + _lines(self.outcomes)


def _lines(outcomes: dict[str, Outcome]) -> str:
    entries = (JournalLine(key=key, outcome=outcome) for key, outcome in outcomes.items())
    return "".join(entry.model_dump_json() + "\n" for entry in entries)


def _read(path: Path, conditions: Collection[str]) -> dict[str, Outcome]:
    """The latest outcome of each run. A damaged line is skipped, so its run is repeated."""
    found = {}
    for line in _contents(path):
        try:
            entry = JournalLine.model_validate_json(line)
        except ValidationError:
            continue
        if entry.key.partition(" ")[0] in conditions and len(entry.outcome.curve) == POINTS:
            found[entry.key] = entry.outcome
    return found


def _contents(path: Path) -> list[bytes]:
    try:
        return path.read_bytes().splitlines() if path.is_file() else []
    except OSError:
        return []
