"""Epsilon-greedy: pull the arm that looks best, but now and then pull any arm at random.

With ε = 0 it is greedy, and often stays for ever with the first arm that paid. With more, it finds
the best arm sooner, but goes on wasting that share of its pulls after it has.

Each array has a row for each run, so the same lines play one machine or 2,000.

Sutton and Barto, Reinforcement Learning (2018), sections 2.2 to 2.4.
"""

import numpy as np

from algorithms.api import Array, Floats, Settings, setting
from algorithms.api.bandit import BanditAlgorithm, Choice, Correction
from algorithms.learning.estimates import Estimates, EstimateSettings, best_arms, best_chances


class Exploration(Settings):
    epsilon: float = setting(
        0.1,
        "Exploration ε",
        "The chance of pulling an arm at random. It does not decay.",
        low=0,
        high=1,
        live=True,
    )


class EpsilonGreedySettings(EstimateSettings, Exploration):
    pass


class EpsilonGreedy(BanditAlgorithm[EpsilonGreedySettings]):
    settings_type = EpsilonGreedySettings
    STATE = ("estimates", "rng")

    def __init__(
        self, settings: EpsilonGreedySettings, runs: int, arms: int, rng: np.random.Generator
    ) -> None:
        self.settings, self.rng = settings, rng
        self.estimates = Estimates(runs, arms, settings.initial_value)

    def act(self) -> Array:
        runs, arms = self.estimates.q.shape
        chosen = best_arms(self.estimates.q, self.rng)  # exploit
        explorers = np.flatnonzero(self.rng.random(runs) < self.settings.epsilon)
        chosen[explorers] = self.rng.integers(arms, size=explorers.size)  # explore
        return chosen

    def learn(self, arms: Array, rewards: Floats) -> Correction:
        # Q(a) ← Q(a) + rate × [reward − Q(a)], where the rate is 1/n or α
        return self.estimates.update(arms, rewards, self.settings)

    def greedy(self) -> Floats:
        return best_chances(self.estimates.q)

    def insight(self) -> Choice:
        q, epsilon = self.estimates.q[:1], self.settings.epsilon
        chances = (1 - epsilon) * best_chances(q) + epsilon / q.size
        return Choice(q[0].copy(), self.estimates.pulls[0].copy(), chances[0])
