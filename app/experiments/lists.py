"""Lists as people type them, where a comma may separate values or stand within a number."""

import re
from collections.abc import Iterable

from algorithms.api import InputError

COMMA_ADVICE = (
    "A comma separates values. Write decimals with a point and thousands with no mark, "
    'as in 0.5,1000, or put semicolons between the values, as in "0,5;1000".'
)
PART_OF_A_NUMBER = re.compile(r"-0|[-+]?0\d+(\.\d*)?")  # what a comma cuts from -0,5 or 1,000


def items(typed: str) -> tuple[str, ...]:
    """Split a list at its semicolons or, if it has none, at its commas."""
    pieces = typed.split(";" if ";" in typed else ",")
    return tuple(piece.strip() for piece in pieces if piece.strip())


def sweep_values(typed: str) -> tuple[str, ...]:
    """Split a sweep's values. A comma that seems to lie within a number is refused."""
    plain = typed.replace("−", "-")
    values = items(plain)
    if ";" in plain:
        return tuple(map(_with_a_point, values))
    odd_piece = len(values) > 1 and any(map(PART_OF_A_NUMBER.fullmatch, values))
    two_kinds_of_comma = re.search(r"\d,\d", plain) and re.search(r"\d,?\s+[-+\d]", plain)
    if odd_piece or (two_kinds_of_comma and "." not in plain):
        raise InputError(f"{typed[:80]!r} seems to have a comma within a number. {COMMA_ADVICE}")
    return values


def joined(values: Iterable[object]) -> str:
    """A list that `items` splits into these values."""
    words = [str(value) for value in values]
    return ";".join(words) + ";" if any("," in each for each in words) else ",".join(words)


def _with_a_point(value: str) -> str:
    """Turn a decimal comma into a point. A comma that could mark thousands is refused."""
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+", value):
        raise InputError(
            f"The comma in {value!r} could mark decimals or thousands. "
            f"Write {value.replace(',', '')}, or use a decimal point."
        )
    is_number = re.fullmatch(r"[-+]?\d*,\d+([eE][-+]?\d+)?", value)
    return value.replace(",", ".") if is_number else value
