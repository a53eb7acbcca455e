"""Upper confidence bound: give each arm the benefit of the doubt, then pull the best.

An arm's score is its estimate plus a bonus for how little is known of it. The bonus shrinks each
time that the arm is pulled, and grows slowly while it is left alone. So exploration goes where it
could change the decision, and needs no dice.

A constant rate forgets old rewards, so old pulls should stop counting as evidence too. With
`forgetting`, every count fades a little at each pull, and a neglected arm becomes doubtful again.

Each array has a row for each run, so the same lines play one machine or 2,000.

Auer, Cesa-Bianchi and Fischer (2002), as in Sutton and Barto, Reinforcement Learning (2018),
section 2.7. The fading counts are those of discounted UCB.
"""

import numpy as np

from algorithms.api import Array, Floats, Settings, setting
from algorithms.api.bandit import BanditAlgorithm, Choice, Correction
from algorithms.learning.estimates import Estimates, EstimateSettings, best_arms, best_chances


class Confidence(Settings):
    confidence: float = setting(
        2.0,
        "Weight of doubt c",
        "How large a bonus a little-tried arm gets.",
        low=0,
        high=5,
        live=True,
    )


class UcbSettings(EstimateSettings, Confidence):
    forgetting: float = setting(
        0.0,
        "Fading of counts",
        "The share of every arm's count that each pull forgets. Drifting arms need some.",
        low=0,
        high=0.05,
        live=True,
        only_if={"rate": ("constant",)},
    )


class Ucb(BanditAlgorithm[UcbSettings]):
    settings_type = UcbSettings
    STATE = ("estimates", "forgotten", "rng")

    def __init__(
        self, settings: UcbSettings, runs: int, arms: int, rng: np.random.Generator
    ) -> None:
        self.settings, self.rng = settings, rng
        self.estimates = Estimates(runs, arms, settings.initial_value)
        self.forgotten = np.zeros_like(self.estimates.pulls)

    def counts(self) -> Floats:
        """How many of each arm's pulls still count."""
        return self.estimates.pulls - self.forgotten

    def bonuses(self) -> Floats:
        """c √(ln t / n) at the t-th pull. An untried arm comes before all others."""
        n = self.counts()
        t = n[0].sum() + 1
        with np.errstate(divide="ignore", invalid="ignore"):
            bonuses: Floats = self.settings.confidence * np.sqrt(np.log(t) / n)
        bonuses[n == 0] = np.inf
        return bonuses

    def act(self) -> Array:
        return best_arms(self.estimates.q + self.bonuses(), self.rng)

    def learn(self, arms: Array, rewards: Floats) -> Correction:
        if self.settings.rate == "constant":
            self.forgotten += self.settings.forgetting * self.counts()
        # Q(a) ← Q(a) + rate × [reward − Q(a)], where the rate is 1/n or α
        return self.estimates.update(arms, rewards, self.settings)

    def greedy(self) -> Floats:
        return best_chances(self.estimates.q)

    def insight(self) -> Choice:
        q, bonuses = self.estimates.q[:1], self.bonuses()[:1]
        chances = best_chances(q + bonuses)
        return Choice(q[0].copy(), self.estimates.pulls[0].copy(), chances[0], bonuses[0])
