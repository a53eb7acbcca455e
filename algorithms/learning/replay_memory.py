"""DQN's replay memory: the latest steps of experience, kept to be learned from again."""

from typing import NamedTuple

import numpy as np

from algorithms.api import Array, State, Stateful


class Batch(NamedTuple):
    """Some remembered steps. Each array has a row for each step."""

    states: Array
    actions: Array
    rewards: Array
    next_states: Array
    terminated: Array


class ReplayMemory(Stateful):
    """A table with a row for each step. Once it is full, each new step replaces the oldest.

    A row holds the state, the next state, the action, the reward, and 1 if the step terminated.
    """

    STATE = ("added",)

    def __init__(self, capacity: int, features: int) -> None:
        self.rows = np.zeros((capacity, 2 * features + 3), np.float32)
        self.features = features
        self.added = 0  # steps so far, including those since forgotten

    def __len__(self) -> int:
        return min(self.added, len(self.rows))

    def add(
        self, state: Array, action: int, reward: float, next_state: Array, terminated: bool
    ) -> None:
        row = self.rows[self.added % len(self.rows)]
        row[: self.features] = state
        row[self.features : -3] = next_state
        row[-3:] = action, reward, terminated
        self.added += 1

    def latest(self, count: int) -> Array:
        """The row numbers of the newest steps."""
        return np.arange(max(0, self.added - count), self.added) % len(self.rows)

    def recall(self, row_numbers: Array) -> Batch:
        rows = self.rows.take(row_numbers, axis=0)
        states = rows[:, : self.features]
        next_states = rows[:, self.features : -3]
        actions, rewards, terminated = rows[:, -3:].T
        return Batch(states, actions.astype(int), rewards, next_states, terminated)

    def snapshot(self) -> State:
        return super().snapshot() | {"rows": self.rows[: len(self)].copy()}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.rows[: len(self)] = state["rows"]
