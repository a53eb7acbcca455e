"""How CMA-ES keeps genes between 0 and 1: it searches all numbers, and folds them into that range.

Clipping would make everything beyond a bound score the same, and a plain mirror would put a kink
there. So the mirror is rounded off with a parabola, as in pycma, and an optimum on a bound looks
like any other smooth peak.
"""

import numpy as np

from algorithms.api import Floats

MARGIN = 0.05  # folding does not change a number that is at least this far inside the range


def fold(points: Floats) -> Floats:
    """Turn any numbers into genes, by reflecting them at the bounds."""
    if points.min() >= MARGIN and points.max() <= 1 - MARGIN:
        return points
    width = 1 + 2 * MARGIN
    mirrored = np.abs((points + (MARGIN + width)) % (2 * width) - width) - MARGIN
    inner = np.minimum(np.maximum(mirrored, MARGIN), 1 - MARGIN)
    beyond = mirrored - inner
    genes: Floats = mirrored - beyond * np.abs(beyond) / (4 * MARGIN)
    return np.minimum(np.maximum(genes, 0), 1)  # rounding can overshoot


def unfold(genes: Floats) -> Floats:
    """The inverse of `fold`: the numbers nearest to the range that fold to these genes."""
    low = 2 * np.sqrt(MARGIN * genes) - MARGIN
    high = 1 + MARGIN - 2 * np.sqrt(MARGIN * (1 - genes))
    return np.where(genes < MARGIN, low, np.where(genes > 1 - MARGIN, high, genes))
