"""What the window asks of a run, and how the result is then shown."""

from enum import Enum, auto
from typing import NamedTuple

from app.run.frames import Call


class Playback(Enum):
    """How a new frame is shown when it interrupts the replay on stage."""

    WHOLE = auto()  # play from the start to the end, even while paused
    TO_FIRST_STOP = auto()  # play from the start to the stage's first stop
    AT_END = auto()  # stand at the end, which shows the step just taken
    STILL = auto()  # stand where the previous replay stood


class Request(NamedTuple):
    """Calls of `Run` methods, which a worker makes in order."""

    calls: list[Call]
    playback: Playback | None = None  # with None, the frame waits for the present replay to end
    edit: bool = False  # whether the calls make a change that the user asked for
    key: object = None  # replaces a queued request with this key, such as a slider's last value
