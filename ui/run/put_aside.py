"""The labs' runs that the user has left, and can switch back to."""

from dataclasses import replace
from pathlib import Path

from app.opening import Opening
from app.run import MAX_ROUNDS
from app.run.record import Record

SPARE = 12
"""How many runs stay in memory besides each lab's latest. Older ones are on the shelf."""


class PutAside:
    """Each run or race is kept whole: with its preset, its pace and its file."""

    def __init__(self) -> None:
        self._left: list[Opening] = []
        """Oldest first."""

    def put(self, opening: Opening) -> None:
        """Keep a run in place of the last one of its pairing."""
        left = [other for other in self._left if _pairing(other) != _pairing(opening)]
        self._left = [*left, opening]
        spare = [each for each in self._left if each is not self.lab(_pairing(each)[0])]
        self._left = [e for e in self._left if not any(e is old for old in spare[:-SPARE])]
        while sum(map(_rounds, self._left)) > MAX_ROUNDS:  # the longest take the most memory
            longest = max(self._left, key=_rounds)
            self._left = [each for each in self._left if each is not longest]

    def lab(self, world: str) -> Opening | None:
        """What was last open in a lab."""
        return next((each for each in self._left[::-1] if _pairing(each)[0] == world), None)

    def run(self, world: str, algorithm: str) -> Opening | None:
        """The last run of a pairing, by itself even if it was in a race."""
        for opening in reversed(self._left):
            for record in opening.records:
                if (record.spec.world, record.spec.algorithm) == (world, algorithm):
                    return opening if len(opening.records) == 1 else Opening([record])
        return None

    def forget(self, plugin: str) -> None:
        """Drop the runs that use a plug-in, which has changed. The shelf keeps them."""
        self._left = [
            opening
            for opening in self._left
            if not any(plugin in record.spec.plugins for record in opening.records)
        ]

    def give_file(self, records: list[Record], path: Path) -> None:
        """Note that a file holds these runs, and so no others."""
        self._left = [with_file(opening, records, path) for opening in self._left]


def with_file(opening: Opening, records: list[Record], path: Path) -> Opening:
    """An opening, given that the file at `path` holds `records`."""
    if list(map(id, opening.records)) == list(map(id, records)):
        return replace(opening, path=path)
    return replace(opening, path=None) if opening.path == path else opening


def _pairing(opening: Opening) -> tuple[str, str]:
    return opening.records[0].spec.world, opening.records[0].spec.algorithm


def _rounds(opening: Opening) -> int:
    return sum(len(record.history) for record in opening.records)
