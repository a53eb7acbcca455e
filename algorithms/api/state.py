"""Copies an object's state to plain data and back, to save, resume, rewind or recover a run."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from algorithms.api.settings import InputError
from algorithms.serialiser import SHARED, Freezer, Thawer

Array = NDArray[Any]
Floats = NDArray[np.float64]
State = dict[str, Any]  # a dict whose values are JSON values, arrays of numbers, or further states


class Stateful:
    """An object whose behaviour depends only on its settings and the attributes named in `STATE`.

    An attribute may be another `Stateful`, which saves itself. Or it may be any mix of numbers,
    text, arrays, random generators and Python's containers, whose shapes may change.
    For anything else, extend `snapshot` and `restore`.
    """

    STATE: ClassVar[tuple[str, ...]] = ()
    COMMANDS: ClassVar[tuple[str, ...]] = ()
    """The methods that the user may call during a run. Each takes one JSON value, and is logged."""

    def snapshot(self) -> State:
        """A copy of the state, which does not change when this object does."""
        parts = self._parts()
        values = {name: getattr(self, name) for name in self.STATE if name not in parts}
        return {name: part.snapshot() for name, part in parts.items()} | Freezer().freeze(values)

    def restore(self, state: State) -> None:
        """Load a snapshot. Call this on a new object that has the same settings."""
        parts = self._parts()
        for name, part in parts.items():
            part.restore(state[name])
        frozen = {name: state[name] for name in self.STATE if name not in parts}
        for name, value in Thawer().thaw(frozen | {SHARED: state.get(SHARED, [])}).items():
            setattr(self, name, value)

    def _parts(self) -> dict[str, "Stateful"]:
        """The attributes in `STATE` that save themselves."""
        values = {name: getattr(self, name) for name in self.STATE}
        return {name: value for name, value in values.items() if isinstance(value, Stateful)}

    def command(self, name: str, value: Any) -> None:
        """Carry out one of `COMMANDS`."""
        if name not in self.COMMANDS:
            raise InputError(f"{name!r} is not something that this run can do.")
        getattr(self, name)(value)


def require_indices(name: str, indices: Array, count: int, lowest: int = 0) -> None:
    """Raise `ValueError` if saved indices are out of range, before drawing fails on them."""
    if indices.size and not lowest <= indices.min() <= indices.max() < count:
        raise ValueError(f"{name} should be from {lowest} to {count - 1}")
