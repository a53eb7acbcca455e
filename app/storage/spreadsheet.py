"""CSV files that a spreadsheet shows as they were written."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from app.storage.atomic import write_whole

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(cell: Any) -> Any:
    """The cell, with an apostrophe before any text that a spreadsheet would run as a formula."""
    is_formula = isinstance(cell, str) and cell.startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def encoding_for(text: str) -> str:
    """Excel reads UTF-8 only after a byte-order mark. Plain ASCII needs none, so it gets none."""
    return "utf-8" if text.isascii() else "utf-8-sig"


def write_table(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    """Write rows of numbers and text, whole or not at all."""
    table = io.StringIO()
    csv.writer(table).writerows(map(as_text, row) for row in rows)
    text = table.getvalue()
    write_whole(path, text.encode(encoding_for(text)))
