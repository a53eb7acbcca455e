"""The file that gets each run's outcome as it finishes."""

import errno
from collections.abc import Collection
from pathlib import Path

from pydantic import ValidationError

from algorithms.api import InputError
from app.catalog.labs import Data
from app.experiments.outcomes import POINTS, Outcome

OPENING = b'{"key"'
"""How every line begins."""
WRONG_PLACE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOENT, errno.ENOTDIR, errno.EEXIST)
"""Errors which show, before any run is made, that another folder must have been meant."""


class Entry(Data):
    """A line of the journal."""

    key: str
    """The digest of a condition, and after a space whatever tells its runs apart."""
    outcome: Outcome


class Journal:
    """It is written at the first of some places that will take it."""

    def __init__(self, places: list[Path], conditions: Collection[str]) -> None:
        self.places = places
        self.path: Path | None = places[0]
        """Where it is being written; None once no place is left."""
        self.troubles: list[str] = []
        """What the user should be told of places that failed."""
        first, *spare = (_read(place, conditions) for place in places)
        self._elsewhere = {key: each for found in spare for key, each in found.items()}
        self.outcomes = self._elsewhere | first

    def begin(self) -> None:
        """Find out now if it cannot be written. End any torn line, and gather what lay apart."""
        if self.path:
            _refuse_other_file(self.path)
        self._write("\n" + _lines(self._elsewhere), refusing=WRONG_PLACE)

    def add(self, key: str, outcome: Outcome) -> None:
        """Keep an outcome. A full disk does not stop the experiment."""
        self.outcomes[key] = outcome
        self._write(_lines({key: outcome}))

    def _write(self, text: str, refusing: Collection[int] = ()) -> None:
        while self.path:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with self.path.open("a", encoding="utf-8") as file:
                    file.write(text)
                return
            except OSError as error:
                trouble = f"Cannot write in {self.path.parent}: {error.strerror}."
                later = self.places[self.places.index(self.path) + 1 :]
                if later and error.errno in refusing:
                    raise InputError(trouble) from None
                self.path = later[0] if later else None
                instead = f"go to {self.path}" if self.path else "are not being saved as they come"
                self.troubles.append(f"{trouble} Finished runs {instead}.")
                text = "\n" + _lines(self.outcomes)


def _lines(outcomes: dict[str, Outcome]) -> str:
    entries = (Entry(key=key, outcome=outcome) for key, outcome in outcomes.items())
    return "".join(entry.model_dump_json() + "\n" for entry in entries)


def _read(path: Path, conditions: Collection[str]) -> dict[str, Outcome]:
    """The latest outcome of each run. A damaged line only means a run to make again."""
    found = {}
    for line in _contents(path):
        try:
            entry = Entry.model_validate_json(line)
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


def _refuse_other_file(path: Path) -> None:
    starts = [line[: len(OPENING)] for line in _contents(path) if line.strip()]
    if starts and not any(map(OPENING.startswith, starts)):
        raise InputError(f"{path} is not an experiment's journal. Choose another folder.")
