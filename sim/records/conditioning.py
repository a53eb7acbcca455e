"""A conditioning trial, as the window sees it."""

from dataclasses import dataclass

from algorithms.api import Floats
from sim.records import Replay

TICK = 0.2  # seconds a step
STEPS = 25
CUE_STEP = 4  # the step that brings the cue, counted from 0


def juice_step(delay: float) -> int:
    """The step that brings the juice."""
    return CUE_STEP + round(delay / TICK)


@dataclass(frozen=True)
class Recording:
    """What happened in a trial, and the TD error at each step of it so far."""

    cue: bool
    juice: float
    errors: Floats


@dataclass(frozen=True)
class ConditioningReplay(Replay):
    """The newest trial, and three test trials from which nothing is learned."""

    due: int  # the step that brings the juice
    trial: Recording
    unexpected: Recording  # juice with no cue
    predicted: Recording  # the cue, then juice
    omitted: Recording  # the cue, but no juice
