"""What the bandit algorithms share: an estimate of each arm's payoff, corrected after each pull.

    Q(a) ← Q(a) + rate × [reward − Q(a)]

With a rate of 1/n at an arm's n-th pull, Q is exactly the average of its rewards. A constant rate
weighs recent rewards more, and so can follow an arm that changes.

Sutton and Barto, Reinforcement Learning (2018), sections 2.4 to 2.6.
"""

from typing import Literal

import numpy as np

from algorithms.api import Array, Floats, Settings, State, Stateful, setting
from algorithms.api.bandit import Correction


class EstimateSettings(Settings):
    rate: Literal["average", "constant"] = setting(
        "average",
        "Learning rate",
        "An average weighs all rewards alike. A constant rate forgets.",
        choices={"average": "Sample average, 1/n", "constant": "Constant, α"},
        live=True,
    )
    alpha: float = setting(
        0.1,
        "Constant rate α",
        "The share of each error that an update corrects.",
        low=0,
        high=1,
        live=True,
        only_if={"rate": ("constant",)},
    )
    initial_value: float = setting(
        0.0,
        "First estimate",
        "A high first guess makes every arm disappoint, so all get tried.",
        low=-5,
        high=5,
    )


class Estimates(Stateful):
    """A row a run, and a column an arm."""

    STATE = ("q", "pulls")

    def __init__(self, runs: int, arms: int, initial_value: float) -> None:
        # Stored column by column, so that comparing the arms of 2,000 runs takes a few long passes.
        self.q = np.full((runs, arms), initial_value, order="F")
        self.pulls = np.zeros((runs, arms), order="F")
        self.runs = np.arange(runs)

    def update(self, arms: Array, rewards: Floats, settings: EstimateSettings) -> Correction:
        pulled = self.runs, arms
        self.pulls[pulled] = n = self.pulls[pulled] + 1
        rate = 1 / n if settings.rate == "average" else np.full_like(n, settings.alpha)
        old = self.q[pulled]
        self.q[pulled] = new = old + rate * (rewards - old)
        return old, rate, new

    def restore(self, state: State) -> None:
        super().restore(state)
        self.q, self.pulls = np.asfortranarray(self.q), np.asfortranarray(self.pulls)


def best_arms(scores: Floats, rng: np.random.Generator) -> Array:
    """Each run's arm with the highest score. Ties are broken at random."""
    best = scores == scores.max(axis=1, keepdims=True)
    arms: Array = (best * np.arange(scores.shape[1], dtype=np.uint8)).max(axis=1).astype(np.intp)
    tied = np.flatnonzero(best.sum(axis=1, dtype=np.uint8) > 1)
    if tied.size:
        arms[tied] = np.where(best[tied], rng.random(best[tied].shape), -1).argmax(axis=1)
    return arms


def best_chances(scores: Floats) -> Floats:
    """The chance that `best_arms` picks each arm."""
    best = scores == scores.max(axis=1, keepdims=True)
    chances: Floats = best / best.sum(axis=1, keepdims=True)
    return chances
