"""The runs that the user has left, kept in memory so that they can be switched back to."""

from dataclasses import replace
from pathlib import Path

from app.opening import Opening
from app.run import MAX_ROUNDS
from app.run.record import Record

SPARE = 12
"""How many runs stay in memory besides each lab's latest. Older ones remain as autosaves."""


class InactiveRuns:
    """Keeps each run or race as an `Opening`, so with its preset, its pace and its file."""

    def __init__(self) -> None:
        self._openings: list[Opening] = []
        """Oldest first."""

    def add(self, opening: Opening) -> None:
        """Keep a run in place of the last run of the same world and algorithm."""
        self._drop([each for each in self._openings if _pairing(each) == _pairing(opening)])
        self._openings.append(opening)
        spare = [each for each in self._openings if each is not self.of_lab(_pairing(each)[0])]
        self._drop(spare[:-SPARE])
        while sum(map(_rounds, self._openings)) > MAX_ROUNDS:  # the longest take the most memory
            self._drop([max(self._openings, key=_rounds)])

    def of_lab(self, world: str) -> Opening | None:
        """What was last open in a lab."""
        return next((each for each in self._openings[::-1] if _pairing(each)[0] == world), None)

    def of_pairing(self, world: str, algorithm: str) -> Opening | None:
        """The last run of an algorithm in a world, by itself even if it was in a race."""
        for opening in reversed(self._openings):
            for record in opening.records:
                if (record.spec.world, record.spec.algorithm) == (world, algorithm):
                    return opening if len(opening.records) == 1 else Opening([record])
        return None

    def forget(self, plugin: str) -> None:
        """Drop the runs that use a plug-in that has changed. They remain as autosaves."""
        for opening in self._openings:
            if any(plugin in record.spec.plugins for record in opening.records):
                self._drop([opening])

    def set_file(self, records: list[Record], path: Path) -> None:
        self._openings = [with_file(opening, records, path) for opening in self._openings]

    def _drop(self, unwanted: list[Opening]) -> None:
        self._openings = [each for each in self._openings if id(each) not in map(id, unwanted)]


def with_file(opening: Opening, records: list[Record], path: Path) -> Opening:
    """Update an opening's `path`, now that the file at `path` holds `records` and no others."""
    if list(map(id, opening.records)) == list(map(id, records)):
        return replace(opening, path=path)
    return replace(opening, path=None) if opening.path == path else opening


def _pairing(opening: Opening) -> tuple[str, str]:
    return opening.records[0].spec.world, opening.records[0].spec.algorithm


def _rounds(opening: Opening) -> int:
    return sum(len(record.history) for record in opening.records)
