"""The floor cut into squares, which are a learner's states."""

import math
from functools import lru_cache
from itertools import product

import numpy as np

from sim.records.maze import Maze, Point, in_sight

Square = tuple[int, int]  # a column and a row

_AROUND = tuple(product((-1, 0, 1), repeat=2))


class Squares:
    """A grid of `count` by `count` squares over the floor of a maze.

    Where a wall cuts off part of a square, that part belongs to a neighbour on its own side,
    so that a learner does not take the two sides of a wall for one place.
    """

    def __init__(self, maze: Maze, count: int) -> None:
        self.maze, self.count = maze, count
        self._left, self._top, width, height = maze.floor
        self._width, self._height = width / count, height / count
        every = product(range(count), range(count))
        self._cut = {square for square in every if self._has_wall(square)}
        self._in_sight = lru_cache(maxsize=4096)(self._nearest_in_sight)  # places recur

    def middle(self, column: int, row: int) -> Point:
        """The middle of a square, which may lie off the floor."""
        return self._left + (column + 0.5) * self._width, self._top + (row + 0.5) * self._height

    def containing(self, point: Point) -> Square:
        """The square that a point belongs to."""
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
