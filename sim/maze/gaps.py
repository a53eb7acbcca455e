"""Finds the places that are too narrow for the robot, and seals them.

pymunk notices a wall only once a robot overlaps it, so a robot at full speed could be most of the
way through a narrow gap before anything pushed back. A seal is a line across such a gap, which
the physics does not let a robot's centre cross. Walls and seals are arrays as in `Maze.ends`.
"""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.api import Floats
from sim.records.maze import RADIUS, offsets_to

WIDTH = 2 * RADIUS - 1e-6  # anything narrower is sealed; the robot just fits its own width
JOINED = 1e-6  # walls this close leave no gap
THIN = math.radians(12)  # the sides of a blunter wedge stop a robot by themselves


def across_gaps(walls: Floats) -> Floats:
    """The seals of narrow gaps. Each starts at a wall's end, where two walls come closest."""
    ends = np.unique(walls.reshape(-1, 2), axis=0)
    seals = [(end, end + offset) for end in ends for offset in _narrow_ways(end, walls)]
    return np.array(seals).reshape(-1, 2, 2)


def _narrow_ways(point: Floats, walls: Floats) -> Iterator[Floats]:
    """The vector from a point to each wall that is too near, unless a nearer wall is between."""
    offsets = offsets_to(walls, point)
    widths = np.hypot(*offsets.T)
    narrow = (widths > JOINED) & (widths < WIDTH)
    offsets = offsets[narrow][np.argsort(widths[narrow], kind="stable")]
    while len(offsets):
        nearest, others = offsets[0], offsets[1:]
        yield nearest
        offsets = others[others @ nearest < nearest @ nearest]


def across_wedges(wall: Floats, others: Floats) -> Floats:
    """The seals of the thin wedges between one wall and others, where the robot last fits."""
    length = math.dist(*wall)
    if length < JOINED:
        return np.empty((0, 2, 2))
    along = (wall[1] - wall[0]) / length
    aside = np.array([-along[1], along[0]])

    # The others' ends, measured along this wall and to its side.
    x1, x2 = ((others - wall[0]) @ along).T
    y1, y2 = ((others - wall[0]) @ aside).T
    thin = np.abs(y2 - y1) < math.tan(THIN) * np.abs(x2 - x1)

    seals = []
    for y in (-WIDTH, WIDTH):
        passes = thin & ((y1 < y) != (y2 < y))
        x = x1[passes] + (x2 - x1)[passes] * (y - y1[passes]) / (y2 - y1)[passes]
        feet = wall[0] + x[(x > 0) & (x < length), None] * along
        seals.append(np.stack([feet, feet + y * aside], axis=1))
    return np.concatenate(seals)
