"""What the stage of a Gymnasium environment draws."""

from dataclasses import dataclass

from algorithms.api import Floats
from sim.records import Replay


@dataclass(frozen=True)
class Trace(Replay):
    """One episode of the champion, or of the greedy policy."""

    lines: dict[str, Floats]  # by name, each step's observations, actions and return so far
