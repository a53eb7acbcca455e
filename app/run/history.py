"""A run's history: a table of numbers with one row for each round."""

import math
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from algorithms.api import Floats

COUNTS = ("evaluations", "steps")
BLOCK = 4096  # rows


class History:
    """Rows are stored in blocks. Copies share the full blocks, so a long history copies quickly."""

    def __init__(self) -> None:
        self.columns: tuple[str, ...] = ()
        self._blocks: list[Floats] = []
        self._tail = array("d")  # the rows after the last full block, end to end

    def __len__(self) -> int:
        return len(self._blocks) * BLOCK + len(self._tail) // max(1, len(self.columns))

    def append(self, row: Mapping[str, float]) -> None:
        """Add a row. Any column that a row lacks, whether old or new, is filled with NaN."""
        if tuple(row) != self.columns:
            self._add_columns(row)
            row = {name: row.get(name, math.nan) for name in self.columns}
        self._tail.fromlist([*row.values()])
        if len(self._tail) >= BLOCK * len(self.columns):
            self._blocks.append(self._tail_rows())
            self._tail = array("d")

    def replace_from(self, start: int, columns: Sequence[str], rows: Floats) -> None:
        """Keep the first `start` rows and put these after them."""
        self.cut(start)
        if not start:
            self.columns = ()
        self._add_columns(columns)
        self._extend(rows)

    def copy(self) -> "History":
        other = History()
        other.columns, other._blocks, other._tail = self.columns, self._blocks[:], self._tail[:]
        return other

    def cut(self, rows: int) -> None:
        """Keep only the first rows."""
        full = rows // BLOCK
        if full < len(self._blocks):
            self._tail = array("d", self._blocks[full].tobytes())
            del self._blocks[full:]
        del self._tail[(rows - len(self._blocks) * BLOCK) * len(self.columns) :]

    def table(self, start: int = 0) -> Floats:
        """A copy of the rows from `start` on."""
        return np.concatenate(self._pieces(start))

    def column(self, name: str, start: int = 0) -> Floats:
        """A copy of one column from `start` on; empty before the first row."""
        if not self.columns:
            return np.empty(0)
        place = self.columns.index(name)
        return np.concatenate([piece[:, place] for piece in self._pieces(start)])

    def sample(self, most: int) -> dict[str, Floats]:
        """By column, up to about `most` evenly spaced rows and the last. `round` counts from 1."""
        if not len(self):
            return {}
        last = len(self) - 1
        gap = 2 ** (last // most).bit_length()  # a power of two, so the same rows stay picked
        picked = [piece[-n * BLOCK % gap :: gap] for n, piece in enumerate(self._pieces(0))]
        rows = np.concatenate([*picked, self.table(last if last % gap else last + 1)])
        rounds = np.append(np.arange(0, last, gap), last) + 1.0
        return dict(zip(self.columns, rows.T, strict=True)) | {"round": rounds}

    def row(self, index: int) -> dict[str, float]:
        numbers = self._pieces(range(len(self))[index])[0][0]
        return dict(zip(self.columns, numbers.tolist(), strict=True))

    def agrees(self, index: int, row: Mapping[str, float]) -> bool:
        """Whether a row has the same numbers as the stored one, in the columns that both have."""
        stored = self.row(index)
        pairs = [(stored[name], row[name]) for name in row if name in stored]
        return all(old == new or (math.isnan(old) and math.isnan(new)) for old, new in pairs)

    def as_lists(self) -> dict[str, list[float | int | None]]:
        """Every column for JSON: counts are whole, and a missing number is None."""
        return dict(zip(self.columns, self._lists(self.table()), strict=True))

    def rows(self) -> Iterator[tuple[float | int | None, ...]]:
        """Every row for a CSV file: counts are whole, and a missing number is None."""
        for piece in self._pieces(0):
            yield from zip(*self._lists(piece), strict=True)

    def _add_columns(self, names: Iterable[str]) -> None:
        """Add the columns that are new, after the others, filled with NaN."""
        if new := [name for name in names if name not in self.columns]:
            rows = np.pad(self.table(), [(0, 0), (0, len(new))], constant_values=math.nan)
            self.columns, self._blocks, self._tail = (*self.columns, *new), [], array("d")
            self._extend(rows)

    def _extend(self, rows: Floats) -> None:
        if len(rows):
            rows = np.concatenate([self._tail_rows(), rows])
            *full, rest = np.split(rows, range(BLOCK, len(rows) + 1, BLOCK))
            self._blocks += [block.copy() for block in full]
            self._tail = array("d", rest.tobytes())

    def _lists(self, rows: Floats) -> Iterator[list[float | int | None]]:
        for name, values in zip(self.columns, rows.T, strict=True):
            if name in COUNTS:
                yield values.astype(np.int64).tolist()
            else:
                yield np.where(np.isfinite(values), values, np.array(None)).tolist()

    def _pieces(self, start: int) -> list[Floats]:
        """The rows from `start` on, a block at a time."""
        skipped = min(start // BLOCK, len(self._blocks))
        first, *others = *self._blocks[skipped:], self._tail_rows()
        return [first[start - skipped * BLOCK :], *others]

    def _tail_rows(self) -> Floats:
        rows = len(self) - len(self._blocks) * BLOCK
        return np.frombuffer(self._tail).reshape(rows, len(self.columns))
