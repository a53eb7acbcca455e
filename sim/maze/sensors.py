"""Lehman and Stanley's robot: rangefinders and a goal radar feed a network that accelerates it."""

import numpy as np

from algorithms.api import Array, Floats
from algorithms.networks.controllers import brain_type
from sim.maze.physics import TICK, crowd
from sim.maze.settings import MazeSettings
from sim.maze.survey import survey
from sim.records.maze import Maze

RANGE = 100.0
NEAR = 25.0  # near walls matter most, so the network reads this distance as 0, and contact as -1
ACCELERATION = 0.5  # the most that a tick adds to the speed or to the rate of turn
LIMIT = 3.0  # the highest speed (cm a tick), and the highest rate of turn (degrees a tick)
RAYS = ("left", "front left", "front", "front right", "right", "back")  # as `RANGEFINDERS` point
INPUTS = (*RAYS, "goal ahead", "goal right", "goal behind", "goal left")
OUTPUTS = ("turn", "speed")

_PER_LINE = RANGE * np.array([[1], [0.5**0.5], [1], [0.5**0.5], [-1], [-1]], np.float32)
_QUARTERS = np.array([[1], [3], [2], [0]], np.uint8)


class Senses:
    """Reads the sensors of many robots at once. It runs every tick, so it reuses its arrays."""

    def __init__(self, maze: Maze, count: int) -> None:
        goal = [[maze.goal, maze.goal]]  # as a wall of no length
        ends = np.concatenate([survey(maze).walls, goal])
        self._points = np.repeat(ends.T[..., None], count, axis=3).astype(np.float32)
        self._offsets, self._products = np.empty((2, *self._points.shape), np.float32)
        self._sides = np.empty((2, 4, len(ends), count), np.float32)  # end, line, wall, robot
        self._closeness = np.empty_like(self._sides[0])
        self._readings = np.empty((len(INPUTS), count), np.float32)

    def __call__(self, positions: Floats, cos: Array, sin: Array) -> Array:
        """A row for each robot: six ranges, then the radar, with 1 for the goal's quarter."""
        sides, products, readings = self._sides, self._products, self._readings
        here = positions.T.astype(np.float32, order="C")[:, None, None]
        x, y = offsets = np.subtract(self._points, here, out=self._offsets)
        crosses = x[0] * y[1]
        crosses -= y[0] * x[1]
        crosses += 1e-9

        # The six rays lie on four lines. Find how far each wall's ends are right of each line.
        x_cos, y_cos = np.multiply(offsets, cos, out=products)
        offsets *= sin
        ahead = np.add(x_cos, y, out=sides[:, 0])
        right = np.subtract(y_cos, x, out=sides[:, 2])
        np.add(right, ahead, out=sides[:, 1])
        np.subtract(right, ahead, out=sides[:, 3])

        # A line meets a wall whose ends lie on opposite sides of it. Closeness is 1 over the
        # distance to that point: negative if it is behind the robot, and 0 if there is none.
        on_right = sides > 0
        closeness = np.subtract(sides[1], sides[0], out=self._closeness)
        closeness *= on_right[0] != on_right[1]
        closeness /= crosses
        ranges = readings[: len(RAYS)]
        np.maximum.reduce(closeness, axis=1, out=ranges[:4])
        np.minimum.reduce(closeness[::2], axis=1, out=ranges[4:])
        ranges *= _PER_LINE
        np.divide(RANGE / NEAR, np.maximum(ranges, 1, out=ranges), out=ranges)
        ranges -= 1

        # The two diagonal lines also bound the radar's quarters.
        _, left_line, _, right_line = on_right[0, :, -1].view(np.uint8)
        np.equal(left_line + 2 * right_line, _QUARTERS, out=readings[len(RAYS) :])
        return readings.T


class Sensors:
    """Drives a population of networks, with fixed layers or evolved graphs."""

    ticks_per_second = 80.0

    def __init__(self, maze: Maze, settings: MazeSettings, graphs: bool = False) -> None:
        self.maze, self.settings = maze, settings
        hidden = (settings.hidden,) if settings.hidden else ()
        self.brain = brain_type(graphs)(INPUTS, hidden, OUTPUTS)
        self.space = self.brain.space

    def drive(self, genomes: Array) -> tuple[Floats, Array]:
        """Every robot's position and heading at each tick."""
        count, ticks = len(genomes), max(1, round(self.maze.ticks * self.settings.time_allowed))
        think, sense = self.brain.population(genomes), Senses(self.maze, count)
        robots = crowd(self.maze, self.settings.sliding, count)
        track, headings = np.empty((ticks + 1, count, 2)), np.empty((ticks + 1, count), np.float32)
        heading = np.full(count, np.radians(self.maze.heading), np.float32)
        motion, velocities = np.zeros((count, 2)), np.empty((count, 2))
        turn, speed = motion.T
        for tick, positions in enumerate(track):
            headings[tick] = heading
            cos, sin = np.cos(heading), np.sin(heading)
            np.multiply(speed, cos, out=velocities[:, 0])
            np.multiply(speed, sin, out=velocities[:, 1])
            robots.step(TICK, velocities, positions)
            motion += ACCELERATION * think(sense(positions, cos, sin))
            motion.clip(-LIMIT, LIMIT, out=motion)
            heading += turn * (np.pi / 180)
        return track, headings

    def seen(self, track: Floats, headings: Array) -> Array:
        """One robot's inputs at each tick of its journey."""
        sense = Senses(self.maze, 1)
        cos, sin = np.cos(headings)[:, None], np.sin(headings)[:, None]
        return np.array([sense(*at)[0].copy() for at in zip(track[:, None], cos, sin, strict=True)])
