"""All of a world's rules, as the tables that a planner is given."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.api.state import Array, Floats
from algorithms.mdp.free_loops import FreeLoops


@dataclass(frozen=True)
class Model:
    """An action leads by chance to one of a few outcomes, and each outcome has a fixed result.

    On a grid the outcomes are the four ways that the agent may really move, slips included.
    """

    chance: Floats  # [action, outcome]
    next_state: Array  # [outcome, state]
    reward: Floats  # [outcome, state]
    ends: Array  # [outcome, state]: whether the episode ends
    wins: Array  # [outcome, state]: whether the episode ends at a goal
    action_names: tuple[str, ...]

    @property
    def shape(self) -> tuple[int, int]:
        """How many actions and states there are."""
        return len(self.chance), self.reward.shape[1]

    @cached_property
    def next_or_end(self) -> Array:
        """`next_state`, except that an episode's end leads to one extra state after the last."""
        return np.where(self.ends, self.shape[1], self.next_state)

    def next_values(self, values: Floats) -> Floats:
        """V(s′) by outcome and state. It is 0 where the episode ends."""
        return np.append(values, 0.0).take(self.next_or_end)

    def backup(self, values: Floats, gamma: float) -> Floats:
        """Q(s, a) = Σ p(s′ | s, a) [r + γ V(s′)], by action and state."""
        targets = self.next_values(gamma * values)
        targets += self.reward
        return self.chance @ targets

    @cached_property
    def free_loops(self) -> FreeLoops:
        """Where an agent can wander for ever without reward or cost."""
        return FreeLoops(self.chance, self.next_state, is_free=(self.reward == 0) & ~self.ends)
