"""What a learner or planner with a table of values shows in the window."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from algorithms.api.base import Insight
from algorithms.api.learning import Policy
from algorithms.api.state import Array, Floats

ROUNDING = 1e-12  # values that differ by less than this share of their size are tied


def tied_best(values: Floats, axis: int = -1) -> Array:
    """True for the highest value along an axis, and for every value that ties with it."""
    best = values.max(axis, keepdims=True)
    tied: Array = values >= best - ROUNDING * np.abs(best)
    return tied


@dataclass(frozen=True)
class Greedy:
    """A policy that takes one of a state's best actions, at random if several tie."""

    options: Callable[[int], list[int]]
    rng: random.Random

    def __call__(self, state: int) -> int:
        options = self.options(state)
        return options[0] if len(options) == 1 else self.rng.choice(options)


@dataclass(frozen=True)
class QTable(Insight):
    """A table of action values, with a row for each state and a column for each action."""

    views = ("q_table",)

    values: Floats
    visits: Array
    """How often each action has been taken in each state."""
    action_names: tuple[str, ...]
    gamma: float = 1.0
    alpha: float = 1.0
    """The learning rate of the latest update."""
    steered: dict[int, int] = field(default_factory=dict)
    """For some states, the action that keeps the policy from going round in circles when γ = 1."""

    def state_values(self) -> Floats:
        """The value of each state, which is that of its best action."""
        best: Floats = self.values.max(axis=1)
        return best

    def chosen(self) -> Array:
        """True for each action that the policy may take when it does not explore."""
        chosen = tied_best(self.values)
        for state, action in self.steered.items():
            chosen[state] = False
            chosen[state, action] = True
        return chosen

    def greedy(self, rng: random.Random) -> Policy:
        """The policy without exploration. Ties are broken at random."""
        chosen = self.chosen()
        return Greedy(cache(lambda state: np.flatnonzero(chosen[state]).tolist()), rng)


@dataclass(frozen=True, kw_only=True)
class Plan(QTable):
    """A planner's state values (`worth`), its policy, and the action values behind them."""

    worth: Floats
    policy: Array
    doing: str  # what the latest sweep did, in words
    converged: bool
    correction: float  # the largest change to a value made by the final, exact check

    def state_values(self) -> Floats:
        return self.worth

    def chosen(self) -> Array:
        return self.policy
