"""How sure a difference is: a rank test, its correction for many pairs, and a rate's interval."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from algorithms.api import Floats

LEVEL = 0.05
MAX_ORDERINGS = 20_000


def rank_test(first: Floats, second: Floats) -> float:
    """The two-sided p-value of the Mann-Whitney test. It is exact for few runs, ties included."""
    from scipy import stats

    ranks = stats.rankdata(np.concatenate([first, second]))
    ours, theirs = ranks[: len(first)], ranks[len(first) :]
    distinct = np.unique(ranks)
    if len(distinct) == 1:
        return 1.0
    if len(distinct) == 2:  # between yes and no, the exact rank test is Fisher's
        table = [[np.count_nonzero(side == rank) for rank in distinct] for side in (ours, theirs)]
        return float(stats.fisher_exact(np.array(table)).pvalue)
    few = math.comb(len(ranks), len(ours)) <= MAX_ORDERINGS
    if few and len(distinct) < len(ranks) and min(len(ours), len(theirs)) > 1:
        sample = ours, theirs
        test = stats.permutation_test(sample, _rank_sum, vectorized=True, n_resamples=MAX_ORDERINGS)
        return float(test.pvalue)
    exact = len(distinct) == len(ranks) and len(ranks) <= 60
    return float(stats.mannwhitneyu(ours, theirs, method="exact" if exact else "asymptotic").pvalue)


def _rank_sum(ours: Floats, _: Floats, axis: int) -> Floats:
    total: Floats = ours.sum(axis=axis)
    return total


def holm(p_values: Sequence[float], pairs: int) -> list[float]:
    """Holm's correction for this number of pairs. Pairs that were not tested count as p = 1."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * (pairs - np.arange(len(order)))
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(1.0, np.maximum.accumulate(scaled))
    return list(map(float, corrected))


def seeds_needed(pairs: int) -> int:
    """The fewest seeds that could pass the corrected test, if one side won every time."""
    return next(n for n in range(1, 99) if pairs * 2 / math.comb(2 * n, n) < LEVEL)


def win_share(first: Floats, second: Floats) -> float:
    """How often a run of the first beats a run of the second. A tie counts half."""
    ordered = np.sort(second)
    below = np.searchsorted(ordered, first, "left") + np.searchsorted(ordered, first, "right")
    return float(below.mean() / (2 * len(second)))


@cache
def wilson(successes: int, runs: int) -> tuple[float, float]:
    """Wilson's 95% interval for a success rate."""
    from scipy.stats import binomtest

    low, high = binomtest(successes, runs).proportion_ci(1 - LEVEL, method="wilson")
    return float(low), float(high)
