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
"""A feature is its sense divided by this. A table's bins divide the range -1 to 1 evenly."""
ACTIONS = ("left", "right")


def sensed(velocities: bool) -> tuple[int, ...]:
    """The indices of the senses that a controller is given."""
    return (0, 1, 2, 3) if velocities else (0, 2)


@dataclass(frozen=True)
class Balancing(Replay):
    """A replay of some carts, each on its own track. A cart stands still once its episode ends."""

    states: Floats  # (moments, carts, 4), a tick apart
    pushes: Array  # (moments, carts): the push that led to each state, -1 or 1; 0 if there was none
    lasted: Array  # how many steps each cart took
    failed: Array  # whether each cart's pole fell, or the cart left the track
    champion: int  # the cart of the champion or greedy policy; a learner's newest episode is next
    pole_length: float
    senses: tuple[int, ...]
    seen: Array  # (moments, senses): the features that the champion's controller saw

    choices: Floats
    """A map of the champion's action: -1 for left, 1 for right and 0 for undecided. The last sense
    rises with the row, the sense before it rises with the column, and the others are zero."""
    diagram: Diagram | None = None
    """The champion's network, if it evolved."""

    def moment(self, time: float) -> int:
        """The row of `states` at a time."""
        return min(int(time / TICK + 1e-6), len(self.states) - 1)

    def features_at(self, time: float) -> Array:
        """What the champion's controller sees at a time."""
        features: Array = self.seen[self.moment(time)]
        return features
