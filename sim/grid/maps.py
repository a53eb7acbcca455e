"""The built-in maps."""

from typing import NamedTuple

from sim.records.grid import FLOOR, GOAL, MAX_SIDE, PIT, START, WALL, GridMap
from sim.records.grid_file import read_map


class BuiltIn(NamedTuple):
    """A map that comes with the lab. Its rewards are set in the lab's TOML file."""

    title: str
    rows: str  # separated by spaces
    route: str = ""  # the actions of a guided episode: U, R, D or L


def _rooms() -> str:
    """A hundred rooms, with doors here and there and a pit in some."""

    def cell(row: int, column: int) -> str:
        down, y = divmod(row, 10)
        across, x = divmod(column, 10)
        room = 7 * down + 3 * across + down * across  # an arbitrary number, to make rooms differ
        if x == 9 and across < 9:
            return FLOOR if (down + 2 * across) % 4 != 3 and y in (room % 7, room % 7 + 1) else WALL
        if y == 9 and down < 9:
            return FLOOR if (2 * down + across) % 3 and x in (room % 6, room % 6 + 1) else WALL
        return PIT if room % 4 == 1 and x in (4, 5) and y in (4, 5) else FLOOR

    marks = {(95, 2): START, (2, 97): GOAL}
    side = range(MAX_SIDE)
    return " ".join("".join(marks.get((r, c)) or cell(r, c) for c in side) for r in side)


BUILT_IN = {
    "3x3": BuiltIn("3 × 3", "..G ... S..", "UURR"),
    "lock-in": BuiltIn("S-route lock-in", "....G .#.#. ..... .#.#. S....", "RRRRUULLLLUURRRR"),
    "pits": BuiltIn("Slippery pits", "....... ....... ..HHH.. S.....G ..HHH.."),
    "4x3": BuiltIn("Russell and Norvig's 4 × 3", "...G .#.H S..."),
    "cliff": BuiltIn("The cliff", "............ ............ ............ SCCCCCCCCCCG"),
    "dyna": BuiltIn("Dyna maze", ".......#G ..#....#. S.#....#. ..#...... .....#... ........."),
    "frozen-lake": BuiltIn("FrozenLake", "SFFF FHFH FFFH HFFG"),
    "corridor": BuiltIn("Long corridor", "S...... ######. ....... .###### ......G"),
    "rooms": BuiltIn("100 × 100 rooms", _rooms()),
}
"""`cliff` and `dyna` are from Sutton and Barto (2018), and `frozen-lake` from Gymnasium."""


def map_of(source: str) -> GridMap:
    """A built-in map by name, or a map from its text."""
    return read_map(BUILT_IN[source].rows.replace(" ", "\n") if source in BUILT_IN else source)
