"""A run as plain data: all that is needed to save it, rewind it, or carry it on elsewhere."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from algorithms.api import Floats, State
from app.run.history import History
from app.spec import Spec

MAX_CHECKPOINTS = 256
MAX_CHECKPOINT_BYTES = 24_000_000
EDITED = "edited"
"""The name of the command that marks where an edited plug-in took over."""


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
    command: bool = False
    """Whether `name` is one of the target's commands, not one of its settings."""

    @property
    def is_edit(self) -> bool:
        """Whether it marks where an edited plug-in took over."""
        return self.command and (self.target, self.name) == ("loop", EDITED)


def with_changes(spec: Spec, changes: Iterable[Change]) -> Spec:
    """A spec with these changes made. Commands leave it alone."""
    settings = {section: dict(values) for section, values in spec.settings.items()}
    for change in changes:
        if not change.command and change.target != "loop":
            settings[change.target][change.name] = change.value
    return spec.model_copy(update={"settings": settings})


@dataclass(frozen=True)
class Delta:
    """What a record has gained, so that a copy in another process can keep up."""

    first_row: int
    columns: tuple[str, ...]
    rows: Floats
    checkpoints: dict[int, State | None]
    """Every checkpoint; None for those that the copy already has."""
    changes: list[Change]
    moment: Moment
    applied: int
    stride: int


@dataclass
class Record:
    """Any moment of a run is its nearest checkpoint plus the logged changes, computed again."""

    spec: Spec
    changes: list[Change] = field(default_factory=list)
    history: History = field(default_factory=History)
    checkpoints: dict[int, State] = field(default_factory=dict)
    """By round: the loop's state on arrival, before any change made there."""
    moment: Moment = field(default_factory=Moment)
    applied: int = 0
    """How many of the changes lie behind `moment`."""
    stride: int = 1
    """Rounds between checkpoints. It doubles when they grow too many or too large."""
    origin: str = ""
    """The version and platform that began it, if it comes from a file that says another."""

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
        """The first round that can be gone back to. Earlier ones were run by code that is gone."""
        fixed = self.fixed_changes
        return self.changes[fixed - 1].at.round if fixed else 0

    @property
    def latest_edits(self) -> list[dict[str, Any]]:
        """The marks of the plug-ins that have been edited since the last round was run."""
        latest = self.changes[self.changes_before(Moment(len(self.history))) : self.fixed_changes]
        return [change.value for change in latest if change.is_edit]

    def changes_before(self, moment: Moment) -> int:
        """How many changes were made before a moment."""
        return bisect_left(self.changes, moment, key=lambda change: change.at)

    def keep(self, state: State) -> None:
        """Add a checkpoint at this round. The newest stays, and those on the stride."""
        now = self.moment.round
        room = max(2, min(MAX_CHECKPOINTS, MAX_CHECKPOINT_BYTES // _size(state)))
        while max(now, len(self.history)) // self.stride >= room:
            self.stride *= 2
        self.checkpoints[now] = state
        keep = (now, max(self.checkpoints), self.earliest)
        for stale in [r for r in self.checkpoints if r % self.stride and r not in keep]:
            del self.checkpoints[stale]

    def fewer_checkpoints(self, size: int) -> dict[int, State]:
        """Evenly spaced checkpoints of about so many bytes, and those to go on from."""
        rounds = sorted(self.checkpoints)
        gap = 1 + sum(map(_size, self.checkpoints.values())) // size
        nearest = [r for r in rounds if r <= self.moment.round][-1:]
        first = [r for r in rounds if r == self.earliest]
        return {r: self.checkpoints[r] for r in sorted({*rounds[::-gap], *nearest, *first})}

    def fork(self, changes: list[Change]) -> None:
        """Log changes here, and forget all that came later, bar a plan's for rounds not yet run."""
        head, later = Moment(len(self.history)), self.changes[self.applied :]
        planned = [c for c in later if c.at.round > head.round or (c.at == head and not c.command)]
        self.changes[self.applied :] = changes + planned
        self.history.cut(self.moment.round)
        self.checkpoints = {r: s for r, s in self.checkpoints.items() if r <= self.moment.round}

    def delta(self, first_row: int, known: Mapping[int, State]) -> Delta:
        """What is new to a copy that has so many rows and these checkpoints."""
        checkpoints = {r: None if known.get(r) is s else s for r, s in self.checkpoints.items()}
        return Delta(
            first_row,
            self.history.columns,
            self.history.table(first_row),
            checkpoints,
            self.changes,
            self.moment,
            self.applied,
            self.stride,
        )

    def absorb(self, delta: Delta) -> None:
        """Catch up with the record that gave the delta."""
        self.history.replace_from(delta.first_row, delta.columns, delta.rows)
        self.checkpoints = {r: s or self.checkpoints[r] for r, s in delta.checkpoints.items()}
        self.changes, self.moment = list(delta.changes), delta.moment
        self.applied, self.stride = delta.applied, delta.stride

    def copy(self) -> "Record":
        """A copy that later work leaves alone. Checkpoints never change, so they are shared."""
        changes, checkpoints = list(self.changes), dict(self.checkpoints)
        return replace(self, changes=changes, history=self.history.copy(), checkpoints=checkpoints)


def _size(state: Any) -> int:
    if isinstance(state, dict):
        return 64 + sum(map(_size, state.values()))
    if isinstance(state, list):
        return 64 + sum(map(_size, state))
    if isinstance(state, np.ndarray):
        return 64 + state.nbytes
    return len(state) if isinstance(state, str) else 32
