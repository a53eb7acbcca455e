"""The edits that the mouse can make to a maze. Each returns a new maze."""

import math
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from sim.records.maze import RADIUS, Maze, Point

GRID = 5.0  # centimetres between the places that things snap to


class MazePart(NamedTuple):
    """Something that the mouse can pick up. `number` says which corner or wall it is."""

    kind: Literal["start", "goal", "corner", "wall"]
    number: int = 0


def nearest_wall(maze: Maze, point: Point, reach: float) -> MazePart | None:
    """The wall under a point, if any."""
    distances = maze.clearances(point)
    return MazePart("wall", int(distances.argmin())) if (distances <= reach).any() else None


def part_at(maze: Maze, point: Point, reach: float) -> MazePart | None:
    """What a click at a point would pick up."""
    if math.dist(point, maze.start) <= max(reach, RADIUS):
        return MazePart("start")
    if math.dist(point, maze.goal) <= max(reach, RADIUS):
        return MazePart("goal")
    number = _nearest_corner(maze, point, reach)
    return nearest_wall(maze, point, reach) if number is None else MazePart("corner", number)


def snapped(maze: Maze, point: Point, reach: float) -> Point:
    """Move a point to a nearby corner, so that walls join, or else to an edge or the grid."""
    if (number := _nearest_corner(maze, point, reach)) is not None:
        return corner(maze, number)
    left, top, width, height = maze.floor

    def along(value: float, *edges: float) -> float:
        return next((edge for edge in edges if abs(value - edge) <= reach), _on_grid(value))

    return along(point[0], left, left + width), along(point[1], top, top + height)


def with_wall(maze: Maze, a: Point, b: Point) -> Maze:
    """Add a wall from a to b, unless it would have no length."""
    return maze if a == b else replace(maze, walls=(*maze.walls, (*a, *b)))


def dragged(maze: Maze, part: MazePart, since: Point, to: Point, reach: float) -> Maze:
    """Move a part as the mouse has moved. Walls that share a corner stay joined."""
    dx, dy = _on_grid(to[0] - since[0]), _on_grid(to[1] - since[1])
    if not (dx or dy):
        return maze
    if part.kind == "start":
        return replace(maze, start=(maze.start[0] + dx, maze.start[1] + dy))
    if part.kind == "goal":
        return replace(maze, goal=(maze.goal[0] + dx, maze.goal[1] + dy))
    ends = maze.ends.copy()
    if part.kind == "wall":
        ends[part.number] += dx, dy
    else:
        ends[(ends == corner(maze, part.number)).all(axis=-1)] = snapped(maze, to, reach)
    return replace(maze, walls=tuple((*a, *b) for a, b in ends.tolist()))


def _on_grid(value: float) -> float:
    return GRID * round(value / GRID)


def corner(maze: Maze, number: int) -> Point:
    """Corners 2n and 2n + 1 are the ends of wall n."""
    x, y = maze.ends.reshape(-1, 2)[number].tolist()
    return x, y


def _nearest_corner(maze: Maze, point: Point, reach: float) -> int | None:
    distances = np.hypot(*(maze.ends.reshape(-1, 2) - point).T)
    return int(distances.argmin()) if (distances <= reach).any() else None
