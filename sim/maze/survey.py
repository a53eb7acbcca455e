"""Where in a maze the robot can go, and the seals that keep it out of places that are too narrow.

pymunk notices a wall only once a robot overlaps it, so a robot at full speed could be most of the
way through a narrow gap before anything pushed back. A seal is a line across such a gap, which
the physics does not let a robot's centre cross. Walls and seals are arrays as in `Maze.ends`.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from algorithms.api import Array, Floats
from sim.records.maze import RADIUS, Maze, in_sight, offsets_to

WIDTH = 2 * RADIUS - 1e-6  # narrower gaps are sealed; a gap of exactly the robot's width is not
JOINED = 1e-6  # walls this close leave no gap
THIN = math.radians(12)  # a wedge with a wider angle than this stops a robot without a seal
CELL = 4.0  # centimetres; small enough that any route the robot fits through has empty cells


class Region:
    """The cells of a fine grid that can be reached from the start without crossing any line."""

    def __init__(self, maze: Maze, lines: Floats) -> None:
        from scipy.ndimage import label  # slow to import, and only a run needs it

        left, top, width, height = maze.floor
        margin = RADIUS + 2 * CELL
        self._corner = np.array([left - margin, top - margin])
        far_corner = np.array([left + width + margin, top + height + margin])
        empty = np.ones(np.add(self.cell_of(far_corner), 1), bool)
        for a, b in lines:
            samples = 2 + int(1.5 * math.dist(a, b) / CELL)  # close enough to skip no cell
            empty[self.cell_of(np.linspace(a, b, samples))] = False
        pockets, count = label(empty)
        column, row = self.cell_of(np.array(maze.start))
        at_start = np.zeros(count + 1, bool)
        at_start[pockets[column - 1 : column + 2, row - 1 : row + 2]] = True
        self.cells: Array = at_start[pockets] & empty

    def cell_of(self, points: Floats) -> tuple[Array, Array]:
        """The column and the row of each point."""
        columns, rows = ((points - self._corner) // CELL).astype(int).T
        return columns, rows

    def contains(self, points: Floats) -> Array:
        """Whether each point is in the region. A point off the grid is not."""
        columns, rows = self.cell_of(points)
        on_grid = (columns >= 0) & (rows >= 0)
        on_grid &= (columns < self.cells.shape[0]) & (rows < self.cells.shape[1])
        on_grid[on_grid] = self.cells[columns[on_grid], rows[on_grid]]
        return on_grid


@dataclass(frozen=True)
class Survey:
    """The barriers of a maze, as arrays like `Maze.ends`, and the region that they leave open."""

    walls: Floats  # the maze's walls, followed by the fence if `fenced`
    fenced: bool  # whether a robot can get out as far as the fence
    seals: Floats  # lines across the places that are too narrow
    region: Region


@lru_cache(maxsize=2)
def survey(maze: Maze) -> Survey:
    """Find the narrow places of a maze, and what they shut off."""
    walls, seals = maze.ends, across_gaps(maze.ends)
    region = Region(maze, np.concatenate([walls, seals]))
    fenced = bool(region.cells[0, 0])
    if fenced:
        walls = np.concatenate([walls, np.reshape(maze.fence, (-1, 2, 2))])
        seals = across_gaps(walls)
        region = Region(maze, np.concatenate([walls, seals]))
    return Survey(walls, fenced, np.concatenate([seals, _wedge_seals(walls, region)]), region)


def cut_off(maze: Maze, goal_radius: float) -> bool:
    """Whether it is certain that no robot can get to the goal."""
    reach = goal_radius + 2 * CELL  # a robot's own cell may be one that a wall runs through
    steps = np.arange(-reach, reach, CELL / 2)
    offsets = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    places = maze.goal + offsets[np.hypot(*offsets.T) <= reach]
    places = np.vstack([places[survey(maze).region.contains(places)], maze.start])
    near = np.hypot(*(places - maze.goal).T) <= reach
    return not in_sight(maze.walls_near(maze.goal, reach), maze.goal, places[near]).any()


def _wedge_seals(walls: Floats, region: Region) -> Floats:
    """The wedge seals that a robot can reach, one for each cell, since there may be very many."""
    by_cell: dict[tuple[int, int], Floats] = {}
    for wall in walls:
        seals = across_wedges(wall, walls)
        seals = seals[region.contains(seals.mean(axis=1))]
        columns, rows = region.cell_of(seals.mean(axis=1))
        by_cell.update(zip(zip(columns.tolist(), rows.tolist(), strict=True), seals, strict=True))
    return np.array(list(by_cell.values())).reshape(-1, 2, 2)


def across_gaps(walls: Floats) -> Floats:
    """The seals of narrow gaps. Each starts at a wall's end, where two walls come closest."""
    ends = np.unique(walls.reshape(-1, 2), axis=0)
    seals = [(end, end + offset) for end in ends for offset in _narrow_ways(end, walls)]
    return np.array(seals).reshape(-1, 2, 2)


def _narrow_ways(point: Floats, walls: Floats) -> Iterator[Floats]:
    """The vector from a point to each wall that is too near, unless a nearer wall is between."""
    offsets = offsets_to(walls, point)
    widths = np.hypot(*offsets.T)
    narrow = (widths > JOINED) & (widths < WIDTH)
    offsets = offsets[narrow][np.argsort(widths[narrow], kind="stable")]
    while len(offsets):
        nearest, others = offsets[0], offsets[1:]
        yield nearest
        offsets = others[others @ nearest < nearest @ nearest]


def across_wedges(wall: Floats, others: Floats) -> Floats:
    """The seals of thin wedges between a wall and others, placed where the robot stops fitting."""
    length = math.dist(*wall)
    if length < JOINED:
        return np.empty((0, 2, 2))
    along = (wall[1] - wall[0]) / length
    aside = np.array([-along[1], along[0]])

    # The others' ends, measured along this wall and to its side.
    x1, x2 = ((others - wall[0]) @ along).T
    y1, y2 = ((others - wall[0]) @ aside).T
    thin = np.abs(y2 - y1) < math.tan(THIN) * np.abs(x2 - x1)

    seals = []
    for y in (-WIDTH, WIDTH):
        passes = thin & ((y1 < y) != (y2 < y))
        x = x1[passes] + (x2 - x1)[passes] * (y - y1[passes]) / (y2 - y1)[passes]
        feet = wall[0] + x[(x > 0) & (x < length), None] * along
        seals.append(np.stack([feet, feet + y * aside], axis=1))
    return np.concatenate(seals)
