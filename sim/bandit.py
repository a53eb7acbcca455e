"""A row of slot machines whose mean payoffs the player does not know, in many runs at once."""

from typing import Literal

import numpy as np

from algorithms.api import Array, Floats, Settings, State, Stateful, setting
from algorithms.api.bandit import ArmEstimates, Played
from algorithms.api.settings import live_number
from sim.api import World
from sim.records import Replay, ReplayRequest
from sim.records.bandit import SPIN_SECONDS, BanditMoment, Pull

WIN_CHANCES = (0.1, 0.9)  # the range from which a win-or-lose arm's chance is drawn


class BanditSettings(Settings):
    revealed: bool = setting(
        False,
        "Reveal the true payoffs",
        "Show what each arm really pays, and the regret. The algorithm never sees this.",
        live=True,
        hidden=True,
    )
    arms: int = setting(5, "Arms", "How many machines there are to choose from.", low=2, high=12)
    kind: Literal["gaussian", "win-or-lose", "drifting"] = setting(
        "gaussian",
        "Kind of arm",
        "A fixed mean with noise, a fixed chance of winning 1, or a mean that wanders.",
        choices={"gaussian": "Gaussian", "win-or-lose": "Win or lose", "drifting": "Drifting"},
    )
    noise: float = live_number(
        1.0,
        "Noise",
        "The standard deviation of a payoff about its arm's mean.",
        (0, 3),
        only_if={"kind": ("gaussian", "drifting")},
    )
    drift: float = live_number(
        0.05,
        "Drift",
        "The standard deviation of each mean's random step after a pull.",
        (0, 0.5),
        only_if={"kind": ("drifting",)},
    )
    runs: int = setting(
        1,
        "Runs at once",
        "Independent players, each with machines of its own. The curves show their average.",
        low=1,
        high=5000,
        log=True,
    )


class Machines(Stateful):
    """The arms of every run. `means` has a row for each run and a column for each arm."""

    STATE = ("means", "rng")

    def __init__(self, settings: BanditSettings, rng: np.random.Generator) -> None:
        self.settings, self.rng = settings, rng
        self.every_run = np.arange(settings.runs)
        shape = settings.runs, settings.arms
        if settings.kind == "win-or-lose":
            self._set_means(rng.uniform(*WIN_CHANCES, shape))
        else:
            self._set_means(rng.standard_normal(shape))

    def pull(self, arms: Array) -> tuple[Floats, Floats]:
        """Pull an arm in each run. Return the rewards, and how far each mean is below the best."""
        means = self.means[self.every_run, arms]
        shortfalls = self.best - means
        if self.settings.kind == "win-or-lose":
            return (self.rng.random(len(arms)) < means).astype(float), shortfalls
        return means + self.settings.noise * self.rng.standard_normal(len(arms)), shortfalls

    def drift(self) -> None:
        """Drifting means take a random step, and shrink just enough to keep their spread at 1."""
        if self.settings.kind == "drifting":
            size = self.settings.drift
            steps = self.rng.standard_normal(self.means.shape)
            self._set_means(np.sqrt(1 - size**2) * self.means + size * steps)

    def _set_means(self, means: Floats) -> None:
        self.means: Floats = means
        self.best: Floats = means.max(axis=1)

    def restore(self, state: State) -> None:
        super().restore(state)
        self._set_means(self.means)


class BanditWorld(World[BanditSettings]):
    settings_type = BanditSettings

    def machines(self, rng: np.random.Generator) -> Machines:
        return Machines(self.settings, rng)

    def stage_record(
        self, machines: Machines, choice: ArmEstimates, played: Played
    ) -> BanditMoment:
        arms, rewards = played.recent[:, 0].astype(int), played.recent[:, 1]
        last, ranks = None, np.empty(0, dtype=int)
        if len(arms):
            last = Pull(int(arms[-1]), *played.recent[-1, 1:].tolist())
            pulled_means = machines.means[machines.every_run, played.last_arms, None]
            ranks = (machines.means > pulled_means).sum(axis=1)
        settings, means = self.settings.model_dump(mode="json"), machines.means[0].copy()
        return BanditMoment(
            settings, choice, means, played.regrets, played.winnings, arms, rewards, last, ranks
        )

    def replay(self, request: ReplayRequest) -> Replay:
        """The stage draws a `BanditMoment` directly, so a replay only times the reels' spin."""
        return Replay(SPIN_SECONDS)
