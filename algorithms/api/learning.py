"""The interface of reinforcement learning: a `Learner` acts in an `Environment`.

In each episode, the learning loop makes these calls:

    learner.begin(episode)
    state = environment.reset()
    until the episode terminates or runs out of time:
        action = learner.act(state)
        next_state, reward, terminated, truncated = environment.step(action)
        learner.learn(state, action, reward, next_state, terminated)
        state = next_state
    learner.end_episode(state, terminated)
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

import numpy as np

from algorithms.api.base import Algorithm, S
from algorithms.api.state import Array, State, Stateful

Seen = TypeVar("Seen")
"""What the learner sees: the number of a state, or an array of features."""
Action: TypeAlias = Any
"""The number of a discrete action, or a continuous action: an array of numbers from -1 to 1."""
Policy = Callable[[Any], Action]
Update = tuple[float, float, float]
"""How one value was changed: the old value, the target and the new value."""


@dataclass(frozen=True)
class Spaces:
    """What a learner can see and do in its environment."""

    actions: int  # how many discrete actions there are; 0 if actions are continuous
    states: int = 0  # how many numbered states there are; 0 if the learner sees features
    features: int = 0
    action_names: tuple[str, ...] = ()
    feature_names: tuple[str, ...] = ()
    action_size: int = 0  # how many numbers make up a continuous action; 0 if actions are discrete

    def random_action(self, rng: random.Random) -> Action:
        """An action drawn uniformly from all that are possible."""
        if self.actions:
            return rng.randrange(self.actions)
        return np.array([rng.uniform(-1, 1) for _ in range(self.action_size)])


class Environment(Stateful, ABC, Generic[Seen]):
    """A world as a learner sees it. `STATE` lists only what lasts between episodes."""

    spaces: Spaces
    ticks: int = 1
    """How many ticks of the simulator the last step took."""
    solved: bool = False
    """Whether the current episode has succeeded."""
    routes: Sequence[Sequence[int]] = ()
    """For each of the first few episodes, the actions that the learner is made to take."""

    @abstractmethod
    def reset(self) -> Seen:
        """Start an episode, and return its first state."""

    @abstractmethod
    def step(self, action: Action) -> tuple[Seen, float, bool, bool]:
        """Return the next state, the reward, whether the task ended, and whether time ran out.

        The environment clips each number of a continuous action to the range -1 to 1.
        """

    @abstractmethod
    def tape(self) -> State:
        """A copy of everything that the world needs to replay the episode so far."""

    def readings(self) -> dict[str, float]:
        """Extra columns of the history that describe the episode, always with the same names."""
        return {}

    def check_learner_type(self, learner_type: "type[Learner[Any, Seen]]") -> None:
        """Raise `InputError` if this kind of learner cannot work with these states and actions."""

    def check_learner(self, learner: "Learner[Any, Seen]") -> None:
        """Raise `InputError` if the learner's settings make no sense in this world."""

    def learner_readings(self, learner: "Learner[Any, Seen]") -> dict[str, float]:
        """Extra columns of the history about the learner, updated at each test of its policy."""
        return {}


class Learner(Algorithm[S], ABC, Generic[S, Seen]):
    """Improves a policy from experience, either after every step or in batches of steps."""

    loop = "learning"
    sees_features: ClassVar[bool] = False
    """Whether a state is an array of features, rather than a number."""
    takes_continuous_actions: ClassVar[bool] = False
    """Whether the learner can work where `Spaces.action_size` is above 0."""
    test_spacing: ClassVar[float] = 20
    """After a greedy test of n steps, learn for `test_spacing` × n steps before the next test."""

    def __init__(self, settings: S, spaces: Spaces, rng: random.Random) -> None:
        self.settings = settings
        self.spaces = spaces
        self.rng = rng

    def begin(self, episode: int) -> None:
        """Called before each episode, with its number from 0. Advance any schedules here."""

    @abstractmethod
    def act(self, state: Seen) -> Action:
        """Choose an action, with exploration."""

    @abstractmethod
    def learn(
        self, state: Seen, action: Action, reward: float, next_state: Seen, terminated: bool
    ) -> Update | None:
        """Learn from one step, or store it for later. The window shows any `Update` returned.

        `terminated` means that the task has ended. It is false when time merely runs out.
        """

    def end_episode(self, last_state: Seen, terminated: bool) -> None:
        """Called after an episode's last `learn`.

        If `terminated` is false, the episode was cut short, by its time limit or by a change to the
        world. More reward might have followed, so `last_state` still has a value.
        """

    @abstractmethod
    def greedy(self, rng: random.Random) -> Policy:
        """The policy without exploration. It breaks ties with `rng` and changes no state."""

    def copy_policy(self, rng: random.Random) -> Array:
        """The greedy policy as an array that later learning will not change.

        This version lists an action for each state. A learner that sees features overrides it.
        """
        policy = self.greedy(rng)
        return np.array([policy(state) for state in range(self.spaces.states)], np.int32)

    def copied_policy(self, copy: Array) -> Policy:
        """Turn an array from `copy_policy` back into a policy."""
        actions: list[int] = copy.tolist()
        return actions.__getitem__

    def checked(self, greedy_return: float) -> None:
        """Called after each test of the greedy policy, with the mean return that it earned."""

    def retune(self, settings: S) -> None:
        """Called when the user changes live settings, which may be in the middle of an episode."""
        self.settings = settings

    def learn_and_report(
        self, state: Seen, action: Action, reward: float, next_state: Seen, terminated: bool
    ) -> Update | None:
        """Replaces `learn` when the user steps by hand. It must learn exactly as `learn` does.

        Override this if an `Update` is too costly to work out at every step.
        """
        return self.learn(state, action, reward, next_state, terminated)
