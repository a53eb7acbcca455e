"""A Gymnasium environment as our algorithms meet it."""

import math
import random
from typing import Any

import numpy as np

from algorithms.api import Array, Environment, InputError, Spaces, State
from sim.gym import registry
from sim.gym.settings import GymSettings

MAX_STATES = 10_000
MAX_FEATURES = 1000
FITNESS_SEEDS = 1000
"""Seeds below this are for the episodes that score genomes, so no test meets those."""


class GymEnvironment(Environment[Any]):
    """A Gymnasium environment, seeded anew for each episode so that a tape can repeat it."""

    STATE = ("rng",)

    def __init__(self, settings: GymSettings, rng: random.Random, features: bool) -> None:
        self.settings, self.rng, self.features = settings, rng, features
        self.env = registry.make(settings.id, settings.max_steps, settings.options())
        from gymnasium import spaces

        seen, done = self.env.observation_space, self.env.action_space
        parts = list(seen) if isinstance(seen, spaces.Tuple) else [seen]
        numbered = all(isinstance(part, spaces.Discrete) for part in parts)
        self.parts = [(int(part.start), int(part.n)) for part in parts] if numbered else []
        """The first value and the size of each part of a numbered state."""
        self.states = math.prod(size for _, size in self.parts) if numbered else 0
        self.inputs = spaces.flatdim(seen) if numbered or isinstance(seen, spaces.Box) else 0
        self.actions = int(done.n) if isinstance(done, spaces.Discrete) else 0
        if not (self.actions or (isinstance(done, spaces.Box) and done.is_bounded())):
            raise InputError(f"{settings.id} does not suit: its actions are {done}.")
        if not (self.suits_tables or self.suits_networks):
            raise InputError(
                f"{settings.id} does not suit: it must show one of up to {MAX_STATES:,} states, "
                f"or up to {MAX_FEATURES:,} numbers."
            )
        if not numbered:  # bounded features are scaled to ±1
            low, high = (
                np.clip(end.ravel().astype(np.result_type(end, np.float32)), -1e6, 1e6)
                for end in (seen.low, seen.high)
            )
            self.bounded = bounded = (high - low < 1e6) & (high > low)
            self.centre = np.where(bounded, (low + high) / 2, 0)
            self.reach = np.where(bounded, (high - low) / 2, 1)
        self.action_space = done
        self.spaces = Spaces(self.actions, *((0, self.inputs) if features else (self.states, 0)))
        self.seed = 0
        self.taken: list[Any] = []

    @property
    def suits_tables(self) -> bool:
        """Whether a table can hold an action for each state."""
        return bool(self.actions) and 0 < self.states <= MAX_STATES

    @property
    def suits_networks(self) -> bool:
        """Whether a network can take what it shows."""
        return 0 < self.inputs <= MAX_FEATURES

    def why_not(self, features: bool) -> str:
        """Why a learner that takes features, or else numbered states, cannot run here."""
        name = self.settings.id
        if not self.actions:
            return f"{name} has continuous actions, which only optimisers can take."
        if features and not self.suits_networks:
            return f"{name} would give a network over {MAX_FEATURES:,} inputs."
        if not features and not self.states:
            return f"{name} has no numbered states for a table."
        if not features and not self.suits_tables:
            return f"{name} has over {MAX_STATES:,} states, too many for a table."
        return ""

    def reset(self) -> Any:
        return self.start(max(FITNESS_SEEDS, self.rng.getrandbits(31)))

    def start(self, seed: int) -> Any:
        """Begin the episode of one seed."""
        self.seed, self.taken = seed, []
        return self.see(self.env.reset(seed=seed)[0])

    def step(self, action: Any) -> tuple[Any, float, bool, bool]:
        """A continuous action comes as numbers from -1 to 1."""
        self.taken.append(action)
        space = self.action_space
        action = int(action) + int(space.start) if self.actions else within(space, action)
        seen, reward, terminated, truncated, _ = self.env.step(action)
        return self.see(seen), float(reward), bool(terminated), bool(truncated)

    def random_action(self) -> Any:
        """Any action that `step` takes, each as likely as the next."""
        if self.actions:
            return self.rng.randrange(self.actions)
        return [self.rng.uniform(-1, 1) for _ in range(math.prod(self.action_space.shape))]

    def tape(self) -> State:
        return {"seed": self.seed, "actions": np.array(self.taken)} if self.taken else {}

    def see(self, seen: Any) -> Any:
        """An observation as the number of a state, or as features."""
        if not self.states:
            return ((np.ravel(seen) - self.centre) / self.reach).astype(np.float32)
        values = seen if isinstance(seen, tuple) else np.ravel(seen).tolist()
        state, ones, offset = 0, [], 0
        for (first, size), value in zip(self.parts, values, strict=True):
            index = int(value) - first
            state = state * size + index
            ones.append(offset + index)
            offset += size
        if not self.features:
            return state
        one_hot = np.zeros(self.inputs, np.float32)
        one_hot[ones] = 1
        return one_hot


def within(box: Any, outputs: Array) -> Array:
    """Numbers from -1 to 1 as an action of a `Box`. Whole values get equal shares of the range."""
    share = (np.reshape(outputs, box.shape) + 1) / 2
    if box.dtype.kind == "f":
        action = box.low + share * (box.high - box.low)
    else:
        low, high = box.low.astype(float), box.high.astype(float)
        action = np.minimum(low + np.floor(share * (high - low + 1)), high)
    return np.asarray(action, box.dtype)
