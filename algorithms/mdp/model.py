"""All of a world's rules, as the tables that a planner is given."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.api.state import Array, Floats
from algorithms.mdp.free_loops import FreeLoops


@dataclass(frozen=True)
class Model:
    """An action leads by chance to one of a few outcomes. What follows from each is certain."""

    chance: Floats
    """By action and outcome."""
    next_state: Array
    """By outcome and state, like `reward`, `ends` and `wins`."""
    reward: Floats
    ends: Array
    wins: Array
    """True where the episode ends at a goal."""
    action_names: tuple[str, ...]

    @property
    def shape(self) -> tuple[int, int]:
        """How many actions and states there are."""
        return len(self.chance), self.reward.shape[1]

    @cached_property
    def onward(self) -> Array:
        """`next_state`, with one further state that stands for the episode's end."""
        return np.where(self.ends, self.shape[1], self.next_state)

    def targets(self, values: Floats, gamma: float) -> Floats:
        """r + γ V(s′), by outcome and state. After the end there is nothing more to earn."""
        targets: Floats = np.append(gamma * values, 0.0).take(self.onward)
        targets += self.reward
        return targets

    def backup(self, values: Floats, gamma: float) -> Floats:
        """Q(s, a) = Σ p(s′ | s, a) [r + γ V(s′)], by action and state."""
        return self.chance @ self.targets(values, gamma)

    def chance_under(self, policy: Array) -> Floats:
        """The chance of each outcome in each state, if a policy's actions are equally likely."""
        chance: Floats = self.chance.T @ (policy / policy.sum(axis=0))
        return chance

    @cached_property
    def free_loops(self) -> FreeLoops:
        """Where an agent can wander for ever without reward or cost."""
        return FreeLoops(self.chance, self.next_state, (self.reward == 0) & ~self.ends)
