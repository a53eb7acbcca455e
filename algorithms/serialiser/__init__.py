"""Freezes Python values into plain data, and thaws them again. All algorithms are saved this way.

Frozen data holds only JSON values and arrays of numbers, so it can go into a file. A value that
JSON has no type for becomes a dict with a `$kind`. A value that is referred to from two places is
written once, in the list `$shared`, and is thawed as one value.
"""

from algorithms.serialiser.freezing import Freezer, Unsavable
from algorithms.serialiser.kinds import KIND, SHARED, Names, equal
from algorithms.serialiser.thawing import Thawer

__all__ = ["KIND", "SHARED", "Freezer", "Names", "Thawer", "Unsavable", "equal"]
