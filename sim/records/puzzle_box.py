"""Thorndike's puzzle box, as the window sees it."""

from dataclasses import dataclass
from enum import IntEnum

from algorithms.api import Array, Floats
from sim.records import Replay

PLACES = ("Back wall", "Loop", "Middle", "Treadle", "Door")  # from left to right
LOOP, TREADLE, DOOR = 1, 3, 4


class Act(IntEnum):
    """What the cat can do, wherever it stands."""

    LEFT = 0
    RIGHT = 1
    CLAW = 2
    REACH = 3
    PRESS = 4
    MEW = 5
    LICK = 6


ACT_NAMES = ("Go left", "Go right", "Claw", "Reach", "Press", "Mew", "Lick")
ACT_SECONDS = 2.0  # how long an action takes the cat
ENDING_SECONDS = 2.4  # on the stage, for the door to open and the cat to walk out and eat


@dataclass(frozen=True)
class PuzzleBoxReplay(Replay):
    """One trial, or as much of it as has happened."""

    beat: float  # seconds that an action takes on the stage
    latch: str
    places: Array  # where the cat began, then where each action left it
    actions: Array
    escaped: bool
    strengths: Floats  # the learner's value of each action in each place
