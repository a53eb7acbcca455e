"""Interpolation for animations."""

from algorithms.api import Array


def ease(share: float) -> float:
    """Go from 0 to 1, slowly at both ends. A share outside that range is clipped."""
    share = min(1.0, max(0.0, share))
    return share * share * (3 - 2 * share)


def between(start: Array, end: Array, share: float) -> Array:
    """The array that lies this share of the way from `start` to `end`."""
    found: Array = start + share * (end - start)
    return found


def row_at(rows: Array, place: float) -> Array:
    """The row at a fractional index, interpolated. An index beyond either end is clipped."""
    whole, part = divmod(min(max(place, 0), len(rows) - 1), 1)
    return between(rows[int(whole)], rows[min(int(whole) + 1, len(rows) - 1)], part)
