"""Reads a grid's map from text, and checks that it makes sense."""

import re
from functools import lru_cache

from sim.records.grid import (
    CLIFF,
    FLOOR,
    GOAL,
    MAX_REWARD,
    MAX_SIDE,
    MOVES,
    PIT,
    START,
    WALL,
    GridMap,
    exit_worth,
)
from sim.records.grid_formats import legend_for, refuse_other_kinds, without_header
from sim.records.grid_rows import BLANK, NUMBER, Row, rectangle, rows_of

KEY = ". or F floor, # wall, S start, G goal, H pit, C cliff, or a number for an exit worth that"
MAX_LINES = 20_000
"""A list with a cell on each line is shorter than this."""
MAX_MARKS = 200_000


@lru_cache(maxsize=16)
def read_map(text: str) -> GridMap:
    """A map from its text. A `ValueError` says what is wrong."""
    lines = text.splitlines()
    if len(lines) > MAX_LINES or len("".join(text.split())) > MAX_MARKS:
        raise ValueError(f"the text is too long for a map of {MAX_SIDE} × {MAX_SIDE} cells.")
    refuse_other_kinds(lines)
    lines, own_legend = without_header(lines)
    rows = rows_of(lines)
    if not any(row.marks for row in rows):
        raise ValueError(f"the map is empty. Write a row on each line: {KEY}.")
    legend = legend_for(rows, own_legend)
    grid = _grid(rectangle([_translated(row, legend.cells) for row in rows]))
    if not any(grid.cells[state] == GOAL for state in reach(grid, (grid.start,))):
        numbers = " Each number is an exit, which ends the episode." * bool(grid.prizes)
        raise ValueError(
            "the goal is unreachable: walls, pits or cliffs block every way from the start."
            + (legend.remark or numbers)
        )
    return grid


def _translated(row: Row, legend: dict[str, str]) -> Row:
    """A row in the grid's own letters, with its blanks and its numbers left as they are."""
    for cell in row.marks:
        if cell.upper() in legend:
            continue
        if not NUMBER.fullmatch(cell):
            raise ValueError(
                f"line {row.line} has {cell[:20]!r}, which is not a cell. Valid: {KEY}."
            )
        if row.packed:
            raise ValueError(
                f"line {row.line} has the digit {cell} among other cells. For an exit with its "
                "own reward, put a space between all the cells, as in S . . 10"
            )
    return row._replace(cells=[legend.get(cell.upper(), cell) for cell in row.cells])


def _grid(rows: list[Row]) -> GridMap:
    kinds: list[str] = []
    prizes: dict[int, float] = {}
    for row in rows:
        if START in row.cells and kinds.count(START) + row.cells.count(START) > 1:
            raise ValueError(f"line {row.line} has a second start. A map has exactly one S.")
        for cell in row.cells:
            if NUMBER.fullmatch(cell):
                prizes[len(kinds)] = reward = _reward(cell, row.line)
                kinds.append(exit_worth(reward))
            else:
                kinds.append(FLOOR if cell == BLANK else cell)
    if START not in kinds:
        raise ValueError("the map has no start. Mark one cell with S.")
    if GOAL not in kinds:
        raise ValueError("the map has no goal. Mark at least one cell with G, or a number above 0.")
    return GridMap.of("".join(kinds), len(rows[0].cells), prizes)


def _reward(cell: str, line: int) -> float:
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(
            f"line {line} has {cell}, whose comma may mark decimals or thousands. "
            f"Write {float(cell.replace(',', '.')):g} or {cell.replace(',', '')}."
        )
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}\.\d\d0", cell):  # a decimal needs no last zero
        raise ValueError(
            f"line {line} has {cell}, whose point may mark decimals or thousands. "
            f"Write {float(cell):g} or {cell.replace('.', '')}."
        )
    reward = float(cell.replace(",", ".")) + 0.0
    if abs(reward) > MAX_REWARD:
        raise ValueError(f"line {line} has {cell[:20]}. An exit pays ±{MAX_REWARD} at most.")
    return reward


@lru_cache(maxsize=16)
def reach(grid: GridMap, origins: tuple[int, ...]) -> dict[int, int]:
    """The fewest steps from any origin to each cell. A walk stops at a goal, pit or cliff."""
    (height, width), cells = grid.shape, "".join(grid.rows)
    steps, queue = dict.fromkeys(origins, 0), list(origins)
    for state in queue:
        if steps[state] and cells[state] in (GOAL, PIT, CLIFF):
            continue
        row, column = divmod(state, width)
        for down, right in MOVES:
            near = state + down * width + right
            inside = 0 <= row + down < height and 0 <= column + right < width
            if inside and cells[near] != WALL and near not in steps:
                steps[near] = steps[state] + 1
                queue.append(near)
    return steps
