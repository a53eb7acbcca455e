"""Numbers as people read them, in the window and in reports."""

import math
from collections.abc import Callable, Sequence

MAX_EXTRA_DIGITS = 6


def number(value: float, unit: str = "", digits: int = 3) -> str:
    """A number for people: a few significant digits, a real minus sign, and its unit.

    With the unit `%`, the value is a share of one.
    """
    if not math.isfinite(value):
        return "–"
    if unit == "%":
        return f"{number(value * 100, digits=digits)}%"
    if abs(value) >= 1e9 or 0 < abs(value) < 1e-4:
        figures = f"{value:.{max(0, digits - 2)}e}".replace("e-0", "e-").replace("e+0", "e")
    elif abs(value) >= 10 ** (digits - 1):
        figures = f"{value:,.0f}"
    else:
        figures = f"{value + 0.0:.{digits}g}"
    return f"{figures.replace('-', '−')} {unit}".rstrip()


def ticks(low: float, high: float, most: float, whole: bool = False) -> list[float]:
    """Round numbers from `low` to `high` for an axis, at most about `most` of them."""
    if not (high > low and math.isfinite(high - low)):
        return [low] if math.isfinite(low) else []
    rough = max((high - low) / max(most, 1), 1 if whole else 0)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def decimals(value: float, places: int = 2) -> str:
    """A number with a fixed count of decimals, a real minus sign, and no negative zero."""
    return f"{round(value, places) + 0.0:,.{places}f}".replace("-", "−")


def bracketed(figures: str) -> str:
    """A number as it is written after an operator: in brackets if it is negative."""
    return f"({figures})" if figures.startswith("−") else figures


def adding_up(
    rule: Callable[..., float],
    terms: Sequence[float],
    result: float,
    spell: Callable[[float, int], str],
) -> tuple[list[str], str] | None:
    """Write a sum's terms and result with enough digits for the written sum to be right.

    `spell(value, extra)` writes a number with `extra` digits more than usual. The answer is None
    if the rule does not give this result.
    """
    size = max(map(abs, terms))
    if not abs(rule(*terms) - result) <= 1e-6 * size:  # a table may hold single precision
        return None
    for extra in range(MAX_EXTRA_DIGITS + 1):
        written = [spell(term, extra) for term in terms]
        worked = rule(*(float(each.replace("−", "-").replace(",", "")) for each in written))
        tiny = 1e-14 * size  # avoid a result exactly half way, which people round either way
        for fewer in range(extra + 1):
            if spell(worked - tiny, fewer) == spell(result, fewer) == spell(worked + tiny, fewer):
                return written, spell(result, fewer)
    return None
