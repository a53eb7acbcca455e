"""What each move does, written once as tables that both learners and planners use."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from algorithms.api import Array, InputError
from algorithms.mdp.model import Model
from sim.grid.maps import map_of
from sim.grid.settings import GridSettings
from sim.records.grid import ACTIONS, CLIFF, FLOOR, GOAL, MOVES, PIT, START, WALL
from sim.records.grid_file import reach


class Rules:
    """A map with its rewards and slip."""

    def __init__(self, settings: GridSettings) -> None:
        self.settings = settings
        self.grid = map_of(settings.map)
        self.exits = self.grid.where(GOAL, PIT)
        self.acting = self.grid.where(FLOOR, START)
        """True for each state in which the agent may have to choose."""
        if settings.exits_pay == "leaving":
            self.acting |= self.exits
        self.model = self._tabulate()

    def _tabulate(self) -> Model:
        settings, grid = self.settings, self.grid
        (height, width), cells = grid.shape, grid.cells
        here = np.arange(cells.size)
        row, column = np.divmod(here, width)
        down, right = np.array(MOVES).T[:, :, None]
        there = (row + down).clip(0, height - 1) * width + (column + right).clip(0, width - 1)
        there = np.where((cells[there] == WALL) | ~grid.where(FLOOR, START), here, there)

        prize = grid.rewards({GOAL: settings.goal_reward, PIT: settings.pit_reward})
        exit_at = there if settings.exits_pay == "entering" else np.tile(here, (len(MOVES), 1))
        ends, fell = self.exits[exit_at], cells[there] == CLIFF
        reward = np.select(
            [~self.acting, ends, fell],
            [0.0, prize[exit_at], settings.cliff_reward],
            settings.step_reward,
        )
        straight = np.eye(len(MOVES))
        sideways = np.roll(straight, 1, axis=1) + np.roll(straight, -1, axis=1)
        chance = (1 - settings.slip) * straight + settings.slip / 2 * sideways
        next_state = np.where(fell & self.acting, grid.start, there)
        wins = self.acting & (cells[exit_at] == GOAL)
        return Model(chance, next_state, reward, ends | ~self.acting, wins, ACTIONS)

    @cached_property
    def outcomes(self) -> list[list[tuple[int, float, bool]]]:
        """The next state, reward and ending by state and move, in lists: quick to look up."""
        model = self.model
        columns = (table.T.tolist() for table in (model.next_state, model.reward, model.ends))
        return [list(zip(*state, strict=True)) for state in zip(*columns, strict=True)]

    def steps_from(self, *kinds: str) -> Array:
        """How far each cell is from the nearest of these kinds; infinite if there is no way."""
        steps = reach(self.grid, tuple(np.flatnonzero(self.grid.where(*kinds)).tolist()))
        found = np.full(self.grid.cells.size, np.inf)
        found[list(steps)] = list(steps.values())
        return found

    @cached_property
    def reachable(self) -> Array:
        """True for each state in which an episode may find the agent."""
        found: Array = self.acting & np.isfinite(self.steps_from(START))
        return found

    def valued(self, gamma: float) -> Array:
        """The acting states, less those that are walled in and so lose reward without limit."""
        if gamma < 1 or not self.settings.step_reward:
            return self.acting
        found: Array = self.acting & np.isfinite(self.steps_from(GOAL, PIT, CLIFF))
        return found

    def model_for(self, gamma: float) -> Model:
        """The model with every value finite, or an `InputError` if that cannot be."""
        if gamma < 1:
            return self.model
        if self.settings.step_reward > 0 and self._can_last_for_ever():
            raise InputError(
                "With algorithm.gamma = 1 and world.step_reward above 0, wandering for ever earns "
                "endless reward, so the values are infinite. Lower either setting."
            )
        model, valued = self.model, self.valued(gamma)
        return replace(model, reward=model.reward * valued, ends=model.ends | ~valued)

    def _can_last_for_ever(self) -> bool:
        """Whether in some set of states there is always an action that is sure to stay in it."""
        safe, model = self.acting, self.model
        while True:
            risk = model.chance @ ~np.append(safe, False)[model.next_or_end]
            still = safe & (risk == 0).any(axis=0)
            if np.array_equal(still, safe):
                return bool(safe.any())
            safe = still


@lru_cache(maxsize=4)
def rules_for(settings: GridSettings) -> Rules:
    """The rules under these settings, worked out once."""
    return Rules(settings)
