"""The bandit's interface. Every array has a leading axis of independent runs."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from algorithms.api.base import Algorithm, Insight, S
from algorithms.api.state import Array, Floats

Correction = tuple[Floats, Floats, Floats]
"""For each run: the old estimate, the rate, and the new estimate."""


@dataclass(frozen=True)
class Choice(Insight):
    """What the first run believes of each arm, and how it will choose among them."""

    views: ClassVar[tuple[str, ...]] = ("arm_update", "arm_choice")

    estimates: Floats
    pulls: Array
    chances: Floats
    """Of being pulled next."""
    bonuses: Floats | None = None
    """Added to the estimates before they are compared; infinite for an untried arm."""


class BanditAlgorithm(Algorithm[S], ABC):
    """Chooses among arms with no state to go by, in many runs at once."""

    loop = "bandit"

    @abstractmethod
    def __init__(self, settings: S, runs: int, arms: int, rng: np.random.Generator) -> None: ...

    @abstractmethod
    def act(self) -> Array:
        """An arm for each run."""

    @abstractmethod
    def learn(self, arms: Array, rewards: Floats) -> Correction:
        """Learn from what each run's arm paid."""

    @abstractmethod
    def greedy(self) -> Floats:
        """Each arm's chance in each run, were it to stop exploring. It changes no state."""
