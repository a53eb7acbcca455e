"""What the landscape's stage draws. Positions are genes."""

from dataclasses import dataclass

from algorithms.api import Floats
from sim.records import Replay


@dataclass(frozen=True)
class Patch:
    """A square of a landscape that has two genes."""

    left: float
    bottom: float
    side: float
    heights: Floats  # fitness at the centres of a grid's cells, by row from the bottom


@dataclass(frozen=True)
class Terrain(Replay):
    title: str
    reach: float  # a gene stands for a coordinate from -reach to +reach
    summit: Floats | None  # the highest point, if it is known
    patches: list[Patch]  # with two genes: the whole landscape and a close-up; otherwise empty
