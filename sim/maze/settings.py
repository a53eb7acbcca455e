"""The settings of the maze and its robot."""

from typing import Any, Literal

from pydantic import field_validator

from algorithms.api import Settings, setting
from algorithms.api.settings import live_number
from sim.records.maze_maps import MAPS, find_maze, meant_for_sensors, name_of

_STEERING = {"controller": ("steering",)}
_SENSORS = {"controller": ("sensors",)}


class MazeSettings(Settings):
    """The last four settings are for learners, which use `Compass` and ignore `controller`."""

    map: str = setting(
        "hook",
        "Maze",
        "A built-in maze, or one from a file or the editor.",
        live=True,
        from_file=True,
        choices={
            "hook": "The hook",
            "open": "Open room",
            "wall": "One wall",
            "medium": "Medium maze",
            "hard": "Hard maze",
        },
    )
    controller: Literal["steering", "sensors"] = setting(
        "steering",
        "Controller",
        "What the genes are: a list of turns, or a network that reads rangefinders.",
        choices={"steering": "List of turns", "sensors": "Sensors and network"},
    )
    sliding: bool = setting(
        True,
        "Slippery walls",
        "A robot that meets a wall slides along it. Otherwise it sticks until it steers away.",
        live=True,
    )
    goal_radius: float = live_number(
        5.0,
        "Goal radius",
        "A robot stops once it is this near to the goal, and can see it.",
        (2, 40),
        unit="cm",
    )
    moves: int = setting(
        56,
        "Moves",
        "Each move is a turn, set by one gene, and then 16 cm straight on.",
        low=2,
        high=200,
        only_if=_STEERING,
    )
    max_turn: float = live_number(
        45.0,
        "Sharpest turn",
        "The turn to the left or right that a gene of 0 or 1 stands for.",
        (5, 180),
        unit="°",
        only_if=_STEERING,
    )
    first_spread: float = setting(
        1.0,
        "Spread of first genes",
        "The share of each gene's range, around its middle, that the first robots are drawn from.",
        low=0.01,
        high=1,
    )
    hidden: int = setting(
        0,
        "Hidden neurons",
        "Between the sensors and the motors. NEAT grows its own instead.",
        low=0,
        high=16,
        only_if=_SENSORS,
    )
    time_allowed: float = live_number(
        1.0,
        "Time allowed",
        "A multiple of the maze's own limit, which is 400 ticks unless its file gives another.",
        (0.25, 4),
        unit="×",
        log=True,
        only_if=_SENSORS,
    )
    squares: int = setting(
        12,
        "Squares a side",
        "A learner knows only which square of the floor it is in.",
        low=4,
        high=30,
    )
    max_moves: int = live_number(
        200,
        "Moves an episode",
        "A learner that has not arrived by then starts again.",
        (10, 2000),
        log=True,
    )
    step_reward: float = live_number(
        -1.0,
        "Reward for a move",
        "The same for every move, so it gives no hint of the route.",
        (-10, 0),
    )
    goal_reward: float = live_number(
        100.0, "Reward at the goal", "Paid in place of the reward for that move.", (0, 1000)
    )

    @field_validator("map")
    @classmethod
    def _readable(cls, value: str) -> str:
        looks_like_a_name = len(value.split()) == 1 and "#" not in value
        if looks_like_a_name and value not in MAPS:
            raise ValueError(f"{value[:40]!r} is not one of {', '.join(MAPS)}, or a maze file.")
        find_maze(value)
        return value

    @classmethod
    def brought_by_file(cls, text: str) -> dict[str, Any]:
        """The settings to apply when a maze file is opened. See `app.catalog.setting_files`."""
        maze = find_maze(text)
        if name := name_of(maze):
            return {"map": name}
        return {"map": text, "controller": "sensors"} if meant_for_sensors(maze) else {"map": text}
