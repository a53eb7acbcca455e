"""The grid world's settings."""

from typing import Literal

from pydantic import field_validator

from algorithms.api import Settings, setting
from algorithms.api.settings import live_fraction, live_number
from sim.grid.maps import BUILT_IN, map_of


class GridSettings(Settings):
    map: str = setting(
        "pits",
        "Map",
        "A built-in map, which brings its own rewards, or one of your own.",
        choices={name: found.title for name, found in BUILT_IN.items()},
        from_file=True,
        live=True,
    )
    slip: float = live_fraction(
        0.0, "Chance of slipping", "The chance of moving sideways, half to each side."
    )
    step_reward: float = live_number(
        0.0, "Step reward", "Paid for each ordinary move, and for bumping into a wall.", (-100, 100)
    )
    goal_reward: float = live_number(
        1.0, "Goal reward", "Paid at a goal that has no reward of its own.", (-1000, 1000)
    )
    pit_reward: float = live_number(
        -1.0, "Pit reward", "Paid at a pit that has no reward of its own.", (-1000, 1000)
    )
    cliff_reward: float = live_number(
        -100.0,
        "Cliff reward",
        "Paid for stepping off a cliff, which leads back to the start.",
        (-1000, 0),
    )
    exits_pay: Literal["entering", "leaving"] = setting(
        "entering",
        "Goals and pits pay",
        "On entering, the reward replaces the step's and the cell itself is worth 0. On leaving, "
        "the cell is worth its reward, which comes one step later.",
        choices={"entering": "On entering", "leaving": "On leaving"},
    )
    max_steps: int = live_number(
        10_000,
        "Time limit",
        "An episode is cut off here, which is not learned as an end.",
        (1, 50_000),
        unit="steps",
        log=True,
    )
    guided_episodes: int = setting(
        0,
        "Guided episodes",
        "At first a learner is led along a set route, learning as it goes.",
        low=0,
        high=100,
        only_if={"map": tuple(name for name, found in BUILT_IN.items() if found.route)},
    )

    @field_validator("map")
    @classmethod
    def _check_map(cls, source: str) -> str:
        map_of(source)
        return source
