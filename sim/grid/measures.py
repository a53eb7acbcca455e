"""What a policy earns within the time limit: the exact mean over all its possible episodes."""

from typing import Any, NamedTuple

import numpy as np

from algorithms.api import Array, Floats, Policy
from algorithms.api.tables import Greedy
from algorithms.mdp.equations import MAX_DENSE
from sim.grid.rules import Rules

FIRST_ASKS = 16
"""A student's policy that gives one answer this many times is taken to have no other."""
NEGLIGIBLE = 1e-14
"""A chance of still being under way that is not worth following."""


class Measures(NamedTuple):
    """The means of a policy's episodes."""

    greedy_return: float
    length: float
    success_rate: float
    out_of_time: float
    """The share of episodes that the time limit cuts off."""

    def metrics(self) -> dict[str, Any]:
        """As a run reports them, without the last digits' rounding errors."""
        found = {name: float(f"{value:.10g}") for name, value in self._asdict().items()}
        found = {name: round(value, 12) + 0.0 for name, value in found.items()}
        return found | {"solved": found["success_rate"] >= 0.5}


def measure(rules: Rules, policy: Policy, asks: int) -> tuple[Measures, int]:
    """A policy's measures, and how many states it can reach.

    A policy that cannot list its ties is asked `asks` times wherever it has any.
    """
    model = rules.model
    states, chance = _reached(rules, policy, asks)
    number = np.full(model.shape[1] + 1, -1)
    number[states] = np.arange(len(states))
    following = number[model.next_or_end[:, states]]
    used = (chance > 0) & (following >= 0)
    places = following[used], np.nonzero(used)[1]
    count = _visits_by_doubling if len(states) <= MAX_DENSE else _visits_by_steps
    visits = count(chance[used], places, len(states), rules.settings.max_steps)
    earned, won, ended = (
        float((chance * table[:, states]).sum(axis=0) @ visits)
        for table in (model.reward, model.wins, model.ends)
    )
    return Measures(earned, float(visits.sum()), won, max(0.0, round(1 - ended, 9))), len(states)


def _reached(rules: Rules, policy: Policy, asks: int) -> tuple[list[int], Floats]:
    """The states that a policy can reach, the start first, and each outcome's chance in them."""
    states, seen, chances = [rules.grid.start], {rules.grid.start}, []
    outcomes, by_action = rules.outcomes, rules.model.chance.tolist()
    for state in states:
        actions = _actions(policy, state, asks)
        chance = by_action[actions[0]]
        if len(actions) > 1:
            rows = (by_action[action] for action in actions)
            chance = [sum(column) / len(actions) for column in zip(*rows, strict=True)]
        chances.append(chance)
        for share, (following, _, ended) in zip(chance, outcomes[state], strict=True):
            if share and not ended and following not in seen:
                seen.add(following)
                states.append(following)
    return states, np.array(chances).T


def _actions(policy: Policy, state: int, asks: int) -> list[int]:
    """Equally likely actions, among which the policy chooses."""
    if isinstance(policy, Greedy):
        return policy.options(state)
    first = {policy(state) for _ in range(FIRST_ASKS)}
    return list(first) if len(first) == 1 else [policy(state) for _ in range(asks)]


def _visits_by_doubling(
    chances: Floats, places: tuple[Array, Array], size: int, limit: int
) -> Floats:
    """How many steps are expected from each state, taking 1, 2, 4, 8… steps at a time."""
    move, here = np.zeros((size, size)), np.eye(size)[0]
    np.add.at(move, places, chances)
    visits: Floats = np.zeros(size)
    within_span: Floats = here
    while limit:
        if limit % 2:
            visits = within_span + move @ visits
        within_span = within_span + move @ within_span
        move, limit = move @ move, limit // 2
        if limit and move.max() < NEGLIGIBLE:
            return within_span
    return visits


def _visits_by_steps(chances: Floats, places: tuple[Array, Array], size: int, limit: int) -> Floats:
    """The same, a step at a time, which is quicker with many states."""
    from scipy.sparse import csr_array

    move = csr_array((chances, places), shape=(size, size))
    visits = np.zeros(size)
    here: Any = np.zeros(size)
    here[0] = 1
    for _ in range(limit):
        visits += here
        here = move @ here
        if here.sum() < NEGLIGIBLE:
            break
    return visits
