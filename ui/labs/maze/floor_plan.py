"""A maze fitted into a box, and how its floor, walls and robots look."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from algorithms.api import Array, Floats
from sim.records.maze import RADIUS, Journeys, Maze, Point, clear_share
from ui.kit import paint, sketch
from ui.kit.motion import row_at
from ui.kit.theme import Ends, look

MANY_WALLS = 150  # with more walls than this, their ends are square, which is faster to draw
GOAL_CORNERS = 180  # the number of corners of the polygon that outlines the goal
RINGS = 10  # how many rings of equal fitness surround the goal


@dataclass(frozen=True)
class FloorPlan:
    """Converts between a maze's centimetres and the stage's pixels, and draws the maze."""

    maze: Maze
    goal_radius: float
    scale: float  # pixels per centimetre
    origin: Point

    @classmethod
    def fitted(cls, maze: Maze, goal_radius: float, box: QRectF, fenced: bool = False) -> Self:
        """Centre the maze in a box, as large as fits, leaving room for the fence if `fenced`."""
        left, top, width, height = maze.floor
        if fenced:
            left, top = left - RADIUS, top - RADIUS
            width, height = width + 2 * RADIUS, height + 2 * RADIUS
        scale = max(min(box.width() / width, box.height() / height), 1e-6)
        x, y = box.center().x(), box.center().y()
        origin = x - scale * (left + width / 2), y - scale * (top + height / 2)
        return cls(maze, goal_radius, scale, origin)

    @property
    def box(self) -> QRectF:
        """The floor's rectangle on the stage."""
        left, top, width, height = self.maze.floor
        return QRectF(self.point((left, top)), self.point((left + width, top + height)))

    @property
    def robot_radius(self) -> float:
        """The radius in pixels at which a robot just touches a wall, but never too small to see."""
        return max(RADIUS * self.scale - self.wall_width / 2, look.px(3))

    @property
    def wall_width(self) -> float:
        return min(max(2.6 * self.scale, 1.5), look.px(7))

    def slim(self, size: float) -> float:
        """A mark's size at scale 1, made smaller where it would crowd a small floor."""
        box = self.box
        return size * min(1.0, max(0.55, math.sqrt(box.width() * box.height()) / look.px(420)))

    def pixels(self, points: ArrayLike) -> Floats:
        """Convert points of the maze, in an array of shape (..., 2), to pixels."""
        found: Floats = np.asarray(points, float) * self.scale + self.origin
        return found

    def point(self, point: ArrayLike) -> QPointF:
        return QPointF(*self.pixels(point).tolist())

    def place(self, at: QPointF) -> Point:
        """Convert a pixel of the stage to a point of the maze."""
        return (at.x() - self.origin[0]) / self.scale, (at.y() - self.origin[1]) / self.scale

    def draw_floor(self, painter: QPainter) -> None:
        painter.fillRect(self.box, look.colour("well"))
        paint.outline_with(painter, look.pen("border"))
        painter.drawRect(self.box)

    def draw_walls(self, painter: QPainter, rim: bool = False) -> None:
        """Draw the walls. `rim` adds a light edge, so that they show against dark colours."""
        walls = self.pixels(self.maze.ends)
        ends: Ends = "square" if len(walls) > MANY_WALLS else "round"
        if rim:
            painter.setPen(look.pixel_pen("card", self.wall_width + 3, ends=ends))
            paint.lines(painter, walls)
        painter.setPen(look.pixel_pen("wall", self.wall_width, ends=ends))
        paint.lines(painter, walls)

    def draw_fence(self, painter: QPainter) -> None:
        """Draw the fence that stops a robot once it is outside the walls."""
        painter.setPen(look.pen("wall", 2, dashed=True))
        paint.lines(painter, self.pixels(np.reshape(self.maze.fence, (-1, 2))))

    def _draw_around_goal(self, painter: QPainter, shortfall: float = 0.0) -> None:
        """Outline the goal area, which walls may cut into, enlarged all round by `shortfall`."""
        goal, walls = self.maze.goal, self.maze.walls_near(self.maze.goal, self.goal_radius)
        ways = directions(np.linspace(0, 2 * np.pi, GOAL_CORNERS, endpoint=False))
        reach = self.goal_radius * clear_share(walls, goal, goal + self.goal_radius * ways)
        corners = self.pixels(goal + (reach + shortfall)[:, None] * ways)
        painter.drawPolygon(paint.polygon(*corners.T))

    def draw_rings(self, painter: QPainter) -> None:
        """Draw rings of equal fitness. They run straight through the walls."""
        step = float(np.hypot(*self.maze.floor[2:])) / RINGS
        painter.save()
        painter.setClipRect(self.box, Qt.ClipOperation.IntersectClip)
        painter.setPen(look.pen("good", 1, 0.3))
        painter.setBrush(look.colour("good", 0.028))
        for ring in range(1, RINGS):
            self._draw_around_goal(painter, ring * step)
        painter.restore()

    def draw_landmarks(self, painter: QPainter) -> None:
        """Draw the start as a ring, and the goal as a star in an outline of its true size."""
        paint.outline_with(painter, look.pen("muted", 1.5, dashed=True))
        painter.drawEllipse(self.point(self.maze.start), self.robot_radius, self.robot_radius)
        goal, radius = self.point(self.maze.goal), max(self.goal_radius * self.scale, look.px(6))
        painter.setPen(look.pen("good", 2))
        painter.setBrush(look.colour("card", 0.85))
        if radius > look.px(6):
            self._draw_around_goal(painter)
        else:  # its true size is too small to see
            painter.drawEllipse(goal, radius, radius)
        paint.mark(painter, goal, "star", "good", min(1.25 * radius, look.px(30)))

    def draw_names(self, painter: QPainter) -> None:
        """Label the start and the goal, where the floor has room."""
        box, height = self.box, paint.text_height("small")
        if min(box.width(), box.height()) < 17 * height:
            return
        for name, colour, point, radius in (
            ("Start", "muted", self.maze.start, RADIUS),
            ("Goal", "good", self.maze.goal, self.goal_radius),
        ):
            at, gap = self.point(point), max(radius * self.scale, look.px(6)) + height / 2 + 2
            fits_below = at.y() + gap + height / 2 + self.wall_width / 2 < box.bottom()
            at += QPointF(0, gap if fits_below else -gap)
            paint.centred_text(painter, at, name, "small", colour, bold=True)

    def draw_empty(self, painter: QPainter) -> None:
        """Draw the maze with one robot waiting at the start."""
        self.draw_floor(painter)
        self.draw_walls(painter)
        self.draw_landmarks(painter)
        self.draw_names(painter)
        self.draw_robot(painter, self.maze.start, math.radians(self.maze.heading), "crowd")

    def draw_trail(self, painter: QPainter, points: Array, colour: str) -> None:
        """Draw one robot's path, with a light edge that sets it apart from the background."""
        pixels = self.pixels(_corners(points, 0.5 / self.scale))
        lines = [QLineF(*ends) for ends in np.hstack([pixels[:-1], pixels[1:]]).tolist()]
        for ink, width in (("card", 4.5), (colour, 2.5)):
            painter.setPen(look.pen(ink, self.slim(width), ends="square"))
            painter.drawLines(lines)

    def draw_robot(self, painter: QPainter, point: ArrayLike, heading: float, colour: str) -> None:
        """Draw one robot in detail, with wheels and eyes."""
        size, dark = self.robot_radius, "#18202b"
        x, y = self.pixels(point)
        with sketch.placed(painter, x, y, degrees=math.degrees(heading)):
            painter.setPen(look.pen("card", self.slim(1.5)))
            painter.setBrush(look.colour(colour))
            painter.drawEllipse(QPointF(), size, size)
            for side in (-size, size):
                wheel = -0.55 * size, 0.82 * side - 0.15 * size, 0.75 * size, 0.3 * size
                sketch.slab(painter, dark, *wheel, radius=0.12 * size)
                sketch.oval(painter, "#ffffff", 0.42 * size, 0.32 * side, 0.28 * size)
                sketch.oval(painter, dark, 0.52 * size, 0.32 * side, 0.14 * size)

    def draw_tag(self, painter: QPainter, point: ArrayLike, words: str, colour: str) -> None:
        """Label a robot from above, or from below near the top. The label avoids the goal."""
        at, box, gap = self.point(point), self.box, self.robot_radius + look.px(5)
        if paint.text_width(words, "small", bold=True) > 0.27 * box.width():
            return
        goal, tall = self.point(self.maze.goal), 2 * paint.text_height("small")
        if abs(goal.x() - at.x()) < 2 * tall and abs(goal.y() - at.y()) < gap + tall:
            clear = max(self.goal_radius * self.scale, look.px(8)) + look.px(4)
            gap = max(gap, abs(goal.y() - at.y()) + clear)
        above = at.y() - gap - tall > box.top()
        y = at.y() - gap if above else at.y() + gap
        paint.pill(painter, at.x(), y, words, colour, anchor=(0.5, float(above)), within=box)


def directions(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def poses(journeys: Journeys, tick: float) -> tuple[Floats, Floats]:
    """Every robot's position and heading at a time that may lie between two ticks."""
    tick = min(tick, len(journeys.track) - 1)
    before, after = journeys.headings[int(tick)], journeys.headings[math.ceil(tick)]
    turn = (after - before + np.pi) % (2 * np.pi) - np.pi  # the shorter way round
    return row_at(journeys.track, tick), before + tick % 1 * turn


def path_so_far(journeys: Journeys, robot: int, tick: float) -> Floats:
    """One robot's positions up to a time."""
    track = journeys.track[:, robot]
    return np.vstack([track[: int(tick) + 1], row_at(track, tick)])


def _corners(points: Array, tolerance: float) -> Array:
    """A path without the points at which it goes straight on, or stands still."""
    bends = np.hypot(*np.diff(points, 2, axis=0).T).cumsum() // (tolerance / 2)
    keep = np.ones(len(points), bool)
    keep[1:-1] = np.diff(bends, prepend=0) > 0
    return points.compress(keep, axis=0)
