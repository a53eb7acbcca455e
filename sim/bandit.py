"""A row of slot machines whose mean payoffs the player does not know, in many runs at once."""

from typing import Literal

import numpy as np

from algorithms.api import Array, Floats, Settings, State, Stateful, setting
from sim.api import World
from sim.records import Replay, ReplayRequest
from sim.records.bandit import SPIN_SECONDS

WIN_CHANCES = (0.1, 0.9)
"""The range from which a win-or-lose arm's chance is drawn."""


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
    noise: float = setting(
        1.0,
        "Noise",
        "The standard deviation of a payoff about its arm's mean.",
        low=0,
        high=3,
        live=True,
        only_if={"kind": ("gaussian", "drifting")},
    )
    drift: float = setting(
        0.05,
        "Drift",
        "The standard deviation of each mean's random step after a pull.",
        low=0,
        high=0.5,
        live=True,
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
    """Every run's arms: a row a run, and a column an arm."""

    STATE = ("means", "rng")

    def __init__(self, settings: BanditSettings, rng: np.random.Generator) -> None:
        self.settings, self.rng = settings, rng
        shape = settings.runs, settings.arms
        coins = settings.kind == "win-or-lose"
        self.runs = np.arange(settings.runs)
        self._set(rng.uniform(*WIN_CHANCES, shape) if coins else rng.standard_normal(shape))

    def pull(self, arms: Array) -> tuple[Floats, Floats]:
        """What each run's arm pays, and how far its mean falls short of the best arm's."""
        settings, means = self.settings, self.means[self.runs, arms]
        shortfalls = self.best - means
        if settings.kind == "win-or-lose":
            return (self.rng.random(len(arms)) < means).astype(float), shortfalls
        return means + settings.noise * self.rng.standard_normal(len(arms)), shortfalls

    def drift(self) -> None:
        """Drifting means take a random step, with just enough pull to 0 to keep their spread."""
        if self.settings.kind == "drifting":
            size = self.settings.drift
            steps = self.rng.standard_normal(self.means.shape)
            self._set(np.sqrt(1 - size**2) * self.means + size * steps)

    def ranks(self, arms: Array) -> Array:
        """How many arms are better than the given one, in each run."""
        better: Array = (self.means > self.means[self.runs, arms, None]).sum(axis=1)
        return better

    def _set(self, means: Floats) -> None:
        self.means: Floats = means
        self.best: Floats = means.max(axis=1)

    def restore(self, state: State) -> None:
        super().restore(state)
        self._set(self.means)


class BanditWorld(World[BanditSettings]):
    settings_type = BanditSettings

    def machines(self, rng: np.random.Generator) -> Machines:
        """The world for a gambler, with all its chance drawn from `rng`."""
        return Machines(self.settings, rng)

    def replay(self, request: ReplayRequest) -> Replay:
        """Only the time that the reels spin: the stage draws the cast itself."""
        return Replay(SPIN_SECONDS)
