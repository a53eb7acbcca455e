"""Epsilon-greedy: pull the arm that looks best, but now and then pull any arm at random.

With ε = 0 the method is greedy, and often stays for ever with the first arm that paid. A larger ε
finds the best arm sooner, but goes on wasting that share of the pulls afterwards.

Every array has a row for each independent run, so the same lines play one run or 2,000 at once.

Sutton and Barto, Reinforcement Learning (2018), sections 2.2 to 2.4.
"""

import numpy as np

from algorithms.api import Array, Floats
from algorithms.api.bandit import ArmEstimates, Correction
from algorithms.api.settings import Settings, live_fraction
from algorithms.learning.estimates import (
    ActionValueMethod,
    EstimateSettings,
    best_arms,
    best_chances,
)


class Exploration(Settings):
    epsilon: float = live_fraction(
        0.1, "Exploration ε", "The chance of pulling an arm at random. It does not decay."
    )


class EpsilonGreedySettings(EstimateSettings, Exploration):
    """The form lists the settings of the last base class first, so ε is at the top."""


class EpsilonGreedy(ActionValueMethod[EpsilonGreedySettings]):
    settings_type = EpsilonGreedySettings

    def act(self) -> Array:
        runs, arms = self.estimates.q.shape
        # Exploit: A ← argmax Q(a)
        chosen = best_arms(self.estimates.q, self.rng)
        # Explore: with chance ε, a run pulls a random arm instead.
        exploring = np.flatnonzero(self.rng.random(runs) < self.settings.epsilon)
        chosen[exploring] = self.rng.integers(arms, size=exploring.size)
        return chosen

    def learn(self, arms: Array, rewards: Floats) -> Correction:
        # Q(A) ← Q(A) + rate × [R − Q(A)], where the rate is 1 / N(A) or the constant α
        rate = self.count_pull(arms)
        old = self.estimates.q[self.every_run, arms]
        new = old + rate * (rewards - old)
        self.estimates.q[self.every_run, arms] = new
        return old, rate, new

    # The rest serves the window.

    def insight(self) -> ArmEstimates:
        q, epsilon = self.estimates.q[0], self.settings.epsilon
        return self.describe_first_run((1 - epsilon) * best_chances(q) + epsilon / len(q))
