"""Softmax: the better an arm looks, the more often it is pulled.

An arm's chance is in proportion to exp(Q / τ). A high temperature τ makes all arms about equally
likely, and a low one is nearly greedy. Unlike ε-greedy, softmax tries an arm that is nearly the
best far more often than a hopeless arm.

Every array has a row for each independent run, so the same lines play one run or 2,000 at once.

Sutton and Barto, Reinforcement Learning (first edition, 1998), section 2.3.
"""

import numpy as np

from algorithms.api import Array, Floats
from algorithms.api.bandit import ArmEstimates, Correction
from algorithms.api.settings import Settings, live_number
from algorithms.learning.estimates import ActionValueMethod, EstimateSettings


class Temperature(Settings):
    temperature: float = live_number(
        0.3,
        "Temperature τ",
        "An arm that looks better by τ is pulled 2.7 times as often.",
        (0.01, 10),
        log=True,
    )


class SoftmaxSettings(EstimateSettings, Temperature):
    """The form lists the settings of the last base class first, so τ is at the top."""


class Softmax(ActionValueMethod[SoftmaxSettings]):
    settings_type = SoftmaxSettings

    def act(self) -> Array:
        # P(a) = exp(Q(a) / τ) / Σ exp(Q(b) / τ)
        chances = softmax(self.estimates.q, self.settings.temperature)
        # Draw A from P: lay the chances end to end from 0 to 1, and throw a dart at that line.
        dart = self.rng.random(len(chances))
        chosen = np.zeros(len(chances), dtype=np.intp)
        for arm in range(chances.shape[1] - 1):
            dart -= chances[:, arm]
            chosen += dart >= 0  # add 1 in each run whose dart landed beyond this arm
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
        return self.describe_first_run(softmax(self.estimates.q[0], self.settings.temperature))


def softmax(q: Floats, temperature: float) -> Floats:
    """Each arm's chance. Subtracting the highest Q changes no chance, and prevents overflow."""
    weights = np.exp((q - q.max(axis=-1, keepdims=True)) / temperature)
    chances: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return chances
