"""Plain records of what happened in each world. The window uses nothing else from `sim`."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from algorithms.api import Array, Insight, Scores, SearchSpace, State

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class ReplayRequest:
    """Says what to show. The world simulates it again, exactly as it was scored."""

    settings: State  # the world's settings at the time of the scoring


@dataclass(frozen=True)
class Generation(ReplayRequest):
    """A population, or a sample of a large one."""

    space: SearchSpace
    genomes: Array
    scores: Scores
    members: Array  # each row's index in the generation; -1 if not in it, like a past champion
    champion: int  # the champion's row
    size: int  # how many there were in the whole generation
    everyone: Scores  # the scores of the whole generation


@dataclass(frozen=True)
class Episodes(ReplayRequest):
    """A learner's newest episode and its greedy policy, each as its environment's tape."""

    tapes: dict[str, State] = field(default_factory=dict)
    """By name: `current` (absent before the first step) and `greedy`."""
    insight: Insight = field(default_factory=Insight)
    """The learner's values at that moment."""


@dataclass(frozen=True)
class Replay:
    """What a stage animates. Each world has its own subclass."""

    duration: float  # seconds at normal speed


class Question(Generic[Answer]):
    """Something that a stage may ask of its world. `World.answer` gives the answer."""
