"""Turns Python values into plain data."""

import random
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from itertools import chain, pairwise
from types import MemberDescriptorType, NoneType
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from algorithms.serialiser.kinds import (
    GENERATORS,
    KIND,
    RECIPES,
    SHARED,
    STANDARD,
    Names,
    container_of,
)

PLAIN = {NoneType, bool, int, float, str}
NUMBERS = {bool, int, float}
IMMUTABLE = (tuple, frozenset, bytes, np.generic, *RECIPES)  # these are copied, never shared
NESTING = 12  # a deeper value moves to the shared list, so long chains need no deep recursion
MAX_NESTING = 60  # for tuples within tuples, which cannot move to the shared list
MAX_PLAIN_KEYS = 1000


class Unsavable(Exception):
    """A value cannot be frozen. The message names its type, such as `a generator`."""

    attribute = ""  # the name of the attribute that holds the value


class Freezer:
    """Copies values into plain data, which does not change when the values do."""

    def __init__(self, names: Names = STANDARD) -> None:
        self.names = names

    def freeze(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Each value as plain data, under its name."""
        self._repeated: set[int] = set()  # ids of the values that are referred to twice
        self._viewed: set[int] = set()  # ids of the arrays that have overlapping views
        state = self._attempt(values)
        self._viewed = _overlapping(self._seen.values())
        self._repeated |= self._viewed
        # The first attempt has found which values are shared. If any are, start again.
        return self._attempt(values) if self._repeated else state

    def _attempt(self, values: Mapping[str, Any]) -> dict[str, Any]:
        self._seen: dict[int, Any] = {}  # by id, the mutable values met so far
        self._numbers: dict[int, int] = {}  # by id, a value's index in the shared list
        self._waiting: list[Any] = []  # the values that belong in the shared list
        state: dict[str, Any] = {}
        shared: list[Any] = []
        for name, value in values.items():
            try:
                state[name] = self.value(value, 0)
                while len(shared) < len(self._waiting):
                    shared.append(self.describe(self._waiting[len(shared)], 1))
            except Unsavable as error:
                error.attribute = name
                raise
        return state | {SHARED: shared} if shared else state

    def value(self, value: Any, depth: int) -> Any:
        """Freeze one value: as itself, its name, its index in the shared list, or its contents."""
        if type(value) in PLAIN:
            return value
        if name := self.name_of(value):
            return {KIND: "named", "name": name}
        if depth > MAX_NESTING:
            raise Unsavable(f"tuples nested over {MAX_NESTING - NESTING} deep")
        if isinstance(value, IMMUTABLE):
            return self.describe(value, depth + 1)
        key = id(value)
        if key in self._numbers or key in self._repeated:
            return self.share(value)
        if key in self._seen:
            self._repeated.add(key)
            return None  # this attempt will be thrown away
        self._seen[key] = value
        return self.share(value) if depth > NESTING else self.describe(value, depth + 1)

    def name_of(self, value: Any) -> str | None:
        return self.names.name_of(value)

    def class_name(self, kind: type) -> str:
        """The name under which instances of a class are saved."""
        if name := self.name_of(kind):
            return name
        raise Unsavable(f"a {kind.__name__}")

    def share(self, value: Any) -> dict[str, Any]:
        """Put a value in the shared list if it is not yet there, and return a reference to it."""
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._waiting)
            self._waiting.append(value)
        return {KIND: "shared", "number": self._numbers[id(value)]}

    def describe(self, value: Any, depth: int) -> Any:
        """Freeze a value's contents, in the way that suits its type."""
        kind = type(value)
        if kind is np.ndarray:
            return self._array(value, depth)
        if kind is list:
            return self._items(value, depth)
        if kind is dict and len(value) <= MAX_PLAIN_KEYS and all(map(_is_plain_key, value)):
            return {key: self.value(item, depth) for key, item in value.items()}
        if isinstance(value, np.generic):
            return {KIND: "scalar", "of": self._array(np.array(value), depth)}
        if kind is bytes:
            return {KIND: "bytes", "hex": value.hex()}
        if kind in RECIPES:
            return {KIND: kind.__name__, "of": self._items(RECIPES[kind](value), depth)}
        if kind in GENERATORS:
            return self._generator(value)
        return self._object(value, depth)

    def _items(self, items: list[Any], depth: int) -> Any:
        """Freeze a list. Numbers of one type go into an array, which is quick and small."""
        kinds = set(map(type, items))
        if len(kinds) == 1:
            (kind,) = kinds
            if (table := self._as_table(items, kind)) is not None:
                return {KIND: "numbers", "of": table}
            if issubclass(kind, np.number | np.bool_):
                return {KIND: "scalars", "of": self._array(np.array(items), depth)}
            # Many short tuples of one length are stored as a few long columns.
            if kind is tuple and len(set(map(len, items))) == 1 and 0 < len(items[0]) < len(items):
                columns = map(list, zip(*items, strict=True))
                return {KIND: "columns", "of": [self._items(each, depth + 1) for each in columns]}
        return [self.value(item, depth) for item in items]

    def _as_table(self, items: list[Any], kind: type) -> Any:
        """An array, if the items are numbers or unshared, equally long lists of them. Else None."""
        rows: dict[int, Any] = {}
        if kind is list:
            rows = dict(zip(map(id, items), items, strict=True))
            kinds = set(map(type, chain.from_iterable(items)))
            if len(rows) < len(items) or len(set(map(len, items))) > 1 or len(kinds) != 1:
                return None
            if any(not rows.keys().isdisjoint(ids) for ids in (self._seen, self._repeated)):
                return None
            (kind,) = kinds
        if kind not in NUMBERS:
            return None
        try:
            table: Any = np.array(items, np.int64 if kind is int else kind)
        except OverflowError:
            return None
        self._seen |= rows
        return table

    def _array(self, array: Any, depth: int) -> Any:
        base, shape = _base_of(array), list(array.shape)
        if base is not array and id(base) in self._viewed and _is_view(array, base):
            offset = array.ctypes.data - base.ctypes.data
            place = {"offset": offset, "shape": shape, "strides": list(array.strides)}
            return {KIND: "view", "of": self.share(base), **place}
        if array.dtype == object:
            return {KIND: "objects", "shape": shape, "items": self._items([*array.flat], depth)}
        if array.dtype.hasobject:
            raise Unsavable("an array of records that hold objects")
        if array.flags.f_contiguous and not array.flags.c_contiguous:  # order affects rounding
            return {KIND: "transposed", "of": self._array(np.array(array.T), depth)}
        if array.dtype.kind in "biuf" and array.dtype.isnative:
            return array.copy()
        layout = Freezer().freeze({"layout": np.lib.format.dtype_to_descr(array.dtype)})
        contents = np.frombuffer(array.tobytes(), np.uint8)
        return {KIND: "records", **layout, "shape": shape, "of": contents}

    def _generator(self, generator: Any) -> dict[str, Any]:
        if isinstance(generator, random.Random):
            _, words, spare_gaussian = generator.getstate()
            return {KIND: "random", "words": np.array(words, np.uint32), "spare": spare_gaussian}
        if isinstance(generator, np.random.RandomState):
            return {KIND: "random state", "state": generator.get_state(legacy=False)}
        bits = generator.bit_generator
        seeds = getattr(bits.seed_seq, "state", None)  # this records how often `spawn` was called
        return {KIND: "generator", "state": bits.state, "seeds": seeds}

    def _object(self, value: Any, depth: int) -> dict[str, Any]:
        """Freeze an instance of a named class: its attributes, and its items if it has any."""
        base = container_of(type(value))
        frozen: dict[str, Any] = {KIND: "object", "class": self.class_name(type(value))}
        if isinstance(value, dict):
            frozen["keys"] = self._items([*base.keys(value)], depth)
            frozen["items"] = self._items([*base.values(value)], depth)
        elif base:
            frozen["items"] = self._items([*base.__iter__(value)], depth)
        if isinstance(value, deque):
            frozen["maxlen"] = value.maxlen
        if attributes := _attributes(value):
            frozen["attributes"] = {key: self.value(part, depth) for key, part in attributes}
        return frozen


def _is_plain_key(key: Any) -> bool:
    return type(key) is str and not key.startswith("$")


def _attributes(value: Any) -> list[tuple[str, Any]]:
    """An instance's attributes, whether they are in its `__dict__` or in slots."""
    found = list(getattr(value, "__dict__", {}).items())
    for kind in type(value).__mro__:
        if "__slots__" in vars(kind) or kind is defaultdict:
            slots = [key for key, slot in vars(kind).items() if type(slot) is MemberDescriptorType]
            found += [(key, getattr(value, key)) for key in slots if hasattr(value, key)]
    return found


def _base_of(array: Any) -> Any:
    """The array that owns this one's numbers."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


def _is_view(array: Any, base: Any) -> bool:
    plain = type(base) is np.ndarray and base.flags.forc and not base.dtype.hasobject
    return bool(plain and array.size and array.dtype == base.dtype)


def _overlapping(values: Iterable[Any]) -> set[int]:
    """The ids of the base arrays whose memory is shared by two or more of these values."""
    views: dict[int, list[Any]] = defaultdict(list)
    for value in values:
        if type(value) is np.ndarray and _is_view(value, base := _base_of(value)):
            views[id(base)].append(value)
    return {key for key, arrays in views.items() if len(arrays) > 1 and _any_overlap(arrays)}


def _any_overlap(arrays: list[Any]) -> bool:
    spans = sorted(map(byte_bounds, arrays))
    return any(end > next_start for (_, end), (next_start, _) in pairwise(spans))
