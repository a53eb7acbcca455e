"""Reads a grid's map from text, and checks that it makes sense."""

import re
from functools import lru_cache

import numpy as np

from sim.records.grid import FLOOR, GOAL, MAX_REWARD, MAX_SIDE, START, WALL, GridMap, exit_kind
from sim.records.grid_formats import legend_for, refuse_micromouse, without_header
from sim.records.grid_rows import BLANK, NUMBER, MapRow, rows_of

KEY = ". or F floor, # wall, S start, G goal, H pit, C cliff, or a number for an exit worth that"
MAX_LINES = 20_000  # enough for a list of the largest map with a cell on each line
MAX_MARKS = 200_000


@lru_cache(maxsize=16)
def read_map(text: str) -> GridMap:
    """A map from its text. A `ValueError` says what is wrong."""
    lines = text.splitlines()
    if len(lines) > MAX_LINES or len("".join(text.split())) > MAX_MARKS:
        raise ValueError(f"the text is too long for a map of {MAX_SIDE} × {MAX_SIDE} cells.")
    refuse_micromouse(lines)
    lines, header_legend = without_header(lines)
    rows = rows_of(lines)
    if not any(row.marks for row in rows):
        raise ValueError(f"the map is empty. Write a row on each line: {KEY}.")
    legend = header_legend or legend_for(rows)
    grid = _grid(_rectangle([_translated(row, legend.cells) for row in rows]))
    if np.isinf(grid.steps_from(START)[grid.where(GOAL)]).all():
        hint = " Each number is an exit, which ends the episode." if grid.prizes else ""
        raise ValueError(
            "the goal is unreachable: walls, pits or cliffs block every way from the start."
            + (legend.remark or hint)
        )
    return grid


def _translated(row: MapRow, legend: dict[str, str]) -> MapRow:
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


def _rectangle(rows: list[MapRow]) -> list[MapRow]:
    """Cut off the blank margins around the map, and make its rows equally long."""
    marked = [index for index, row in enumerate(rows) if row.marks]
    columns = [column for row in rows for column, cell in enumerate(row.cells) if cell]
    left, right = min(columns), max(columns) + 1
    inside = [row._replace(cells=row.cells[left:right]) for row in rows[marked[0] : marked[-1] + 1]]
    written_cells = {cell for row in inside if row.marks for cell in row.cells}
    if BLANK in written_cells or FLOOR not in written_cells:
        inside = _with_blank_floor(inside, right - left)
        _refuse_open_margins(rows, inside, marked, left, right)
    else:
        inside = _with_written_floor(inside)
    for count, row in enumerate(inside, start=1):
        if max(count, len(row.cells)) > MAX_SIDE:
            raise ValueError(f"line {row.line} takes the map past {MAX_SIDE} × {MAX_SIDE} cells.")
    return inside


def _with_written_floor(rows: list[MapRow]) -> list[MapRow]:
    """Where floor is written out, rows must be equally long, and empty lines are skipped."""
    for row in rows:
        if row.separated and not row.marks:
            raise _unclear_row(row.line)
        if row.marks and len(row.cells) != len(rows[0].cells):
            raise ValueError(
                f"line {row.line} has a row of {len(row.cells)} cells, but the first row has "
                f"{len(rows[0].cells)}. Every row must be as long. "
                "Write floor as . and not as a gap."
            )
    return [row for row in rows if row.marks]


def _with_blank_floor(rows: list[MapRow], width: int) -> list[MapRow]:
    """Pad short rows with floor, since editors and spreadsheets drop the blanks at a line's end."""
    if all(row.separated for row in rows[::2]) and not any(row.cells for row in rows[1::2]):
        rows = [row for row in rows if row.cells or row.separated]  # a sheet with doubled line ends
    for row in rows:
        if not (row.marks or row.separated or len(row.cells) == width):
            raise _unclear_row(row.line)
    width = min(width, MAX_SIDE + 1)
    return [row._replace(cells=row.cells + [BLANK] * (width - len(row.cells))) for row in rows]


def _unclear_row(number: int) -> ValueError:
    return ValueError(
        f"line {number} is blank, so it may be a row of floor or only a gap. "
        "Write its floor as . or delete the line."
    )


def _refuse_open_margins(
    rows: list[MapRow], inside: list[MapRow], marked: list[int], left: int, right: int
) -> None:
    """Refuse a blank margin that may be floor. Behind a solid wall it can only be padding."""
    beyond = [len(rows[index].cells) > right for index in marked]
    above, below = rows[: marked[0]], rows[marked[-1] + 1 :]

    def holds_a_row(margin: list[MapRow]) -> bool:
        return any(row.separated or len(row.cells) >= right for row in margin)

    for side, is_blank, edge in (
        ("above", holds_a_row(above), inside[0].cells),
        ("below", holds_a_row(below), inside[-1].cells),
        ("left of", left > 0, [row.cells[0] for row in inside]),
        ("right of", all(beyond), [row.cells[-1] for row in inside]),
    ):
        if is_blank and set(edge) != {WALL}:
            blanks = "blank cells" if inside[0].separated else "spaces"
            raise ValueError(
                f"the {blanks} {side} the map may be floor or only padding. "
                "Delete them, or write a . in the outermost to keep them."
            )


def _grid(rows: list[MapRow]) -> GridMap:
    kinds: list[str] = []
    prizes: dict[int, float] = {}
    for row in rows:
        if START in row.cells and kinds.count(START) + row.cells.count(START) > 1:
            raise ValueError(f"line {row.line} has a second start. A map has exactly one S.")
        for cell in row.cells:
            if NUMBER.fullmatch(cell):
                prizes[len(kinds)] = reward = _reward(cell, row.line)
                kinds.append(exit_kind(reward))
            else:
                kinds.append(FLOOR if cell == BLANK else cell)
    if START not in kinds:
        raise ValueError("the map has no start. Mark one cell with S.")
    if GOAL not in kinds:
        raise ValueError("the map has no goal. Mark at least one cell with G, or a number above 0.")
    return GridMap.of("".join(kinds), len(rows[0].cells), prizes)


def _reward(cell: str, line: int) -> float:
    # In a number such as 1,500 or 1.500, the mark may be for thousands.
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3}|\.\d\d0)", cell):
        mark, name = (",", "comma") if "," in cell else (".", "point")
        raise ValueError(
            f"line {line} has {cell}, whose {name} may mark decimals or thousands. "
            f"Write {float(cell.replace(',', '.')):g} or {cell.replace(mark, '')}."
        )
    reward = float(cell.replace(",", ".")) + 0.0  # adding 0 turns -0 into 0
    if abs(reward) > MAX_REWARD:
        raise ValueError(f"line {line} has {cell[:20]}. An exit pays ±{MAX_REWARD} at most.")
    return reward
