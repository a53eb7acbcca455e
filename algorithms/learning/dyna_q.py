"""Dyna-Q: learn a model of the world as well, and practise in it between real steps.

Each real step gets Q-learning's update, and is remembered. Then the agent imagines some steps:
it picks a state and an action that it has tried, asks its model what followed, and makes the same
update. A reward that is found once can then spread through the table without more real steps.

The model keeps only the latest outcome of each action, which is right where nothing is random.

Sutton (1990), as in Sutton and Barto, Reinforcement Learning (2018), section 8.2.
The table, its settings and the ε-greedy choice are those of q_learning.py.
"""

import random

import numpy as np

from algorithms.api import Spaces, State, Update
from algorithms.api.settings import live_number
from algorithms.learning.q_learning import QLearning, QSettings


class DynaSettings(QSettings):
    planning_steps: int = live_number(
        10,
        "Imagined steps",
        "Updates from the model after each real step. 0 is Q-learning.",
        (0, 100),
    )


class DynaQ(QLearning):
    settings_type = DynaSettings
    settings: DynaSettings

    def __init__(self, settings: DynaSettings, spaces: Spaces, rng: random.Random) -> None:
        super().__init__(settings, spaces, rng)
        self.model: dict[tuple[int, int], tuple[float, int, bool]] = {}
        self.tried: list[tuple[int, int]] = []  # the model's keys, to draw from

    def learn_from_step(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> Update:
        # Learn from the real step, as Q-learning does.
        real = super().learn_from_step(state, action, reward, next_state, terminated)

        # Learn the model: remember what followed this action in this state.
        if (state, action) not in self.model:
            self.tried.append((state, action))
        self.model[state, action] = reward, next_state, terminated

        # Plan: learn from imagined steps, each with a state and an action that were tried before.
        for _ in range(self.settings.planning_steps):
            tried_state, tried_action = self.rng.choice(self.tried)
            self.imagine(tried_state, tried_action)
        return real

    def imagine(self, state: int, action: int) -> None:
        """Q-learning's update, on a step from the model. It does not count as a visit."""
        reward, next_state, terminated = self.model[state, action]
        future = 0.0 if terminated else max(self.q[next_state])
        target = reward + self.settings.gamma * future
        self.q[state][action] += self.rate(state, action) * (target - self.q[state][action])

    # The rest serves the window.

    def snapshot(self) -> State:
        rows = [(*tried, *self.model[tried]) for tried in self.tried]
        return super().snapshot() | {"model": np.array(rows, dtype=float)}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.model = {
            (int(s), int(a)): (reward, int(next_state), bool(terminated))
            for s, a, reward, next_state, terminated in state["model"].tolist()
        }
        self.tried = list(self.model)
