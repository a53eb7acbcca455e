"""Thorndike's puzzle box: a hungry cat, a fish outside, and one action that opens the door."""

import random
from typing import Literal

import numpy as np

from algorithms.api import Environment, Settings, Spaces, State, setting
from algorithms.api.settings import live_number
from algorithms.api.state import require_indices
from algorithms.api.tables import QTable
from sim.api import World
from sim.records import Episodes, ReplayRequest
from sim.records.puzzle_box import (
    ACT_NAMES,
    ACT_SECONDS,
    DOOR,
    ENDING_SECONDS,
    LOOP,
    PLACES,
    TREADLE,
    Act,
    PuzzleBoxReplay,
)
from sim.stalls import goal_unseen

MAX_ACTIONS = 150  # after five minutes the cat is taken out, unfed
SHOWN_SECONDS = 0.5  # how long an action takes on the stage
LONGEST_SHOWN = 14.0  # seconds: a longer trial is played faster
RELEASES = {
    "loop": {(LOOP, Act.REACH)},
    "treadle": {(TREADLE, Act.PRESS)},
    "lick": {(place, Act.LICK) for place in range(len(PLACES))},
}
"""For each latch, the places and actions that open it."""


class PuzzleBoxSettings(Settings):
    latch: Literal["loop", "treadle", "lick"] = setting(
        "loop",
        "The door opens for",
        "Change it mid-run, and the cat must unlearn its habit.",
        choices={"loop": "Pulling the loop", "treadle": "Pressing the treadle", "lick": "A lick"},
        live=True,
    )
    reliability: float = live_number(
        0.8,
        "Chance that it works",
        "Paws are clumsy: the right action does not always do it.",
        (0.1, 1),
    )
    goal_reward: float = live_number(
        10.0, "Reward for escaping", "What the fish is worth. It stamps actions in.", (0, 20)
    )
    step_reward: float = live_number(
        -0.2, "Reward for other actions", "Below 0, wasted effort stamps actions out.", (-1, 0)
    )


class Box(Environment[int]):
    """The state is where the cat stands. It starts at the door, as near the fish as it can get."""

    STATE = ("rng",)
    spaces = Spaces(actions=len(Act), states=len(PLACES), action_names=ACT_NAMES)

    def __init__(self, settings: PuzzleBoxSettings, rng: random.Random) -> None:
        self.settings, self.rng = settings, rng
        self.places: list[int] = []
        self.actions: list[int] = []

    def reset(self) -> int:
        self.places, self.actions = [DOOR], []
        self.solved = False
        return DOOR

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        settings, place = self.settings, self.places[-1]
        if (place, action) in RELEASES[settings.latch]:
            self.solved = self.rng.random() < settings.reliability
        if action == Act.LEFT:
            place = max(place - 1, 0)
        elif action == Act.RIGHT:
            place = min(place + 1, DOOR)
        self.places.append(place)
        self.actions.append(action)
        reward = settings.goal_reward if self.solved else settings.step_reward
        return place, reward, self.solved, not self.solved and len(self.actions) >= MAX_ACTIONS

    def tape(self) -> State:
        places, actions = np.array(self.places, dtype=int), np.array(self.actions, dtype=int)
        return {"places": places, "actions": actions, "escaped": self.solved}

    def readings(self) -> dict[str, float]:
        return {"escape_time": ACT_SECONDS * len(self.actions)}


class PuzzleBox(World[PuzzleBoxSettings]):
    settings_type = PuzzleBoxSettings
    random_episodes = True
    why_stalled = staticmethod(goal_unseen)

    def environment(self, rng: random.Random) -> Box:
        return Box(self.settings, rng)

    def replay(self, request: ReplayRequest) -> PuzzleBoxReplay:
        assert isinstance(request, Episodes) and isinstance(request.insight, QTable)
        unstarted = {"places": np.array([DOOR]), "actions": np.empty(0, int), "escaped": False}
        tape = request.tapes.get("current", unstarted)
        places, actions, escaped = tape["places"], tape["actions"], bool(tape["escaped"])
        require_indices("places", places, len(PLACES))
        require_indices("actions", actions, len(Act))
        beat = min(SHOWN_SECONDS, LONGEST_SHOWN / max(1, len(actions)))
        duration = beat * max(1, len(actions)) + (ENDING_SECONDS if escaped else 0)
        latch, strengths = self.settings.latch, request.insight.values
        return PuzzleBoxReplay(duration, beat, latch, places, actions, escaped, strengths)
