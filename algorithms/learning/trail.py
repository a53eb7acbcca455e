"""Keeps a learner's greedy policy out of free loops, which only a γ of 1 makes tempting.

With no discount, a free step towards a prize and a free step away from it are worth the same, and
luck may even put the step away ahead. Always taking the highest Q-value can then circle for ever,
and never collect what it promises. So the learner notes where its own steps have led. Among tied
actions it takes the shortest way that it knows, and from a closed loop, the best way out.
"""

from collections import Counter, defaultdict

import numpy as np

from algorithms.api import State, Stateful
from algorithms.mdp.free_loops import END, Link, ways_out

LOST = -2
"""Where a step is noted to lead if it costs something, or ends the episode with no prize."""
TIED = 1e-3
"""Learned values that differ by less than this share of their size are equally good."""


class Trail(Stateful):
    """How often each action in each state has led to each next state, to a prize or to a loss."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[int, int, int]] = Counter()
        self.ways: dict[int, int] | None = None
        """What `steer` gave in this episode, if a tie has called for it."""

    def begin(self) -> None:
        """An episode starts."""
        self.ways = None

    def note(self, state: int, action: int, reward: float, next_state: int, ended: bool) -> None:
        """Count one more step. Until one has been free, there is no need."""
        if reward and not self.counts:
            return
        if reward > 0:
            next_state = END
        elif reward < 0 or ended:
            next_state = LOST
        self.counts[state, action, next_state] += 1

    def break_tie(self, q: list[list[float]], state: int) -> int | None:
        """Of several actions that promise the very same prize, the one that leads to it."""
        if not self.counts:
            return None
        best = max(q[state])
        if best <= 0 or q[state].count(best) == 1:
            return None
        if self.ways is None:
            self.ways = self.steer(q)
        way = self.ways.get(state)
        return way if way is not None and q[state][way] == best else None

    def steer(self, q: list[list[float]]) -> dict[int, int]:
        """The action for each state at either end of a free step, if it hopes for a prize."""
        outcomes: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        for (state, action, following), count in self.counts.items():
            outcomes[state, action][following] = count
        free = [(state, following) for state, _, following in self.counts if following >= 0]

        links = []
        for state in {state for step in free for state in step}:
            best = max(q[state])
            for action, value in enumerate(q[state]):
                if value <= 0:
                    continue  # staying for ever would be as good
                regret = 0.0 if best - value < TIED * best else best - value
                counts = outcomes[state, action] or {END: 1}  # an untried action may lead anywhere
                tries = sum(counts.values())
                links += [Link(state, action, regret, to, n / tries) for to, n in counts.items()]
        return ways_out(links)

    def snapshot(self) -> State:
        rows = [(*step, count) for step, count in self.counts.items()]
        return {"counts": np.array(rows, dtype=np.int64).reshape(-1, 4)}

    def restore(self, state: State) -> None:
        self.counts = Counter({(s, a, to): n for s, a, to, n in state["counts"].tolist()})
