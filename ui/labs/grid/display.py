"""What the grid's stage and views share: the data to draw, its layers, and the chosen cell."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.api import Array, Floats
from algorithms.api.tables import QTable
from app.run.loops.learning import Step
from sim.records.grid import GridReplay, Solution
from ui.insights.base import InsightView
from ui.run.handle import RunHandle

ARROWS = "↑→↓←"
LAYERS = {
    "q": "Q-values",
    "values": "Values",
    "exact": "Exact",
    "error": "Error",
    "rewards": "Rewards",
    "visits": "Visits",
}


class MapLayer(NamedTuple):
    """Numbers to show on the map. An exact 0 is left blank, to show how the values spread."""

    numbers: Floats  # one for each state, or one for each state and action
    low: float
    high: float
    arrows: Array | None  # for each state and action, whether to draw an arrow
    log: bool = False

    def shares(self) -> Floats:
        """Each number's place on the colour bar; NaN if it is blank."""
        scale = np.log1p if self.log else np.asarray
        shares = (scale(self.numbers) - scale(self.low)) / (scale(self.high) - scale(self.low) or 1)
        return np.where(self.numbers == 0, np.nan, shares.clip(0, 1))


class MoveResult(NamedTuple):
    """One possible result of an action."""

    chance: float
    next_state: int
    reward: float
    ends: bool


@dataclass(frozen=True, eq=False)
class GridDisplay:
    """The replay's map and episode, with the newest table and exact values."""

    replay: GridReplay
    table: QTable
    exact: Solution
    secret: Step | None = None
    """An update whose result the user has yet to reveal. `table` is from before that update."""

    @cached_property
    def values(self) -> Floats:
        return self.table.state_values()

    @cached_property
    def error(self) -> float:
        """The table's distance from the exact values, or 0 if that is only rounding error."""
        error = self.exact.error(self.table, self.replay.reachable)
        return error if error > 1e-8 * np.abs(self.exact.values).max() else 0.0

    def layer(self, name: str) -> MapLayer:
        """The layer with one of the names in `LAYERS`."""
        table, exact, model, valued = self.table, self.exact, self.replay.model, self.replay.valued
        truth = exact.values[valued]
        low, high = min(0.0, truth.min()), max(0.0, truth.max())
        if name == "exact":
            return MapLayer(exact.values, low, high, exact.policy)
        if name == "error":
            gaps = np.abs(self.values - exact.values)
            gaps[gaps <= 1e-8 * (high - low)] = 0
            return MapLayer(gaps, 0, gaps[valued].max(), table.chosen())
        if name == "visits":
            visits = table.visits.sum(axis=1).astype(float)
            return MapLayer(visits, 0, visits.max(), table.chosen(), log=True)
        if name == "rewards":
            rewards = (model.chance @ model.reward).T
            return MapLayer(rewards, rewards.min(), rewards.max(), None)
        learned = self.values[valued]
        low, high = min(low, learned.min()), max(high, learned.max())
        if name == "q":  # extend the scale down for poor actions, but by at most half
            low = max(min(low, exact.q[valued].min()), low - (high - low) / 2)
        return MapLayer(table.values if name == "q" else self.values, low, high, table.chosen())

    def route(self, arrows: Array) -> list[int]:
        """The states along the arrows from the start, until a loop, an exit or a four-way tie."""
        model, state = self.replay.model, self.replay.grid.start
        route, seen = [state], {state}
        firsts, undecided = arrows.argmax(axis=1), arrows.sum(axis=1) == len(ARROWS)
        while not undecided[state]:
            move = firsts[state], state
            state = model.next_state[move]
            if state in seen:
                break
            route.append(int(state))
            seen.add(state)
            if model.ends[move]:
                break
        return route

    def outcomes(self, state: int, action: int) -> list[MoveResult]:
        """An action's possible results, likeliest first. Moves with the same result are merged."""
        model = self.replay.model
        chances: dict[tuple[int, float, bool], float] = {}
        for move, chance in enumerate(model.chance[action].tolist()):
            if chance:
                at = move, state
                result = int(model.next_state[at]), float(model.reward[at]), bool(model.ends[at])
                chances[result] = chances.get(result, 0.0) + chance
        found = [MoveResult(chance, *result) for result, chance in chances.items()]
        return sorted(found, key=lambda outcome: -round(outcome.chance, 9))


@dataclass
class GridViewState:
    """What the grid's stage, views and tools share."""

    display: GridDisplay | None = None
    layer: str = ""
    cell: int | None = None  # the state that was clicked
    action: int | None = None
    plain: bool = False  # whether to leave out the choice of layers and the error
    numbers: bool = True

    @property
    def shown(self) -> GridDisplay:
        """The display, which exists once the first replay has arrived."""
        assert self.display is not None
        return self.display

    @property
    def chosen_cell(self) -> int:
        """The state that was clicked, or else the start."""
        cell, replay = self.cell, self.shown.replay
        return cell if cell is not None and replay.valued[cell] else replay.grid.start


def select(run: RunHandle, cell: int | None, action: int | None = None) -> None:
    """Choose the state, and perhaps the action, that the views explain."""
    state = run.view_state(GridViewState)
    state.cell, state.action = cell, action
    run.view_changed.emit()


class GridView(InsightView):
    """A view of the same table and map that the stage is showing."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.state = run.view_state(GridViewState)

    def ready(self) -> bool:
        return self.state.display is not None

    @property
    def display(self) -> GridDisplay:
        return self.state.shown
