"""Learning can make a good policy worse, so some worlds keep the best that has been tested.

The episodes that choose a policy flatter it. So the present policy and the kept one play a match
on new episodes, and the winner is measured on others again.
"""

import math
import random
from typing import Any

import numpy as np

from algorithms.api import Array, Learner, Policy, Stateful
from sim.api import Trial, World
from sim.testing import CAREFUL, THOROUGH, Effort


class BestPolicy(Stateful):
    """The best policy that a learner has had. An `occasion` seeds the episodes of its tests."""

    STATE = ("kept", "to_beat", "metrics")

    def __init__(self, learner: Learner[Any, Any]) -> None:
        self.learner = learner
        self.kept: Array = np.empty(0)
        """As `Learner.copy_policy` gave it; empty before the first test."""
        self.to_beat = -math.inf
        """The kept policy's mean return in its latest test."""
        self.metrics: dict[str, Any] = {}
        """Of the kept policy, on episodes that had no part in choosing it."""

    def consider(self, world: World[Any], trial: Trial, occasion: str) -> None:
        """Keep the present policy if its brief trial is promising, and a match bears that out."""
        promise = trial.metrics["greedy_return"] - trial.returns.error
        if self.kept.size and not promise > self.to_beat:
            return
        present = self.learner.copy_policy(random.Random(f"ties {occasion}"))
        if np.array_equal(present, self.kept):
            return
        if self.kept.size:
            self.to_beat = self._match_score(world, self.kept, occasion)
            if not self._match_score(world, present, occasion) > self.to_beat:
                return
        metrics = self._test(world, present, f"measure {occasion}", CAREFUL)
        if metrics.get("solved") and world.random_episodes:  # a few episodes can pass by luck
            metrics = self._test(world, present, f"success {occasion}", THOROUGH)
        self.kept, self.metrics, self.to_beat = present, metrics, metrics["greedy_return"]

    def result(self, world: World[Any], occasion: str) -> tuple[Policy, float]:
        """The better of the kept policy and the present one, and the present one's mean return."""
        best = self.learner.copy_policy(random.Random(f"ties {occasion}"))
        latest = self._match_score(world, best, occasion)
        rivals = self.kept.size and not np.array_equal(best, self.kept)
        if rivals and not latest > self._match_score(world, self.kept, occasion):
            best = self.kept
        return self.learner.copied_policy(best), latest

    def _match_score(self, world: World[Any], copy: Array, occasion: str) -> float:
        return float(self._test(world, copy, f"match {occasion}", CAREFUL)["greedy_return"])

    def _test(self, world: World[Any], copy: Array, seed: str, effort: Effort) -> dict[str, Any]:
        return world.examine(self.learner.copied_policy(copy), random.Random(seed), effort).metrics
