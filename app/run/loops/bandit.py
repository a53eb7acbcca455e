"""The loop of bandit algorithms: choose an arm, pull it and learn, in many runs at once."""

from typing import Any, Protocol, cast

import numpy as np

from algorithms.api import Array, Floats, InputError
from algorithms.api.bandit import ArmEstimates, BanditAlgorithm, Played
from app.catalog.labs import Chart
from app.pool import Pool
from app.run.loops.base import Loop, Row
from app.spec import Spec
from sim.records import ReplayRequest

RECENT_PULLS = 300  # how many of the first run's latest pulls are kept for the stage
FIRST_RUN = ("first_winnings", "first_regrets", "first_pulls")  # the state that only the stage uses


class Arms(Protocol):
    """The arms of every run. They are also `Stateful`, so that checkpoints include them."""

    settings: Any  # the world's settings, which the loop replaces when they change
    means: Floats  # [run, arm]: what the arm pays on average
    best: Floats  # [run]: the highest mean

    def pull(self, arms: Array) -> tuple[Floats, Floats]:
        """Pull an arm in each run. Return the rewards, and how far each mean is below the best."""

    def drift(self) -> None:
        """Let the means change between two pulls."""


class HasArms(Protocol):
    """A world that a bandit algorithm can play."""

    def machines(self, rng: np.random.Generator) -> Arms:
        """New arms, which draw all their random numbers from `rng`."""

    def stage_record(self, machines: Any, choice: ArmEstimates, played: Played) -> ReplayRequest:
        """What the stage needs in order to draw this moment."""


class BanditLoop(Loop):
    """A round is one pull in each run. It counts as one evaluation, and a step for each run."""

    STATE = (*Loop.STATE, "machines", "winnings", "regret", "best_pulls", "last_arms", *FIRST_RUN)
    COMMANDS = ("move",)
    round_name = "pull"
    by_hand = True

    algorithm: BanditAlgorithm[Any]

    def __init__(self, spec: Spec, pool: Pool) -> None:
        super().__init__(spec, pool)
        world_rng, algorithm_rng = np.random.default_rng(spec.seed).spawn(2)
        self.machines = cast(HasArms, self.world).machines(world_rng)
        self.runs, self.arms = self.machines.means.shape
        settings = spec.checked("algorithm")
        self.algorithm = self.algorithm_type(settings, self.runs, self.arms, algorithm_rng)
        self.forced: int | None = None  # the arm that the user has chosen for the next pull
        self.winnings = self.regret = self.best_pulls = 0.0  # totals, averaged over the runs
        self.last_arms = np.zeros(self.runs, dtype=np.intp)
        # The stage shows the first run in detail. Its newest pull overwrites its oldest.
        self.first_winnings = 0.0
        self.first_regrets = np.zeros(self.arms)
        self.first_pulls = np.zeros((RECENT_PULLS, 5))

    @classmethod
    def charts(cls, unit: str) -> tuple[Chart, ...]:
        return (Chart(title="Reward", unit=unit, lines={"average_reward": "average so far"}),)

    def move(self, arm: int) -> None:
        """Pull this arm next, in every run, in place of the algorithm's choice."""
        if type(arm) is not int or not 0 <= arm < self.arms:
            raise InputError(f"There is no arm {arm!r}. They are numbered 0 to {self.arms - 1}.")
        self.forced = arm

    def advance(self) -> Row:
        if self.evaluations:  # drift before a pull, so the stage shows the means it used
            self.machines.drift()
        arms = self.algorithm.act() if self.forced is None else np.full(self.runs, self.forced)
        rewards, shortfalls = self.machines.pull(arms)
        old, rate, new = self.algorithm.learn(arms, rewards)

        self.forced = None
        self.last_arms = arms
        first_pull = arms[0], rewards[0], old[0], rate[0], new[0]
        self.first_pulls[self.evaluations % RECENT_PULLS] = first_pull
        self.first_winnings += float(rewards[0])
        self.first_regrets[arms[0]] += shortfalls[0]

        reward = float(rewards.sum()) / self.runs
        best_share = int(np.count_nonzero(shortfalls == 0)) / self.runs
        self.evaluations += 1
        self.steps += self.runs
        self.winnings += reward
        self.regret += float(shortfalls.sum()) / self.runs
        self.best_pulls += best_share
        self.best_so_far = max(self.best_so_far, reward)
        mostly_best = self.evaluations >= 2 * self.arms and self.best_pulls > self.evaluations / 2
        if mostly_best and self.solved_at is None:
            self.solved_at = self.evaluations
        average = self.winnings / self.evaluations
        return {
            **self._totals(),
            "return": reward,
            "measure": average,
            "average_reward": average,
            "best_mean": float(self.machines.best.sum()) / self.runs,
            "on_best_arm": best_share,
            "regret": self.regret,
        }

    def change_world(self, spec: Spec) -> None:
        super().change_world(spec)
        self.machines.settings = self.world.settings

    def view(self) -> tuple[ReplayRequest, ArmEstimates]:
        choice = self.algorithm.insight()
        assert isinstance(choice, ArmEstimates)
        newest = np.arange(max(0, self.evaluations - RECENT_PULLS), self.evaluations)
        recent = self.first_pulls[newest % RECENT_PULLS]
        played = Played(recent, self.first_winnings, self.first_regrets.copy(), self.last_arms)
        return cast(HasArms, self.world).stage_record(self.machines, choice, played), choice

    def metrics(self) -> dict[str, Any]:
        pulls = max(1, self.evaluations)
        expected = (self.algorithm.greedy() * self.machines.means).sum(axis=1)
        return {
            "greedy_return": float(expected.mean()),
            "average_reward": self.winnings / pulls,
            "best_mean": float(self.machines.best.mean()),
            "best_arm_share": self.best_pulls / pulls,
            "regret": self.regret,
        }
