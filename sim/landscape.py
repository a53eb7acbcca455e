"""Test functions whose highest point is known, so that a search can be seen whole.

The classic ones are minimised in the literature. Here they are negated: higher is better.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from algorithms.api import Array, Floats, Problem, Scores, SearchSpace, Settings, setting
from algorithms.api.settings import live_number
from sim.api import StudentFitness, World
from sim.records import Generation, ReplayRequest
from sim.records.landscape import Patch, Terrain

GRID = 200  # how many cells wide the stage's pictures are
OWN_GRID = 120  # the same for a student's own function, which is slower to compute
CLOSEST = 2.0**-20  # the width of the smallest close-up, as a share of an axis
SHIFT = 0.12  # how far the landscape can be moved along an axis, as a share of the axis
STARTS = {
    "anywhere": (0.0, 1.0),
    "middle": (0.5 - 3 / 10.24, 0.5 + 3 / 10.24),  # -3 to 3 on Rastrigin
    "corner": (0.05, 0.25),
}
HILL, PEAK = -1.0, 3.0  # where the two peaks stand, on every axis


@cache
def rotation(dimensions: int) -> Floats:
    """A fixed rotation that mixes every axis with the others."""
    if dimensions == 2:
        cos, sin = math.cos(math.pi / 6), math.sin(math.pi / 6)
        return np.array([[cos, -sin], [sin, cos]])
    turn, _ = np.linalg.qr(np.random.default_rng(0).standard_normal((dimensions, dimensions)))
    return np.asarray(turn, float)


def sphere(x: Floats) -> Array:
    """One round hill."""
    return np.asarray(-(x**2).sum(axis=1))


def rastrigin(x: Floats) -> Array:
    """A round hill, covered in a grid of smaller ones."""
    return np.asarray(-(x**2 + 10 * (1 - np.cos(2 * np.pi * x))).sum(axis=1))


def valley(x: Floats, narrowness: float) -> Array:
    """An ellipsoid, `narrowness` times as long as it is wide, that lies along no axis."""
    turned = np.einsum("ij,kj->ik", x, rotation(x.shape[1]))  # unlike @, independent of batch size
    return sphere(turned * np.geomspace(1, narrowness, x.shape[1]))


def rosenbrock(x: Floats) -> Array:
    """A narrow ridge that bends."""
    this, following = x[:, :-1], x[:, 1:]
    return np.asarray(-(100 * (following - this**2) ** 2 + (1 - this) ** 2).sum(axis=1))


def ackley(x: Floats) -> Array:
    """A bumpy plain with one steep mountain."""
    mountain = 20 * (np.exp(-0.2 * np.sqrt((x**2).mean(axis=1))) - 1)
    return np.asarray(mountain + (np.exp(np.cos(2 * np.pi * x).mean(axis=1)) - math.e))


def two_peaks(x: Floats) -> Array:
    """A broad hill of height 0.7 that draws the search away from a narrow peak of height 1."""
    hill = 0.7 * np.exp(sphere(x - HILL) / (2 * 1.6**2))
    return np.maximum(hill, np.exp(sphere(x - PEAK) / (2 * 0.25**2)))


class Function(NamedTuple):
    """A landscape. Every axis runs from -`reach` to +`reach`."""

    title: str
    height: Callable[..., Array]
    reach: float
    tolerance: float  # a fitness this close to the optimum is a success; no lower peak qualifies
    summit: float = 0.0  # where the highest point lies, on every axis
    optimum: float = 0.0


FUNCTIONS = {
    "rastrigin": Function("Rastrigin", rastrigin, 5.12, 0.5),
    "sphere": Function("Sphere", sphere, 5.12, 0.01),
    "valley": Function("Rotated valley", valley, 5.0, 0.01),
    "rosenbrock": Function("Rosenbrock", rosenbrock, 2.048, 0.01, summit=1.0),
    "ackley": Function("Ackley", ackley, 8.0, 0.1),
    "two-peaks": Function("Two peaks", two_peaks, 5.0, 0.1, summit=PEAK, optimum=1.0),
}


class LandscapeSettings(Settings):
    function: str = setting(
        "rastrigin",
        "Landscape",
        "The function to climb.",
        choices={name: function.title for name, function in FUNCTIONS.items()},
    )
    dimensions: int = setting(
        2,
        "Dimensions",
        "How many genes. Two are drawn as a map, more as curves.",
        low=2,
        high=100,
        log=True,
    )
    narrowness: float = live_number(
        10.0,
        "Narrowness",
        "How many times as long the valley is as it is wide.",
        (1, 1000),
        unit="×",
        log=True,
        only_if={"function": ("valley",)},
    )
    shift: float = live_number(
        0.0, "Shift", "Slide the whole landscape sideways, even under a running search.", (-1, 1)
    )
    start: str = setting(
        "anywhere",
        "First genes",
        "Where random genomes are drawn from.",
        choices={"anywhere": "Anywhere", "middle": "The middle", "corner": "One corner"},
    )


class Climb(Problem):
    """Genes are a position, fitness is its height, and behaviour is the first two genes."""

    chunk = 10_000  # far cheaper to compute than to send to another process

    def __init__(self, settings: LandscapeSettings) -> None:
        self.settings, self.function = settings, FUNCTIONS[settings.function]
        self.optimum = self.function.optimum
        count = settings.dimensions
        self.offset = settings.shift * SHIFT * np.cos(2.4 * np.arange(count))
        self.summit = 0.5 + self.function.summit / (2 * self.function.reach) + self.offset
        names = ("x", "y") if count == 2 else tuple(f"x{i + 1}" for i in range(count))
        self.space = SearchSpace(
            count,
            STARTS[settings.start],
            fitness_floor=self._floor(),
            gene_names=names,
            behaviour_names=(f"Position {names[0]}", f"Position {names[1]}"),
        )

    def height(self, genomes: Floats) -> Floats:
        x = (genomes - 0.5 - self.offset) * 2 * self.function.reach
        shape = (self.settings.narrowness,) if self.settings.function == "valley" else ()
        return self.function.height(x, *shape) + 0.0  # adding 0.0 turns -0.0 into 0.0

    def evaluate(self, population: Array) -> Scores:
        fitness = self.height(population)
        gap = self.function.optimum - fitness
        details = {"height": fitness, "gap": gap, "solved": gap < self.function.tolerance}
        return Scores(fitness, population[:, :2].copy(), details)

    def _floor(self) -> float:
        """A round number below nearly all of the landscape: the QD score's offset."""
        places = np.random.default_rng(0).random((1000, self.settings.dimensions))
        lowest = float(self.height(places).min())
        if lowest >= 0:
            return 0.0
        unit = 10.0 ** math.floor(math.log10(-lowest))
        return math.floor(lowest / unit) * unit


class Landscape(World[LandscapeSettings]):
    settings_type = LandscapeSettings
    is_only_its_fitness = True

    def problem(self) -> Climb:
        return _climb(self.settings)

    def replay(self, request: ReplayRequest) -> Terrain:
        climb, patches = self.problem(), []
        if self.settings.dimensions == 2 and isinstance(request, Generation):
            windows = (0.0, 0.0, 1.0), close_up(request.genomes, request.genomes[request.champion])
            patches = [_patch(climb.height, GRID, *window) for window in windows]
        return Terrain(0.4, climb.function.title, climb.function.reach, climb.summit, patches)

    def replay_with_fitness(self, request: Generation, fitness: StudentFitness) -> Terrain:
        terrain = self.replay(request)
        patches = [_patch(fitness, OWN_GRID, p.left, p.bottom, p.side) for p in terrain.patches]
        return replace(terrain, title=fitness.title, patches=patches, summit=None)


def close_up(genomes: Floats, best: Floats) -> tuple[float, float, float]:
    """The left, bottom and width of a square round most of a population, or else round its best.

    All three come in coarse steps, so that the view holds still from one generation to the next.
    """
    centre = np.median(genomes, axis=0)
    side = 2.7 * float(np.quantile(np.abs(genomes - centre).max(axis=1), 0.8))
    if side > 1 or len(genomes) == 1:
        centre, side = best, 0.5
    side = min(0.5, 2.0 ** math.ceil(math.log2(max(side, CLOSEST))))
    corner = np.clip(np.round(centre / side * 4) * side / 4 - side / 2, 0, 1 - side)
    return float(corner[0]), float(corner[1]), side


_climb = lru_cache(maxsize=8)(Climb)


@lru_cache(maxsize=16)
def _patch(
    height: Callable[[Floats], Floats], cells: int, left: float, bottom: float, side: float
) -> Patch:
    """The heights at the centres of a square's cells. NaN and infinity become the lowest height."""
    axis = (np.arange(cells) + 0.5) / cells * side
    heights = height(np.stack(np.meshgrid(left + axis, bottom + axis)).reshape(2, -1).T)
    known = np.isfinite(heights)
    heights[~known] = heights[known].min() if known.any() else 0.0
    return Patch(left, bottom, side, heights.reshape(cells, cells))
