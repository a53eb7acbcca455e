"""Finds free loops: sets of states in which an agent can wander for ever without reward or cost.

With γ = 1, any value at all satisfies Bellman's equation around such a loop, so sweeps may settle
on a value that no policy earns. In truth the agent can only stay for ever, which earns 0, or leave,
and the loop is worth the better of the two. Model checkers call these loops end components.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from algorithms.api.state import Array, Floats

END = -1  # the next state of a `Transition` that ends the episode


class FreeLoops:
    """The largest free loops of a model. Within each, an agent can get anywhere from anywhere."""

    def __init__(self, chance: Floats, next_state: Array, is_free: Array) -> None:
        """`is_free[outcome, state]` is true if the outcome pays nothing and the episode goes on."""
        size = is_free.shape[1]
        self.loop: Array = np.arange(size)  # [state]: a number that the states of one loop share
        self.stays: Array = chance @ ~is_free == 0
        """[action, state]: whether the action is sure to be free and to stay in its loop."""
        # Start with every free action. Group the states that these connect in both directions,
        # drop the actions that may leave their group, and repeat until none is dropped.
        while self.stays.any():
            from scipy.sparse import coo_array
            from scipy.sparse.csgraph import connected_components

            possible = chance.T @ self.stays > 0  # [outcome, state]
            origins, targets = possible.nonzero()[1], next_state[possible]
            graph = coo_array((np.ones(len(origins)), (origins, targets)), shape=(size, size))
            _, group = connected_components(graph, connection="strong")
            may_leave = self.stays & (chance @ (group[next_state] != group) > 0)
            if not may_leave.any():
                self.loop = group
                break
            self.stays &= ~may_leave

    def limit(self, q: Floats) -> Floats:
        """Clip the Q-value of each action that stays in a loop, from 0 to the best exit's value."""
        if not self.stays.any():
            return q
        best_exit = np.zeros(len(self.loop))
        np.maximum.at(best_exit, self.loop, np.where(self.stays, 0.0, q).max(axis=0))
        return np.where(self.stays, q.clip(0, best_exit[self.loop]), q)


class Transition(NamedTuple):
    """One possible result of taking an action in a state."""

    state: int
    action: int
    regret: float  # how much worse the action is than the state's best
    next_state: int
    chance: float


def ways_out(links: Iterable[Transition]) -> dict[int, int]:
    """Choose an action for each state that can reach `END`, so that they form no closed loop.

    Like Dijkstra's algorithm, this works back from the end. It always adds the action of least
    regret next, and among equals the one that is fewest steps from the end.
    """
    leading_to = defaultdict(list)
    for link in links:
        leading_to[link.next_state].append(link)
    chosen: dict[int, int] = {}
    waiting = [(0.0, 0.0, END, 0)]  # a heap of (regret, steps, state, action)
    while waiting:
        _, steps, state, action = heapq.heappop(waiting)
        if state not in chosen:
            chosen[state] = action
            for link in leading_to[state]:
                if link.state not in chosen:
                    further = steps + 1 / link.chance  # an unlikely link takes many tries
                    heapq.heappush(waiting, (link.regret, further, link.state, link.action))
    del chosen[END]
    return chosen
