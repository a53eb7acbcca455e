"""A world as an optimiser sees it: something that scores genomes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms.api.evolution import Scores, SearchSpace
from algorithms.api.state import Array


class Problem(ABC):
    """Scores populations. A population is an array with a row for each individual."""

    space: SearchSpace
    chunk: int = 4
    """How many individuals are worth sending to another process as one piece of work."""
    optimum: float | None = None
    """The highest possible fitness, if it is known. The history then records the gap to it."""

    @abstractmethod
    def evaluate(self, population: Array) -> Scores:
        """Score each individual. A score must not depend on the rest of the population."""

    def evaluate_in_run(
        self, population: Array, seeds: Array, stop_if_cancelled: Callable[[], None]
    ) -> Scores:
        """A run calls this, not `evaluate`. Only a `LongProblem` uses the extra arguments."""
        return self.evaluate(population)


class LongProblem(Problem):
    """A problem in which one evaluation is long: many episodes, a life, or training a network."""

    chunk = 1

    @abstractmethod
    def evaluate_one(
        self, genome: Array, seed: int, stop_if_cancelled: Callable[[], None]
    ) -> Scores:
        """Score one individual, drawing any random numbers from `seed`.

        Call `stop_if_cancelled` a few times a second. It raises an exception if the user has
        cancelled. Put anything that is costly to compute again in the scores' `best_result`.
        """

    def evaluate_in_run(
        self, population: Array, seeds: Array, stop_if_cancelled: Callable[[], None]
    ) -> Scores:
        each = [
            self.evaluate_one(genome, seed, stop_if_cancelled)
            for genome, seed in zip(population, seeds.tolist(), strict=True)
        ]
        return replace(Scores.join(each), seeds=seeds)

    def evaluate(self, population: Array) -> Scores:
        """Outside a run, every individual has the seed 0."""
        return self.evaluate_in_run(population, np.zeros(len(population), int), lambda: None)
