"""A maze, and the records of robots' journeys in it. Lengths are in centimetres, and y is down."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from algorithms.api import Array, Floats
from algorithms.api.diagram import Diagram
from sim.records import Replay

Point = tuple[float, float]
Wall = tuple[float, float, float, float]

RADIUS = 8.0  # the robot's radius
RANGEFINDERS = (-90, -45, 0, 45, 90, 180)
"""Where the robot's rangefinders point, in degrees clockwise from straight ahead."""
COMPASS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
"""A learner's actions, in order."""

USUAL_TICKS = 400
_TOLERANCE = 1e-9  # keeps rounding from opening a crack where two walls meet


def chain(*corners: Point) -> tuple[Wall, ...]:
    """Walls from each corner to the next."""
    return tuple((*a, *b) for a, b in pairwise(corners))


def rectangle(left: float, top: float, right: float, bottom: float) -> tuple[Wall, ...]:
    """Four walls, clockwise from the top."""
    return chain((left, top), (right, top), (right, bottom), (left, bottom), (left, top))


def offsets_to(walls: Floats, point: Point | Floats) -> Floats:
    """The vector from a point to the nearest point of each wall. Walls are as in `Maze.ends`."""
    offset, along = point - walls[:, 0], walls[:, 1] - walls[:, 0]
    share = (offset * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1e-12)
    offsets: Floats = np.clip(share, 0, 1)[:, None] * along - offset
    return offsets


def clear_share(walls: Floats, origin: Point, points: Floats) -> Floats:
    """How much of the line from the origin to each point comes before any wall, up to 1.

    A wall that runs through the origin itself hides nothing.
    """
    x, y = points[..., 0] - origin[0], points[..., 1] - origin[1]
    shares = np.ones(x.shape)
    for (x1, y1), (x2, y2) in (walls - origin).tolist():
        with np.errstate(all="ignore"):  # a parallel wall is never met
            across = x * (y2 - y1) - y * (x2 - x1)
            along_line = (x1 * y2 - y1 * x2) / across
            along_wall = (x1 * y - y1 * x) / across
        on_wall = (along_wall >= -_TOLERANCE) & (along_wall <= 1 + _TOLERANCE)
        meets = on_wall & (along_line > _TOLERANCE)
        shares = np.where(meets, np.minimum(shares, along_line), shares)
    return shares


def in_sight(walls: Floats, origin: Point, points: Floats) -> Array:
    """Whether the line from the origin to each point is clear of walls."""
    clear: Array = clear_share(walls, origin, points) == 1
    return clear


@dataclass(frozen=True)
class Maze:
    """Walls without thickness, a start and a goal."""

    walls: tuple[Wall, ...]
    start: Point
    goal: Point
    heading: float = 0.0  # the robot's direction at the start, in degrees clockwise from the right
    ticks: int = USUAL_TICKS  # the time that a robot with sensors is allowed

    @cached_property
    def ends(self) -> Floats:
        """(walls, 2, 2): the two ends of each wall."""
        return np.array(self.walls, float).reshape(-1, 2, 2)

    @cached_property
    def floor(self) -> tuple[float, float, float, float]:
        """Left, top, width and height of the area that holds everything. No robot leaves it."""
        places = np.array([self.start, self.goal])
        points = np.concatenate([self.ends.reshape(-1, 2), places - RADIUS, places + RADIUS])
        left, top = points.min(axis=0).tolist()
        width, height = np.ptp(points, axis=0).tolist()
        return left, top, width, height

    @cached_property
    def fence(self) -> tuple[Wall, ...]:
        """Four more walls, just far enough out to keep a robot's centre on the floor."""
        left, top, width, height = self.floor
        return rectangle(left - RADIUS, top - RADIUS, left + width + RADIUS, top + height + RADIUS)

    def clearances(self, point: Point) -> Floats:
        """How far a point is from each wall."""
        distances: Floats = np.hypot(*offsets_to(self.ends, point).T)
        return distances

    def walls_near(self, point: Point, distance: float) -> Floats:
        """The `ends` of the walls that come within a distance of a point."""
        return self.ends[self.clearances(point) <= distance]

    def behaviour(self, points: Floats) -> Floats:
        """Points as shares of the way across and up the floor."""
        left, top, width, height = self.floor
        return np.clip((points - (left, top + height)) / (width, -height), 0, 1)

    def place(self, behaviour: Floats) -> Floats:
        """The inverse of `behaviour`: the points that behaviours stand for."""
        left, top, width, height = self.floor
        return behaviour * (width, -height) + (left, top + height)

    def shortfall(self, points: Floats, goal_radius: float) -> Floats:
        """The straight distance from each point to the edge of the goal, even through walls.

        The goal is a disc, less any part that a wall hides from its middle. Inside it, this is 0.
        """
        distances = np.hypot(points[..., 0] - self.goal[0], points[..., 1] - self.goal[1])
        clear = clear_share(self.walls_near(self.goal, goal_radius), self.goal, points)
        return distances - np.minimum(goal_radius, clear * distances)

    def nearness(self, points: Floats, goal_radius: float) -> Floats:
        """The objective: 1 in the goal, falling to 0 at the length of the floor's diagonal."""
        diagonal = float(np.hypot(*self.floor[2:]))
        return np.maximum(1 - self.shortfall(points, goal_radius) / diagonal, 0)


@dataclass(frozen=True)
class Journeys:
    """Where some robots were at each tick. A robot that has stopped stays where it is."""

    track: Array  # (ticks + 1, robots, 2)
    headings: Array  # (ticks + 1, robots), in radians
    ticks: Array  # how long each robot drove
    reached: Array  # whether each robot reached the goal


@dataclass(frozen=True)
class MazeReplay(Replay):
    """The fields common to all replays of a maze."""

    maze: Maze
    goal_radius: float
    fenced: bool  # whether the walls leave a way out, so that a robot can meet the fence
    cut_off: bool  # whether no way to the goal is wide enough for the robot
    ticks_per_second: float

    def tick(self, seconds: float) -> float:
        """The tick at a time. It is rounded, so that the replay's end is its last tick exactly."""
        return round(seconds * self.ticks_per_second, 6)


@dataclass(frozen=True)
class GenerationReplay(MazeReplay):
    """A replay of a generation. `ranges` and `brain` are the champion's, if it has sensors."""

    journeys: Journeys
    ranges: Array | None = None  # (ticks + 1, rangefinders): the distances measured
    brain: Diagram | None = None


@dataclass(frozen=True)
class EpisodesReplay(MazeReplay):
    """A replay of a learner's episodes, by the names of their tapes."""

    episodes: dict[str, Journeys]
    moves: dict[str, int]
    squares: int  # the floor's width and height in squares; states count along rows from the top
