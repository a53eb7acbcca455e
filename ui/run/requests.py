"""What the window asks of a run, and how the result is then shown."""

from enum import Enum, auto
from typing import NamedTuple

from app.run.frames import Call


class Playback(Enum):
    """How a new frame is shown when it interrupts the replay on stage."""

    WHOLE = auto()  # play from the start to the end, even while paused
    TO_FIRST_STOP = auto()  # play from the start to the stage's first stop
    AT_END = auto()  # jump to the end, which shows the step just taken
    STILL = auto()  # do not play; keep the previous replay's time if the moment is the same


class Request(NamedTuple):
    """Calls of `Run` methods, which a worker makes in order."""

    calls: list[Call]
    playback: Playback | None = None  # with None, the frame waits for the current replay to end
    edit: bool = False  # whether the calls make a change that the user asked for
    key: object = None  # replaces the last queued request if that has the same key, as in a drag
