"""Pull, get paid, learn: in every run at once."""

from typing import Any

import numpy as np

from algorithms.api import InputError
from algorithms.api.bandit import BanditAlgorithm, Choice
from app import catalog
from app.catalog.labs import Chart
from app.pool import Pool
from app.run.loops.base import Loop, Row
from app.spec import Spec
from sim.bandit import BanditWorld
from sim.records.bandit import BanditMoment, Pull

REMEMBERED = 300
"""How many of the first run's latest pulls are kept for the stage."""


class BanditLoop(Loop):
    """A round is one pull in each run. It counts as one evaluation, and a step for each run."""

    STATE = (
        *Loop.STATE,
        "machines",
        "winnings",
        "regret",
        "best_pulls",
        "last_arms",
        "first_winnings",
        "first_regrets",
        "first_pulls",
    )
    COMMANDS = ("move",)
    round_name = "pull"
    by_hand = True

    algorithm: BanditAlgorithm[Any]
    world: BanditWorld

    def __init__(self, spec: Spec, pool: Pool) -> None:
        super().__init__(spec, pool)
        of_world, of_gambler = np.random.default_rng(spec.seed).spawn(2)
        self.machines = self.world.machines(of_world)
        self.runs, self.arms = self.machines.means.shape
        kind: Any = catalog.algorithm_type(spec.algorithm)
        self.algorithm = kind(spec.checked("algorithm"), self.runs, self.arms, of_gambler)
        self.forced: int | None = None
        self.winnings = self.regret = self.best_pulls = 0.0
        """Totals over the pulls, averaged over the runs."""
        self.last_arms = np.zeros(self.runs, dtype=np.intp)
        self.first_winnings = 0.0
        self.first_regrets = np.zeros(self.arms)
        self.first_pulls = np.zeros((REMEMBERED, len(Pull._fields)))
        """A ring: the newest pull overwrites the oldest."""

    @classmethod
    def charts(cls, unit: str) -> tuple[Chart, ...]:
        return (Chart(title="Reward", unit=unit, lines={"average_reward": "average so far"}),)

    def move(self, arm: int) -> None:
        """Pull this arm next, in every run, in place of the algorithm's choice."""
        if type(arm) is not int or not 0 <= arm < self.arms:
            raise InputError(f"There is no arm {arm!r}. They are numbered 0 to {self.arms - 1}.")
        self.forced = arm

    def advance(self) -> Row:
        if self.evaluations:  # not after the pull, so that the stage shows the means that paid
            self.machines.drift()
        arms = self.algorithm.act() if self.forced is None else np.full(self.runs, self.forced)
        rewards, shortfalls = self.machines.pull(arms)
        old, rate, new = self.algorithm.learn(arms, rewards)

        self.forced, self.last_arms = None, arms
        self.first_pulls[self.evaluations % REMEMBERED] = (
            arms[0],
            rewards[0],
            old[0],
            rate[0],
            new[0],
        )
        self.first_winnings += float(rewards[0])
        self.first_regrets[arms[0]] += shortfalls[0]
        return self._tally(
            reward=float(rewards.sum()) / self.runs,
            shortfall=float(shortfalls.sum()) / self.runs,
            best_share=int(np.count_nonzero(shortfalls == 0)) / self.runs,
        )

    def _tally(self, reward: float, shortfall: float, best_share: float) -> Row:
        self.evaluations += 1
        self.steps += self.runs
        self.winnings += reward
        self.regret += shortfall
        self.best_pulls += best_share
        self.best_so_far = max(self.best_so_far, reward)
        settled = self.evaluations >= 2 * self.arms and self.best_pulls > self.evaluations / 2
        if settled and self.solved_at is None:
            self.solved_at = self.evaluations
        average = self.winnings / self.evaluations
        return {
            "evaluations": self.evaluations,
            "steps": self.steps,
            "best_so_far": self.best_so_far,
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

    def view(self) -> tuple[BanditMoment, Choice]:
        choice = self.algorithm.insight()
        assert isinstance(choice, Choice)
        newest = np.arange(max(0, self.evaluations - REMEMBERED), self.evaluations)
        recent = self.first_pulls[newest % REMEMBERED]
        casino = BanditMoment(
            self.spec.settings["world"],
            choice,
            means=self.machines.means[0].copy(),
            regrets=self.first_regrets.copy(),
            winnings=self.first_winnings,
            recent_arms=recent[:, 0].astype(int),
            recent_rewards=recent[:, 1],
            last=Pull(int(recent[-1, 0]), *recent[-1, 1:].tolist()) if len(recent) else None,
            ranks=self.machines.ranks(self.last_arms) if len(recent) else np.empty(0, dtype=int),
        )
        return casino, choice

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


LOOP = BanditLoop
