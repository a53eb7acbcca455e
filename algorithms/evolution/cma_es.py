"""CMA-ES, the covariance matrix adaptation evolution strategy.

Each generation is drawn from a Gaussian cloud. From the ranking of the samples, the cloud learns
where to be (its mean), how large to be (its step size σ) and what shape to be (its covariance C).

After Hansen and Ostermeier (2001), with the active update of Jastrebski and Arnold (2006). Symbols
and equation numbers are those of Hansen's "The CMA Evolution Strategy: A Tutorial" (2016), and its
constants are in cma_rates.py. Added here: samples are folded into the range of the genes, 0 to 1
(bounds.py), and the cloud's size and thinness are limited, so that a run can go on for ever.
"""

import math
from typing import Any

import numpy as np

from algorithms.api import Floats, InputError, Optimiser, Scores, SearchSpace, Settings, setting
from algorithms.api.populations import Distribution
from algorithms.api.settings import live_setting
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
    active: bool = live_setting(
        True, "Learn from the worst", "The active update: shrink away from the worst samples."
    )
    start: str = common.start_setting()


class CmaEs(Optimiser[CmaSettings]):
    """Each generation, `ask` draws samples, the world scores them, and `tell` updates the cloud."""

    settings_type = CmaSettings

    def __init__(self, settings: CmaSettings, space: SearchSpace, rng: np.random.Generator) -> None:
        super().__init__(settings, space, rng)
        n = space.genes
        if n > MAX_GENES:
            raise InputError(f"cma-es takes at most {MAX_GENES:,} genes, not {n:,}. Try es.")
        self.rates = Rates(n, settings.population)
        self.mean = unfold(common.first_mean(settings.start, space, rng))  # the cloud's centre
        self.sigma = settings.sigma  # its size
        self.C = np.eye(n)  # its shape: an ellipsoid, which starts as a ball
        self.B = np.eye(n)  # the directions of the ellipsoid's axes, one in each column
        self.D = np.ones(n)  # the lengths of those axes, shortest first, so that C = B D² Bᵀ
        self.p_sigma = self.p_c = np.zeros(n)  # two "paths": fading sums of the mean's steps
        self.z = self.y = self.samples = np.empty((0, n))  # a row for each sample
        self.fitness = np.empty(0)
        self.generation = 0
        self.adopted = False
        self.note_cloud()

    def ask(self) -> Floats:
        # 1. Sample. Draw round noise z, then stretch it by D and turn it by B, so that y has the
        # shape C. Scale y by σ and add the mean. (`dot` is the matrix product.)
        self.z = self.rng.standard_normal((self.settings.population, self.space.genes))  # (38)
        self.y = (self.z * self.D).dot(self.B.T)  # (39)
        self.samples = fold(self.mean + self.sigma * self.y)  # (40)

        self.include_design()  # these two calls serve the window
        self.note_cloud()
        return self.samples.copy()

    def tell(self, scores: Scores) -> None:
        # In `rates`, each c is a learning rate: the share of something old that is replaced now.
        # d_sigma slows σ down, and mu_eff is how many equal samples the better half is worth.
        rates, n = self.rates, self.space.genes
        mu = rates.mu  # μ, the number of samples in the better half

        # 2. Rank the samples, best first. From here on only their order counts, not their scores.
        self.fitness = scores.checked(len(self.z)).comparable
        order = (-self.fitness).argsort(kind="stable")
        z = self.z.take(order, axis=0)
        y = self.y.take(order, axis=0)
        self.generation += 1

        # 3. Move the mean to a weighted average of the better half.
        best_weights = rates.weights[:mu]
        step = best_weights.dot(y[:mu])  # (41)
        self.mean = self.mean + self.sigma * step  # (42)

        # 4. Adapt the step size. The path p_sigma sums recent steps, with their stretch taken out.
        # Its gain is such that random steps give it the length chi. If it is longer, the steps
        # point the same way, so σ grows. If it is shorter, they cancel out, so σ shrinks.
        unstretched_step = self.B.dot(best_weights.dot(z[:mu]))
        gain = math.sqrt(rates.c_sigma * (2 - rates.c_sigma) * rates.mu_eff)
        self.p_sigma = (1 - rates.c_sigma) * self.p_sigma + gain * unstretched_step  # (43)
        relative_length = math.sqrt(self.p_sigma.dot(self.p_sigma)) / rates.chi
        growth = rates.c_sigma / rates.d_sigma * (relative_length - 1)
        self.sigma *= math.exp(min(1, growth))  # (44), but at most e times larger

        # 5. Update the path p_c, which shows where the mean is heading. While p_sigma is very
        # long, σ is already growing fast, so leave the step out (the tutorial's h_σ = 0).
        warm_up = math.sqrt(1 - (1 - rates.c_sigma) ** (2 * self.generation))  # paths start at 0
        self.p_c = (1 - rates.c_c) * self.p_c
        if relative_length / warm_up < 1.4 + 2 / (n + 1):
            self.p_c += math.sqrt(rates.c_c * (2 - rates.c_c) * rates.mu_eff) * step  # (45)
            left_out = 0.0
        else:
            left_out = rates.c_c * (2 - rates.c_c)  # C will fade less, to make up for the step

        # 6. Weigh each sample's effect on the shape. The worse half have negative weights, which
        # are reduced for far-flung samples so that no axis can shrink to nothing.
        weights = rates.c_mu * rates.weights
        if self.settings.active:
            weights[mu:] *= n / ((z[mu:] ** 2).sum(axis=1) + 1e-30)  # (46)
            weight_sum = rates.weight_sum
        else:
            weights[mu:] = 0
            weight_sum = 1

        # 7. Adapt the shape. Adding v vᵀ to C stretches the cloud along the vector v. So let the
        # old shape fade, and stretch along the path and, by its weight, along each sample.
        faded = rates.c_1 * (1 - left_out) + rates.c_mu * weight_sum
        along_path = np.multiply.outer(rates.c_1 * self.p_c, self.p_c)  # the "rank-one update"
        along_samples = (weights * y.T).dot(y)  # the "rank-μ update": the sum of weight × y yᵀ
        self.C = (1 - faded) * self.C + along_path + along_samples  # (47)

        # 8. Get ready to sample again: find the axes of the new shape, and keep σ within limits.
        if self.generation % rates.refresh == 0:
            self.find_axes()
        longest = float(self.D[-1])
        self.sigma = min(max(self.sigma, SMALLEST / longest), LARGEST / longest)
        self.z = self.y = z[:0]  # these samples are used up

    def find_axes(self) -> None:
        """Find B and D: the eigenvectors of C, and the square roots of its eigenvalues."""
        variances, self.B = np.linalg.eigh(self.C)
        greatest = max(float(variances[-1]), 1e-100)
        if variances[0] < THINNEST * greatest or not 1e-20 < greatest < 1e20:
            # C is too thin, small or large for floating point. Thicken it, and move its scale to σ.
            variances = np.maximum(variances / greatest, THINNEST)
            self.C = (self.B * variances) @ self.B.T
            self.sigma *= math.sqrt(greatest)
            self.p_c = self.p_c / math.sqrt(greatest)
        self.D = np.sqrt(variances)

    # The rest serves the window.

    SEARCH_STATE = ("rng", "mean", "sigma", "C", "B", "D", "p_sigma", "p_c", "generation", "z", "y")
    STATE = (*SEARCH_STATE, "adopted", "samples", "fitness", "drawn_from", "drawn_with")
    COMMANDS = ("adopt",)

    def adopt(self, genome: Any) -> None:
        """Move the mean to a genome that the user designed, and forget both paths."""
        self.mean = unfold(common.checked_genome(genome, self.space.genes))
        self.p_sigma = self.p_c = np.zeros(self.space.genes)
        self.adopted = True

    def include_design(self) -> None:
        """Just after `adopt`, take the noise off the last sample, so that the design is tried."""
        if self.adopted:
            self.z[-1] = self.y[-1] = 0
            self.samples = fold(self.mean + self.sigma * self.y)
            self.adopted = False

    def note_cloud(self) -> None:
        """Remember the cloud that the samples came from, to draw beside the updated one."""
        self.drawn_from = self.mean
        self.drawn_with = self.sigma**2 * self.C[:2, :2]

    @property
    def size(self) -> float:
        """The cloud's standard deviation in a typical gene, which depends on both σ and C."""
        return self.sigma * math.sqrt(self.D.dot(self.D) / len(self.D))

    def readings(self) -> dict[str, float]:
        return {"sigma": self.size}

    def insight(self) -> Distribution:
        weights = self.rates.weights if self.settings.active else self.rates.weights.clip(0)
        ranks = (-self.fitness).argsort(kind="stable").argsort()
        covariance = self.sigma**2 * self.C
        return Distribution(
            self.space,
            self.samples,
            self.fitness,
            weights[ranks],
            mean=fold(self.drawn_from),
            next_mean=fold(self.mean),
            spread=np.sqrt(covariance.diagonal().clip(0)),
            outline=fold(common.outline(self.drawn_from, self.drawn_with)),
            next_outline=fold(common.outline(self.mean, covariance)),
            sigma=self.size,
            path=fold(self.mean) - fold(self.mean - self.sigma * self.p_c),
        )
