"""Learning can make a good policy worse, so some worlds keep the best that has been tested.

The episodes that choose a policy flatter it. So the winner of a match between the present policy
and the kept one is measured on other episodes.
"""

import random
from typing import Any

import numpy as np

from algorithms.api import Array, Learner, Policy, Stateful
from sim.api import PolicyResult, World
from sim.testing import CAREFUL, THOROUGH, Effort


class BestPolicy(Stateful):
    """The best policy that a learner has had. An `occasion` seeds the episodes of its tests."""

    STATE = ("kept", "total", "episodes", "metrics")

    def __init__(self, learner: Learner[Any, Any]) -> None:
        self.learner = learner
        self.kept: Array = np.empty(0)
        """As `Learner.copy_policy` gave it; empty before the first test."""
        self.total, self.episodes = 0.0, 0
        """Over every test of the kept policy, so that one lucky test counts for less and less."""
        self.metrics: dict[str, Any] = {}
        """Of the kept policy, on episodes that had no part in choosing it."""

    @property
    def to_beat(self) -> float:
        """The kept policy's mean return."""
        return self.total / self.episodes

    def consider(self, world: World[Any], trial: PolicyResult, occasion: str) -> None:
        """Keep the present policy if its brief trial is promising, and a match bears that out."""
        if self.kept.size and not trial.returns.mean - trial.returns.error > self.to_beat:
            return
        present = self._copy(occasion)
        if not self.kept.size:
            self._keep(world, present, occasion)
        elif not np.array_equal(present, self.kept):
            self._count(self._test(world, self.kept, f"match {occasion}", CAREFUL))
            challenge = self._challenge(world, present, occasion)
            if challenge.returns.mean > self.to_beat:
                self._keep(world, present, occasion)
                self._count(challenge)

    def result(self, world: World[Any], occasion: str) -> tuple[Policy, float]:
        """The better of the kept policy and the present one, and the present one's mean return."""
        present = self._copy(occasion)
        if not self.kept.size or np.array_equal(present, self.kept):
            latest = self._test(world, present, f"final {occasion}", CAREFUL)
            return self.learner.copied_policy(present), latest.returns.mean
        kept_mean, present_mean = (
            self._test(world, policy, f"final {occasion}", THOROUGH).returns.mean
            for policy in (self.kept, present)
        )
        best = self.kept if kept_mean >= present_mean else present
        return self.learner.copied_policy(best), present_mean

    def _challenge(self, world: World[Any], present: Array, occasion: str) -> PolicyResult:
        """A short run of flawless episodes may be luck, so a win by one is looked into further."""
        trial = self._test(world, present, f"match {occasion}", CAREFUL)
        if self.kept.size and trial.returns.mean > self.to_beat and trial.returns.error == 0:
            return self._test(world, present, f"match {occasion}", THOROUGH)
        return trial

    def _keep(self, world: World[Any], policy: Array, occasion: str) -> None:
        trial = self._test(world, policy, f"measure {occasion}", CAREFUL)
        if trial.metrics.get("solved"):  # a few episodes can pass by luck
            trial = self._test(world, policy, f"success {occasion}", THOROUGH)
        self.kept, self.metrics = policy, trial.metrics
        self.total, self.episodes = 0.0, 0
        self._count(trial)

    def _count(self, trial: PolicyResult) -> None:
        self.total += trial.returns.total
        self.episodes += trial.returns.episodes

    def _copy(self, occasion: str) -> Array:
        return self.learner.copy_policy(random.Random(f"ties {occasion}"))

    def _test(self, world: World[Any], copy: Array, seed: str, effort: Effort) -> PolicyResult:
        return world.test_policy(self.learner.copied_policy(copy), random.Random(seed), effort)
