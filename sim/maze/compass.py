"""The maze for a learner, which knows its square of the floor and drives to a neighbouring one."""

import math
from functools import lru_cache
from itertools import product

import numpy as np

from algorithms.api import Environment, Spaces, State
from sim.maze.physics import TICK, TOP_SPEED, build
from sim.maze.settings import MazeSettings
from sim.records.maze import COMPASS, Journeys, Maze, Point, in_sight

Square = tuple[int, int]  # a column and a row

_AROUND = tuple(product((-1, 0, 1), repeat=2))
_OFFSETS = tuple(COMPASS.values())


class Squares:
    """A grid of `count` by `count` squares over the floor of a maze.

    Where a wall cuts off part of a square, that part belongs to a neighbour on the same side,
    so that a learner does not mistake the two sides of a wall for one place.
    """

    def __init__(self, maze: Maze, count: int) -> None:
        self.maze, self.count = maze, count
        self._left, self._top, width, height = maze.floor
        self._width, self._height = width / count, height / count
        every = product(range(count), range(count))
        self._cut = {square for square in every if self._has_wall(square)}
        self._in_sight = lru_cache(maxsize=4096)(self._nearest_in_sight)  # points often repeat

    def middle(self, column: int, row: int) -> Point:
        """The middle of a square, which may lie off the floor."""
        return self._left + (column + 0.5) * self._width, self._top + (row + 0.5) * self._height

    def containing(self, point: Point) -> Square:
        x, y = point
        last = self.count - 1
        column, row = (x - self._left) / self._width, (y - self._top) / self._height
        square = min(max(int(column), 0), last), min(max(int(row), 0), last)
        return self._in_sight((x, y), square) if square in self._cut else square

    def _has_wall(self, square: Square) -> bool:
        """Whether a wall runs through the square, and not only along its edge."""
        middle = self.middle(*square)
        half = np.array([self._width, self._height]) / 2 - 1e-6
        walls = (self.maze.walls_near(middle, math.hypot(*half)) - middle) / half
        # The square is from -1 to 1 each way. A wall misses it if it stays beyond one of the
        # square's sides, or if all four corners lie on one side of the wall.
        beyond = (walls.min(axis=1) > 1) | (walls.max(axis=1) < -1)
        (x1, y1), (x2, y2) = walls.transpose(1, 2, 0)
        aside = np.abs(x1 * y2 - y1 * x2) > np.abs(x2 - x1) + np.abs(y2 - y1)
        return not (beyond.any(axis=1) | aside).all()

    def _nearest_in_sight(self, point: Point, own: Square) -> Square:
        """Of a square and its neighbours, the one with the nearest middle that no wall hides."""
        around = [(own[0] + across, own[1] + down) for across, down in _AROUND]
        squares = [square for square in around if min(square) >= 0 and max(square) < self.count]
        squares.sort(key=lambda square: (square != own, math.dist(point, self.middle(*square))))
        middles = np.array([self.middle(*square) for square in squares])
        walls = self.maze.walls_near(point, 1.5 * math.hypot(self._width, self._height))
        just_beyond = middles + (middles - point) * 1e-6  # a wall hides a middle that lies on it
        seen = in_sight(walls, point, just_beyond)
        return squares[int(seen.argmax())] if seen.any() else own


squares_of = lru_cache(maxsize=2)(Squares)  # finding the walls in each square is slow


class Compass(Environment[int]):
    """An action heads for the middle of the next square, or for the goal if that is in it.

    Walls may stop or deflect the robot, and only reaching the goal is rewarded.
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
