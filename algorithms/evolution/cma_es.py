"""CMA-ES, the covariance matrix adaptation evolution strategy.

Each generation is drawn from a Gaussian cloud: a bell curve in every direction. From the ranking of
the samples, the cloud learns where to be (its mean), how large to be (its step size σ) and what
shape to be (its covariance C). C is a table in which C[i, j] says how genes i and j vary together.
Start reading at `ask`. Below, `a.dot(b)` is the matrix product, and `.T` swaps rows and columns.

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
SMALLEST, LARGEST = 1e-14, 1.0  # limits on the standard deviation along the longest axis
THINNEST = 1e-14  # the least variance along any axis, as a share of the greatest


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
        self.p_sigma = np.zeros(n)  # a "path": a fading sum of the mean's steps. It steers σ
        self.p_c = np.zeros(n)  # a second path, which steers C
        self.z = self.y = self.samples = np.empty((0, n))  # a row for each sample
        self.fitness = np.empty(0)
        self.generation = 0
        self.adopted = False  # these two lines serve the window
        self.note_cloud()

    def ask(self) -> Floats:
        # 1. Sample. Draw round noise z, then stretch it by D and turn it by B, so that y has the
        # shape C. Scale y by σ and add the mean. `fold` reflects any gene that has left the range
        # 0 to 1 back into it. The mean itself may lie outside.
        self.z = self.rng.standard_normal((self.settings.population, self.space.genes))  # eq. 38
        self.y = (self.z * self.D).dot(self.B.T)  # eq. 39
        self.samples = fold(self.mean + self.sigma * self.y)  # eq. 40

        self.include_design()  # these two calls serve the window
        self.note_cloud()
        return self.samples.copy()

    def tell(self, scores: Scores) -> None:
        # The constants in `rates` depend only on the numbers of genes and of samples:
        #   weights       one for each rank, largest first. The better half's are positive and add
        #                 up to 1. The worse half's are negative.
        #   mu_eff        a little less than μ, because those weights are unequal
        #   c_sigma, c_c  how fast the two paths forget; d_sigma, how slowly σ responds
        #   c_1, c_mu     how fast C learns from the path p_c, and from the samples
        rates, n = self.rates, self.space.genes
        mu = rates.mu  # μ, the number of samples in the better half

        # 2. Rank the samples, best first. From here on only their order counts, not their scores.
        self.fitness = scores.checked(len(self.z)).comparable
        order = (-self.fitness).argsort(kind="stable")
        z = self.z.take(order, axis=0)  # the same as self.z[order], but faster
        y = self.y.take(order, axis=0)
        self.generation += 1

        # 3. Move the mean to a weighted average of the better half.
        best_weights = rates.weights[:mu]
        step = best_weights.dot(y[:mu])  # eq. 41
        self.mean = self.mean + self.sigma * step  # eq. 42

        # 4. Adapt the step size. The path p_sigma sums recent steps, with their stretch taken out.
        # `gain` scales each step so that the path would have the length `chi` if steps were random.
        # If it is longer, they point the same way, so σ grows. If shorter, they cancel: σ shrinks.
        unstretched_step = self.B.dot(best_weights.dot(z[:mu]))
        gain = math.sqrt(rates.c_sigma * (2 - rates.c_sigma) * rates.mu_eff)
        self.p_sigma = (1 - rates.c_sigma) * self.p_sigma + gain * unstretched_step  # eq. 43
        relative_length = math.sqrt(self.p_sigma.dot(self.p_sigma)) / rates.chi
        growth = rates.c_sigma / rates.d_sigma * (relative_length - 1)
        self.sigma *= math.exp(min(1, growth))  # eq. 44, but at most e times larger

        # 5. Update the second path, p_c. It keeps the stretch, and shows where the mean is heading.
        # At a first reading, look only at eq. 45. The rest is a safeguard, tuned by experiment:
        # while p_sigma is very long, σ is already growing fast, so the step is left out.
        warm_up = math.sqrt(1 - (1 - rates.c_sigma) ** (2 * self.generation))  # paths start at 0
        self.p_c = (1 - rates.c_c) * self.p_c
        if relative_length / warm_up < 1.4 + 2 / (n + 1):
            self.p_c += math.sqrt(rates.c_c * (2 - rates.c_c) * rates.mu_eff) * step  # eq. 45
            left_out = 0.0
        else:
            left_out = rates.c_c * (2 - rates.c_c)  # C will fade less, to make up for the step

        # 6. Weigh each sample's effect on the shape. A bad sample that lies far out counts for
        # less, so that no axis shrinks to nothing. n is the usual squared length of z, and 1e-30
        # avoids dividing by 0.
        weights = rates.c_mu * rates.weights
        if self.settings.active:
            weights[mu:] *= n / ((z[mu:] ** 2).sum(axis=1) + 1e-30)  # eq. 46
            weight_sum = rates.weight_sum
        else:
            weights[mu:] = 0
            weight_sum = 1

        # 7. Adapt the shape. For a vector v, v vᵀ is the table of all the products v[i] × v[j], and
        # adding it to C stretches the cloud along v. So let the old shape fade, and stretch along
        # the path and along each sample. A negative weight squeezes instead.
        faded = rates.c_1 * (1 - left_out) + rates.c_mu * weight_sum
        along_path = np.multiply.outer(rates.c_1 * self.p_c, self.p_c)  # p_c p_cᵀ, scaled by c_1
        along_samples = (weights * y.T).dot(y)  # the sum of weight × y yᵀ over the samples
        self.C = (1 - faded) * self.C + along_path + along_samples  # eq. 47

        # 8. Get ready to sample again: find the axes of the new shape, and keep σ within limits.
        if self.generation % rates.refresh == 0:  # with many genes, it is too slow to do always
            self.find_axes()
        longest = float(self.D[-1])
        self.sigma = min(max(self.sigma, SMALLEST / longest), LARGEST / longest)
        self.z = self.y = z[:0]  # these samples are used up

    def find_axes(self) -> None:
        """Find the cloud's axes (C's eigenvectors) and their lengths (roots of eigenvalues)."""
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
        self.p_sigma, self.p_c = np.zeros((2, self.space.genes))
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
