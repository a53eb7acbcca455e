"""The grid for a learner, which makes one move at a time and cannot see the rules."""

import random
from typing import Any

import numpy as np

from algorithms.api import Array, Environment, Learner, Spaces, State
from algorithms.api.tables import QTable
from sim.grid import exact
from sim.grid.maps import BUILT_IN
from sim.grid.rules import Rules
from sim.records.grid import ACTIONS, GOAL, GridEpisode


class GridEnvironment(Environment[int]):
    STATE = ("rng",)

    def __init__(self, rules: Rules, rng: random.Random) -> None:
        settings = rules.settings
        self.rules, self.rng = rules, rng
        self.spaces = Spaces(len(ACTIONS), rules.grid.cells.size, action_names=ACTIONS)
        self.outcomes, self.cells = rules.outcomes, "".join(rules.grid.rows)
        self.slip, self.max_steps = settings.slip, settings.max_steps
        self.state = self.start = rules.grid.start
        self.taken: list[int] = []  # each step so far, as 4 × the action + the actual move
        if settings.guided_episodes and settings.map in BUILT_IN:
            route = tuple("URDL".index(letter) for letter in BUILT_IN[settings.map].route)
            self.routes = [route] * settings.guided_episodes

    def reset(self) -> int:
        self.state, self.taken, self.solved = self.start, [], False
        return self.state

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        move = action
        if self.slip and (luck := self.rng.random()) < self.slip:
            turn = 1 if 2 * luck < self.slip else -1  # to the right or to the left
            move = (action + turn) % 4
        state, reward, ended = self.outcomes[self.state][move]
        self.state = state
        self.taken.append(4 * action + move)
        if ended:
            self.solved = self.cells[state] == GOAL
            return state, reward, True, False
        return state, reward, False, len(self.taken) >= self.max_steps

    def tape(self) -> State:
        return {"taken": np.array(self.taken, dtype=np.uint8)}

    def readings(self) -> dict[str, float]:
        return {"length": len(self.taken)}

    def check_learner(self, learner: Learner[Any, int]) -> None:
        self.rules.model_for(getattr(learner.settings, "gamma", 0.0))  # raises on infinite values

    def learner_readings(self, learner: Learner[Any, int]) -> dict[str, float]:
        table = learner.insight()
        return {"error": exact.error(self.rules, table)} if isinstance(table, QTable) else {}


def walk_of(rules: Rules, taken: Array) -> GridEpisode:
    """Rebuild an episode from the steps on its tape."""
    actions, moves = np.divmod(taken.astype(int), 4)
    states, ended = [rules.grid.start], False
    for move in moves.tolist():
        state, _, ended = rules.outcomes[states[-1]][move]
        states.append(state)
    return GridEpisode(np.array(states), actions, moves, ended)
