"""The kinds of value that can be frozen, and the names under which classes are saved."""

import random
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import numpy as np

KIND = "$kind"
SHARED = "$shared"

GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
CONTAINERS: tuple[Any, ...] = (OrderedDict, dict, list, deque, set, tuple, frozenset)
"""An object's items are read and written by the first of these that its class extends."""

RECIPES: dict[type, Callable[[Any], list[Any]]] = {
    complex: lambda value: [value.real, value.imag],
    Fraction: lambda value: [value.numerator, value.denominator],
    range: lambda value: [value.start, value.stop, value.step],
    slice: lambda value: [value.start, value.stop, value.step],
}
"""Immutable types, each with a function that gives the arguments for making a value again."""


def container_of(kind: type) -> Any:
    """The standard container that a class extends, or None."""
    return next((base for base in CONTAINERS if issubclass(kind, base)), None)


def equal(first: Any, second: Any) -> bool:
    """Whether two frozen values are the same."""
    if type(first) is not type(second):
        return False
    if isinstance(first, dict):
        return list(first) == list(second) and all(map(equal, first.values(), second.values()))
    if isinstance(first, list):
        return len(first) == len(second) and all(map(equal, first, second))
    if isinstance(first, np.ndarray):
        return first.dtype == second.dtype and np.array_equal(first, second, equal_nan=True)
    return bool(first == second or (first != first and second != second))  # NaN equals NaN here


class Names:
    """The classes and constants that are saved by name. A file can refer to no others."""

    def __init__(self) -> None:
        self.things: dict[str, Any] = {}
        self._names: dict[int, str] = {}
        for kind in (*CONTAINERS, defaultdict, Counter, SimpleNamespace, bool, int, float, str):
            self.add(kind.__name__, kind)

    def add(self, name: str, thing: Any) -> str:
        """Register a name for an object that has none, and return it. Duplicates get a number."""
        if id(thing) not in self._names:
            wanted, number = name, 1
            while name in self.things:
                number += 1
                name = f"{wanted} {number}"
            self.things[name] = thing
            self._names[id(thing)] = name
        return self._names[id(thing)]

    @contextmanager
    def including(self, things: Mapping[str, Any]) -> Iterator[None]:
        """Add some names until the `with` block ends. One object may have several names."""
        new = {id(thing): name for name, thing in things.items() if not self.name_of(thing)}
        self.things |= things
        self._names |= new
        try:
            yield
        finally:
            for name in things:
                del self.things[name]
            for key in new:
                del self._names[key]

    def name_of(self, thing: Any) -> str | None:
        """The name of this object, if it has one. An equal object does not count."""
        return self._names.get(id(thing))


STANDARD = Names()
