"""The cart-pole for a learner: as features for a network, or in bins for a table."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.api import Array, Environment, Spaces, State
from sim.cart_pole.physics import START, CartPoleSettings, Motion, advance, failed
from sim.records.cart_pole import ACTIONS, MAX_STEPS, SENSES, SPANS, sensed


class Balance(Environment[Any]):
    """Every step pays 1, even the one that fails. Time runs out after 500 steps."""

    STATE = ("rng",)

    def __init__(self, settings: CartPoleSettings, features: bool, rng: random.Random) -> None:
        self.settings, self.rng = settings, rng
        self.spans = [(sense, SPANS[sense]) for sense in sensed(settings.velocities)]
        self.see = self.features if features else self.cell
        names = tuple(SENSES[sense] for sense, _ in self.spans)
        if features:
            self.spaces = Spaces(2, features=len(names), action_names=ACTIONS, feature_names=names)
        else:
            self.spaces = Spaces(2, states=settings.bins ** len(names), action_names=ACTIONS)
        self.place((0.0, 0.0, 0.0, 0.0))

    def features(self, state: Sequence[float]) -> Array:
        """The state as a network sees it: each sense, scaled to about ±1."""
        return np.array([state[sense] / span for sense, span in self.spans], np.float32)

    def cell(self, state: Sequence[float]) -> int:
        """The state as a table sees it: a number that has each sense's bin as a digit."""
        bins = self.settings.bins
        number = 0
        for sense, span in self.spans:
            digit = int((state[sense] / span + 1) * bins / 2)
            if not 0 <= digit < bins:  # the outer bins take everything beyond them too
                digit = 0 if digit < 0 else bins - 1
            number = number * bins + digit
        return number

    def place(self, start: Motion) -> Any:
        """Start an episode from a given state."""
        self.start = self.state = start
        self.actions: list[int] = []
        return self.see(start)

    def reset(self) -> Any:
        return self.place(tuple(self.rng.uniform(-START, START) for _ in SENSES))

    def step(self, action: int) -> tuple[Any, float, bool, bool]:
        push = 1 if action else -1
        self.state = state = advance(self.state, push, self.settings.pole_length)
        self.actions.append(action)
        return self.see(state), 1.0, failed(state), len(self.actions) >= MAX_STEPS

    def tape(self) -> State:
        return {"start": np.array(self.start), "actions": np.array(self.actions, np.int8)}
