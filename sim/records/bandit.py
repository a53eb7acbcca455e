"""A row of slot machines, as the window sees it."""

from dataclasses import dataclass
from typing import NamedTuple

from algorithms.api import Array, Floats
from algorithms.api.bandit import Choice
from sim.records import ReplayRequest

SPIN_SECONDS = 0.35


class Pull(NamedTuple):
    """One pull in the first run, and the update that it caused."""

    arm: int
    reward: float
    old: float
    rate: float
    new: float


@dataclass(frozen=True)
class BanditMoment(ReplayRequest):
    """The first run in full, and how every run's last pull went."""

    choice: Choice
    means: Floats
    """Each arm's true mean. The stage keeps them to itself until they are revealed."""
    regrets: Floats
    """For each arm, how much less its pulls were worth than pulls of the best arm."""
    winnings: float
    recent_arms: Array
    recent_rewards: Floats
    """The latest pulls, oldest first."""
    last: Pull | None
    ranks: Array
    """For each run, the true rank of the arm that it last pulled, from 0; empty before that."""
