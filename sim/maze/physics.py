"""The robot and the walls in pymunk.

A robot keeps no momentum, and its mass is such that a force of 1 moves it 1 cm in a tick.
pymunk removes any motion into a wall, and moves the robot on the next tick.
"""

import math

import numpy as np
import pymunk

from algorithms.api import Array, Floats
from sim.batch import SpaceGroup
from sim.maze.survey import survey
from sim.records.maze import RADIUS, Journeys, Maze, in_sight

TICK = 1 / 64  # seconds
SOLVER_ITERATIONS = 3  # a robot seldom touches more than two walls
SLIPPERY, STICKY = 0.2, 100.0  # the friction of walls

TOP_SPEED = RADIUS / 2
"""Centimetres a tick: slow enough that pymunk sees a collision before the centre is at a wall."""
CORE = 5.5
"""How far a robot's centre stays from a seal (see survey.py). It exceeds a tick's travel, but
cannot block a route that the robot fits through, which always stays 5.86 cm clear of a seal."""
CRACK = TOP_SPEED
"""The walls alone keep a robot out of a gap as narrow as this, so such a gap gets no seal."""
ROBOTS_PER_SPACE = 64
"""Robots pass through each other, but pymunk still looks at every overlapping pair."""

# A robot's body meets only walls, and its core meets only seals.
_WALL, _BODY = pymunk.ShapeFilter(categories=1), pymunk.ShapeFilter(group=1, mask=1)
_SEAL, _CORE = pymunk.ShapeFilter(categories=2), pymunk.ShapeFilter(group=1, mask=2)


def build(maze: Maze, sliding: bool, count: int) -> tuple[pymunk.Space, list[pymunk.Body]]:
    """A new space with the maze's walls and seals, and `count` robots at the start."""
    space = pymunk.Space()
    space.damping, space.iterations = 0.0, SOLVER_ITERATIONS
    space.collision_bias = 0.0  # undo an overlap in one tick
    seals = survey(maze).seals.reshape(-1, 4).tolist()
    sealed = [seal for seal in seals if math.dist(seal[:2], seal[2:]) > CRACK]
    for lines, kind in ((*maze.walls, *maze.fence), _WALL), (sealed, _SEAL):
        for x1, y1, x2, y2 in lines:
            segment = pymunk.Segment(space.static_body, (x1, y1), (x2, y2), 0.0)
            segment.friction, segment.filter = SLIPPERY if sliding else STICKY, kind
            space.add(segment)
    circles = [(RADIUS, _BODY), (CORE, _CORE)] if sealed else [(RADIUS, _BODY)]
    robots = [pymunk.Body(TICK**2, float("inf")) for _ in range(count)]
    for robot in robots:
        robot.position = maze.start
        space.add(robot)
        for radius, kind in circles:
            circle = pymunk.Circle(robot, radius)
            circle.friction, circle.filter = 1.0, kind
            space.add(circle)
    return space, robots


def crowd(maze: Maze, sliding: bool, count: int) -> SpaceGroup:
    """Many robots to drive together. Each moves exactly as it would alone."""
    groups = np.array_split(np.arange(count), math.ceil(count / ROBOTS_PER_SPACE))
    return SpaceGroup([build(maze, sliding, len(group))[0] for group in groups])


def stop_at_goal(maze: Maze, goal_radius: float, track: Floats, headings: Array) -> Journeys:
    """Stop each robot where it first came near enough to the goal, with no wall between."""
    x, y = maze.goal
    inside = (track[..., 0] - x) ** 2 + (track[..., 1] - y) ** 2 <= goal_radius**2
    if len(walls := maze.walls_near(maze.goal, goal_radius)):
        inside[inside] = in_sight(walls, maze.goal, track[inside])
    reached = np.asarray(inside.any(axis=0))
    ticks = np.where(reached, inside.argmax(axis=0), len(track) - 1)
    for robot in np.flatnonzero(reached):
        stop = ticks[robot]
        track[stop:, robot] = track[stop, robot]
        headings[stop:, robot] = headings[stop, robot]
    return Journeys(track, headings, ticks, reached)
