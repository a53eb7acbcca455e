"""Learning can make a good policy worse, so some worlds keep the best policy tested so far.

The current policy replaces the kept one if it beats it in a test, called a match. The winner may
have been lucky there, so the figures that the user sees are measured on other episodes.
"""

import random
from typing import Any

import numpy as np

from algorithms.api import Array, Learner, Policy, Stateful
from sim.api import PolicyResult, World
from sim.testing import CAREFUL, THOROUGH, Effort


class BestPolicy(Stateful):
    """The best policy that a learner has had. Each `occasion` argument seeds the tests."""

    STATE = ("kept", "total", "episodes", "metrics")

    def __init__(self, learner: Learner[Any, Any], world: World[Any]) -> None:
        self.learner = learner
        self.world = world
        self.kept: Array = np.empty(0)  # from `Learner.copy_policy`; empty before the first test
        self.metrics: dict[str, Any] = {}  # the kept policy's metrics, measured outside matches
        # Every test of the kept policy adds to these, so one lucky test counts for less and less.
        self.total = 0.0
        self.episodes = 0

    @property
    def mean_return(self) -> float:
        """The kept policy's mean return over all of its tests."""
        return self.total / self.episodes

    def consider(self, quick_test: PolicyResult, occasion: str) -> None:
        """Keep the current policy if its quick test was promising and it then wins a match."""
        if not self.kept.size:
            self._keep(self._copy_current(occasion), occasion)
        elif quick_test.returns.mean - quick_test.returns.error > self.mean_return:
            current = self._copy_current(occasion)
            if not np.array_equal(current, self.kept):
                self._play_match(current, occasion)

    def result(self, occasion: str) -> tuple[Policy, float]:
        """The better of the kept policy and the current one, and the current one's mean return."""
        current = self._copy_current(occasion)
        seed = f"final {occasion}"
        if not self.kept.size or np.array_equal(current, self.kept):
            current_mean = self._test(current, seed).returns.mean
            return self.learner.copied_policy(current), current_mean
        kept_mean = self._test(self.kept, seed, THOROUGH).returns.mean
        current_mean = self._test(current, seed, THOROUGH).returns.mean
        best = self.kept if kept_mean >= current_mean else current
        return self.learner.copied_policy(best), current_mean

    def _play_match(self, current: Array, occasion: str) -> None:
        seed = f"match {occasion}"
        self._count(self._test(self.kept, seed))
        challenge = self._test(current, seed)
        if challenge.returns.mean > self.mean_return and challenge.returns.error == 0:
            challenge = self._test(current, seed, THOROUGH)  # identical good returns may be luck
        if challenge.returns.mean > self.mean_return:
            self._keep(current, occasion)
            self._count(challenge)

    def _keep(self, policy: Array, occasion: str) -> None:
        result = self._test(policy, f"measure {occasion}")
        if result.metrics.get("solved"):  # a few episodes can pass by luck
            result = self._test(policy, f"success {occasion}", THOROUGH)
        self.kept = policy
        self.metrics = result.metrics
        self.total = result.returns.total
        self.episodes = result.returns.episodes

    def _count(self, result: PolicyResult) -> None:
        self.total += result.returns.total
        self.episodes += result.returns.episodes

    def _copy_current(self, occasion: str) -> Array:
        return self.learner.copy_policy(random.Random(f"ties {occasion}"))

    def _test(self, copy: Array, seed: str, effort: Effort = CAREFUL) -> PolicyResult:
        return self.world.test_policy(self.learner.copied_policy(copy), random.Random(seed), effort)
