"""Reads a user's TOML, and refuses any value that a saved run could not hold."""

import re
import tomllib
from typing import Any

from algorithms.api import InputError

MAX_DEPTH = 12
_LONG_NAME = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){101}""")
"""tomllib takes quadratic time over a name of many parts. No row of a map has 101 dots."""
_LONG_NUMBER = re.compile(r"(?<![0-9A-Fa-f_])[0-9A-Fa-f_]{1000}")
"""tomllib takes over a hundred bytes of memory for each digit."""


def read_toml(text: str, origin: str) -> dict[str, Any]:
    """Parse TOML. `origin` names the text in error messages."""
    for pattern, kind in ((_LONG_NAME, "name"), (_LONG_NUMBER, "number")):
        if found := pattern.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(f"{origin}: line {line} has a {kind} that is too long.")
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{origin} is not valid TOML: {error!s:.300}.") from None
    _check(data, origin, ())
    return data


def _check(value: Any, origin: str, place: tuple[str | int, ...]) -> None:
    if len(place) > MAX_DEPTH:
        fault = "is nested too deeply"
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
            _check(item, origin, (*place, key))
        return
    elif not isinstance(value, int | float | str):
        fault = "is a date or a time. Put it in quotes"
    elif isinstance(value, str) or -(2**63) <= value < 2**63:
        return
    else:
        fault = "is not a number that a lesson can hold"
    raise InputError(f"{origin}: {'.'.join(map(str, place)):.200} {fault}.")
