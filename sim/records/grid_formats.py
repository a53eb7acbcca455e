"""Recognises maps from other courses and tools, and works out their legend or what they lack."""

import re
from collections import Counter
from typing import NamedTuple

from sim.records.grid import CLIFF, FLOOR, GOAL, PIT, START, WALL
from sim.records.grid_rows import BLANK, FLOORS, NUMBER, MapRow

USUAL = {kind: kind for kind in (START, GOAL, PIT, CLIFF)}
USUAL |= dict.fromkeys(FLOORS, FLOOR) | dict.fromkeys("#%@█", WALL)
_MOVING_AI = re.compile(r"type\s+\w+\s+height\s+\d+\s+width\s+\d+\s+map", re.IGNORECASE)
_POSTS = re.compile(r"\s*[o+.](?:(?:-{1,4}| {1,4})[o+.])+\s*")  # such as o---o   o


class Legend(NamedTuple):
    """The kind of cell that each mark stands for."""

    cells: dict[str, str]
    remark: str = ""  # added to the error message if the goal turns out to be unreachable


def refuse_micromouse(lines: list[str]) -> None:
    if any("--" in line and _POSTS.fullmatch(line) for line in lines):
        raise ValueError(
            "this is a micromouse maze, whose thin walls lie between its cells. The grid needs "
            "walls that fill a cell: draw each post and wall as #, and mark S and G."
        )


def without_header(lines: list[str]) -> tuple[list[str], Legend | None]:
    """If the map is in MovingAI's format, blank out its header and return its legend too."""
    header = [number for number, line in enumerate(lines) if line.strip()][:4]
    if not _MOVING_AI.fullmatch(" ".join(lines[number].strip() for number in header)):
        return lines, None
    rest = lines[header[-1] + 1 :]
    marks = Counter("".join(rest))
    if marks[START] != 1 or not marks[GOAL]:
        raise ValueError(
            "this is a MovingAI map, which marks no start and no goal. Put S in exactly one "
            "cell and G in another. Its own S, a swamp, must become a . first."
        )
    return [""] * (header[-1] + 1) + rest, Legend(USUAL | dict.fromkeys("OTW", WALL))


def legend_for(rows: list[MapRow]) -> Legend:
    """Work out a map's legend from the marks that it uses."""
    marks = Counter(cell.upper() for row in rows for cell in row.marks)
    if marks["%"] and marks["P"] and not marks[START]:
        return _pacman_legend(marks)
    if marks["A"] and marks["B"] and not (marks[START] or marks[GOAL]):
        return Legend(USUAL | {"A": START, "B": GOAL})  # as in Harvard's CS50
    if any(NUMBER.fullmatch(mark) for mark in marks):
        _refuse_labels(rows)
        return _number_legend(marks, any(BLANK in row.cells for row in rows))
    return Legend(USUAL)


def _pacman_legend(marks: Counter[str]) -> Legend:
    if any(marks[ghost] for ghost in "G1234"):
        raise ValueError(
            "this is a Pacman layout with ghosts, and the grid has none. Take them out, and "
            "leave one dot as the goal."
        )
    if marks["."] != 1:
        raise ValueError(
            f"this is a Pacman layout with {marks['.']} dots to eat, and the grid cannot keep "
            "count of what is eaten. Leave one dot as the goal."
        )
    return Legend({"%": WALL, "P": START, ".": GOAL, "O": FLOOR})


def _number_legend(marks: Counter[str], has_blanks: bool) -> Legend:
    """Numbers are exits' rewards, unless they stand for floor and wall."""
    numbers = {mark for mark in marks if NUMBER.fullmatch(mark)}
    binary = numbers <= {"0", "1"}
    if numbers == marks.keys():
        what = "0s and 1s" if binary else "numbers"
        raise ValueError(
            f"this is a sheet of {what}, which marks no start and no goal. Put S in one cell "
            "and G in another, with 0 for floor and 1 for wall."
        )
    if any(marks[floor] for floor in FLOORS):
        return Legend(USUAL)
    if binary and marks["0"] and (marks[GOAL] or not has_blanks):
        remark = " In a sheet of 0s and 1s, 0 is floor and 1 is wall."
        return Legend(USUAL | {"0": FLOOR, "1": WALL}, remark)
    if marks["0"] and not has_blanks:
        raise ValueError(
            "0 may be floor or an exit that pays nothing. Write . for floor, or +0 for the exit."
        )
    if binary and marks[GOAL] and not marks[WALL]:
        raise ValueError("1 may be a wall or an exit's reward. Write # for a wall, or +1.")
    return Legend(USUAL)


def _refuse_labels(rows: list[MapRow]) -> None:
    """Refuse a table's column or row numbers, which would otherwise be read as exits."""
    rows = [row for row in rows if row.marks]
    top, side = rows[0].marks, [row.cells[0] for row in rows if row.cells[0]]
    for labels, place in ((top, f"line {rows[0].line}"), (side, "the first column")):
        counts = ([str(first + n) for n in range(len(labels))] for first in (0, 1))
        long_enough = len(labels) > 2 or (len(labels) == 2 and rows[0].cells[0] == BLANK)
        if long_enough and labels in counts:
            raise ValueError(
                f"{place} counts {', '.join(labels[:3])}, as a table's labels do. Delete it, "
                "or give each number a + if they are exits."
            )
