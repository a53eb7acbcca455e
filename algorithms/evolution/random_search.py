"""Random search: every generation is drawn afresh, and nothing is learned.

It is the baseline. An algorithm that cannot beat it on the same budget has gained nothing from
its scores.
"""

from typing import Any

import numpy as np

from algorithms.api import Floats, Optimiser, Scores, SearchSpace, Settings
from algorithms.api.populations import GenePool
from algorithms.evolution.common import Designs, population_setting


class RandomSettings(Settings):
    population: int = population_setting(48, "How many guesses are made at a time.")


class RandomSearch(Optimiser[RandomSettings]):
    """Guesses at random. The run keeps the best guess."""

    settings_type = RandomSettings
    genome_kind = "any"
    remembers_best = True

    def __init__(
        self, settings: RandomSettings, space: SearchSpace, rng: np.random.Generator
    ) -> None:
        super().__init__(settings, space, rng)
        self.guesses, self.fitness = np.empty((0, space.genes)), np.empty(0)
        self.designs = Designs(space.genes)

    def ask(self) -> Floats:
        self.guesses = self.space.sample(self.rng, self.settings.population)
        self.designs.place(self.guesses)
        return self.guesses.copy()

    def tell(self, scores: Scores) -> None:
        self.fitness = scores.checked(len(self.guesses)).comparable  # kept only to be shown

    # The rest serves the window.

    STATE = ("rng", "guesses", "fitness", "designs")
    COMMANDS = ("adopt",)

    def adopt(self, genome: Any) -> None:
        """Put the user's design among the next guesses."""
        self.designs.add(genome, self.space.encoding)

    def insight(self) -> GenePool:
        return GenePool(self.space, self.guesses, self.fitness)
