"""The records from which the window draws the broken leg, and the CSV file of a repertoire."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np

from algorithms.api import Floats, InputError, Insight
from algorithms.api.populations import EliteMap
from algorithms.api.repertoire import Repertoire
from sim.records import Question, Replay
from sim.records.walker import LEG_NAMES, Walk

LEGS = tuple(name.lower().replace(" ", "_") for name in LEG_NAMES[6])  # their settings' names
GENES = 36  # a swing, a phase and a middle angle for each of twelve joints
LEVELS = 100  # genes are rounded to hundredths, so that a short file stores a gait exactly
MAX_GAITS = 5000
COLUMNS = ("distance", *LEGS, *(f"gene_{number + 1}" for number in range(GENES)))
HEADER_WITHIN = 20  # rows to search for the header; any above it, such as a title, are skipped
BASELINE_TRIALS = 12

Rows = Iterator[tuple[int, list[str]]]  # the line number and cells of each row that is not blank


@dataclass(frozen=True)
class Baselines:
    """How many metres a repertoire's gaits go without any learning."""

    intact: float  # the champion, on an undamaged body
    damaged: float  # the champion, on the damaged body
    best_elites: float  # the best of the `BASELINE_TRIALS` fittest gaits
    random_elites: float  # the best of as many random gaits: the median of a few draws


@dataclass(frozen=True)
class Recovery(Replay):
    """A replay of one gait on the body with its present damage."""

    walk: Walk
    champion: Walk  # the repertoire's champion on the same body
    baselines: Baselines


@dataclass(frozen=True)
class GaitGenomes(Question[Floats]):
    """Asks for the genomes in some rows of the repertoire."""

    rows: list[int]


def write_repertoire(genomes: Floats, behaviour: Floats, fitness: Floats) -> str:
    """CSV of the gaits that go forwards: metres, then ground shares and genes in hundredths."""
    count = min(MAX_GAITS, np.count_nonzero(fitness > 0.01))
    if not count:
        raise InputError("No gait goes forwards yet. Let MAP-Elites run for longer.")
    order = np.argsort(-fitness, kind="stable")[:count]
    whole = np.rint(np.hstack([behaviour, genomes])[order] * LEVELS).astype(int).astype(str)
    rows = [(f"{metres:.2f}", *row) for metres, row in zip(fitness[order], whole, strict=True)]
    return "".join(",".join(row) + "\n" for row in (COLUMNS, *rows))


def read_repertoire(text: str) -> Repertoire:
    """Read a CSV file, however a spreadsheet saved it, or raise a `ValueError` naming the line."""
    header, rows = _find_header(text)
    gaits = [_gait(line, header, cells) for line, cells in islice(rows, MAX_GAITS + 1)]
    if not 1 <= len(gaits) <= MAX_GAITS:
        count = len(gaits) + sum(1 for _ in rows)
        raise ValueError(f"a repertoire holds 1 to {MAX_GAITS:,} gaits, not {count:,}.")
    table = np.array(gaits)
    table = table[np.argsort(-table[:, 0], kind="stable")]
    behaviour, genomes = map(_as_shares, np.split(table[:, 1:], [len(LEGS)], axis=1))
    return Repertoire(genomes, behaviour, table[:, 0])


def _as_shares(numbers: Floats) -> Floats:
    """Convert hundredths to shares. Numbers up to 1 that include fractions are shares already."""
    are_shares = numbers.max() <= 1 and (numbers % 1).any()
    return numbers if are_shares else numbers / LEVELS


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text, None), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num}: {error}.") from None


def _find_header(text: str) -> tuple[list[str], Rows]:
    """Try each delimiter. Return the header, spelt as in `COLUMNS`, and the rows below it."""
    for delimiter in ",;\t":
        rows = _rows(text, delimiter)
        for line, cells in islice(rows, HEADER_WITHIN):
            names = [_SPELLINGS.get(_letters(cell), cell) for cell in cells]
            if len(set(names) & set(COLUMNS)) < len(COLUMNS) / 2:
                continue
            for name in COLUMNS:
                if (count := names.count(name)) != 1:
                    raise ValueError(f"line {line}: expected one column {name}, but found {count}.")
            return names, rows
    raise ValueError(
        f"line 1: a repertoire starts with the header {','.join(COLUMNS[:3])},…,{COLUMNS[-1]}. "
        "`twoclocks repertoire` writes one."
    )


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


_SPELLINGS = {_letters(name): name for name in COLUMNS} | {_letters("distance (m)"): "distance"}


def _gait(line: int, header: list[str], cells: list[str]) -> list[float]:
    # An unquoted decimal comma splits a number in two, and pushes the rest one column along.
    last = max(map(header.index, COLUMNS))
    maybe_shifted = any(header[last + 1 :]) and len(cells) > len(header)
    unnamed = (cell for name, cell in zip_longest(header[last:], cells[last:]) if not name)
    if len(cells) <= last or maybe_shifted or any(unnamed):
        hint = " Between commas, write decimals with a point." if len(cells) > last else ""
        found = sum(map(bool, cells))
        raise ValueError(f"line {line}: a gait has {len(COLUMNS)} numbers, not {found}.{hint}")
    by_name = dict(zip(header, cells, strict=False))
    metres, *rest = (_number(line, name, by_name[name]) for name in COLUMNS)
    if not 0 < metres <= 1000:
        raise ValueError(f"line {line}: the distance must be above 0 and at most 1,000 m.")
    if not all(0 <= value <= LEVELS for value in rest):
        raise ValueError(f"line {line}: ground shares and genes must be from 0 to {LEVELS}.")
    return [metres, *rest]


def _number(line: int, column: str, cell: str) -> float:
    """Read a cell. No gait goes a thousand metres, so a comma must be a decimal comma."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        raise ValueError(f"line {line}: {cell[:30]!r} under {column} is not a number.") from None


def repertoire_text(elites: Insight | None) -> str:
    """The file's text for the gaits that MAP-Elites has grown."""
    if not isinstance(elites, EliteMap):
        raise InputError("There are no gaits yet: run MAP-Elites first.")
    return write_repertoire(elites.elite_genomes, elites.elite_behaviour, elites.elite_fitness)
