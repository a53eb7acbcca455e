"""What a world is told when it is asked why a run has stalled."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.api import Array, Floats, Scores

GENERATIONS = 20  # a population has stalled after this many generations without real progress
PROGRESS = 0.02  # real progress is a gain of over this share of (best − first median)
EPISODES = 200  # a learner has had a fair chance after this many episodes

GOAL_UNSEEN = (
    "The goal has never been reached, so its reward has taught nothing yet. "
    "Try more exploring, or an easier way there."
)


def all_true(tests: Array) -> bool:
    """Whether the array is not empty and all its entries are true."""
    return bool(len(tests) and tests.all())


@dataclass(frozen=True)
class Progress:
    """How an unsolved run has gone since its settings last changed."""

    first: dict[str, float]  # the history's row for the first of those rounds
    last: Callable[[str, int], Floats]  # a column's last n values; empty if it has fewer than n
    scores: Scores | None  # the scores of the newest generation, or None for a learner
    selects_for: str  # for an optimiser: `fitness`, `variety` or `nothing`

    def is_stuck(self, generations: int = GENERATIONS) -> bool:
        """Whether the best fitness has hardly risen in the last `generations`."""
        best = self.last("best_so_far", generations)
        if not all_true(np.isfinite(best)):
            return False
        return bool(best[-1] - best[0] <= PROGRESS * (best[-1] - self.first["median"]))


def goal_unseen(progress: Progress) -> str:
    """Why a learner has stalled in a world whose only reward is at the goal."""
    return GOAL_UNSEEN if len(progress.last("epsilon", EPISODES)) else ""
