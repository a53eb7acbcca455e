"""An evolution strategy: try noise around one genome, and step towards the noise that did well.

After Salimans, Ho, Chen, Sidor and Sutskever (2017): mirrored samples, centred ranks, and Adam
(Kingma and Ba, 2015) to take the step. Unlike theirs, it has no weight decay, and the samples and
the mean are clipped to the range of the genes, 0 to 1.
"""

from typing import Any

import numpy as np

from algorithms.api import Floats, Optimiser, Scores, SearchSpace
from algorithms.api.populations import Distribution
from algorithms.api.settings import Settings, live_number
from algorithms.evolution import common
from algorithms.evolution.operators import by_rank

BETA_1, BETA_2 = 0.9, 0.999  # the shares of `momentum` and of `power` that Adam keeps at each step


class EsSettings(Settings):
    population: int = common.population_setting(
        48, "How many samples make a generation. They come in pairs; an odd one is the mean itself."
    )
    sigma: float = live_number(
        0.1,
        "Noise size σ",
        "The samples' standard deviation, as a share of each gene's range.",
        (0.001, 1),
        log=True,
    )
    alpha: float = live_number(
        0.03,
        "Learning rate α",
        "About the most that a gene moves in a step. It does not decay.",
        (0.0001, 1),
        log=True,
    )
    start: str = common.start_setting()


def centred_ranks(fitness: Floats) -> Floats:
    """Each score's rank, from +0.5 for the best to −0.5 for the worst. Ties share a rank."""
    count = len(fitness)
    return by_rank(fitness, np.arange(count, dtype=float)[::-1]) / (count - 1) - 0.5


class EvolutionStrategy(Optimiser[EsSettings]):
    """Estimate the slope of fitness from samples, and climb it."""

    settings_type = EsSettings

    def __init__(self, settings: EsSettings, space: SearchSpace, rng: np.random.Generator) -> None:
        super().__init__(settings, space, rng)
        self.mean = self.drawn_from = common.first_mean(settings.start, space, rng)
        self.momentum = np.zeros(space.genes)  # Adam's running average of the slope
        self.power = np.zeros(space.genes)  # Adam's running average of the slope squared
        self.updates = 0
        self.noise = self.samples = np.empty((0, space.genes))  # a row for each sample
        self.fitness = self.weights = np.empty(0)
        self.drawn_with = settings.sigma  # the samples' σ, since the user may change the setting
        self.adopted = False

    def ask(self) -> Floats:
        # 1. Draw noise in mirrored pairs, +ε and −ε. A sample without a partner gets no noise.
        pairs, odd = divmod(self.settings.population, 2)
        half = self.rng.standard_normal((pairs, self.space.genes))
        self.noise = np.vstack([half, -half, np.zeros((odd, self.space.genes))])

        # 2. Each sample is the mean plus σ times its noise.
        self.drawn_with = self.settings.sigma
        self.samples = np.clip(self.mean + self.drawn_with * self.noise, 0, 1)

        self.include_design()  # this line and the next are only for the window
        self.drawn_from = self.mean
        return self.samples.copy()

    def tell(self, scores: Scores) -> None:
        # 3. Weight the samples by rank, so that one extreme score cannot dominate.
        self.fitness = scores.checked(len(self.noise)).comparable
        self.weights = centred_ranks(self.fitness)

        # 4. Estimate the slope: towards the noise that did well, and away from the rest.
        slope = self.weights @ self.noise / (len(self.noise) * self.drawn_with)

        # 5. Adam averages recent slopes. Its averages start at zero, and are corrected for that.
        self.updates += 1
        self.momentum = BETA_1 * self.momentum + (1 - BETA_1) * slope
        self.power = BETA_2 * self.power + (1 - BETA_2) * slope**2
        momentum = self.momentum / (1 - BETA_1**self.updates)
        power = self.power / (1 - BETA_2**self.updates)

        # 6. Step uphill. A gene whose slope is steady moves by about α, however steep the slope.
        step = self.settings.alpha * momentum / (np.sqrt(power) + 1e-8)
        self.mean = np.clip(self.mean + step, 0, 1)
        self.noise = self.noise[:0]  # these samples are used up

    # The rest serves the window.

    SEARCH_STATE = ("rng", "mean", "momentum", "power", "updates", "noise", "drawn_with")
    STATE = (*SEARCH_STATE, "samples", "fitness", "weights", "drawn_from", "adopted")
    COMMANDS = ("adopt",)

    def adopt(self, genome: Any) -> None:
        """Move the mean to a genome that the user designed, and start Adam again."""
        self.mean = common.checked_genome(genome, self.space.genes)
        self.momentum = self.power = np.zeros(self.space.genes)
        self.updates = 0
        self.adopted = True

    def include_design(self) -> None:
        """After `adopt`, remove the last pair's noise, so that the design itself is scored."""
        if self.adopted:
            pairs = self.settings.population // 2
            last_pair = [pairs - 1, 2 * pairs - 1]
            self.noise[last_pair] = 0
            self.samples[last_pair] = self.mean
            self.adopted = False

    def insight(self) -> Distribution:
        sigma = self.settings.sigma
        circle = np.eye(min(2, self.space.genes))
        generation = self.space, self.samples, self.fitness, self.weights
        return Distribution(
            *generation,
            mean=self.drawn_from,
            next_mean=self.mean,
            spread=np.full(self.space.genes, sigma),
            outline=common.outline(self.drawn_from, self.drawn_with**2 * circle),
            next_outline=common.outline(self.mean, sigma**2 * circle),
            sigma=sigma,
        )
