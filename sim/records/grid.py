"""A grid world as the window sees it. States are cells, numbered by rows from the top left."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from algorithms.api import Array, Floats
from algorithms.api.tables import QTable
from algorithms.mdp.model import Model
from sim.records import Question, Replay

FLOOR, WALL, START, GOAL, PIT, CLIFF = ".#SGHC"
ACTIONS = ("up", "right", "down", "left")
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # for each action, rows down and columns right
MAX_SIDE = 100
MAX_REWARD = 1000


def exit_kind(reward: float) -> str:
    """Whether an exit that pays this reward is a goal or a pit."""
    return GOAL if reward > 0 else PIT


@dataclass(frozen=True)
class GridMap:
    """A rectangle of cells, top row first. Each row is a string of one character for each cell."""

    rows: tuple[str, ...]
    prizes: tuple[tuple[int, float], ...] = ()  # (state, reward) of exits with their own reward

    @classmethod
    def of(cls, cells: str, width: int, prizes: dict[int, float]) -> "GridMap":
        """A map from all its cells in one string."""
        rows = tuple(cells[at : at + width] for at in range(0, len(cells), width))
        return cls(rows, tuple(sorted(prizes.items())))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def text(self) -> str:
        """The map as a file would hold it."""
        if not self.prizes:
            return "\n".join(self.rows)
        cells, width = list("".join(self.rows)), self.shape[1]
        for state, reward in self.prizes:
            cells[state] = f"{reward:+}".removesuffix(".0")
        widest = max(map(len, cells)) if width > 1 else 0
        cells = [cell.rjust(widest) for cell in cells]
        return "\n".join(" ".join(cells[at : at + width]) for at in range(0, len(cells), width))

    @cached_property
    def cells(self) -> Array:
        """The kind of each state."""
        return np.array(list("".join(self.rows)))

    @cached_property
    def start(self) -> int:
        return "".join(self.rows).index(START)

    def where(self, *kinds: str) -> Array:
        """True for each state that is one of these kinds."""
        return np.isin(self.cells, kinds)

    def rewards(self, usual: Mapping[str, float]) -> Floats:
        """What each state pays: its own reward, or else the usual one for its kind, or else 0."""
        rewards = np.select([self.cells == kind for kind in usual], list(usual.values()), 0.0)
        for state, reward in self.prizes:
            rewards[state] = reward
        return rewards

    @lru_cache(maxsize=16)  # noqa: B019 (the cache keeps only a few maps alive)
    def steps_from(self, *kinds: str) -> Floats:
        """The fewest steps to each state from any of these kinds of cell. It may be infinite."""
        (height, width), cells = self.shape, "".join(self.rows)
        queue = np.flatnonzero(self.where(*kinds)).tolist()
        steps = dict.fromkeys(queue, 0)
        for state in queue:  # a breadth-first search
            if steps[state] and cells[state] in (GOAL, PIT, CLIFF):
                continue
            row, column = divmod(state, width)
            for down, right in MOVES:
                neighbour = state + down * width + right
                inside = 0 <= row + down < height and 0 <= column + right < width
                if inside and cells[neighbour] != WALL and neighbour not in steps:
                    steps[neighbour] = steps[state] + 1
                    queue.append(neighbour)
        return np.array([steps.get(state, np.inf) for state in range(len(cells))], dtype=float)

    def painted(self, state: int, brush: str | float) -> "GridMap":
        """A copy with one cell changed to a kind, or to an exit with this reward.

        Painting a start moves the start. The start itself cannot be painted over.
        """
        cells, prizes = "".join(self.rows), dict(self.prizes)
        if cells[state] == START:
            return self
        if isinstance(brush, str):
            kind = brush
            prizes.pop(state, None)
        else:
            kind = exit_kind(brush)
            prizes[state] = float(brush)
        if kind == START:
            cells = cells.replace(START, FLOOR)
        return self.of(cells[:state] + kind + cells[state + 1 :], self.shape[1], prizes)


@dataclass(frozen=True)
class GridEpisode:
    """An episode, or as much of one as there is so far."""

    states: Array  # one more than there are steps
    actions: Array
    moves: Array  # the way that each step really went, which differs from its action after a slip
    ended: bool


@dataclass(frozen=True)
class Solution:
    """The optimal values for one discount."""

    gamma: float
    q: Floats  # [state, action]
    values: Floats
    policy: Array  # [state, action]: true for the best actions, with ties broken towards a goal

    def error(self, table: QTable, among: Array) -> float:
        """How far a table's values are from these: the root mean square over some states."""
        return float(np.sqrt(np.mean((table.state_values() - self.values)[among] ** 2)))


@dataclass(frozen=True)
class GridReplay(Replay):
    """A learner's or planner's table of values, with its map and the optimal values."""

    grid: GridMap
    model: Model
    valued: Array  # true for each state in which the agent can act, and whose value is finite
    reachable: Array  # true for each state that an episode can reach
    exit_rewards: dict[str, float]  # what a goal, a pit and a cliff pay if the map does not say
    table: QTable
    exact: Solution
    walk: GridEpisode  # a learner's newest episode, or an episode under a finished plan


@dataclass(frozen=True)
class ExactValues(Question[Solution]):
    """Asks for the optimal values under a discount."""

    gamma: float
