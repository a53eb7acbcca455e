"""The built-in mazes.

`medium` and `hard` are those of Lehman and Stanley (2011), "Abandoning objectives: evolution
through the search for novelty alone". `wall` is the lecture's 10 x 10 arena, at 20 cm a unit.
"""

from functools import lru_cache

from sim.records.maze import USUAL_TICKS, Maze, chain, rectangle
from sim.records.maze_file import read_maze

MAPS = {
    "hook": Maze(
        (*rectangle(0, 0, 240, 240), *chain((180, 240), (180, 60), (60, 60), (60, 180))),
        start=(150, 210),
        goal=(210, 210),
    ),
    "open": Maze(rectangle(0, 0, 200, 200), (30, 170), (170, 30)),
    "wall": Maze((*rectangle(0, 0, 200, 200), (80, 200, 80, 80)), (20, 160), (130, 130)),
    "medium": Maze(
        (
            *chain((293, 7), (289, 130), (6, 134), (8, 5), (292, 7)),
            (241, 130, 58, 65),
            (114, 7, 73, 42),
            (130, 91, 107, 46),
            (196, 8, 139, 51),
            (219, 122, 182, 63),
            (267, 9, 214, 63),
            (271, 129, 237, 88),
        ),
        start=(30, 22),
        goal=(270, 100),
    ),
    "hard": Maze(
        (
            *chain((41, 5), (3, 8), (4, 49), (7, 202), (195, 198), (186, 8), (39, 5)),
            (4, 49, 57, 53),
            (56, 54, 56, 157),
            (57, 106, 158, 162),
            (77, 201, 108, 164),
            (6, 80, 33, 121),
            (192, 146, 87, 91),
            (56, 55, 133, 30),
        ),
        start=(36, 184),
        goal=(31, 20),
    ),
}
PUBLISHED = ("medium", "hard")  # Lehman and Stanley's, made for the robot with sensors


@lru_cache(maxsize=8)
def find_maze(name_or_text: str) -> Maze:
    """A built-in maze by its name, or the maze that a file's text describes."""
    return MAPS.get(name_or_text) or read_maze(name_or_text)


def name_of(maze: Maze) -> str | None:
    """The name of the built-in maze that equals this one, however its walls are listed."""
    return next((name for name, known in MAPS.items() if _layout(known) == _layout(maze)), None)


def meant_for_sensors(maze: Maze) -> bool:
    """Whether a maze is a version of a published one, or has a time limit of its own.

    A limit of 400 ticks tells nothing, because every maze that the editor saves has one.
    """
    published = any((maze.start, maze.goal) == (MAPS[n].start, MAPS[n].goal) for n in PUBLISHED)
    return published or maze.ticks != USUAL_TICKS


def _layout(maze: Maze) -> object:
    walls = {frozenset((wall[:2], wall[2:])) for wall in maze.walls}
    return walls, maze.start, maze.goal, maze.heading % 360, maze.ticks
