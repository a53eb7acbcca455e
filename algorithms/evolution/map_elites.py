"""MAP-Elites: keep the best individual of every kind, and breed from them all.

After Mouret and Clune (2015). Behaviour is cut into a grid, and a child competes only with the
elite of the cell that it lands in (elite_grid.py). Line mutation is Vassiliades and Mouret's
(2018): elites tend to share genes, so the line between two of them is a good direction to try.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.api import Array, Evaluate, Floats, Optimiser, Scores, SearchSpace
from algorithms.api.populations import EliteMap, Lineage, Origin
from algorithms.api.settings import Settings, live_fraction, live_number, live_setting, setting
from algorithms.evolution.common import Designs, population_setting
from algorithms.evolution.elite_grid import EliteGrid
from algorithms.evolution.operators import encoding_of


class MapElitesSettings(Settings):
    population: int = population_setting(48, "How many children are tried in each generation.")
    bins: int = setting(
        20, "Cells a side", "How many cells each behaviour is cut into.", low=2, high=200, log=True
    )
    selection: str = live_setting(
        "uniform",
        "Parents",
        "Whether every elite has the same chance, or the fitter have more.",
        choices={"uniform": "Any elite", "tournament": "Tournament"},
    )
    tournament: int = live_number(
        8,
        "Tournament size",
        "How many elites are drawn for each pick. The fittest wins.",
        (1, 64),
        only_if={"selection": ("tournament",)},
        log=True,
    )
    mutation: str = live_setting(
        "line",
        "Mutation",
        "Noise alone, or also a step along the line to a second elite.",
        choices={"gaussian": "Gaussian", "line": "Gaussian and line"},
    )
    sigma: float = live_fraction(
        0.05, "Mutation size σ", "The noise on every gene, as a share of its range."
    )
    line_sigma: float = live_fraction(
        0.2,
        "Line step",
        "The step's standard deviation, as a share of the way to that elite.",
        only_if={"mutation": ("line",)},
    )


class MapElites(Optimiser[MapElitesSettings]):
    """Breeds from the elites, and offers each child to the grid cell of its behaviour."""

    settings_type = MapElitesSettings
    genome_kind = "any"
    remembers_best = True

    def __init__(
        self, settings: MapElitesSettings, space: SearchSpace, rng: np.random.Generator
    ) -> None:
        super().__init__(settings, space, rng)
        self.elites = EliteGrid(settings.bins, space.genes, space.behaviours)
        self.children = np.empty((0, space.genes))  # the generation that waits for its scores
        # These are kept only for the window.
        self.population, self.fitness = self.children, np.empty(0)
        self.improved = np.empty(0, int)
        self.lineage = Lineage.founders(self.population)
        self.designs = Designs(space.genes)
        self.floor = space.fitness_floor

    def breed(self, count: int) -> Floats:
        """Make children of the elites."""
        settings, rng = self.settings, self.rng
        encoding = encoding_of(self.space)
        along_line = settings.mutation == "line" and encoding.is_vector

        # 1. Pick an elite as each child's parent. Line mutation needs a second elite too.
        picked = self.select(2 * count if along_line else count)
        genomes = self.elites.genomes.take(picked, axis=0)
        parents, others = genomes[:count], genomes[count:]

        # 2. Take a random step along the line from the parent to that second elite.
        moved = parents.copy()
        if along_line:
            moved += rng.normal(0, settings.line_sigma, (count, 1)) * (others - parents)

        # 3. Mutate every gene a little.
        children = encoding.mutate(moved, "all", 1.0, settings.sigma, rng)

        self.record_lineage(picked, genomes, moved)
        return children

    def select(self, count: int) -> Array:
        """Pick `count` elites to breed from, and return their rows."""
        if self.settings.selection == "uniform":
            return self.rng.integers(len(self.elites), size=count)
        # For each pick, a few elites are drawn at random, and the fittest of them wins.
        rivals = self.rng.integers(len(self.elites), size=(count, self.settings.tournament))
        winners: Array = rivals[np.arange(count), self.elites.fitness[rivals].argmax(axis=1)]
        return winners

    def ask(self) -> Floats:
        """The genomes to score next. They are random until the grid has an elite."""
        if len(self.elites) == 0:
            self.children = self.space.sample(self.rng, self.settings.population)
            self.lineage = Lineage.founders(self.children)
        else:
            self.children = self.breed(self.settings.population)
        self.designs.place(self.children, self.lineage)
        return self.children.copy()

    def tell(self, scores: Scores) -> None:
        """A child takes its behaviour's cell if that is empty, or if it beats the elite there."""
        scores = scores.checked(len(self.children))
        scores.require_behaviours(self.elites.behaviour)
        scores.require_unit_behaviours()
        self.improved = self.elites.add(self.children, scores)
        self.record_generation(scores)

    # The rest serves the window.

    GENERATION_STATE = ("population", "children", "fitness", "improved", "lineage")
    STATE = ("rng", "elites", *GENERATION_STATE, "designs", "floor")
    COMMANDS = ("adopt",)

    def record_lineage(self, picked: Array, genomes: Floats, moved: Floats) -> None:
        """Note where each child came from. A second parent of -1 means that there is none."""
        count = len(moved)
        parents = np.arange(2 * count).reshape(2, count).T
        if len(picked) == count:
            parents[:, 1] = -1
        origin = np.full(count, Origin.CHILD.value)
        self.lineage = Lineage(origin, parents, genomes, self.elites.fitness[picked], moved)

    def record_generation(self, scores: Scores) -> None:
        self.population, self.fitness = self.children, scores.comparable
        self.children = self.children[:0]
        self.lower_floor()

    def rescore(self, evaluate: Evaluate) -> None:
        if len(self.elites):
            self.elites.refill(self.elites.genomes, evaluate(self.elites.genomes))
            self.improved = self.improved[:0]
            self.floor = self.space.fitness_floor
            self.lower_floor()

    def adopt(self, genome: Any) -> None:
        """Put the user's design into the next generation."""
        self.designs.add(genome, self.space.encoding)

    @property
    def qd_score(self) -> float:
        """The quality-diversity score: the sum of every elite's fitness above the floor."""
        return float(np.maximum(self.elites.fitness - self.floor, 0).sum())

    def lower_floor(self) -> None:
        """Lower the floor below every elite, so that each new cell adds to the QD score.

        The world's own floor makes runs comparable, so keep it while half the elites are above it.
        """
        fitness = self.elites.fitness
        if not len(fitness) or fitness.min() >= 0 or fitness.min() > self.floor:
            return
        is_worlds_own = self.floor != 0 and self.floor == self.space.fitness_floor
        if not is_worlds_own or np.median(fitness) <= self.floor:
            self.floor = round_number_below(float(fitness.min()))

    def readings(self) -> dict[str, float]:
        return {"qd_score": self.qd_score, "elites": len(self.elites)}

    def insight(self) -> EliteMap:
        grid, space = self.elites, replace(self.space, fitness_floor=self.floor)
        generation = space, self.population, self.fitness, self.lineage
        cells = grid.cells(grid.behaviour).astype(int)
        elites = cells, grid.genomes.copy(), grid.fitness.copy(), grid.behaviour.copy()
        progress = self.improved, grid.coverage, self.qd_score
        return EliteMap(*generation, grid.bins, *elites, *progress)


def round_number_below(negative: float) -> float:
    """The nearest of ..., -1, -2, -5, -10, -20, ... that is lower than a negative number."""
    power = 10.0 ** math.floor(math.log10(max(-negative, 1e-300)))
    return max(-size * power for size in (1, 2, 5, 10, 20) if -size * power < negative)
