"""A row of slot machines, as the window sees it."""

from dataclasses import dataclass
from typing import NamedTuple

from algorithms.api import Array, Floats
from algorithms.api.bandit import ArmEstimates
from sim.records import ReplayRequest

SPIN_SECONDS = 0.35


class Pull(NamedTuple):
    """One pull in the first run, and the update that it caused."""

    arm: int
    reward: float
    old: float  # the arm's estimate before the pull
    rate: float
    new: float


@dataclass(frozen=True)
class BanditMoment(ReplayRequest):
    """The first run in full, and how every run's last pull went."""

    choice: ArmEstimates
    means: Floats  # each arm's true mean, which the stage hides until the user reveals it
    regrets: Floats  # for each arm, the reward lost by pulling it instead of the best arm
    winnings: float
    recent_arms: Array  # oldest first
    recent_rewards: Floats
    last: Pull | None
    ranks: Array  # for each run, how many arms beat the one last pulled; empty before any pull
