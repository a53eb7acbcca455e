"""Upper confidence bound: give each arm the benefit of the doubt, then pull the best.

An arm's score is its estimate plus a bonus for how little is known of it. The bonus shrinks each
time that the arm is pulled, and grows slowly while it is left alone. So exploration goes where it
could change the decision, and needs no random choices.

A constant rate forgets old rewards, so old pulls should stop counting as evidence too. With
`forgetting`, every count fades a little at each pull, and a neglected arm becomes doubtful again.

Every array has a row for each independent run, so the same lines play one run or 2,000 at once.

Auer, Cesa-Bianchi and Fischer (2002), as in Sutton and Barto, Reinforcement Learning (2018),
section 2.7. The fading counts are those of discounted UCB.
"""

import numpy as np
from numpy.random import Generator

from algorithms.api import Array, Floats
from algorithms.api.bandit import ArmEstimates, Correction
from algorithms.api.settings import Settings, live_number
from algorithms.learning.estimates import (
    ActionValueMethod,
    EstimateSettings,
    best_arms,
    best_chances,
)


class Confidence(Settings):
    confidence: float = live_number(
        2.0, "Weight of doubt c", "How large a bonus a little-tried arm gets.", (0, 5)
    )


class UcbSettings(EstimateSettings, Confidence):
    forgetting: float = live_number(
        0.0,
        "Fading of counts",
        "The share of every arm's count that each pull forgets. Drifting arms need some.",
        (0, 0.05),
        only_if={"rate": ("constant",)},
    )


class Ucb(ActionValueMethod[UcbSettings]):
    settings_type = UcbSettings

    def __init__(self, settings: UcbSettings, runs: int, arms: int, rng: Generator) -> None:
        super().__init__(settings, runs, arms, rng)
        self.forgotten = np.zeros_like(self.estimates.pulls)  # pulls that no longer count

    def act(self) -> Array:
        # A ← argmax [Q(a) + c √(ln t / N(a))]
        return best_arms(self.estimates.q + self.bonuses(), self.rng)

    def bonuses(self) -> Floats:
        """c √(ln t / N(a)) at the t-th pull. It is infinite for an arm that has not been tried."""
        n = self.estimates.pulls - self.forgotten
        t = n[0].sum() + 1  # the same in every run
        with np.errstate(divide="ignore", invalid="ignore"):
            bonuses: Floats = self.settings.confidence * np.sqrt(np.log(t) / n)
        bonuses[n == 0] = np.inf
        return bonuses

    def learn(self, arms: Array, rewards: Floats) -> Correction:
        if self.settings.rate == "constant":  # every count fades a little
            self.forgotten += self.settings.forgetting * (self.estimates.pulls - self.forgotten)
        # Q(A) ← Q(A) + rate × [R − Q(A)], where the rate is 1 / N(A) or the constant α
        rate = self.count_pull(arms)
        old = self.estimates.q[self.every_run, arms]
        new = old + rate * (rewards - old)
        self.estimates.q[self.every_run, arms] = new
        return old, rate, new

    # The rest serves the window.

    STATE = ("estimates", "forgotten", "rng")

    def insight(self) -> ArmEstimates:
        bonuses = self.bonuses()[0]
        return self.describe_first_run(best_chances(self.estimates.q[0] + bonuses), bonuses)
