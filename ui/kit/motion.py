"""What lies between two moments of an animation."""

from algorithms.api import Array


def ease(share: float) -> float:
    """From 0 to 1, starting and ending gently. It stays put outside that range."""
    share = min(1.0, max(0.0, share))
    return share * share * (3 - 2 * share)


def between(start: Array, end: Array, share: float) -> Array:
    """A share of the way from one array to another."""
    found: Array = start + share * (end - start)
    return found


def row_at(rows: Array, place: float) -> Array:
    """A row whose number need not be whole. Beyond either end it stands still."""
    whole, part = divmod(min(max(place, 0), len(rows) - 1), 1)
    return between(rows[int(whole)], rows[min(int(whole) + 1, len(rows) - 1)], part)
