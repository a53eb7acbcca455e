"""Where in a maze the robot can go."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from algorithms.api import Array, Floats
from sim.maze.gaps import across_gaps, across_wedges
from sim.records.maze import RADIUS, Maze, in_sight

CELL = 4.0  # centimetres: any way that the robot fits through has a row of empty cells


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

    walls: Floats  # the maze's own, and then the fence if `fenced`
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
    """The wedge seals that a robot can reach. Only one per cell is kept: a tangle has very many."""
    by_cell: dict[tuple[int, int], Floats] = {}
    for wall in walls:
        seals = across_wedges(wall, walls)
        seals = seals[region.contains(seals.mean(axis=1))]
        columns, rows = region.cell_of(seals.mean(axis=1))
        by_cell.update(zip(zip(columns.tolist(), rows.tolist(), strict=True), seals, strict=True))
    return np.array(list(by_cell.values())).reshape(-1, 2, 2)
