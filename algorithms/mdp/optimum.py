"""The optimal values and plan of a model, by Howard's method: solve, improve, and solve again.

It ends when no action is better than the plan's own, which proves the plan optimal.
"""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.api.state import Array, Floats
from algorithms.mdp.equations import float_solver
from algorithms.mdp.long_horizon import solve_long_horizon
from algorithms.mdp.model import Model

ROUNDING = 1e-13
"""An action that differs from a plan by less than this share of the sums involved ties with it."""
FLOATS_SUFFICE = 1 - 1e-4
"""With a γ above this, a gain that is lost in a float's rounding can add up to one that matters."""
ALMOST_ONE = 1 - 1e-6
"""A discount under which floats still tell a short way from a longer one."""
LOOK_AHEAD = 40
"""Cheap sweeps between solves. They carry each improvement further, which saves most solves."""
OTHER_END = 1e-3
"""When ties are broken, what any other end counts for beside a goal."""


@dataclass(frozen=True)
class Optimum:
    """The best that can be done."""

    values: Floats
    q: Floats
    """By action and state, like `policy`."""
    policy: Array
    """True for each best action. Of those that tie, it keeps the quickest to a goal."""


def optimum(model: Model, gamma: float, policy: Array) -> Optimum:
    """Check a policy, and improve it for as long as that can be done."""
    anything = np.ones(model.shape, dtype=bool)
    values, best = _solve_discounted(model, min(gamma, ALMOST_ONE), policy, anything)
    if gamma > FLOATS_SUFFICE:
        values, best = solve_long_horizon(model, gamma, model.backup(values, gamma))
    if gamma > 0:  # with γ = 0, where an action leads does not count
        best = _quickest(model, best)
    return Optimum(values, model.backup(values, gamma), best)


def _quickest(model: Model, tied: Array) -> Array:
    """Among tied actions, those that arrive soonest. Going round in circles may tie, too."""
    if (tied.sum(axis=0) == 1)[~model.ends.all(axis=0)].all():
        return tied
    race = replace(model, reward=np.where(model.wins, 1.0, OTHER_END * model.ends))
    return _solve_discounted(race, ALMOST_ONE, tied, tied)[1]


def _solve_discounted(
    model: Model, gamma: float, policy: Array, allowed: Array
) -> tuple[Floats, Array]:
    """The values of the best policy among the allowed actions, and all that tie with it."""
    barred, unsigned = np.where(allowed, 0, -np.inf), replace(model, reward=np.abs(model.reward))
    tried = set()
    while True:
        tried.add(policy.tobytes())
        chance = model.chance_under(policy)
        solver = float_solver(gamma * chance, model.onward)
        values = solver((chance * model.reward).sum(axis=0))
        sizes = solver((chance * unsigned.reward).sum(axis=0))
        rounding = ROUNDING * (sizes + unsigned.backup(sizes, gamma)) + np.finfo(float).tiny

        q = model.backup(values, gamma) + barred
        best = q >= q.max(axis=0) - rounding
        if (q <= values + rounding).all():
            return values, best
        for _ in range(LOOK_AHEAD):
            q = model.backup(q.max(axis=0), gamma) + barred
        policy = q == q.max(axis=0)
        if policy.tobytes() in tried:  # only rounding can lead back to an earlier policy
            return values, best
