"""Maze files, as Lehman and Stanley's programs and their descendants write them.

A file starts with one to four lines of one number each: the last is the number of walls, and the
one before it the ticks allowed. Then come the start (x y), the heading, the goal (x y), an optional
point that is ignored, and a line for each wall (x1 y1 x2 y2). `#` starts a comment.
"""

import math
import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

from algorithms.api import InputError
from sim.records.maze import RADIUS, USUAL_TICKS, Maze

MAX_WALLS = 2000
MAX_TICKS = 2000
MAX_COORDINATE = 10_000
_MAX_LINES = MAX_WALLS + 9  # one more than the longest header and the most walls
_COMMA_IN_DIGITS = re.compile(r"(?<=\d),(?=\d)")


class _Line(NamedTuple):
    number: int
    values: tuple[float, ...]

    def error(self, reason: str) -> InputError:
        return InputError(f"line {self.number}: {reason}.")


def read_maze(text: str) -> Maze:
    """Read the text of a maze file, or raise an `InputError` that names the faulty line."""
    lines = list(islice(_lines(text), _MAX_LINES))
    if not lines:
        raise InputError("line 1: there is no maze here, only words and blank lines.")
    singles = next((i for i, line in enumerate(lines) if len(line.values) != 1), len(lines))
    if not singles:
        raise lines[0].error("a maze begins with the number of walls, on a line of its own")
    if singles > 4:
        raise lines[4].error("expected the start (x y), after at most four single numbers")
    count = _whole(lines[singles - 1], "the number of walls", MAX_WALLS)
    ticks = _whole(lines[singles - 2], "the number of ticks", MAX_TICKS) if singles > 1 else 0
    start = _expect(lines, singles, "the start (x y)", 2)
    heading = _expect(lines, singles + 1, "the heading (degrees)", 1)
    goal = _expect(lines, singles + 2, "the goal (x y)", 2)
    first = singles + 3
    if first < len(lines) and len(lines[first].values) == 2:
        first += 1
    walls = [_expect(lines, i, "a wall (x1 y1 x2 y2)", 4) for i in range(first, len(lines))]
    if len(lines) == _MAX_LINES:
        raise lines[first + MAX_WALLS].error(f"a maze has at most {MAX_WALLS:,} walls")
    if len(walls) != count:
        reason = f"the number of walls is given as {count:,}, but the file has {len(walls):,}"
        raise lines[singles - 1].error(reason)
    ends = tuple((x1, y1, x2, y2) for _, (x1, y1, x2, y2) in walls)
    (x, y), (goal_x, goal_y) = start.values, goal.values
    maze = Maze(ends, (x, y), (goal_x, goal_y), heading.values[0], ticks or USUAL_TICKS)
    if (wall := blocking_wall(maze)) is not None:
        raise start.error(
            f"the start is inside the wall on line {walls[wall].number}: "
            f"the robot needs {RADIUS:g} clear on every side"
        )
    return maze


def write_maze(maze: Maze) -> str:
    """The text of a maze file, with every optional line and no comments, for other programs."""
    header = (0,), (maze.ticks,), (len(maze.walls),)
    rows = [*header, maze.start, (maze.heading,), maze.goal, maze.goal, *maze.walls]
    return "".join(" ".join(str(v).removesuffix(".0") for v in row) + "\n" for row in rows)


def blocking_wall(maze: Maze) -> int | None:
    """The index of the first wall that the robot would overlap at the start, if any."""
    overlaps = maze.clearances(maze.start) < RADIUS
    return int(overlaps.argmax()) if overlaps.any() else None


def _lines(text: str) -> Iterator[_Line]:
    contents = [line.partition("#")[0].strip() for line in re.split(r"\r\n?|\n", text)]
    # A spreadsheet that writes 1,5 for one and a half puts semicolons or tabs between its cells.
    decimal_commas = any(
        _COMMA_IN_DIGITS.search(content) and re.search(r"[;\t]", content.rstrip(";"))
        for content in contents
    )
    # Any lines before the first digit are a title.
    numbered = dropwhile(lambda line: not re.search(r"\d", line[1]), enumerate(contents, 1))
    for number, content in numbered:
        words = _words(content.replace("−", "-"), number, decimal_commas)
        if values := tuple(_number(word, number) for word in words):
            yield _Line(number, values)


def _words(content: str, line: int, decimal_commas: bool) -> list[str]:
    if decimal_commas:
        thousands = r"\." if ";" in content else "[.,]"
        if unclear := re.search(rf"\b[1-9]\d?{thousands}\d{{3}}\b", content):
            raise InputError(
                f"line {line}: {unclear[0]} could be thousands or a decimal. Write thousands "
                "without a separator, and give a decimal one more 0."
            )
        content = _COMMA_IN_DIGITS.sub(".", content)
    elif _COMMA_IN_DIGITS.search(content) and re.search(r'[\s"]', content):
        raise InputError(f"line {line}: write decimals with a point, not a comma.")
    return re.findall(r'[^\s,;"]+', content)


def _number(word: str, line: int) -> float:
    try:
        value = float(word)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"line {line}: {word[:30]!r} is not a number. Start a comment with #.")
    return value


def _whole(line: _Line, what: str, most: int) -> int:
    (value,) = line.values
    if not (value.is_integer() and 0 <= value <= most):
        raise line.error(f"{what} must be a whole number from 0 to {most:,}, not {value:,.10g}")
    return int(value)


def _expect(lines: list[_Line], index: int, what: str, size: int) -> _Line:
    """The line at `index`, which must exist and have `size` numbers."""
    if index >= len(lines):
        raise lines[-1].error(f"the file ends here, without {what}")
    line = lines[index]
    if (found := len(line.values)) != size:
        raise line.error(f"expected {what}, but found {found} number{'' if found == 1 else 's'}")
    if max(map(abs, line.values)) > MAX_COORDINATE:
        raise line.error(f"numbers must lie between -{MAX_COORDINATE:,} and {MAX_COORDINATE:,}")
    return line
