"""The runs that the user has left, kept in memory so that they can be switched back to."""

from dataclasses import replace
from pathlib import Path

from app.opening import Opening
from app.run import MAX_ROUNDS
from app.run.record import Record

SPARE = 12  # runs kept in memory besides each lab's latest; older ones remain as autosaves


class InactiveRuns:
    """Keeps each run or race as an `Opening`, which includes its preset, its pace and its file."""

    def __init__(self) -> None:
        self._openings: dict[tuple[str, str], Opening] = {}  # by world and algorithm, oldest first

    def add(self, opening: Opening) -> None:
        """Keep a run in place of the last run of the same world and algorithm."""
        kept, spec = self._openings, opening.records[0].spec
        kept.pop((spec.world, spec.algorithm), None)
        kept[spec.world, spec.algorithm] = opening
        spare = [key for key, each in kept.items() if each is not self.of_lab(key[0])]
        for key in spare[:-SPARE]:
            del kept[key]
        while sum(map(_rounds, kept.values())) > MAX_ROUNDS:  # drop the longest, to save memory
            del kept[max(kept, key=lambda key: _rounds(kept[key]))]

    def of_lab(self, world: str) -> Opening | None:
        """What was last open in a lab."""
        return {lab: opening for (lab, _), opening in self._openings.items()}.get(world)

    def of_pairing(self, world: str, algorithm: str) -> Opening | None:
        """The last run of an algorithm in a world. If it was in a race, its rival is left out."""
        for opening in reversed(self._openings.values()):
            for record in opening.records:
                if (record.spec.world, record.spec.algorithm) == (world, algorithm):
                    return opening if len(opening.records) == 1 else Opening([record])
        return None

    def forget(self, plugin: str) -> None:
        """Drop the runs that use a plug-in that has changed. They remain as autosaves."""
        for key, opening in list(self._openings.items()):
            if any(plugin in record.spec.plugins for record in opening.records):
                del self._openings[key]

    def set_file(self, records: list[Record], path: Path) -> None:
        for key, opening in self._openings.items():
            self._openings[key] = with_file(opening, records, path)


def with_file(opening: Opening, records: list[Record], path: Path) -> Opening:
    """Update an opening's `path`, now that the file at `path` holds `records` and no others."""
    if list(map(id, opening.records)) == list(map(id, records)):
        return replace(opening, path=path)
    return replace(opening, path=None) if opening.path == path else opening


def _rounds(opening: Opening) -> int:
    return sum(len(record.history) for record in opening.records)
