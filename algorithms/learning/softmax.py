"""Softmax: the better an arm looks, the more often it is pulled.

An arm's chance is in proportion to exp(Q / τ). A high temperature τ makes all arms about equally
likely, and a low one is nearly greedy. Unlike ε-greedy, it explores a near miss far more than a
hopeless arm.

Each array has a row for each run, so the same lines play one machine or 2,000.

Sutton and Barto, Reinforcement Learning (first edition, 1998), section 2.3.
"""

import numpy as np

from algorithms.api import Array, Floats, Settings, setting
from algorithms.api.bandit import BanditAlgorithm, Choice, Correction
from algorithms.learning.estimates import Estimates, EstimateSettings, best_chances


class Temperature(Settings):
    temperature: float = setting(
        0.3,
        "Temperature τ",
        "An arm that looks better by τ is pulled 2.7 times as often.",
        low=0.01,
        high=10,
        log=True,
        live=True,
    )


class SoftmaxSettings(EstimateSettings, Temperature):
    pass


def softmax(q: Floats, temperature: float) -> Floats:
    """Taking away the highest value first changes no chance, and keeps exp from overflowing."""
    weights = np.exp((q - q.max(axis=1, keepdims=True)) / temperature)
    chances: Floats = weights / weights.sum(axis=1, keepdims=True)
    return chances


class Softmax(BanditAlgorithm[SoftmaxSettings]):
    settings_type = SoftmaxSettings
    STATE = ("estimates", "rng")

    def __init__(
        self, settings: SoftmaxSettings, runs: int, arms: int, rng: np.random.Generator
    ) -> None:
        self.settings, self.rng = settings, rng
        self.estimates = Estimates(runs, arms, settings.initial_value)

    def act(self) -> Array:
        chances = softmax(self.estimates.q, self.settings.temperature)
        # Lay the chances end to end from 0 to 1, throw a dart, and count the arms that it passes.
        dart = self.rng.random(len(chances))
        chosen = np.zeros(len(chances), dtype=np.intp)
        for chance in chances.T[:-1]:
            dart -= chance
            chosen += dart >= 0
        return chosen

    def learn(self, arms: Array, rewards: Floats) -> Correction:
        # Q(a) ← Q(a) + rate × [reward − Q(a)], where the rate is 1/n or α
        return self.estimates.update(arms, rewards, self.settings)

    def greedy(self) -> Floats:
        return best_chances(self.estimates.q)

    def insight(self) -> Choice:
        q = self.estimates.q[:1]
        chances = softmax(q, self.settings.temperature)
        return Choice(q[0].copy(), self.estimates.pulls[0].copy(), chances[0])
