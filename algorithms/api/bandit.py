"""The interface of bandit algorithms. Arrays have a row for each of many independent runs."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from algorithms.api.base import Algorithm, Insight, S
from algorithms.api.state import Array, Floats

Correction = tuple[Floats, Floats, Floats]  # for each run: old estimate, rate, new estimate


@dataclass(frozen=True)
class ArmEstimates(Insight):
    """The first run's estimate of each arm, and how it will choose among the arms."""

    views: ClassVar[tuple[str, ...]] = ("arm_update", "arm_choice")

    estimates: Floats
    pulls: Array
    chances: Floats  # each arm's chance of being pulled next
    bonuses: Floats | None = None  # added to the estimates when choosing; infinite if untried


class Played(NamedTuple):
    """What the loop tells the world of the pulls so far. All but `last_arms` is the first run's."""

    recent: Floats  # a row a pull, oldest first: arm, reward, old estimate, rate, new estimate
    winnings: float
    regrets: Floats  # [arm]: how much less its pulls were worth than pulls of the best arm
    last_arms: Array  # [run]: the arm that was pulled last


class BanditAlgorithm(Algorithm[S], ABC):
    """Learns which of several arms pays best. There are no states: every pull starts alike."""

    loop = "bandit"

    @abstractmethod
    def __init__(self, settings: S, runs: int, arms: int, rng: np.random.Generator) -> None: ...

    @abstractmethod
    def act(self) -> Array:
        """Choose the arm that each run pulls next."""

    @abstractmethod
    def learn(self, arms: Array, rewards: Floats) -> Correction:
        """Learn from what each run's arm paid."""

    @abstractmethod
    def greedy(self) -> Floats:
        """Each arm's chance in each run if the algorithm stopped exploring. It changes nothing."""
