"""What the window knows of the cart-pole."""

import math
from dataclasses import dataclass

from algorithms.api import Array, Floats
from algorithms.api.diagram import Diagram
from sim.records import Replay

TICK = 0.02  # seconds
MAX_STEPS = 500
SOLVED = 475
TRACK = 2.4  # metres either side of the middle
MAX_ANGLE = 12 * 2 * math.pi / 360

SENSES = ("position", "speed", "angle", "spin")
"""The state, in metres, radians and seconds. Rightwards and clockwise are positive."""
SPANS = (TRACK, 2.0, MAX_ANGLE, 2.0)
"""A feature is its sense divided by this. A table's bins share out features from -1 to 1."""
ACTIONS = ("left", "right")


def sensed(velocities: bool) -> tuple[int, ...]:
    """Which of the senses a controller is given."""
    return (0, 1, 2, 3) if velocities else (0, 2)


@dataclass(frozen=True)
class Balancing(Replay):
    """Some carts, each on a track of its own. One whose episode has ended stands still."""

    states: Floats
    """(moments, carts, 4), a tick apart."""
    pushes: Array
    """(moments, carts): the push that led to each state, -1 or 1; 0 if there was none."""
    lasted: Array
    """How many steps each cart took."""
    failed: Array
    """Whether each ended past the angle or the end of the track."""
    star: int
    """The champion or the greedy policy. A learner's newest episode, if any, comes after it."""
    pole_length: float
    senses: tuple[int, ...]
    seen: Array
    """(moments, senses): the star's features."""
    choices: Floats
    """The star's action over the last two senses, the others at zero, the first across and the
    second upwards from the bottom row: -1 for left, 1 for right and 0 for undecided."""
    diagram: Diagram | None = None
    """The star's network, if it evolved."""

    def moment(self, time: float) -> int:
        """The row of `states` at a time."""
        return min(int(time / TICK + 1e-6), len(self.states) - 1)
