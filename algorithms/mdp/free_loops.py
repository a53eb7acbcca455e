"""Without a discount, a free loop can hold any value: going round it satisfies Bellman's equation.

So sweeps alone may settle on a value that no policy earns. But an agent in such a loop can only
stay for ever, which earns 0, or leave. The loop is worth the better of the two.

Model checkers know these loops as end components.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from algorithms.api.state import Array, Floats

END = -1
"""Where a `Link` leads if it leads out."""


class FreeLoops:
    """The largest sets of states within which an agent can go anywhere, for ever, at no cost."""

    def __init__(self, chance: Floats, next_state: Array, free: Array) -> None:
        """`free` is by outcome and state: true if it pays nothing and ends nothing."""
        states = np.arange(free.shape[1])
        self.loop: Array = states
        """By state: a number that all the states of one loop share."""
        self.stays: Array = chance @ ~free == 0
        """By action and state: true if it is free and sure to stay in its loop."""
        while self.stays.any():
            from scipy.sparse import coo_array
            from scipy.sparse.csgraph import connected_components

            used = chance.T @ self.stays > 0
            links = used[used], (used.nonzero()[1], next_state[used])
            graph = coo_array(links, shape=(len(states), len(states)))
            _, loop = connected_components(graph, connection="strong")
            strays = self.stays & (chance @ (loop[next_state] != loop) > 0)
            if not strays.any():
                self.loop = loop
                break
            self.stays &= ~strays

    def bound(self, q: Floats) -> Floats:
        """Hold each action that stays in a loop between 0 and that loop's best way out."""
        if not self.stays.any():
            return q
        best = np.zeros(len(self.loop))
        np.maximum.at(best, self.loop, np.where(self.stays, 0.0, q).max(axis=0))
        return np.where(self.stays, q.clip(0, best[self.loop]), q)


class Link(NamedTuple):
    """One thing that may follow an action."""

    state: int
    action: int
    regret: float
    """How much worse the action is than the state's best."""
    next_state: int
    chance: float


def ways_out(links: Iterable[Link]) -> dict[int, int]:
    """An action for each state that can reach `END`, such that together they make no closed loop.

    It works back from the end, adding the action of least regret, and among those the nearest.
    """
    leading_to = defaultdict(list)
    for link in links:
        leading_to[link.next_state].append(link)
    chosen: dict[int, int] = {}
    waiting = [(0.0, 0.0, END, 0)]
    while waiting:
        _, steps, state, action = heapq.heappop(waiting)
        if state not in chosen:
            chosen[state] = action
            for link in leading_to[state]:
                if link.state not in chosen:
                    further = steps + 1 / link.chance
                    heapq.heappush(waiting, (link.regret, further, link.state, link.action))
    del chosen[END]
    return chosen
