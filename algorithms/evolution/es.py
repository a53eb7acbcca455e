"""An evolution strategy: try noise around one genome, and step towards the noise that did well.

After Salimans, Ho, Chen, Sidor and Sutskever (2017): mirrored samples, centred ranks, and Adam
(Kingma and Ba, 2015) to take the step. Unlike theirs, it has no weight decay, and the samples and
the mean are clipped to the unit cube.
"""

from typing import Any

import numpy as np

from algorithms.api import Floats, Optimiser, Scores, SearchSpace, Settings, setting
from algorithms.api.populations import Distribution
from algorithms.evolution import common
from algorithms.evolution.operators import by_rank

BETA_1, BETA_2 = 0.9, 0.999
"""How much of its two running means Adam keeps at each step."""


class EsSettings(Settings):
    population: int = common.population_setting(
        48, "How many samples make a generation. They come in pairs; an odd one is the mean itself."
    )
    sigma: float = setting(
        0.1,
        "Noise size σ",
        "The samples' standard deviation, as a share of each gene's range.",
        low=0.001,
        high=1,
        log=True,
        live=True,
    )
    alpha: float = setting(
        0.03,
        "Learning rate α",
        "About the most that a gene moves in a step. It does not decay.",
        low=0.0001,
        high=1,
        log=True,
        live=True,
    )
    start: str = common.start_setting()


def centred_ranks(fitness: Floats) -> Floats:
    """From +0.5 for the best to -0.5 for the worst. Tied scores share a rank."""
    count = len(fitness)
    return by_rank(fitness, np.arange(count, dtype=float)[::-1]) / (count - 1) - 0.5


class EvolutionStrategy(Optimiser[EsSettings]):
    """Estimate the slope of fitness from samples, and climb it."""

    settings_type = EsSettings

    def __init__(self, settings: EsSettings, space: SearchSpace, rng: np.random.Generator) -> None:
        super().__init__(settings, space, rng)
        self.mean = self.drawn_from = common.first_mean(settings.start, space, rng)
        self.momentum = self.power = np.zeros(
            space.genes
        )  # Adam's means of the slope and its square
        self.updates = 0
        self.noise = self.samples = np.empty((0, space.genes))
        self.fitness = self.weights = np.empty(0)
        self.drawn_with, self.adopted = settings.sigma, False

    def ask(self) -> Floats:
        pairs, odd = divmod(self.settings.population, 2)
        half = self.rng.standard_normal((pairs, self.space.genes))
        if self.adopted:  # the design itself is tried, in place of one pair
            half[-1], self.adopted = 0, False
        self.noise = np.vstack([half, -half, np.zeros((odd, self.space.genes))])
        self.drawn_from, self.drawn_with = self.mean, self.settings.sigma
        self.samples = np.clip(self.mean + self.settings.sigma * self.noise, 0, 1)
        return self.samples.copy()

    def tell(self, scores: Scores) -> None:
        self.fitness = scores.checked(len(self.noise)).comparable
        self.weights = centred_ranks(self.fitness)
        gradient = self.weights @ self.noise / (len(self.noise) * self.drawn_with)
        self.noise = self.noise[:0]

        self.updates += 1
        self.momentum = BETA_1 * self.momentum + (1 - BETA_1) * gradient
        self.power = BETA_2 * self.power + (1 - BETA_2) * gradient**2
        momentum = self.momentum / (1 - BETA_1**self.updates)  # both began at zero: correct for it
        power = self.power / (1 - BETA_2**self.updates)
        step = self.settings.alpha * momentum / (np.sqrt(power) + 1e-8)
        self.mean = np.clip(self.mean + step, 0, 1)

    def adopt(self, genome: Any) -> None:
        """Move the search to the user's design, and forget the way that it was heading."""
        self.mean = common.checked_genome(genome, self.space.genes)
        self.momentum = self.power = np.zeros(self.space.genes)
        self.updates, self.adopted = 0, True

    COMMANDS = ("adopt",)
    STATE = (
        "rng",
        "mean",
        "momentum",
        "power",
        "updates",
        "noise",
        "samples",
        "fitness",
        "weights",
        "drawn_from",
        "drawn_with",
        "adopted",
    )

    def insight(self) -> Distribution:
        sigma, round_shape = self.settings.sigma, np.eye(min(2, self.space.genes))
        return Distribution(
            self.space,
            self.samples,
            self.fitness,
            self.weights,
            self.drawn_from,
            self.mean,
            np.full(self.space.genes, sigma),
            common.outline(self.drawn_from, self.drawn_with**2 * round_shape),
            common.outline(self.mean, sigma**2 * round_shape),
            sigma,
        )
