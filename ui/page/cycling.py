"""Going round a list of options with one key."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def cycle(options: Iterable[T], current: T, by: int = 1) -> T:
    """The option `by` places after the current one. After the last comes the first."""
    listed = list(options)
    return listed[(listed.index(current) + by) % len(listed)]
