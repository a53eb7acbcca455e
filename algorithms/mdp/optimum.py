"""Finds a model's optimal values and policy exactly, by Howard's policy iteration.

It solves the linear equations for what a policy is worth, switches to better actions, and repeats.
When no action is better than the policy's own, the policy is proved optimal.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.api.state import Array, Floats
from algorithms.mdp.equations import float_solver
from algorithms.mdp.long_horizon import solve_long_horizon
from algorithms.mdp.model import Model

ROUNDING = 1e-13  # values tie if they differ by less than this share of the rewards behind them
MAX_FLOAT_GAMMA = 1 - 1e-4  # with a larger γ, gains too small for a float can add up and matter
ALMOST_ONE = 1 - 1e-6  # with this discount, floats can still tell a short route from a longer one
SWEEPS_BETWEEN_SOLVES = 40  # cheap sweeps spread an improvement, so fewer costly solves are needed
OTHER_END_REWARD = 1e-3  # when ties are broken, a goal pays 1, and any other ending pays this


class Optimum(NamedTuple):
    values: Floats  # [state]
    q: Floats  # [action, state]
    policy: Array  # [action, state]: true for the best actions that reach a goal soonest


def optimum(model: Model, gamma: float, policy: Array) -> Optimum:
    """Solve a model, starting from any policy. A better policy makes the solving quicker."""
    every_action = np.ones(model.shape, dtype=bool)
    values, best = _solve_discounted(model, min(gamma, ALMOST_ONE), policy, every_action)
    if gamma > MAX_FLOAT_GAMMA:
        values, best = solve_long_horizon(model, gamma, model.backup(values, gamma))
    if gamma > 0:  # with γ = 0, where an action leads does not count
        best = _quickest(model, best)
    return Optimum(values, model.backup(values, gamma), best)


def _quickest(model: Model, tied: Array) -> Array:
    """Of the tied actions, those that reach a goal soonest. The others may even go in circles."""
    can_go_on = ~model.ends.all(axis=0)
    if (tied.sum(axis=0)[can_go_on] == 1).all():
        return tied
    # If only the ends pay, and there is a discount, then the best actions are the quickest.
    race = replace(model, reward=np.select([model.wins, model.ends], [1.0, OTHER_END_REWARD]))
    return _solve_discounted(race, ALMOST_ONE, tied, allowed=tied)[1]


def _solve_discounted(
    model: Model, gamma: float, policy: Array, allowed: Array
) -> tuple[Floats, Array]:
    """The best values that the allowed actions can reach, and every action that reaches them."""
    penalty = np.where(allowed, 0, -np.inf)
    unsigned = replace(model, reward=np.abs(model.reward))
    tried = set()
    while True:
        # Evaluate the policy, whose actions in a state are equally likely.
        tried.add(policy.tobytes())
        chance = model.chance.T @ (policy / policy.sum(axis=0))  # [outcome, state]
        solve = float_solver(gamma * chance, model.next_or_end)
        values = solve((chance * model.reward).sum(axis=0))

        # Rounding errors grow with the size of the rewards, even where their signs cancel.
        sizes = solve((chance * unsigned.reward).sum(axis=0))
        rounding = ROUNDING * (sizes + unsigned.backup(sizes, gamma)) + np.finfo(float).tiny

        # Stop if no action beats the policy by more than rounding. Otherwise improve the policy.
        q = model.backup(values, gamma) + penalty
        best = q >= q.max(axis=0) - rounding
        if (q <= values + rounding).all():
            return values, best
        for _ in range(SWEEPS_BETWEEN_SOLVES):
            q = model.backup(q.max(axis=0), gamma) + penalty
        policy = q == q.max(axis=0)
        if policy.tobytes() in tried:  # only rounding can lead back to an earlier policy
            return values, best
