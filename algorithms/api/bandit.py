"""The interface of bandit algorithms. Arrays have a row for each of many independent runs."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from algorithms.api.base import Algorithm, Insight, S
from algorithms.api.state import Array, Floats

Correction = tuple[Floats, Floats, Floats]  # for each run: old Q, learning rate, new Q


@dataclass(frozen=True)
class ArmEstimates(Insight):
    """The first run's estimate of each arm, and how it will choose among the arms."""

    views: ClassVar[tuple[str, ...]] = ("arm_update", "arm_choice")

    estimates: Floats
    pulls: Array
    chances: Floats  # each arm's chance of being pulled next
    bonuses: Floats | None = None  # added to the estimates when choosing; infinite if untried


class Played(NamedTuple):
    """The pulls so far, for the stage. Every field but `last_arms` describes the first run only."""

    recent: Floats  # a row for each pull, oldest first: arm, reward, old Q, rate, new Q
    winnings: float
    regrets: Floats  # [arm]: the reward lost by pulling this arm instead of the best one
    last_arms: Array  # [run]: the arm that was pulled last


class BanditAlgorithm(Algorithm[S], ABC):
    """Learns which arm pays best. There are no states, so every pull is the same choice."""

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
        """Each arm's chance of being pulled in each run, without exploring. It changes nothing."""
