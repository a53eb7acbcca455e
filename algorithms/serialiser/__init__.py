"""Turns live values into plain data and back. Built-ins and plug-ins are saved by this alone.

Frozen data holds only JSON values and arrays of numbers, so it can go into a file. Anything that
JSON would blur becomes an object with a `$kind`. A value that is held in two places is written
once, in the list `$shared`, and comes back as one value.
"""

from algorithms.serialiser.freezing import Freezer, Unsavable
from algorithms.serialiser.kinds import KIND, SHARED, Names, equal
from algorithms.serialiser.thawing import Thawer

__all__ = ["KIND", "SHARED", "Freezer", "Names", "Thawer", "Unsavable", "equal"]
