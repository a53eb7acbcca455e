"""What the bandit algorithms share: an estimate Q(a) of what each arm pays, and a count N(a).

After a pull, the arm's estimate moves towards the reward by a share called the rate. With a rate of
1 / N(a), the estimate is exactly the average of the arm's rewards. A constant rate weighs recent
rewards more, and so can follow an arm that changes.

Every array has a row for each independent run, so the same lines play one run or 2,000 at once.

Sutton and Barto, Reinforcement Learning (2018), sections 2.4 to 2.6.
"""

from typing import ClassVar, Literal, TypeVar

import numpy as np

from algorithms.api import Array, Floats, State, Stateful
from algorithms.api.bandit import ArmEstimates, BanditAlgorithm
from algorithms.api.settings import Settings, live_fraction, live_setting, setting


class EstimateSettings(Settings):
    rate: Literal["average", "constant"] = live_setting(
        "average",
        "Learning rate",
        "An average weighs all rewards alike. A constant rate forgets.",
        choices={"average": "Sample average, 1/n", "constant": "Constant, α"},
    )
    alpha: float = live_fraction(
        0.1,
        "Constant rate α",
        "The share of each error that an update corrects.",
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
    """The tables Q and N, each with a row for each run and a column for each arm."""

    STATE = ("q", "pulls")

    def __init__(self, runs: int, arms: int, initial_value: float) -> None:
        # Order "F" stores a table column by column, which makes comparing the arms much quicker.
        self.q = np.full((runs, arms), initial_value, order="F")
        self.pulls = np.zeros((runs, arms), order="F")

    def restore(self, state: State) -> None:
        super().restore(state)
        self.q, self.pulls = np.asfortranarray(self.q), np.asfortranarray(self.pulls)


S = TypeVar("S", bound=EstimateSettings)


class ActionValueMethod(BanditAlgorithm[S]):
    """A bandit algorithm that chooses an arm by its estimates of what the arms pay."""

    def __init__(self, settings: S, runs: int, arms: int, rng: np.random.Generator) -> None:
        self.settings, self.rng = settings, rng
        self.estimates = Estimates(runs, arms, settings.initial_value)
        self.every_run = np.arange(runs)  # table[every_run, arms] picks one entry from each row

    def count_pull(self, arms: Array) -> Floats:
        """Add 1 to N for each run's arm, and return the learning rate for that arm."""
        n: Floats = self.estimates.pulls[self.every_run, arms] + 1
        self.estimates.pulls[self.every_run, arms] = n
        return 1 / n if self.settings.rate == "average" else np.full_like(n, self.settings.alpha)

    # The rest serves the window.

    STATE: ClassVar[tuple[str, ...]] = ("estimates", "rng")

    def greedy(self) -> Floats:
        return best_chances(self.estimates.q)

    def describe_first_run(self, chances: Floats, bonuses: Floats | None = None) -> ArmEstimates:
        q, pulls = self.estimates.q[0], self.estimates.pulls[0]
        return ArmEstimates(q.copy(), pulls.copy(), chances, bonuses)


def best_arms(scores: Floats, rng: np.random.Generator) -> Array:
    """The arm with the highest score in each run. Ties are broken at random."""
    is_best = scores == scores.max(axis=1, keepdims=True)
    # This finds a best arm as argmax would, but more quickly when there are many short rows.
    numbers = np.arange(scores.shape[1], dtype=np.uint8)
    arms: Array = (is_best * numbers).max(axis=1).astype(np.intp)
    # Where several arms are best, each draws a random number, and the highest draw wins.
    tied = np.flatnonzero(is_best.sum(axis=1, dtype=np.uint8) > 1)
    if tied.size:
        draws = rng.random((tied.size, len(numbers)))
        arms[tied] = np.where(is_best[tied], draws, -1).argmax(axis=1)
    return arms


def best_chances(scores: Floats) -> Floats:
    """The chance that `best_arms` picks each arm."""
    is_best = scores == scores.max(axis=-1, keepdims=True)
    chances: Floats = is_best / is_best.sum(axis=-1, keepdims=True)
    return chances
