"""Reads and writes the numbers in text boxes, in the format of the user's locale."""

import math
import re

from PySide6.QtCore import QLocale

from algorithms.api import InputError

_MARKS = {",": "comma", ".": "point"}
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}([eE][-+]?\d{1,3})?")


def box_text(value: float, digits: int = 10) -> str:
    """A number as a box shows it. `read_number` reads it back."""
    figures = str(value) if isinstance(value, int) else f"{value + 0.0:.{digits}g}"
    return figures.replace(".", QLocale().decimalPoint()).replace("-", "−")


def prose_text(value: float) -> str:
    """A number for a sentence, written so that it could be typed into a box."""
    locale = QLocale()
    between_thousands = locale.groupSeparator().replace(".", "")
    marks = {",": between_thousands, ".": locale.decimalPoint(), "-": "−"}
    return f"{value:,.10g}".translate(str.maketrans(marks))


def read_number(text: str, whole: bool = False) -> float:
    """The number that was typed: `1,000` is a thousand in London and one in Berlin.

    Charts and text write decimals with a point, so every locale accepts one. A point that could
    also mark thousands is refused, unless a `whole` number is wanted.
    Raises InputError, with a sentence for the user, if the text is not one finite number.
    """
    locale = QLocale()
    typed = text.strip().replace("−", "-")
    point, between_thousands = locale.decimalPoint(), re.escape(locale.groupSeparator())
    if locale.groupSeparator() == "." and not whole and _EITHER_WAY.fullmatch(typed):
        raise InputError(
            f"The point in “{typed}” may mark decimals or thousands. "
            f"Type {typed.replace('.', point)} or {typed.replace('.', '')}."
        )
    value, understood = locale.toDouble(typed)
    if re.match(rf"[-+]?0\d*{between_thousands}", typed):  # nobody writes 250 as 0,250
        understood = False
    if not understood and not re.fullmatch(rf"[-+]?[1-9]\d?\d?{between_thousands}\d\d\d", typed):
        value, understood = QLocale.c().toDouble(typed.replace(point, "."))
        understood = understood and "," not in typed.replace(point, ".")
    if not (understood and math.isfinite(value)):
        raise InputError(_refusal(typed))
    return float(value)


def _refusal(typed: str) -> str:
    if not any(mark in typed for mark in _MARKS):
        return f"“{typed[:20]}” is not a number."
    point = QLocale().decimalPoint()
    stray = " and ".join(name for mark, name in _MARKS.items() if mark in typed and mark != point)
    fault = f"The {stray} in “{typed[:20]}” is unclear" if stray else f"“{typed[:20]}” is no number"
    mark = _MARKS.get(point, point)
    return f"{fault}. This computer writes decimals with one {mark}: {box_text(0.25)} or 1000."
