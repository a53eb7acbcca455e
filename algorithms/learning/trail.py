"""Keeps a learner's greedy policy from going round in circles when γ = 1.

A step is free if its reward is 0, and a prize is a positive reward. With no discount, free steps
towards and away from a prize are worth the same, and by luck the step away may even look better.
Taking the highest Q-value can then circle for ever, and miss the prize. So the learner counts where
its steps have led. Among tied actions it takes the shortest way that it knows to a prize, and if
its best actions form a closed loop, it takes the best way out.
"""

from collections import Counter, defaultdict

import numpy as np

from algorithms.api import State, Stateful
from algorithms.mdp.free_loops import END, Transition, ways_out

LOST = -2  # the next state of a step that costs something, or ends the episode with no prize
TIED = 1e-3  # learned values that differ by less than this share of their size are equally good


class Trail(Stateful):
    """How often each action in each state has led to each next state, to `END` or to `LOST`."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[int, int, int]] = Counter()
        self.ways: dict[int, int] | None = None  # the result of `steer`, kept for one episode

    def begin(self) -> None:
        self.ways = None  # each episode works out the ways afresh

    def note(self, state: int, action: int, reward: float, next_state: int, ended: bool) -> None:
        """Count one step. Counting starts at the first free step, since a loop needs one."""
        if reward and not self.counts:
            return
        if reward > 0:
            next_state = END
        elif reward < 0 or ended:
            next_state = LOST
        self.counts[state, action, next_state] += 1

    def break_tie(self, q: list[list[float]], state: int) -> int | None:
        """If tied actions promise a prize, the one that is known to lead to it. Otherwise None."""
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
        """An action that leads to a prize, for each state that a free step starts or ends in."""
        outcomes: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        states: set[int] = set()
        for (state, action, next_state), count in self.counts.items():
            outcomes[state, action][next_state] = count
            if next_state not in (END, LOST):
                states.update((state, next_state))

        links = []
        for state in states:
            best = max(q[state])
            for action, value in enumerate(q[state]):
                if value <= 0:
                    continue  # circling for ever earns 0, which is as good
                regret = 0.0 if best - value < TIED * best else best - value
                counts = outcomes[state, action] or {END: 1}  # an untried action may lead anywhere
                tries = sum(counts.values())
                for next_state, count in counts.items():
                    links.append(Transition(state, action, regret, next_state, count / tries))
        return ways_out(links)

    def snapshot(self) -> State:
        rows = [(*step, count) for step, count in self.counts.items()]
        return {"counts": np.array(rows, dtype=np.int64).reshape(-1, 4)}

    def restore(self, state: State) -> None:
        self.counts = Counter({(s, a, to): n for s, a, to, n in state["counts"].tolist()})
