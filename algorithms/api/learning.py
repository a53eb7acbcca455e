"""Learning's interface: a `Learner` acts and learns, an `Environment` resets and steps."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from algorithms.api.base import Algorithm, S
from algorithms.api.state import Array, State, Stateful

Seen = TypeVar("Seen")
"""What the learner sees: the number of a state, or an array of features."""

Policy = Callable[[Any], int]
Update = tuple[float, float, float]
"""The old value, the target and the new value."""


@dataclass(frozen=True)
class Spaces:
    """What a learner knows of its environment."""

    actions: int
    states: int = 0
    """How many numbered states there are; 0 if the learner sees features."""
    features: int = 0
    action_names: tuple[str, ...] = ()
    feature_names: tuple[str, ...] = ()


class Environment(Stateful, ABC, Generic[Seen]):
    """A world as a learner meets it. `STATE` names only what outlasts an episode."""

    spaces: Spaces
    ticks: int = 1
    """Simulator ticks that the last step took."""
    solved: bool = False
    """Whether the episode under way has succeeded."""
    routes: Sequence[Sequence[int]] = ()
    """For each of the first episodes, actions that the learner is led through."""

    @abstractmethod
    def reset(self) -> Seen:
        """Start an episode."""

    @abstractmethod
    def step(self, action: int) -> tuple[Seen, float, bool, bool]:
        """The next state, the reward, and whether the episode terminated, or ran out of time."""

    @abstractmethod
    def tape(self) -> State:
        """A copy of what the world needs in order to show the episode so far again."""

    def readings(self) -> dict[str, float]:
        """How the episode went, as further columns of the history: the same names every time."""
        return {}

    def check_learner(self, learner: "Learner[Any, Seen]") -> None:
        """Raise `InputError` if the learner's settings make no sense in this world."""

    def learner_readings(self, learner: "Learner[Any, Seen]") -> dict[str, float]:
        """Further columns that need a look inside the learner, renewed at each greedy trial."""
        return {}


class Learner(Algorithm[S], ABC, Generic[S, Seen]):
    """Improves a policy from one step of experience at a time."""

    loop = "learning"
    sees_features: ClassVar[bool] = False
    """Whether it takes an array of features in place of the number of a state."""
    check_share: ClassVar[float] = 20
    """The greedy policy is tried again once learning has taken this many times its last trial."""

    def __init__(self, settings: S, spaces: Spaces, rng: random.Random) -> None:
        self.settings = settings
        self.spaces = spaces
        self.rng = rng

    def begin(self, episode: int) -> None:
        """An episode starts, counted from 0: the moment to move schedules on."""

    def retune(self, settings: S) -> None:
        """Live settings have changed, perhaps in the middle of an episode."""
        self.settings = settings

    @abstractmethod
    def act(self, state: Seen) -> int:
        """Choose an action, exploring."""

    @abstractmethod
    def learn(
        self, state: Seen, action: int, reward: float, next_state: Seen, terminated: bool
    ) -> Update:
        """Learn from one step. Running out of time is not termination."""

    @abstractmethod
    def greedy(self, rng: random.Random) -> Policy:
        """The policy without exploration. It breaks ties with `rng` and changes no state."""

    def copy_policy(self, rng: random.Random) -> Array:
        """The greedy policy as numbers that later learning leaves alone: an action a state."""
        policy = self.greedy(rng)
        return np.array([policy(state) for state in range(self.spaces.states)], np.int32)

    def copied_policy(self, copy: Array) -> Policy:
        """The policy that `copy_policy` once gave these numbers for."""
        actions: list[int] = copy.tolist()
        return actions.__getitem__

    def checked(self, greedy_return: float) -> None:
        """The greedy policy has just been tried, and this is what it earned."""
