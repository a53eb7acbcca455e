"""Cuts a map's text into rows of cells, whether it is typed, a spreadsheet or a program's list.

A blank cell is floor. If a blank could be either floor or layout, a `ValueError` says so.
"""

import csv
import math
import re
from itertools import pairwise
from typing import NamedTuple

from sim.records.grid import FLOOR

BLANK = ""
FLOORS = ".F_"
NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)
_TO_ASCII = str.maketrans("'“”‘’−–\u00a0", '"""""-- ')
_STRING = re.compile(r'"([^"]*)"')
_LIST = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_CELLS_FIRST = re.compile(r"(?:[sfghc._#%01]\s*){2,}(?!\S)")
_CELL_NAMES = {"floor", "wall", "start", "goal", "pit", "hole", "cliff", "empty"}


class MapRow(NamedTuple):
    """One row of a map, as it was written."""

    line: int
    cells: list[str]
    separated: bool = False  # whether commas or the like separate its cells
    packed: bool = False  # whether each character is a cell

    @property
    def marks(self) -> list[str]:
        """The cells that are not blank."""
        return [cell for cell in self.cells if cell]


def rows_of(lines: list[str]) -> list[MapRow]:
    """The rows in a map's lines, including blank rows but not a title."""
    numbered = _without_code([line.translate(_TO_ASCII) for line in lines])
    rows: list[MapRow] = []
    begun = False
    for number, line in numbered:
        row = _row(number, line)
        if not begun and _is_title(row.cells):
            rows.clear()
        else:
            rows.append(row)
            begun = begun or any(field.strip() for field in row.cells)
    return _cut_typed_rows(_unpack_strings(rows, lines))


def _without_code(lines: list[str]) -> list[tuple[int, str]]:
    """Each line with its number. If the text is a program's list, just the list's rows."""
    text = re.sub(r'\bb(?=")', "", "\n".join(lines))  # the b of b"..."
    text = re.sub(r'(?m)^ *(?:\w+ *= *)?"""\\?|"""$|^```\w*$', "", text)  # block quotes and fences
    if '"' in text:
        text = re.sub(r'(?m)(?<=[\],"]) +# \w[^"\n]*$', "", text)  # comments after a row
    start, end = text.find("["), text.rfind("]") + 1
    if start < 0 and text.lstrip().startswith("("):
        start, end = text.find("("), text.rfind(")") + 1
    before, after = text[:start].rstrip()[-1:], text[end:].lstrip()[:1]
    is_list = 0 <= start < end and before in "=(:" and after in ",;)}"  # either may be empty
    if not is_list:
        return list(enumerate(text.split("\n"), start=1))
    between_rows = _LIST.sub("", text[start:end])
    if re.sub(r"[\[\]()\s,;]", "", between_rows):
        raise ValueError(f"the list has {between_rows.strip('[]() ,')[:20]!r} between its rows.")
    return _list_rows(text, list(_LIST.finditer(text, start, end)))


def _list_rows(text: str, lists: list[re.Match[str]]) -> list[tuple[int, str]]:
    """If there are several lists, each is a row. A single list is cut at its line ends."""
    rows = []
    number, counted_to = 1, 0
    for match in lists:
        number += text.count("\n", counted_to, match.start())
        counted_to = match.start()
        # In a list, a blank string is certainly a cell of floor.
        inside = _STRING.sub(lambda s: f'"{FLOOR}"' if s[1] in ("", " ") else s[0], match[1])
        parts = inside.split("\n") if len(lists) == 1 else [inside.replace("\n", " ")]
        for line, part in enumerate(parts, start=number):
            if '"' in part:
                rows.append((line, part.strip().removesuffix(",")))
            elif part.strip() or len(lists) > 1:
                rows.append((line, part))
    return rows


def _row(number: int, line: str) -> MapRow:
    fields = _fields(number, line)
    return MapRow(number, fields, separated=len(fields) > 1)


def _fields(number: int, line: str) -> list[str]:
    """A line cut at its commas, semicolons, tabs or bars, with quotes taken off."""
    bare = _STRING.sub("", line)
    delimiters = ";|,\t"
    if not re.search(r"(?<!\d),|,(?!\d)", bare):
        # Every comma is between digits, so it is a decimal comma if anything else separates cells.
        delimiters = ";|\t" if " " in bare.strip() else ";|\t,"
    delimiter = next((mark for mark in delimiters if mark in bare), None)
    if delimiter is None:
        return _STRING.findall(line) if '"' in line and not bare.strip() else [line]
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace='"' in line))
    except csv.Error:
        raise ValueError(f"line {number} is too long for a row of a map.") from None


def _is_title(fields: list[str]) -> bool:
    """Whether a line starts with real words, rather than being a mistyped row of cells."""
    written = [field.strip().lower() for field in fields if field.strip()]
    if not written or "[" in written[0] or _CELLS_FIRST.match(written[0]):
        return False
    if len(fields) > 1 and any(field in _CELL_NAMES or field in "sfghc._#" for field in written):
        return False
    words = re.findall(r"[^\W\d_]{3,}", written[0])
    return any(len(set(word) - set("sfghc")) > 1 for word in words)


def _unpack_strings(rows: list[MapRow], lines: list[str]) -> list[MapRow]:
    """Where each field holds a whole row, as in ["SFF", "FHG"], make each field a row."""

    def is_long(field: str) -> bool:
        return len(field.strip()) > 1 and not NUMBER.fullmatch(field.strip())

    def holds_cells(row: MapRow) -> bool:
        written = [field for field in row.cells if field.strip()]
        return len(written) > 1 and any(len(field) == 1 for field in written)

    has_long_fields = any(is_long(field) for row in rows for field in row.cells)
    in_strings = has_long_fields and not any(map(holds_cells, rows))
    is_list = any(mark in line.translate(_TO_ASCII) for line in lines for mark in '[("')
    unpacked = []
    for row in rows:
        strings = [field for field in row.cells if len(field) > 1 or field.strip()]
        if in_strings and all(len(field) > 1 for field in strings):
            if len(strings) > 1 and not is_list:
                mark = re.findall(r"[;|\t,]", lines[row.line - 1])[0]
                raise ValueError(
                    f"line {row.line} has {mark!r} within a row. Write a wall as #, "
                    "floor as . and each row on a line of its own."
                )
            unpacked += [_row(row.line, string) for string in strings] or [row]
        else:
            unpacked.append(row)
    return [
        row._replace(cells=[field.strip() for field in row.cells]) if row.separated else row
        for row in unpacked
    ]


def _cut_typed_rows(rows: list[MapRow]) -> list[MapRow]:
    """Cut up the rows that have no delimiter. Their spaces either separate cells or are floor."""
    typed = [(row.line, row.cells[0]) for row in rows if not row.separated and row.cells[0].strip()]
    text = "\n".join(line for _, line in typed).upper()
    words = {word for _, line in typed for word in line.split()}
    words_are_cells = all(len(word) == 1 or NUMBER.fullmatch(word) for word in words)
    is_pacman = "%" in text and "P" in text and "S" not in text
    spaces_are_layout = not is_pacman and (
        any(row.separated and row.marks for row in rows)
        or any(mark in text for mark in FLOORS + "0")
        or (words_are_cells and any(NUMBER.fullmatch(word) for word in words))
    )
    if not (spaces_are_layout or (words_are_cells and _is_evenly_spaced(typed))):
        return [row if row.separated else _cut_into_characters(row) for row in rows]
    if len({len(line) for _, line in typed}) == 1:
        _refuse_uneven_indents(typed)
    widest = max(map(len, words), default=1) if words_are_cells else 1
    return [row if row.separated else _cut_at_spaces(row, widest) for row in rows]


def _cut_into_characters(row: MapRow) -> MapRow:
    return MapRow(row.line, [mark.strip() for mark in row.cells[0]], packed=True)


def _is_evenly_spaced(typed: list[tuple[int, str]]) -> bool:
    """Whether a map without floor marks has a gap after each cell. Raise if that is unclear."""
    places = [[at for at, mark in enumerate(line) if mark.strip()] for _, line in typed]
    columns = sorted({at for row in places for at in row})
    spacing = math.gcd(*(at - columns[0] for at in columns))
    if spacing < 2 or (spacing > 2 and (len(places) == 1 or len(columns) == 2)):
        return False
    full_row = list(range(columns[0], columns[-1] + 1, spacing))
    if len(places) > 1 and all(row == full_row for row in places):
        return True
    raise _unclear_spaces(next((number for number, line in typed if " " in line), typed[0][0]))


def _refuse_uneven_indents(typed: list[tuple[int, str]]) -> None:
    """If equally long lines have unequal indents, the indents may be floor. Refuse such a map."""
    if any(" " in line.strip() for _, line in typed):
        return
    for (_, above), (number, line) in pairwise(typed):
        if len(above.lstrip()) != len(line.lstrip()):
            raise _unclear_spaces(number)


def _cut_at_spaces(row: MapRow, widest: int) -> MapRow:
    """Cut up a row whose spaces are only layout. `widest` is the length of the widest cell."""
    line = row.cells[0].strip()
    words, gaps = line.split(), [len(gap) for gap in re.findall(r"\s+", line)]
    if not gaps:
        lone_number = NUMBER.fullmatch(line) and line[0] in "+-"
        return MapRow(row.line, words) if lone_number else MapRow(row.line, list(line), packed=True)
    gap_may_be_a_cell = max(gaps) >= 2 * min(gaps) + widest
    if gap_may_be_a_cell or any(len(word) > 1 and not re.search(r"\d", word) for word in words):
        raise _unclear_spaces(row.line)
    return MapRow(row.line, words)


def _unclear_spaces(number: int) -> ValueError:
    return ValueError(
        f"line {number} has spaces that may be floor, or may only part the cells. "
        "Write every floor cell as . and not as a gap."
    )
