"""The records from which the window draws walkers: their bodies, their ground and their walks.

Lengths are in metres and angles in radians, anticlockwise. x runs along the ground, which is at
y = 0 whatever its slope. Legs are numbered from the back, the far one of each pair first.
"""

import random
from dataclasses import dataclass
from functools import lru_cache
from math import floor

import numpy as np

from algorithms.api import Array, Floats, Scores, State
from algorithms.api.diagram import Diagram
from sim.records import Question, Replay

FRAME = 0.04  # seconds between the frames of a walk, and between its controller's decisions
TORSO_RADIUS = 0.15
LEG_RADIUS = 0.035
PATCH = 1.0  # the ground is made in patches of this length, each with at most one rock
CLEARING = 2  # this many patches on each side of the start have no rock

LEG_NAMES = {
    2: ("Left", "Right"),
    4: ("Back left", "Back right", "Front left", "Front right"),
    6: ("Back left", "Back right", "Middle left", "Middle right", "Front left", "Front right"),
}
DAMAGES = ("intact", "weakened", "locked", "shortened")

Rock = tuple[tuple[float, float], ...]
"""The corners of a convex outline from left to right. The first and last are on the ground."""


@dataclass(frozen=True)
class Ground:
    """Endless ground. Each patch's rock follows from the seed and the patch's number alone."""

    seed: int
    rock_height: float
    slope: float

    @lru_cache(maxsize=4096)  # noqa: B019 (a ground is only three numbers)
    def rock(self, patch: int) -> Rock:
        """A patch's rock; empty if it has none."""
        between = random.Random(f"rock {self.seed} {patch}").uniform
        if not self.rock_height or -CLEARING <= patch < CLEARING or between(0, 1) < 0.15:
            return ()
        height = self.rock_height * between(0.45, 1.0)
        width = min(PATCH, 0.12 + height * between(2.4, 4.0))
        left = patch * PATCH + between(0, PATCH - width)
        corners = (
            (0.0, 0.0),
            (between(0.14, 0.2), between(0.62, 0.75)),
            (between(0.38, 0.48), 1.0),
            (between(0.68, 0.76), between(0.8, 0.95)),
            (1.0, 0.0),
        )
        return tuple((left + along * width, up * height) for along, up in corners)

    def rocks(self, left: float, right: float) -> list[Rock]:
        """The rocks of every patch that overlaps the stretch from `left` to `right`."""
        patches = range(floor(left / PATCH), floor(right / PATCH) + 1)
        return [rock for patch in patches if (rock := self.rock(patch))]

    def height(self, x: Array) -> Floats:
        """The height of the surface at each place."""
        left, right = 8 * floor(x.min() / 8), 8 * floor(x.max() / 8) + 8  # rounded, for the cache
        return np.interp(x, *_outline(self, left, right))


@lru_cache(maxsize=64)
def _outline(ground: Ground, left: float, right: float) -> tuple[Floats, Floats]:
    corners = [corner for rock in ground.rocks(left, right) for corner in rock]
    x, y = np.array([(left, 0.0), *corners]).T.copy()
    return x, y


@dataclass(frozen=True)
class Build:
    """The shape of a body."""

    half_length: float  # from the middle of the torso to the centre of each round end
    hips: tuple[float, ...]  # how far ahead of the middle each leg is joined on
    damage: tuple[str, ...]  # one of `DAMAGES` for each leg

    @property
    def leg_names(self) -> tuple[str, ...]:
        return LEG_NAMES[len(self.hips)]


@dataclass(frozen=True)
class Walk:
    """One walker's trial, frame by frame. It ends when the time is up or the walker falls."""

    build: Build
    torso: Array  # (frames, 2)
    tilt: Array  # (frames,)
    knees: Array  # (frames, legs, 2)
    feet: Array  # (frames, legs, 2)
    down: Array  # (frames, legs): whether each foot is on the ground
    fall: str  # why the walker fell, in plain words; empty if it did not

    @property
    def distance(self) -> float:
        """How far the torso ended from the start. Backwards is negative."""
        return float(self.torso[-1, 0])

    @property
    def seconds(self) -> float:
        return (len(self.torso) - 1) * FRAME

    @property
    def ground_shares(self) -> Floats:
        """Each leg's share of the time with its foot on the ground."""
        shares: Floats = self.down.mean(axis=0)
        return shares


@dataclass(frozen=True)
class Gene:
    """What a gene stands for: 0 gives `low` and 1 gives `high`."""

    name: str
    low: float
    high: float
    unit: str = ""

    def text(self, gene: float) -> str:
        """A gene's physical value and unit, as the user sees them."""
        value = self.low + gene * (self.high - self.low)
        number = f"{round(value)}°" if self.unit == "°" else f"{value:.2f} {self.unit}"
        return number.strip().replace("-", "−")


@dataclass(frozen=True)
class Entrant:
    """A walk, and how it was judged."""

    walk: Walk
    terms: dict[str, float]  # the named parts that add up to its fitness, or to a learner's return
    network: Diagram | None = None  # its network, with the neurons' activity in each frame

    @property
    def fitness(self) -> float:
        return sum(self.terms.values())


@dataclass(frozen=True)
class Walks(Replay):
    """A replay of a generation, or of a learner's episodes. Only episodes have `names`."""

    ground: Ground
    entrants: tuple[Entrant, ...]
    champion: int
    genes: tuple[Gene, ...] = ()
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class OtherGrounds(Question[Scores]):
    """Asks how one genome does on several grounds, each given as changes to the settings."""

    genome: Array
    grounds: list[State]
