"""Keeps every drawing as a maze file while it is made, so that none depends on being saved."""

import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from algorithms.api import InputError
from app.atomic import write_whole
from app.folders import home
from app.setting_files import read_text
from sim.records.maze import Maze
from sim.records.maze_file import read_maze, write_maze
from sim.records.maze_maps import name_of

LISTED = 12


def folder() -> Path:
    """Where the drawings lie. None is ever deleted."""
    return home("mazes")


class Drawings:
    """Steps of one kind that follow each other share a file, which holds the last of them.

    So undoing, erasing everything or going to another maze leaves the drawing before it whole.
    """

    def __init__(self) -> None:
        self._last: tuple[Maze, str] | None = None
        self._path = Path()

    def keep(self, before: Maze, after: Maze, step: str) -> None:
        """Write down what a step has made of a maze, unless that is a built-in one."""
        if name_of(after):
            self._last = None
            return
        if self._last != (before, step):
            self._path = folder() / f"{datetime.now():%Y-%m-%d %H.%M.%S} {uuid.uuid4().hex[:6]}.txt"
        with suppress(OSError):  # writing then fails, and says why
            self._path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self._path, write_maze(after))
        self._last = after, step


def newest() -> list[tuple[str, Maze]]:
    """The latest few drawings that differ, newest first, each with a title."""
    times = {}
    for path in folder().glob("*.txt"):
        with suppress(OSError):
            times[path] = path.stat().st_mtime_ns
    titles: dict[Maze, str] = {}
    for path in sorted(times, key=times.__getitem__, reverse=True):
        with suppress(InputError, OSError):  # something else that was put in the folder
            maze, when = read_maze(read_text(path)), datetime.fromtimestamp(times[path] / 1e9)
            titles.setdefault(maze, f"{when:%Y-%m-%d %H:%M}, {wall_count(maze)}")
        if len(titles) == LISTED:
            break
    return [(title, maze) for maze, title in titles.items()]


def wall_count(maze: Maze) -> str:
    """Such as `7 walls`."""
    return f"{len(maze.walls):,} wall{'s' * (len(maze.walls) != 1)}"
