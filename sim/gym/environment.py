"""A Gymnasium environment behind our own `Environment` interface."""

import math
import random
from typing import Any

import numpy as np

from algorithms.api import Action, Array, Environment, InputError, Learner, Spaces, State
from sim.gym import registry
from sim.gym.settings import GymSettings

MAX_STATES = 10_000
MAX_FEATURES = 1000
FITNESS_SEEDS = 1000  # seeds below this score genomes, so tests never use them


class GymEnvironment(Environment[Any]):
    """A Gymnasium environment, seeded anew for each episode so that a tape can repeat it."""

    STATE = ("rng",)

    def __init__(self, settings: GymSettings, rng: random.Random, features: bool) -> None:
        self.settings, self.rng = settings, rng
        self.features = features  # whether a numbered state is given as one-hot features
        self.env = registry.make(settings.id, settings.max_steps, settings.options())
        self._read_action_space()
        self._read_observation_space()
        if features:
            self.spaces = Spaces(self.actions, features=self.inputs, action_size=self.action_size)
        else:
            self.spaces = Spaces(self.actions, states=self.states, action_size=self.action_size)
        self.seed = 0
        self.taken: list[Action] = []

    def _read_action_space(self) -> None:
        from gymnasium.spaces import Box, Discrete

        self.action_space = space = self.env.action_space
        self.actions = self.action_size = 0
        if isinstance(space, Discrete):
            self.actions = int(space.n)
        elif isinstance(space, Box) and space.is_bounded():
            self.action_size = math.prod(space.shape)
        else:
            raise InputError(f"{self.settings.id} does not suit: its actions are {space}.")

    def _read_observation_space(self) -> None:
        from gymnasium.spaces import Box, Discrete, Tuple, flatdim

        space = self.env.observation_space
        parts: list[Any] = list(space) if isinstance(space, Tuple) else [space]
        self.parts: list[tuple[int, int]] = []  # the first value and the size of each discrete part
        self.states = self.inputs = 0
        if all(isinstance(part, Discrete) for part in parts):
            self.parts = [(int(part.start), int(part.n)) for part in parts]
            self.states = math.prod(size for _, size in self.parts)
            self.inputs = flatdim(space)
        elif isinstance(space, Box):
            self.inputs = flatdim(space)
            # `see` scales each bounded feature to the range -1 to 1.
            dtype = np.result_type(space.low, np.float32)
            low, high = np.array([space.low.ravel(), space.high.ravel()], dtype).clip(-1e6, 1e6)
            self.bounded = (high - low < 1e6) & (high > low)
            self.centre = np.where(self.bounded, (low + high) / 2, 0)
            self.reach = np.where(self.bounded, (high - low) / 2, 1)
        if not (self.suits_tables or self.suits_networks):
            raise InputError(
                f"{self.settings.id} does not suit: it must show one of up to {MAX_STATES:,} "
                f"states, or up to {MAX_FEATURES:,} numbers."
            )

    @property
    def suits_tables(self) -> bool:
        return self.actions > 0 and 0 < self.states <= MAX_STATES

    @property
    def suits_networks(self) -> bool:
        return 0 < self.inputs <= MAX_FEATURES

    def why_not(self, features: bool, continuous_actions: bool = False) -> str:
        """Why a learner with these abilities cannot run here; empty if it can."""
        name = self.settings.id
        if not self.actions and not continuous_actions:
            return f"{name} has continuous actions, which only optimisers can take."
        if features and not self.suits_networks:
            return f"{name} would give a network over {MAX_FEATURES:,} inputs."
        if not features and not self.states:
            return f"{name} has no numbered states for a table."
        if not features and not self.suits_tables:
            return f"{name} has over {MAX_STATES:,} states, too many for a table."
        return ""

    def check_learner_type(self, learner_type: type[Learner[Any, Any]]) -> None:
        reason = self.why_not(learner_type.sees_features, learner_type.takes_continuous_actions)
        if reason:
            raise InputError(reason)

    def reset(self) -> Any:
        return self.start(max(FITNESS_SEEDS, self.rng.getrandbits(31)))

    def start(self, seed: int) -> Any:
        self.seed = seed
        self.taken = []
        observation, _ = self.env.reset(seed=seed)
        return self.see(observation)

    def step(self, action: Action) -> tuple[Any, float, bool, bool]:
        self.taken.append(action)
        space = self.action_space
        action = int(action) + int(space.start) if self.actions else to_box(space, action)
        observation, reward, terminated, truncated, _ = self.env.step(action)
        return self.see(observation), float(reward), bool(terminated), bool(truncated)

    def tape(self) -> State:
        return {"seed": self.seed, "actions": np.array(self.taken)} if self.taken else {}

    def see(self, observation: Any) -> Any:
        """One of Gymnasium's observations as the number of a state, or as features."""
        if not self.states:
            return ((np.ravel(observation) - self.centre) / self.reach).astype(np.float32)
        values = observation if isinstance(observation, tuple) else np.ravel(observation).tolist()

        # Each part is a digit of the state's number, and has its own block of one-hot features.
        state = block_start = 0
        ones = []
        for (first, size), value in zip(self.parts, values, strict=True):
            digit = int(value) - first
            state = state * size + digit
            ones.append(block_start + digit)
            block_start += size
        if not self.features:
            return state
        one_hot = np.zeros(self.inputs, np.float32)
        one_hot[ones] = 1
        return one_hot


def to_box(box: Any, outputs: Array) -> Array:
    """Scale numbers from -1 to 1 to a `Box`. In a box of integers, each gets an equal share."""
    share = (np.asarray(outputs).reshape(box.shape).clip(-1, 1) + 1) / 2
    if box.dtype.kind == "f":
        action = box.low + share * (box.high - box.low)
    else:
        low, high = box.low.astype(float), box.high.astype(float)
        action = np.minimum(low + np.floor(share * (high - low + 1)), high)
    return np.asarray(action, box.dtype)
