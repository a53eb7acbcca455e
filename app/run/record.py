"""A run as plain data: all that is needed to save it, rewind it or continue it elsewhere."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal, NamedTuple

import numpy as np

from algorithms.api import Floats, State
from app.run.history import History
from app.spec import Spec

MAX_CHECKPOINTS = 256
MAX_CHECKPOINT_BYTES = 24_000_000
EDITED = "edited"  # the name of the command that marks where a plug-in was edited


class Moment(NamedTuple):
    """Finished rounds (generations, episodes or sweeps), and steps into the next."""

    round: int = 0
    step: int = 0


class Change(NamedTuple):
    """Something that the user did mid-run."""

    at: Moment
    target: Literal["world", "algorithm", "loop"]
    name: str
    value: Any
    command: bool = False  # whether `name` is a command of the target, not a setting

    @property
    def is_edit(self) -> bool:
        """Whether this change marks the point at which a plug-in was edited."""
        return self.command and (self.target, self.name) == ("loop", EDITED)


def with_changes(spec: Spec, changes: Iterable[Change]) -> Spec:
    """A copy of the spec with these changes made to its settings. Commands are skipped."""
    settings = {section: dict(values) for section, values in spec.settings.items()}
    for change in changes:
        if not change.command and change.target != "loop":
            settings[change.target][change.name] = change.value
    return spec.model_copy(update={"settings": settings})


def batches(changes: Iterable[Change]) -> Iterator[list[Change]]:
    """Split changes into lists that each take effect at once.

    The world settings changed at one moment form one batch, because they may be valid only
    together. Every other change is a batch of its own.
    """
    for (_, target, command), group in groupby(changes, lambda c: (c.at, c.target, c.command)):
        if target == "world" and not command:
            yield list(group)
        else:
            yield from ([change] for change in group)


@dataclass(frozen=True)
class RecordUpdate:
    """What is new in a worker's record. The window uses it to keep its own copy up to date."""

    rows: tuple[int, tuple[str, ...], Floats]  # the arguments of `History.replace_from`
    checkpoints: dict[int, State | None]  # by round; None for a checkpoint that the copy has
    changes: list[Change]
    moment: Moment
    applied: int
    stride: int


@dataclass
class Record:
    """A run as plain data. Any moment can be recomputed from a checkpoint and the changes."""

    spec: Spec
    changes: list[Change] = field(default_factory=list)
    history: History = field(default_factory=History)
    # By round: the loop's state when it reached that round, before any change made there.
    checkpoints: dict[int, State] = field(default_factory=dict)
    moment: Moment = field(default_factory=Moment)
    applied: int = 0  # how many of the changes have been applied by `moment`
    stride: int = 1  # rounds between checkpoints; it doubles when they grow too many or too large
    origin: str = ""  # the version and platform that began the run, if not the current ones

    def spec_after(self, count: int) -> Spec:
        """The spec with the first `count` changes made."""
        return with_changes(self.spec, self.changes[:count])

    @property
    def current(self) -> Spec:
        """The settings in force at `moment`."""
        return self.spec_after(self.applied)

    @property
    def fixed_changes(self) -> int:
        """How many changes can never be undone: those up to the last edit of a plug-in."""
        if not self.spec.plugins:
            return 0
        return max((n for n, change in enumerate(self.changes, 1) if change.is_edit), default=0)

    @property
    def earliest(self) -> int:
        """The earliest round to rewind to. Rounds before it ran a plug-in's unedited code."""
        fixed = self.fixed_changes
        return self.changes[fixed - 1].at.round if fixed else 0

    @property
    def latest_edits(self) -> list[dict[str, Any]]:
        """The name and digest of each plug-in that has been edited since the last round."""
        latest = self.changes[self.changes_before(Moment(len(self.history))) : self.fixed_changes]
        return [change.value for change in latest if change.is_edit]

    def changes_before(self, moment: Moment) -> int:
        """How many changes were made before a moment."""
        return bisect_left(self.changes, moment, key=lambda change: change.at)

    def add_checkpoint(self, state: State) -> None:
        """Add a checkpoint at this round, and drop old ones that are not multiples of `stride`."""
        now = self.moment.round
        room = max(2, min(MAX_CHECKPOINTS, MAX_CHECKPOINT_BYTES // state_size(state)))
        while max(now, len(self.history)) // self.stride >= room:
            self.stride *= 2
        self.checkpoints[now] = state
        needed = (now, max(self.checkpoints), self.earliest)
        for stale in [r for r in self.checkpoints if r % self.stride and r not in needed]:
            del self.checkpoints[stale]

    def checkpoint_before(self, moment: Moment) -> int:
        """The round of the last checkpoint at or before a moment; 0 if there is none."""
        return max((r for r in self.checkpoints if r <= moment.round), default=0)

    def fewer_checkpoints(self, gap: int) -> dict[int, State]:
        """One checkpoint in every `gap`, from the newest back, and those needed to resume."""
        rounds = sorted(self.checkpoints)
        kept = {*rounds[::-gap], self.checkpoint_before(self.moment), self.earliest}
        return {r: self.checkpoints[r] for r in rounds if r in kept}

    def fork(self, changes: list[Change]) -> None:
        """Log changes now, and forget what came later, except changes planned for future rounds."""
        end = Moment(len(self.history))
        later = self.changes[self.applied :]
        planned = [c for c in later if c.at.round > end.round or (c.at == end and not c.command)]
        self.changes[self.applied :] = changes + planned
        self.history.cut(self.moment.round)
        self.checkpoints = {r: s for r, s in self.checkpoints.items() if r <= self.moment.round}

    def update_since(self, first_row: int, known: Mapping[int, State]) -> RecordUpdate:
        """What a copy lacks, if it has the rows before `first_row` and the `known` checkpoints."""
        checkpoints = {r: None if known.get(r) is s else s for r, s in self.checkpoints.items()}
        rows = first_row, self.history.columns, self.history.table(first_row)
        return RecordUpdate(rows, checkpoints, self.changes, self.moment, self.applied, self.stride)

    def apply_update(self, update: RecordUpdate) -> None:
        """Apply an update from the worker's record, so that this copy matches it."""
        self.history.replace_from(*update.rows)
        self.checkpoints = {r: s or self.checkpoints[r] for r, s in update.checkpoints.items()}
        self.changes, self.moment = list(update.changes), update.moment
        self.applied, self.stride = update.applied, update.stride

    def copy(self) -> "Record":
        """An independent copy. Checkpoints never change, so they are shared."""
        changes, checkpoints = list(self.changes), dict(self.checkpoints)
        return replace(self, changes=changes, history=self.history.copy(), checkpoints=checkpoints)


def state_size(state: Any) -> int:
    """Roughly how many bytes a checkpoint takes."""
    if isinstance(state, dict):
        return 64 + sum(map(state_size, state.values()))
    if isinstance(state, list):
        return 64 + sum(map(state_size, state))
    if isinstance(state, np.ndarray):
        return 64 + state.nbytes
    return len(state) if isinstance(state, str) else 32
