"""CMA-ES: a Gaussian that learns where to be, how large, and what shape.

After Hansen and Ostermeier (2001), with the active update of Jastrebski and Arnold (2006).
Equation numbers are those of Hansen's "The CMA Evolution Strategy: A Tutorial" (2016). Its
constants are in cma_rates.py. Added here: samples are folded into the unit cube (bounds.py), and
the Gaussian's size and thinness are limited, so that it can run for ever.
"""

import math
from typing import Any

import numpy as np

from algorithms.api import Floats, InputError, Optimiser, Scores, SearchSpace, Settings, setting
from algorithms.api.populations import Distribution
from algorithms.evolution import common
from algorithms.evolution.bounds import fold, unfold
from algorithms.evolution.cma_rates import Rates

MAX_GENES = 2000
SMALLEST, LARGEST = 1e-14, 1.0
"""Limits on the standard deviation along the longest axis."""
THINNEST = 1e-14
"""The least variance along any axis, as a share of the greatest."""


class CmaSettings(Settings):
    population: int = common.population_setting(
        10, "How many samples make a generation. More see past small bumps; fewer move sooner."
    )
    sigma: float = setting(
        0.2,
        "First step size σ",
        "As a share of each gene's range. From then on it adapts.",
        low=0.001,
        high=1,
        log=True,
    )
    active: bool = setting(
        True,
        "Learn from the worst",
        "The active update: shrink away from the worst samples.",
        live=True,
    )
    start: str = common.start_setting()


class CmaEs(Optimiser[CmaSettings]):
    """Sample, rank, then update the mean, the step size and the covariance."""

    settings_type = CmaSettings

    def __init__(self, settings: CmaSettings, space: SearchSpace, rng: np.random.Generator) -> None:
        super().__init__(settings, space, rng)
        n = space.genes
        if n > MAX_GENES:
            raise InputError(f"cma-es takes at most {MAX_GENES:,} genes, not {n:,}. Try es.")
        self.rates = Rates(n, settings.population)
        self.mean = self.drawn_from = unfold(common.first_mean(settings.start, space, rng))
        self.sigma = settings.sigma
        self.C, self.B, self.D = np.eye(n), np.eye(n), np.ones(n)  # C = B D² Bᵀ
        self.p_sigma = self.p_c = np.zeros(n)  # the evolution paths
        self.generation, self.adopted = 0, False
        self.z = self.y = self.samples = np.empty((0, n))
        self.fitness, self.drawn_with = np.empty(0), self.sigma**2 * self.C[:2, :2]

    def ask(self) -> Floats:
        self.z = self.rng.standard_normal((self.settings.population, self.space.genes))  # (38)
        if self.adopted:  # the design itself is tried
            self.z[-1], self.adopted = 0, False
        self.y = (self.z * self.D).dot(self.B.T)  # (39)
        self.samples = fold(self.mean + self.sigma * self.y)  # (40)
        self.drawn_from, self.drawn_with = self.mean, self.sigma**2 * self.C[:2, :2]
        return self.samples.copy()

    def tell(self, scores: Scores) -> None:
        r, n = self.rates, self.space.genes
        self.fitness = scores.checked(len(self.z)).comparable
        order = (-self.fitness).argsort(kind="stable")
        z, y, best = self.z.take(order, 0), self.y.take(order, 0), r.weights[: r.mu]
        self.z = self.y = z[:0]
        self.generation += 1

        # The mean moves to a weighted mean of the better half.
        step = best.dot(y[: r.mu])  # (41)
        self.mean = self.mean + self.sigma * step  # (42)

        # The step size grows if recent steps point the same way, and shrinks if they cancel.
        whitened = self.B.dot(best.dot(z[: r.mu]))  # the step, as if C were round
        gain = math.sqrt(r.c_sigma * (2 - r.c_sigma) * r.mu_eff)
        self.p_sigma = (1 - r.c_sigma) * self.p_sigma + gain * whitened  # (43)
        length = math.sqrt(self.p_sigma.dot(self.p_sigma)) / r.chi
        self.sigma *= math.exp(min(1, r.c_sigma / r.d_sigma * (length - 1)))  # (44)

        # The shape stretches along the path and the best samples, and shrinks along the worst.
        warmed_up = math.sqrt(1 - (1 - r.c_sigma) ** (2 * self.generation))
        h = length / warmed_up < 1.4 + 2 / (n + 1)  # false while sigma is growing fast
        self.p_c = (1 - r.c_c) * self.p_c + h * math.sqrt(
            r.c_c * (2 - r.c_c) * r.mu_eff
        ) * step  # (45)
        w, active = r.c_mu * r.weights, self.settings.active
        w[r.mu :] *= active * n / ((z[r.mu :] ** 2).sum(axis=1) + 1e-30)  # (46)
        lost = r.c_1 * (1 - (not h) * r.c_c * (2 - r.c_c)) + r.c_mu * (
            r.weight_sum if active else 1
        )
        rank_one, rank_mu = (r.c_1 * self.p_c)[:, None] * self.p_c, (w * y.T).dot(y)
        self.C = (1 - lost) * self.C + rank_one + rank_mu  # (47)

        if self.generation % r.refresh == 0:
            self.find_axes()
        longest = float(self.D[-1])
        self.sigma = min(max(self.sigma, SMALLEST / longest), LARGEST / longest)

    def find_axes(self) -> None:
        """Split C into directions B and lengths D, and keep it within what floats can hold."""
        variances, self.B = np.linalg.eigh(self.C)
        top = max(float(variances[-1]), 1e-100)
        if variances[0] < THINNEST * top or not 1e-20 < top < 1e20:
            variances = np.maximum(variances / top, THINNEST)
            self.C = (self.B * variances) @ self.B.T  # its scale passes to sigma
            self.sigma, self.p_c = self.sigma * math.sqrt(top), self.p_c / math.sqrt(top)
        self.D = np.sqrt(variances)

    def adopt(self, genome: Any) -> None:
        """Move the search to the user's design, and forget the way that it was heading."""
        self.mean = unfold(common.checked_genome(genome, self.space.genes))
        self.p_sigma = self.p_c = np.zeros(self.space.genes)
        self.adopted = True

    @property
    def size(self) -> float:
        """The step size in genes. C has a scale of its own, so sigma alone does not tell it."""
        return self.sigma * math.sqrt(self.D.dot(self.D) / len(self.D))

    COMMANDS = ("adopt",)
    STATE = (
        "rng",
        "mean",
        "sigma",
        "C",
        "B",
        "D",
        "p_sigma",
        "p_c",
        "generation",
        "adopted",
        "z",
        "y",
        "samples",
        "fitness",
        "drawn_from",
        "drawn_with",
    )

    def readings(self) -> dict[str, float]:
        return {"sigma": self.size}

    def insight(self) -> Distribution:
        weights = self.rates.weights if self.settings.active else self.rates.weights.clip(0)
        ranks = (-self.fitness).argsort(kind="stable").argsort()
        covariance, mean = self.sigma**2 * self.C, fold(self.mean)
        return Distribution(
            self.space,
            self.samples,
            self.fitness,
            weights[ranks],
            fold(self.drawn_from),
            mean,
            np.sqrt(covariance.diagonal().clip(0)),
            fold(common.outline(self.drawn_from, self.drawn_with)),
            fold(common.outline(self.mean, covariance)),
            self.size,
            path=mean - fold(self.mean - self.sigma * self.p_c),
        )
