"""CMA-ES's weights and learning rates, which follow from the numbers of genes and samples.

Each c is a learning rate: the share of an old value that one generation replaces. More genes make
the rates lower, since there is more to learn. The bracketed numbers are those of the equations
in Hansen's "The CMA Evolution Strategy: A Tutorial" (2016). The 0.25 in (58) comes from pycma.
"""

import math

import numpy as np


class Rates:
    """The tutorial's default constants for `n` genes."""

    def __init__(self, n: int, population: int) -> None:
        # A raw weight for each rank: positive for the best μ samples, and negative for the rest.
        raw = math.log((population + 1) / 2) - np.log(np.arange(1, population + 1))  # (49)
        self.mu = population // 2
        good, bad = raw[: self.mu], raw[self.mu :]

        # How many equally weighted samples each half is worth.
        self.mu_eff = mu_eff = float(good.sum() ** 2 / (good**2).sum())
        mu_eff_bad = float(bad.sum() ** 2 / (bad**2).sum())

        # The step size: how fast its path fades, and the damping that slows the changes of σ.
        self.c_sigma = (mu_eff + 2) / (n + mu_eff + 5)  # (55)
        self.d_sigma = 1 + 2 * max(0, math.sqrt((mu_eff - 1) / (n + 1)) - 1) + self.c_sigma
        # The average length of a vector of n standard normal numbers.
        self.chi = math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n**2))

        # The shape: how fast its path fades, and how fast C learns from the path and the samples.
        self.c_c = (4 + mu_eff / n) / (n + 4 + 2 * mu_eff / n)  # (56)
        self.c_1 = 2 / ((n + 1.3) ** 2 + mu_eff)  # (57)
        c_mu = 2 * (0.25 + mu_eff + 1 / mu_eff - 2) / ((n + 2) ** 2 + mu_eff)
        self.c_mu = min(1 - self.c_1, c_mu)  # (58)
        # C changes slowly, so its axes are found only once in this many generations.
        self.refresh = max(1, round(0.5 / (n * (self.c_1 + self.c_mu))))

        # The weights, best first. The good ones add up to 1, and the bad ones to minus bad_total.
        bad_total = min(
            1 + self.c_1 / self.c_mu,  # (50) C need not fade at all
            1 + 2 * mu_eff_bad / (mu_eff + 2),  # (51) the bad half does not outweigh the good
            (1 - self.c_1 - self.c_mu) / (n * self.c_mu),  # (52) no variance can become negative
        )
        self.weights = np.concatenate([good / good.sum(), bad_total * bad / -bad.sum()])  # (53)
        self.weight_sum = float(self.weights.sum())
