"""Turns the mouse's movements into edits of the maze, which the run uses at once."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QPainter

from algorithms.api import InputError
from app.catalog.setting_files import settings_from_file
from sim.records.maze import RADIUS, GenerationReplay, Maze, Point, rectangle
from sim.records.maze_file import MAX_COORDINATE, MAX_WALLS, blocking_wall, read_maze, write_maze
from sim.records.maze_maps import find_maze
from ui.kit import paint
from ui.kit.drawings import DrawingFiles
from ui.kit.editor import DrawingEditor
from ui.kit.theme import look
from ui.labs.maze.floor_plan import FloorPlan
from ui.run.handle import RunHandle

FILE_FILTER = "Maze files (*.txt);;All files (*)"
REACH = 9  # how near the mouse must be to something to pick it up, in pixels at scale 1
GRID = 5.0  # centimetres between the places that things snap to


class MazePart(NamedTuple):
    """Something that the mouse can pick up. `number` says which corner or wall it is."""

    kind: Literal["start", "goal", "corner", "wall"]
    number: int = 0


def wall_count(maze: Maze) -> str:
    return "1 wall" if len(maze.walls) == 1 else f"{len(maze.walls):,} walls"


class MazeEditor(DrawingEditor[Maze]):
    """Has the tools `draw`, `move`, `erase` and `watch`. With `watch`, the mouse does nothing."""

    FILES = DrawingFiles("maze", "mazes", FILE_FILTER, write_maze, read_maze, wall_count)
    KEY_HELP = "Undo an edit of the maze", "Redo an edit of the maze"
    run: RunHandle

    def __init__(self, run: RunHandle, parent: QObject) -> None:
        super().__init__(run, parent)
        self.tool = "watch"
        self._hovered: MazePart | None = None
        self._pointer: Point | None = None
        self._pressed: Point | None = None
        self.follow(find_maze(run.record.current.settings["world"]["map"]))
        run.advanced.connect(self._follow_run)

    def pending(self) -> Maze | None:
        """The edited maze, or None if the robots on stage have already driven in it."""
        maze = self.draft or self.drawing
        return None if maze == getattr(self.run.replay, "maze", maze) else maze

    def choose(self, tool: str) -> None:
        self.tool = tool
        self._hovered = self._pointer = None
        self.changed.emit()

    def turn_start(self, degrees: float) -> None:
        self.commit(replace(self.drawing, heading=degrees))

    def clear(self) -> None:
        """Leave only four walls, around the floor."""
        left, top, width, height = self.drawing.floor
        walls = rectangle(left, top, left + width, top + height)
        self.commit(replace(self.drawing, walls=walls), "clear")

    def press(self, plan: FloorPlan, at: QPointF) -> None:
        self.move(plan, at)
        self._pressed = self._pointer

    def move(self, plan: FloorPlan, at: QPointF) -> None:
        if self.tool == "watch":
            return
        maze, point, reach = self.drawing, plan.place(at), look.px(REACH) / plan.scale
        on_floor = paint.inset(plan.box, -2 * look.px(REACH)).contains(at)
        self._pointer = point if on_floor or self._pressed else None
        if self._pressed is None:
            find = _nearest_wall if self.tool == "erase" else _part_at
            self._hovered = find(maze, point, reach) if self.tool != "draw" else None
        elif self.tool == "draw":
            a, b = _snapped(maze, self._pressed, reach), _snapped(maze, point, reach)
            self.drag_to(maze if a == b else replace(maze, walls=(*maze.walls, (*a, *b))))
        elif self.tool == "move" and self._hovered:
            self.drag_to(_dragged(maze, self._hovered, self._pressed, point, reach))
        self.changed.emit()

    def release(self, plan: FloorPlan, at: QPointF) -> None:
        if self._pressed is None:
            return
        self.move(plan, at)
        if self.tool == "erase" and self._hovered:
            walls, number = self.drawing.walls, self._hovered.number
            self.drag_to(replace(self.drawing, walls=walls[:number] + walls[number + 1 :]))
        self.end_drag()

    def cancel_drag(self) -> None:
        self._hovered = self._pressed = None
        super().cancel_drag()

    def cursor(self) -> Qt.CursorShape:
        if self.tool == "draw" and self._pointer:
            return Qt.CursorShape.CrossCursor
        if self._hovered:
            moving = self.tool == "move"
            return Qt.CursorShape.SizeAllCursor if moving else Qt.CursorShape.PointingHandCursor
        return Qt.CursorShape.ArrowCursor

    def draw(self, painter: QPainter, plan: FloorPlan) -> None:
        """Highlight what the mouse would pick up, or where a wall would end."""
        if self.tool == "watch":
            return
        maze, part = self.draft or self.drawing, self._hovered
        colour = "bad" if self.tool == "erase" or _refusal(maze) else "accent"
        if self.tool == "move":
            x, y = plan.pixels(maze.ends.reshape(-1, 2)).T
            paint.dots(painter, x, y, "accent", 9)
        if self.tool == "draw" and self._pointer:
            spot = _snapped(self.drawing, self._pointer, look.px(REACH) / plan.scale)
            paint.mark(painter, plan.point(spot), "dot", colour, look.px(11))
        if part and part.kind == "wall":
            painter.setPen(look.pen(colour, plan.wall_width / look.scale + 3))
            painter.drawLine(*map(plan.point, maze.ends[part.number]))
        elif part and part.kind == "corner":
            paint.mark(painter, plan.point(_corner(maze, part.number)), "ring", colour, look.px(20))
        elif part:
            at = plan.point(getattr(maze, part.kind))
            paint.mark(painter, at, "ring", colour, 2 * plan.robot_radius + look.px(12))

    def settings_for(self, maze: Maze) -> dict[str, Any]:
        return {"map": write_maze(maze)}

    def checked(self, maze: Maze) -> Maze:
        if refusal := _refusal(maze):
            raise InputError(refusal)
        return maze

    def send(self, settings: dict[str, Any]) -> None:
        """Send the maze to the run. If paused, run one generation to show it in the new maze."""
        super().send(settings)
        if not self.run.playing and isinstance(self.run.replay, GenerationReplay):
            self.run.step()

    def commit_file(self, path: Path) -> None:
        """Open a maze file, which may also choose the robot. Undo restores only the maze."""
        settings = settings_from_file(self.run.record.spec.model("world"), "map", path)
        self.commit(find_maze(settings["map"]), "open", settings)

    def _follow_run(self) -> None:
        assert self.run.latest is not None
        self.follow(find_maze(self.run.latest.spec.settings["world"]["map"]))


def _refusal(maze: Maze) -> str:
    if blocking_wall(maze) is not None:
        return "That would put the start inside a wall. Leave room for the robot."
    if len(maze.walls) > MAX_WALLS:
        return f"A maze has at most {MAX_WALLS:,} walls."
    if np.abs([*maze.ends.ravel(), *maze.start, *maze.goal]).max() > MAX_COORDINATE:
        return f"A maze reaches at most {MAX_COORDINATE:,} cm from its origin."
    return ""


def _nearest_wall(maze: Maze, point: Point, reach: float) -> MazePart | None:
    """The wall under a point, if any."""
    distances = maze.clearances(point)
    return MazePart("wall", int(distances.argmin())) if (distances <= reach).any() else None


def _part_at(maze: Maze, point: Point, reach: float) -> MazePart | None:
    """What a click at a point would pick up."""
    if math.dist(point, maze.start) <= max(reach, RADIUS):
        return MazePart("start")
    if math.dist(point, maze.goal) <= max(reach, RADIUS):
        return MazePart("goal")
    number = _nearest_corner(maze, point, reach)
    return _nearest_wall(maze, point, reach) if number is None else MazePart("corner", number)


def _snapped(maze: Maze, point: Point, reach: float) -> Point:
    """Move a point to a nearby corner, so that walls join, or else to an edge or the grid."""
    if (number := _nearest_corner(maze, point, reach)) is not None:
        return _corner(maze, number)
    left, top, width, height = maze.floor

    def along(value: float, *edges: float) -> float:
        return next((edge for edge in edges if abs(value - edge) <= reach), _on_grid(value))

    return along(point[0], left, left + width), along(point[1], top, top + height)


def _dragged(maze: Maze, part: MazePart, since: Point, to: Point, reach: float) -> Maze:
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
        ends[(ends == _corner(maze, part.number)).all(axis=-1)] = _snapped(maze, to, reach)
    return replace(maze, walls=tuple((*a, *b) for a, b in ends.tolist()))


def _on_grid(value: float) -> float:
    return GRID * round(value / GRID)


def _corner(maze: Maze, number: int) -> Point:
    """Corners 2n and 2n + 1 are the ends of wall n."""
    x, y = maze.ends.reshape(-1, 2)[number].tolist()
    return x, y


def _nearest_corner(maze: Maze, point: Point, reach: float) -> int | None:
    distances = np.hypot(*(maze.ends.reshape(-1, 2) - point).T)
    return int(distances.argmin()) if (distances <= reach).any() else None
