"""Reads and drives all the bodies of a space in one call. No other file touches `pymunk.batch`.

That module is experimental, and how it packs several fields is not promised, so each call here
moves one field. Arrays have a row for each moving body, in the order in which they were added.
Bodies must never sleep or be removed, which would change that order.
"""

import threading
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import pymunk
from pymunk.batch import BodyFields, Buffer, get_space_bodies, set_space_bodies

from algorithms.api import Floats


class _Buffers(threading.local):
    """pymunk never frees a buffer, so each thread makes one set and keeps it."""

    def __init__(self) -> None:
        self.reading, self.recording = Buffer(), Buffer()
        self.writing: list[Buffer] = []


_buffers = _Buffers()
_FORCE, _POSITION = BodyFields.FORCE, BodyFields.POSITION


def _count_moving(space: pymunk.Space) -> int:
    return sum(body.body_type != pymunk.Body.STATIC for body in space.bodies)


def _count_all(space: pymunk.Space) -> int:
    """How many rows pymunk gives a space: its moving bodies, and then its static ones."""
    _buffers.reading.clear()
    get_space_bodies(space, BodyFields.ANGLE, _buffers.reading)
    return len(np.frombuffer(_buffers.reading.float_buf()))


class SpaceGroup:
    """Several spaces that are stepped together. A thread can use only one group at a time."""

    def __init__(self, spaces: Sequence[pymunk.Space]) -> None:
        _buffers.writing += [Buffer() for _ in range(len(spaces) - len(_buffers.writing))]
        self._spaces = list(zip(spaces, _buffers.writing, strict=False))
        ends = np.cumsum([0, *map(_count_all, spaces)])
        self._forces = np.zeros(ends[-1], complex)  # x and y copy faster as one complex number
        rows: list[int] = []
        for (space, buffer), (first, last) in zip(self._spaces, pairwise(ends), strict=True):
            buffer.set_float_buf(self._forces[first:last].view(float))
            rows += range(first, first + _count_moving(space))
        self._rows = np.array(rows, int)

    def step(self, seconds: float, forces: Floats, positions: Floats) -> None:
        """Apply forces for one step, and fill in positions. Each is a contiguous (bodies, 2)."""
        reading = _buffers.reading
        reading.clear()
        self._forces[self._rows] = forces.view(complex)[:, 0]
        for space, writing in self._spaces:
            set_space_bodies(space, _FORCE, writing)
            space.step(seconds)
            get_space_bodies(space, _POSITION, reading)
        positions.view(complex)[:, 0] = np.frombuffer(reading.float_buf(), complex)[self._rows]


class PositionRecorder:
    """Stores the moving bodies' positions at each `record`. Use one at a time in a thread."""

    def __init__(self, space: pymunk.Space) -> None:
        self.count = _count_moving(space)
        _buffers.recording.clear()
        self.record = partial(get_space_bodies, space, _POSITION, _buffers.recording)

    def positions(self, frames: int) -> Floats:
        """The positions in all the `frames` recorded so far, as (frames, bodies, 2)."""
        found = np.frombuffer(_buffers.recording.float_buf()).reshape(frames, -1, 2)
        return found[:, : self.count].copy()
