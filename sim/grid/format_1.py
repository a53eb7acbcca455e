"""Upgrades format 1, which ignored blanks in a map and could mark a plan as finished too early."""

import re
from collections.abc import Iterator
from typing import Any

from sim.grid.maps import BUILT_IN
from sim.records.grid import GridMap
from sim.records.grid_file import read_map

_QUOTES = "\"'“”‘’"
_IGNORED = re.compile(rf"\bb(?=['\"])|[\s,;\[\](){_QUOTES}]")
_QUOTED = re.compile(rf"[{_QUOTES}]([^{_QUOTES},;]*)[{_QUOTES}]")
_BETWEEN_LISTS = re.compile(r"\][\s,]*\[")
SURE_GAMMA = 0.999  # up to this discount, values that hardly change are also nearly right


def upgrade(run: dict[str, Any]) -> None:
    """Rewrite each map as format 1 read it, and mark a doubtful plan as not yet converged."""
    settings = run["spec"]["settings"]
    changes = [change for change in run["changes"] if not change["command"]]
    settings["world"]["map"] = _as_it_ran(settings["world"]["map"])
    for change in changes:
        if (change["target"], change["name"]) == ("world", "map"):
            change["value"] = _as_it_ran(change["value"])

    for number, state in run["checkpoints"].items():
        earlier = (c["value"] for c in changes if c["name"] == "gamma" and c["at"][0] < int(number))
        *_, gamma = settings["algorithm"].get("gamma"), *earlier
        if state["algorithm"].get("converged") and gamma > SURE_GAMMA:
            state["algorithm"]["converged"] = False


def _as_it_ran(text: str) -> str:
    if text in BUILT_IN:
        return text
    ran = GridMap(tuple(row.upper().replace("F", ".") for row in _rows(text)))
    try:
        return text if read_map(text) == ran else ran.text
    except ValueError:
        return ran.text


def _rows(text: str) -> Iterator[str]:
    for line in filter(str.strip, text.splitlines()):
        for part in _BETWEEN_LISTS.split(line):
            words = [_IGNORED.sub("", word) for word in _QUOTED.findall(part)]
            whole = _IGNORED.sub("", part)
            if "".join(words) == whole and any(len(word) > 1 for word in words):
                yield from filter(None, words)
            elif whole:
                yield whole
