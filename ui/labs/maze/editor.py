"""Turns the mouse into edits of the maze, which the run takes up at once."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QPainter

from algorithms.api import InputError
from app.catalog.setting_files import settings_from_file
from app.storage.atomic import write_whole
from app.storage.replaced import keep_copy
from sim.records.maze import GenerationReplay, Maze, Point
from sim.records.maze_file import MAX_COORDINATE, MAX_WALLS, blocking_wall, read_maze, write_maze
from sim.records.maze_maps import find_maze
from ui.kit import paint
from ui.kit.dialogs import saved_words
from ui.kit.drawings import Drawings
from ui.kit.edit_history import EditHistory
from ui.kit.theme import look
from ui.labs.maze import edits
from ui.labs.maze.edits import Part
from ui.labs.maze.plan import Plan
from ui.run.handle import RunHandle

REACH = 9
"""How near the mouse must be to something, in pixels at scale 1."""


def wall_count(maze: Maze) -> str:
    """Such as `7 walls`."""
    return f"{len(maze.walls):,} wall{'s' * (len(maze.walls) != 1)}"


DRAWINGS = Drawings("mazes", write_maze, read_maze, wall_count)


class Editor(QObject):
    """With the tool `watch`, the mouse does nothing."""

    changed = Signal()
    maze: Maze
    """As of the last finished edit."""

    def __init__(self, run: RunHandle, parent: QObject) -> None:
        super().__init__(parent)
        self.run = run
        self.history = EditHistory.of_page(DRAWINGS, run)
        self.tool = "watch"
        self._hovered: Part | None = None
        self._pointer: Point | None = None
        self._pressed: Point | None = None
        self._draft: Maze | None = None
        self._setting: str = run.record.current.settings["world"]["map"]
        """As the run last reported it."""
        self._unanswered: list[str] = []
        """Edits on their way to the run."""
        self._adopt(find_maze(self._setting))
        run.advanced.connect(self._follow_run)

    def pending(self) -> Maze | None:
        """The maze, if it is not the one that the robots on stage drove in."""
        maze = self._draft or self.maze
        return None if maze == getattr(self.run.replay, "maze", maze) else maze

    def choose(self, tool: str) -> None:
        """Take up `watch`, `draw`, `move` or `erase`."""
        self.tool, self._hovered, self._pointer = tool, None, None
        self.changed.emit()

    def commit(self, maze: Maze, step: str = "edit") -> None:
        """Run in this maze from now on, or say why not."""
        if refusal := _refusal(maze):
            self.run.said.emit(refusal)
        elif maze != self.maze:
            self.history.edit(maze, step)
            self._run_in(maze)
        self.changed.emit()

    def turn_start(self, degrees: float) -> None:
        self.commit(replace(self.maze, heading=degrees))

    def clear(self) -> None:
        self.commit(edits.emptied(self.maze), "clear")

    def undo(self) -> None:
        if maze := self.history.undo():
            self._run_in(maze)

    def redo(self) -> None:
        if maze := self.history.redo():
            self._run_in(maze)

    def open(self, path: Path) -> None:
        """Take up a maze file, with the robot that it brings. Undo brings back the walls."""
        try:
            brought = settings_from_file(self.run.record.spec.model("world"), "map", path)
        except InputError as error:
            self.run.said.emit(str(error))
            return
        maze = find_maze(brought["map"])
        if maze != self.maze:
            self.history.edit(maze, "open")
        self._run_in(maze, brought)

    def save(self, path: Path) -> None:
        try:
            copy = keep_copy(path)
            write_whole(path, write_maze(self.maze))
        except InputError as error:
            self.run.said.emit(str(error))
        else:
            self.run.said.emit(saved_words(path, copy))

    def press(self, plan: Plan, at: QPointF) -> None:
        self.move(plan, at)
        if self._pointer is not None:
            self._pressed = self._pointer

    def move(self, plan: Plan, at: QPointF) -> None:
        if self.tool == "watch":
            return
        maze, point, reach = self.maze, plan.place(at), look.px(REACH) / plan.scale
        margin = 2 * look.px(REACH)
        on_floor = plan.box.adjusted(-margin, -margin, margin, margin).contains(at)
        self._pointer = point if on_floor or self._pressed else None
        if self._pressed is None:
            find = edits.nearest_wall if self.tool == "erase" else edits.part_at
            self._hovered = find(maze, point, reach) if self.tool != "draw" else None
        elif self.tool == "draw":
            ends = (edits.snapped(maze, end, reach) for end in (self._pressed, point))
            self._draft = edits.with_wall(maze, *ends)
        elif self.tool == "move" and self._hovered:
            self._draft = edits.dragged(maze, self._hovered, self._pressed, point, reach)
        self.changed.emit()

    def release(self, plan: Plan, at: QPointF) -> None:
        if self._pressed is None:
            return
        self.move(plan, at)
        draft, self._draft, self._pressed = self._draft, None, None
        if self.tool == "erase" and self._hovered:
            draft = edits.without_wall(self.maze, self._hovered.number)
        self._hovered = None
        self.commit(draft or self.maze)

    def cursor(self) -> Qt.CursorShape:
        if self.tool == "draw" and self._pointer:
            return Qt.CursorShape.CrossCursor
        if self._hovered:
            moving = self.tool == "move"
            return Qt.CursorShape.SizeAllCursor if moving else Qt.CursorShape.PointingHandCursor
        return Qt.CursorShape.ArrowCursor

    def draw(self, painter: QPainter, plan: Plan) -> None:
        """Show what the mouse would take hold of, or where a wall would end."""
        maze, part = self._draft or self.maze, self._hovered
        if self.tool == "watch":
            return
        colour = "bad" if self.tool == "erase" or _refusal(maze) else "accent"
        if self.tool == "move":
            corners = plan.pixels(maze.ends.reshape(-1, 2))
            paint.dots(painter, corners[:, 0], corners[:, 1], "accent", 9)
        if self.tool == "draw" and self._pointer:
            spot = edits.snapped(self.maze, self._pointer, look.px(REACH) / plan.scale)
            paint.mark(painter, plan.point(spot), "dot", colour, look.px(11))
        if part and part.kind == "wall":
            painter.setPen(look.pen(colour, plan.wall_width / look.scale + 3))
            painter.drawLine(*map(plan.point, maze.ends[part.number]))
        elif part and part.kind == "corner":
            at = plan.point(maze.ends.reshape(-1, 2)[part.number])
            paint.mark(painter, at, "ring", colour, look.px(20))
        elif part:
            at = plan.point(getattr(maze, part.kind))
            paint.mark(painter, at, "ring", colour, 2 * plan.robot_radius + look.px(12))

    def _run_in(self, maze: Maze, settings: dict[str, Any] | None = None) -> None:
        settings = settings or {"map": write_maze(maze)}
        self._take(maze)
        self._unanswered.append(settings["map"])
        self.run.set("world", settings)
        if not self.run.playing and isinstance(self.run.replay, GenerationReplay):
            self.run.step()

    def _take(self, maze: Maze) -> None:
        self.maze = maze
        self._hovered = self._pressed = self._draft = None
        self.changed.emit()

    def _follow_run(self) -> None:
        """Opening a file from the form, or rewinding, changes the maze as well."""
        assert self.run.latest is not None
        setting = self.run.latest.spec.settings["world"]["map"]
        if setting in self._unanswered:
            del self._unanswered[: self._unanswered.index(setting) + 1]
        elif setting != self._setting:
            self._adopt(find_maze(setting))
        self._setting = setting

    def _adopt(self, maze: Maze) -> None:
        self.history.arrive(maze)
        self._take(maze)


def _refusal(maze: Maze) -> str:
    if blocking_wall(maze) is not None:
        return "That would put the start inside a wall. Leave room for the robot."
    if len(maze.walls) > MAX_WALLS:
        return f"A maze has at most {MAX_WALLS:,} walls."
    if np.abs([*maze.ends.ravel(), *maze.start, *maze.goal]).max() > MAX_COORDINATE:
        return f"A maze reaches at most {MAX_COORDINATE:,} cm from its origin."
    return ""
