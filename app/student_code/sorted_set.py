"""What `set` means in a student's file: a set that lists its items in sorted order.

Python's own order depends on how a set was built, which cannot be saved.
"""

from collections.abc import Callable, Iterator
from typing import Any

_MAKE_SETS = (
    *("copy", "union", "intersection", "difference", "symmetric_difference"),
    *("__or__", "__and__", "__sub__", "__xor__"),
)


class _AnySet(type):
    """Makes `isinstance(value, set)` true in a student's file for a set written in braces too."""

    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, set) if cls is SortedSet else super().__instancecheck__(value)


class SortedSet(set[Any], metaclass=_AnySet):
    """A set that iterates in sorted order. Adding and looking up are as fast as in any set."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        items = list(super().__iter__())
        try:
            return iter(sorted(items))
        except TypeError:  # they are of kinds that have no order
            return iter(sorted(items, key=repr))

    def pop(self) -> Any:
        for first in self:
            self.remove(first)
            return first
        raise KeyError("pop from an empty set")

    def __repr__(self) -> str:
        return repr(set(super().__iter__()))


def _giving_sorted(name: str) -> Callable[..., Any]:
    def method(*sets: Any) -> Any:
        result = getattr(set, name)(*sets)
        return result if result is NotImplemented else SortedSet(result)

    return method


for _name in _MAKE_SETS:
    setattr(SortedSet, _name, _giving_sorted(_name))
