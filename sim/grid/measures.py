"""What a policy earns within the time limit: the exact mean over all its possible episodes."""

from typing import Any, NamedTuple

import numpy as np

from algorithms.api import Array, Floats, Policy
from algorithms.api.tables import Greedy
from algorithms.mdp.equations import MAX_DENSE
from sim.grid.rules import Rules

FIRST_ASKS = 16  # a policy that gives the same action this many times in a state counts as fixed
NEGLIGIBLE = 1e-14  # counting stops once the chance that the episode continues is below this
Links = tuple[Array, Array]  # for each possible step, the state that it leads to and comes from


class Measures(NamedTuple):
    """The means of a policy's episodes."""

    greedy_return: float
    length: float
    success_rate: float
    out_of_time: float  # the share of episodes that the time limit cuts off

    def metrics(self) -> dict[str, Any]:
        """The measures as a run reports them, with rounding errors in the last digits removed."""
        found = {name: float(f"{value:.10g}") for name, value in self._asdict().items()}
        found = {name: round(value, 12) + 0.0 for name, value in found.items()}
        return found | {"solved": found["success_rate"] >= 0.5}


def measure(rules: Rules, policy: Policy, asks: int) -> tuple[Measures, int]:
    """A policy's measures, and how many states it can reach.

    Where a student's policy chooses at random, it is asked `asks` times to estimate its chances.
    """
    model = rules.model
    states, chance = _reached(rules, policy, asks)
    # Number the reached states from 0. Any other state, and the episode's end, gets -1.
    number = np.full(model.shape[1] + 1, -1)
    number[states] = np.arange(len(states))
    following = number[model.next_or_end[:, states]]
    used = (chance > 0) & (following >= 0)
    links = following[used], np.nonzero(used)[1]
    count_visits = _visits_by_doubling if len(states) <= MAX_DENSE else _visits_by_steps
    visits = count_visits(chance[used], links, len(states), rules.settings.max_steps)

    def expected_total(table: Array) -> float:
        return float((chance * table[:, states]).sum(axis=0) @ visits)

    earned, won = expected_total(model.reward), expected_total(model.wins)
    out_of_time = max(0.0, round(1 - expected_total(model.ends), 9))
    return Measures(earned, float(visits.sum()), won, out_of_time), len(states)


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
    """A list of actions from which the policy, in effect, picks one at random."""
    if isinstance(policy, Greedy):
        return policy.options(state)
    first = {policy(state) for _ in range(FIRST_ASKS)}
    return list(first) if len(first) == 1 else [policy(state) for _ in range(asks)]


def _visits_by_doubling(chances: Floats, links: Links, size: int, limit: int) -> Floats:
    """The expected number of visits to each state within `limit` steps of starting in state 0.

    Squaring the transition matrix covers a span of 1, 2, 4, 8… steps at a time.
    """
    move = np.zeros((size, size))
    np.add.at(move, links, chances)
    visits: Floats = np.zeros(size)
    visits_in_span: Floats = np.eye(size)[0]
    while limit:
        if limit % 2:
            visits = visits_in_span + move @ visits
        visits_in_span = visits_in_span + move @ visits_in_span
        move, limit = move @ move, limit // 2
        if limit and move.max() < NEGLIGIBLE:
            return visits_in_span
    return visits


def _visits_by_steps(chances: Floats, links: Links, size: int, limit: int) -> Floats:
    """The same visits, counted a step at a time, which is quicker when there are many states."""
    from scipy.sparse import csr_array

    move = csr_array((chances, links), shape=(size, size))
    visits = np.zeros(size)
    here: Any = np.eye(1, size)[0]  # the chance of being in each state
    for _ in range(limit):
        visits += here
        here = move @ here
        if here.sum() < NEGLIGIBLE:
            break
    return visits
