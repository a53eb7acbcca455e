"""The maze for a learner, which knows its square of the floor and drives to a neighbouring one."""

import math

import numpy as np

from algorithms.api import Environment, Spaces, State
from sim.maze.physics import TICK, TOP_SPEED, build
from sim.maze.settings import MazeSettings
from sim.maze.squares import squares_of
from sim.records.maze import COMPASS, Journeys, Maze, Point, in_sight

_OFFSETS = tuple(COMPASS.values())


class Compass(Environment[int]):
    """An action heads for the middle of the next square, or for the goal if that is in it.

    Walls stop or deflect the robot on its way, and nothing but arriving is rewarded.
    """

    def __init__(self, maze: Maze, settings: MazeSettings) -> None:
        self.maze, self.settings = maze, settings
        self.spaces = Spaces(len(COMPASS), settings.squares**2, action_names=tuple(COMPASS))
        self._squares = squares_of(maze, settings.squares)
        self._goal_square = self._squares.containing(maze.goal)
        self._walls_at_goal = maze.walls_near(maze.goal, settings.goal_radius)
        self.actions: list[int] = []
        self.track: list[Point] = [maze.start]
        self.headings = [math.radians(maze.heading)]

    def reset(self) -> int:
        self._space, (self._robot,) = build(self.maze, self.settings.sliding, 1)
        self.actions = []
        self.track, self.headings = self.track[:1], self.headings[:1]
        self.solved = False
        return self._state()

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        settings, goal = self.settings, self.maze.goal
        robot, step = self._robot, self._space.step
        x, y = self.track[-1]
        aim_x, aim_y = self._aim(action)
        pushes = max(1, math.ceil(math.hypot(aim_x - x, aim_y - y) / TOP_SPEED))
        velocity = (aim_x - x) / pushes, (aim_y - y) / pushes
        robot.force = velocity
        step(TICK)
        for tick in range(1, pushes + 1):
            if tick < pushes:  # a push moves the robot one tick later, so the last tick needs none
                robot.force = velocity
            step(TICK)
            self.track.append(robot.position)
            near = math.dist(self.track[-1], goal) <= settings.goal_radius
            if near and in_sight(self._walls_at_goal, goal, np.array(self.track[-1])):
                self.solved = True
                break
        self.ticks = tick + 1
        self.headings += [math.atan2(velocity[1], velocity[0])] * tick
        self.actions.append(int(action))
        reward = settings.goal_reward if self.solved else settings.step_reward
        out_of_time = not self.solved and len(self.actions) >= settings.max_moves
        return self._state(), reward, self.solved, out_of_time

    def tape(self) -> State:
        return {"actions": np.array(self.actions, np.int8)} if self.actions else {}

    def readings(self) -> dict[str, float]:
        return {"reached": float(self.solved), "moves": len(self.actions)}

    def journey(self, tape: State) -> Journeys:
        """Simulate an episode again from its tape."""
        self.reset()
        for action in tape["actions"].tolist():
            self.step(action)
        track = np.array(self.track, float)[:, None]
        headings = np.array(self.headings)[:, None]
        return Journeys(track, headings, np.array([len(track) - 1]), np.array([self.solved]))

    def _state(self) -> int:
        self._here = column, row = self._squares.containing(self.track[-1])
        return row * self.settings.squares + column

    def _aim(self, action: int) -> Point:
        across, down = _OFFSETS[action]
        column, row = self._here[0] + across, self._here[1] + down
        if (column, row) == self._goal_square:
            return self.maze.goal
        return self._squares.middle(column, row)
