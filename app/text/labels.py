"""Settings as people read them, in the window and in reports."""

from typing import Any

from algorithms.api import Declaration


def show_value(declared: Declaration, value: Any) -> str:
    """A setting's value in words."""
    if declared.choices:
        return declared.choices.get(value, "Your own")
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        unit = singular(declared.unit) if value == 1 else declared.unit
        return f"{value:.10g} {unit}".rstrip().replace("-", "−").replace(" °", "°")
    return str(value)


def singular(unit: str) -> str:
    """`steps` as `step`. A symbol such as `s` or `m/s` stays as it is."""
    return unit.removesuffix("s") if len(unit) > 3 and unit.isalpha() else unit


def symbol(title: str) -> str:
    """The letter that ends a title such as `Mutation size σ`; empty if there is none."""
    last = title.split()[-1]
    return last if len(last) == 1 else ""
