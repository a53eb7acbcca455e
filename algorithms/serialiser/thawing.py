"""Turns plain data back into Python values."""

import math
import random
from collections import deque
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from algorithms.serialiser.kinds import KIND, RECIPES, SHARED, STANDARD, Names, container_of

BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
MAX_VIEW_SIZE = 10**8  # a damaged file could claim any size for a view of an array
_RECIPES = {kind.__name__: kind for kind in RECIPES}


class Thawer:
    """Undoes `Freezer`. A value is made empty and then filled, so that it may contain itself."""

    def __init__(self, names: Names = STANDARD) -> None:
        self.names = names

    def thaw(self, state: Mapping[str, Any]) -> dict[str, Any]:
        """Each value, under its name. The state is not changed."""
        self._shared = state.get(SHARED, [])
        self._made: dict[int, Any] = {}  # the shared values, by their index in the shared list
        self._unfilled: dict[int, Any] = {}
        self._in_key = False
        values = {name: self.value(saved) for name, saved in state.items() if name != SHARED}
        while self._unfilled:
            number, value = self._unfilled.popitem()
            self.fill(value, self._shared[number])
        return values

    def value(self, saved: Any) -> Any:
        kind = _kind_of(saved)
        if kind == "plain":
            return saved
        if kind == "named":
            return self.names.things[saved["name"]]
        if kind == "shared":
            return self._shared_value(saved["number"])
        if kind == "dict" and SHARED in saved:  # a whole state within this one
            return type(self)(self.names).thaw(saved)
        value = self.make(saved)
        self.fill(value, saved)
        return value

    def _shared_value(self, number: int) -> Any:
        if number not in self._made:
            self._made[number] = self._unfilled[number] = self.make(self._shared[number])
        value = self._made[number]
        # A key is about to be hashed. If its hash depends on its contents, fill it in now.
        kind: Any = type(value)
        if self._in_key and kind.__hash__ is not object.__hash__ and number in self._unfilled:
            self.fill(self._unfilled.pop(number), self._shared[number])
        return value

    def make(self, saved: Any) -> Any:
        """Create a value. A mutable container is left empty, for `fill` to complete."""
        match kind := _kind_of(saved):
            case "array":
                return saved.copy()
            case "list" | "numbers" | "scalars" | "columns":
                return []
            case "dict":
                return {}
            case "object":
                return self._empty_object(saved)
            case "objects":
                return np.empty(saved["shape"], object)
            case "scalar":
                return self.value(saved["of"])[()]
            case "transposed":
                return self.value(saved["of"]).T
            case "view":
                return self._view(saved)
            case "records":
                layout = np.lib.format.descr_to_dtype(self.value(saved["layout"]))
                return np.frombuffer(saved["of"], layout).reshape(saved["shape"]).copy()
            case "bytes":
                return bytes.fromhex(saved["hex"])
            case "random" | "random state" | "generator":
                return self._generator(saved)
        if kind not in _RECIPES:
            raise ValueError(f"it holds an unknown kind of value, {kind!r:.40}")
        return _RECIPES[kind](*self.value(saved["of"]))

    def fill(self, value: Any, saved: Any) -> None:
        """Put the contents into a value that `make` left empty."""
        match _kind_of(saved):
            case "list":
                value += map(self.value, saved)
            case "numbers":
                value += saved["of"].tolist()
            case "scalars":
                value += list(self.value(saved["of"]))
            case "columns":
                value += zip(*map(self.value, saved["of"]), strict=True)
            case "dict":
                value |= {key: self.value(item) for key, item in saved.items()}
            case "objects":
                for place, item in enumerate(self.value(saved["items"])):
                    value.flat[place] = item
            case "object":
                self._fill_object(value, saved)

    def _empty_object(self, saved: dict[str, Any]) -> Any:
        """Create an instance through its standard base class, so that none of its own code runs."""
        kind = self.names.things[saved["class"]]
        base = container_of(kind)
        if base is tuple:
            return tuple.__new__(kind, self.value(saved["items"]))
        if base is frozenset:
            return frozenset.__new__(kind, self._keys(saved["items"]))
        if issubclass(kind, SimpleNamespace):
            return SimpleNamespace.__new__(kind)
        value = (base or object).__new__(kind)
        if base is deque:
            deque.__init__(value, (), saved["maxlen"])
        return value

    def _fill_object(self, value: Any, saved: dict[str, Any]) -> None:
        for key, part in saved.get("attributes", {}).items():
            object.__setattr__(value, key, self.value(part))
        base = container_of(type(value))
        if isinstance(value, dict):
            pairs = zip(self._keys(saved["keys"]), self.value(saved["items"]), strict=True)
            for key, item in pairs:
                base.__setitem__(value, key, item)
        elif base is set:
            set.update(value, self._keys(saved["items"]))
        elif base in (list, deque):
            base.extend(value, self.value(saved["items"]))

    def _keys(self, saved: Any) -> Any:
        """Thaw the keys of a dict or the members of a set, which must be complete to be hashed."""
        before = self._in_key
        self._in_key = True
        keys = self.value(saved)
        self._in_key = before
        return keys

    def _view(self, saved: dict[str, Any]) -> Any:
        base = self.value(saved["of"])
        if base.dtype.hasobject or math.prod(saved["shape"]) > MAX_VIEW_SIZE:
            raise ValueError("it holds an impossible view of an array")
        place = saved["offset"], saved["strides"]  # NumPy checks that these stay within the base
        return np.ndarray(saved["shape"], base.dtype, base.ravel(order="K"), *place)

    def _generator(self, saved: dict[str, Any]) -> Any:
        if saved[KIND] == "random":
            source = random.Random(0)
            source.setstate((source.VERSION, tuple(saved["words"].tolist()), saved["spare"]))
            return source
        state, seeds = saved["state"], saved.get("seeds")
        if state["bit_generator"] not in BIT_GENERATORS:
            raise ValueError("it holds an unknown kind of random generator")
        sequence = np.random.SeedSequence(**seeds) if seeds else 0
        bits = getattr(np.random, state["bit_generator"])(sequence)
        if saved[KIND] == "random state":
            legacy = np.random.RandomState(bits)
            legacy.set_state(state)
            return legacy
        bits.state = state
        return np.random.Generator(bits)


def _kind_of(saved: Any) -> str:
    if isinstance(saved, dict):
        return str(saved.get(KIND, "dict"))
    if isinstance(saved, list):
        return "list"
    return "array" if isinstance(saved, np.ndarray) else "plain"
