"""What the window asks of a run, and how the result is then shown."""

from enum import Enum, auto
from typing import NamedTuple

from app.run.frames import Call


class Playback(Enum):
    """How a new frame is shown when it interrupts the replay on stage."""

    WHOLE = auto()
    """Play from the start to the end, even while paused."""
    TO_FIRST_STOP = auto()
    """Play from the start to the stage's first stop."""
    AT_END = auto()
    """Stand at the end, which shows the step just taken."""
    STILL = auto()
    """Stand where the previous replay stood."""


class Request(NamedTuple):
    """Calls of `Run` methods, which a worker makes in order."""

    calls: list[Call]
    playback: Playback | None = None
    """With None, the resulting frame waits for the replay on stage to end."""
    edit: bool = False
    """Whether the calls make a change that the user asked for."""
    key: object = None
    """Replaces a queued request with the same key, as only a slider's last value matters."""
