"""Cuts a map's text into rows of cells, whether it is typed, a spreadsheet or a program's list.

A blank cell is floor. Where a blank may as well be mere layout, the map is refused with the reason.
"""

import csv
import math
import re
from itertools import pairwise
from typing import NamedTuple

from sim.records.grid import FLOOR, MAX_SIDE, WALL

BLANK = ""
FLOORS = ".F_"
NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)
_PLAIN = str.maketrans("'“”‘’−–\u00a0", '"""""-- ')
_STRING = re.compile(r'"([^"]*)"')
_LIST = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_CELLS_FIRST = re.compile(r"(?:[sfghc._#%01]\s*){2,}(?!\S)")
_CELL_NAMES = {"floor", "wall", "start", "goal", "pit", "hole", "cliff", "empty"}


class Row(NamedTuple):
    """One row of a map, as it was written."""

    line: int
    cells: list[str]
    parted: bool = False
    """Whether commas or the like part its cells, so that its blanks can be counted."""
    packed: bool = False
    """Whether each character is a cell."""

    @property
    def marks(self) -> list[str]:
        """The cells that are not blank."""
        return [cell for cell in self.cells if cell]


def rows_of(lines: list[str]) -> list[Row]:
    """The rows in a map's lines, blank ones included."""
    numbered = _without_code([line.translate(_PLAIN) for line in lines])
    rows: list[Row] = []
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
    """Each line with its number. Of a program's list, only what is in it, a line for each row."""
    text = re.sub(r'\bb(?=")', "", "\n".join(lines))
    text = re.sub(r'(?m)^ *(?:\w+ *= *)?"""\\?|"""$|^```\w*$', "", text)
    text = re.sub(r'(?m)(?<=[\],"]) +# \w[^"\n]*$', "", text) if '"' in text else text
    first, last = text.find("["), text.rfind("]") + 1
    if first < 0 and text.lstrip().startswith("("):
        first, last = text.find("("), text.rfind(")") + 1
    is_argument = text[: max(first, 0)].rstrip()[-1:] in ("", "=", "(", ":")
    if not (0 <= first < last and is_argument and text[last:].lstrip()[:1] in ",;)}"):
        return list(enumerate(text.split("\n"), start=1))
    if re.sub(r"[\[\]()\s,;]", "", stray := _LIST.sub("", text[first:last])):
        raise ValueError(f"the list has {stray.strip('[]() ,')[:20]!r} between its rows.")
    return _list_rows(text, list(_LIST.finditer(text, first, last)))


def _list_rows(text: str, lists: list[re.Match[str]]) -> list[tuple[int, str]]:
    """Each of several lists is a row. A single list holds its rows, on one line or more."""
    found, number, counted = [], 1, 0
    for match in lists:
        number, counted = number + text.count("\n", counted, match.start()), match.start()
        inside = _STRING.sub(_with_floor, match[1])
        parts = inside.split("\n") if len(lists) == 1 else [inside.replace("\n", " ")]
        for below, part in enumerate(parts):
            if '"' in part:
                found.append((number + below, part.strip().removesuffix(",")))
            elif part.strip() or len(lists) > 1:
                found.append((number + below, part))
    return found


def _with_floor(string: re.Match[str]) -> str:
    """In a list, an empty string is a cell beyond doubt."""
    return f'"{FLOOR}"' if string[1] in ("", " ") else string[0]


def _row(number: int, line: str) -> Row:
    fields = _fields(number, line)
    return Row(number, fields, parted=len(fields) > 1)


def _fields(number: int, line: str) -> list[str]:
    """A line cut at its commas, semicolons, tabs or bars, with quotes taken off."""
    bare = _STRING.sub("", line)
    only_decimal_commas = not re.search(r"(?<!\d),|,(?!\d)", bare)
    delimiters = ";|,\t"
    if only_decimal_commas:  # then a comma parts the cells only if nothing else does
        delimiters = ";|\t" if " " in bare.strip() else ";|\t,"
    delimiter = next((mark for mark in delimiters if mark in bare), None)
    if delimiter is None:
        return _STRING.findall(line) if '"' in line and not bare.strip() else [line]
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace='"' in line))
    except csv.Error:
        raise ValueError(f"line {number} is too long for a row of a map.") from None


def _is_title(fields: list[str]) -> bool:
    """Words, which no slip of the finger in a row of cells would give."""
    written = [field.strip().lower() for field in fields if field.strip()]
    if not written or "[" in written[0] or _CELLS_FIRST.match(written[0]):
        return False
    if len(fields) > 1 and any(field in _CELL_NAMES or field in "sfghc._#" for field in written):
        return False
    words = re.findall(r"[^\W\d_]{3,}", written[0])
    return any(len(set(word) - set("sfghc")) > 1 for word in words)


def _unpack_strings(rows: list[Row], lines: list[str]) -> list[Row]:
    """Where each field holds a whole row, as in ["SFF", "FHG"], make each a typed row."""

    def is_long(field: str) -> bool:
        return len(field.strip()) > 1 and not NUMBER.fullmatch(field.strip())

    def holds_cells(row: Row) -> bool:
        written = [field for field in row.cells if field.strip()]
        return len(written) > 1 and any(len(field) == 1 for field in written)

    in_strings = any(is_long(field) for row in rows for field in row.cells)
    in_strings &= not any(map(holds_cells, rows))
    is_list = any(mark in line.translate(_PLAIN) for line in lines for mark in '[("')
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
        row._replace(cells=[field.strip() for field in row.cells]) if row.parted else row
        for row in unpacked
    ]


def _cut_typed_rows(rows: list[Row]) -> list[Row]:
    """Cut the rows that have no delimiter. Their spaces either part the cells, or are cells."""
    typed = [(row.line, row.cells[0]) for row in rows if not row.parted and row.cells[0].strip()]
    text = "\n".join(line for _, line in typed).upper()
    words = {word for _, line in typed for word in line.split()}
    spaced = all(len(word) == 1 or NUMBER.fullmatch(word) for word in words)
    pacman = "%" in text and "P" in text and "S" not in text
    drawn = pacman or not (
        any(row.parted and row.marks for row in rows)
        or any(mark in text for mark in FLOORS + "0")
        or (spaced and any(NUMBER.fullmatch(word) for word in words))
    )
    if drawn and not (spaced and _is_lattice(typed)):
        return [row if row.parted else _drawn(row) for row in rows]
    if len({len(line) for _, line in typed}) == 1:
        _refuse_uneven_indents(typed)
    widest = max(map(len, words), default=1) if spaced else 1
    return [row if row.parted else _spaced(row, widest) for row in rows]


def _drawn(row: Row) -> Row:
    return Row(row.line, [mark.strip() for mark in row.cells[0]], packed=True)


def _is_lattice(typed: list[tuple[int, str]]) -> bool:
    """Whether a map with no floor written has a space after each cell. It may refuse to say."""
    places = [[at for at, mark in enumerate(line) if mark.strip()] for _, line in typed]
    columns = sorted({at for row in places for at in row})
    pitch = math.gcd(*(at - columns[0] for at in columns))
    if pitch < 2 or (pitch > 2 and (len(places) == 1 or len(columns) == 2)):
        return False
    full_row = list(range(columns[0], columns[-1] + 1, pitch))
    if len(places) > 1 and all(row == full_row for row in places):
        return True
    raise _unclear_spaces(next((number for number, line in typed if " " in line), typed[0][0]))


def _refuse_uneven_indents(typed: list[tuple[int, str]]) -> None:
    """Lines that are equally long, spaces included, were padded so that the cells line up."""
    if any(" " in line.strip() for _, line in typed):
        return
    for (_, above), (number, line) in pairwise(typed):
        if len(above.lstrip()) != len(line.lstrip()):
            raise _unclear_spaces(number)


def _spaced(row: Row, widest: int) -> Row:
    """A row in which spaces are only layout, since the map writes its floor."""
    line = row.cells[0].strip()
    words, gaps = line.split(), [len(gap) for gap in re.findall(r"\s+", line)]
    if not gaps:
        lone_number = NUMBER.fullmatch(line) and line[0] in "+-"
        return Row(row.line, words) if lone_number else Row(row.line, list(line), packed=True)
    holds_a_blank = max(gaps) >= 2 * min(gaps) + widest
    if holds_a_blank or any(len(word) > 1 and not re.search(r"\d", word) for word in words):
        raise _unclear_spaces(row.line)
    return Row(row.line, words)


def _unclear_spaces(number: int) -> ValueError:
    return ValueError(
        f"line {number} has spaces that may be floor, or may only part the cells. "
        "Write every floor cell as . and not as a gap."
    )


def rectangle(rows: list[Row]) -> list[Row]:
    """Equal rows, without the blank margins around them. Floor and wall are in their own marks."""
    marked = [index for index, row in enumerate(rows) if row.marks]
    spans = [[at for at, cell in enumerate(rows[index].cells) if cell] for index in marked]
    left, right = min(span[0] for span in spans), max(span[-1] for span in spans) + 1
    inside = [row._replace(cells=row.cells[left:right]) for row in rows[marked[0] : marked[-1] + 1]]
    written = [row for row in inside if row.marks]
    if any(BLANK in row.cells for row in written) or not any(FLOOR in r.cells for r in written):
        inside = _with_blank_floor(inside, right - left)
        _refuse_open_margins(rows, inside, marked, (left, right))
    else:
        inside = _with_written_floor(inside)
    for count, row in enumerate(inside, start=1):
        if max(count, len(row.cells)) > MAX_SIDE:
            raise ValueError(f"line {row.line} takes the map past {MAX_SIDE} × {MAX_SIDE} cells.")
    return inside


def _with_written_floor(rows: list[Row]) -> list[Row]:
    for row in rows:
        if row.parted and not row.marks:
            raise _unclear_row(row.line)
        if row.marks and len(row.cells) != len(rows[0].cells):
            raise ValueError(
                f"line {row.line} has a row of {len(row.cells)} cells, but the first row has "
                f"{len(rows[0].cells)}. Every row must be as long. "
                "Write floor as . and not as a gap."
            )
    return [row for row in rows if row.marks]


def _with_blank_floor(rows: list[Row], width: int) -> list[Row]:
    """Short rows end in floor, since editors and spreadsheets drop the blanks at a line's end."""
    if all(row.parted for row in rows[::2]) and not any(row.cells for row in rows[1::2]):
        rows = [row for row in rows if row.cells or row.parted]  # a sheet with doubled line ends
    for row in rows:
        if not (row.marks or row.parted or len(row.cells) == width):
            raise _unclear_row(row.line)
    width = min(width, MAX_SIDE + 1)
    return [row._replace(cells=row.cells + [BLANK] * (width - len(row.cells))) for row in rows]


def _unclear_row(number: int) -> ValueError:
    return ValueError(
        f"line {number} is blank, so it may be a row of floor or only a gap. "
        "Write its floor as . or delete the line."
    )


def _refuse_open_margins(
    rows: list[Row], inside: list[Row], marked: list[int], columns: tuple[int, int]
) -> None:
    """Blank cells around a map are padding if a wall shuts them out. Else they may be floor."""
    left, right = columns
    beyond = [len(rows[index].cells) > right for index in marked]
    above, below = rows[: marked[0]], rows[marked[-1] + 1 :]

    def holds_a_row(margin: list[Row]) -> bool:
        return any(row.parted or len(row.cells) >= right for row in margin)

    for side, is_blank, edge in (
        ("above", holds_a_row(above), inside[0].cells),
        ("below", holds_a_row(below), inside[-1].cells),
        ("left of", left > 0, [row.cells[0] for row in inside]),
        ("right of", all(beyond), [row.cells[-1] for row in inside]),
    ):
        if is_blank and set(edge) != {WALL}:
            blanks = "blank cells" if inside[0].parted else "spaces"
            raise ValueError(
                f"the {blanks} {side} the map may be floor or only padding. "
                "Delete them, or write a . in the outermost to keep them."
            )
