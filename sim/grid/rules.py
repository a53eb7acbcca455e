"""What each move does, written once as tables that both learners and planners use."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from algorithms.api import Array, InputError
from algorithms.mdp.free_loops import FreeLoops
from algorithms.mdp.model import Model
from sim.grid.maps import map_of
from sim.grid.settings import GridSettings
from sim.records.grid import ACTIONS, CLIFF, FLOOR, GOAL, MOVES, PIT, START, WALL


class Rules:
    """A map with its rewards and slip."""

    def __init__(self, settings: GridSettings) -> None:
        self.settings = settings
        self.grid = map_of(settings.map)
        self.acting = self.grid.where(FLOOR, START)  # the states in which the agent chooses a move
        if settings.exits_pay == "leaving":
            self.acting |= self.grid.where(GOAL, PIT)
        self.model = self._make_model()

    def _make_model(self) -> Model:
        settings, grid = self.settings, self.grid
        (height, width), cells = grid.shape, grid.cells

        # Where each move leads, by move and state. Edges and walls leave the agent where it is.
        here = np.arange(cells.size)
        row, column = np.divmod(here, width)
        down, right = np.array(MOVES).T[:, :, None]
        there = (row + down).clip(0, height - 1) * width + (column + right).clip(0, width - 1)
        there = np.where((cells[there] == WALL) | ~grid.where(FLOOR, START), here, there)
        falls = self.acting & (cells[there] == CLIFF)
        next_state = np.where(falls, grid.start, there)

        # What each move pays, and whether it ends the episode.
        paying = there if settings.exits_pay == "entering" else np.tile(here, (len(MOVES), 1))
        ends = grid.where(GOAL, PIT)[paying] | ~self.acting
        wins = self.acting & (cells[paying] == GOAL)
        prize = grid.rewards({GOAL: settings.goal_reward, PIT: settings.pit_reward})[paying]
        reward = np.select(
            [~self.acting, ends, falls], [0.0, prize, settings.cliff_reward], settings.step_reward
        )

        # The chance of each move, by action and move.
        straight = np.eye(len(MOVES))
        sideways = np.roll(straight, 1, axis=1) + np.roll(straight, -1, axis=1)
        chance = (1 - settings.slip) * straight + settings.slip / 2 * sideways
        return Model(chance, next_state, reward, ends, wins, ACTIONS)

    @cached_property
    def outcomes(self) -> list[list[tuple[int, float, bool]]]:
        """By state and move: (next state, reward, ended), in lists, which are quick to index."""
        model = self.model
        columns = (table.T.tolist() for table in (model.next_state, model.reward, model.ends))
        return [list(zip(*state, strict=True)) for state in zip(*columns, strict=True)]

    @cached_property
    def reachable(self) -> Array:
        """True for each state that an episode can reach."""
        return self.acting & np.isfinite(self.grid.steps_from(START))

    def valued(self, gamma: float) -> Array:
        """True where the agent acts and the value is finite. With γ = 1, it may be infinite."""
        if gamma < 1 or not self.settings.step_reward:
            return self.acting
        return self.acting & np.isfinite(self.grid.steps_from(GOAL, PIT, CLIFF))

    def model_for(self, gamma: float) -> Model:
        """The model with every value finite, or an `InputError` if that cannot be."""
        model = self.model
        if gamma < 1:
            return model
        if self.settings.step_reward > 0 and self._can_last_for_ever():
            raise InputError(
                "With algorithm.gamma = 1 and world.step_reward above 0, wandering for ever earns "
                "endless reward, so the values are infinite. Lower either setting."
            )
        valued = self.valued(gamma)
        return replace(model, reward=model.reward * valued, ends=model.ends | ~valued)

    def _can_last_for_ever(self) -> bool:
        model = self.model
        return bool(FreeLoops(model.chance, model.next_state, is_free=~model.ends).stays.any())


rules_for = lru_cache(maxsize=4)(Rules)  # so that the tables are worked out only once
