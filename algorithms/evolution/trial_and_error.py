"""Intelligent trial and error: after damage, find a behaviour that still works, in a few tries.

MAP-Elites has mapped many ways to behave, and how well each did. That map is now wrong, but it is
a good first guess. Try the most promising elite, and correct the guess for it and, by a Gaussian
process, for every elite that behaves like it. Repeat until one is good enough.

Cully, Clune, Tarapore and Mouret (2015), "Robots that can adapt like animals". Departures: no
elite is tried twice, since a trial repeats exactly; and likeness goes by the behaviour on the map.
"""

import numpy as np

from algorithms.api import (
    Array,
    Evaluate,
    Floats,
    InputError,
    Optimiser,
    Scores,
    SearchSpace,
    Settings,
    setting,
)
from algorithms.api.repertoire import Predictions, RepertoireSpace

NOISE = 0.001
"""The variance allowed for in a result, on a scale where the map's best is 1."""
_BAYESIAN = {"strategy": ("bayesian",)}


class TrialSettings(Settings):
    strategy: str = setting(
        "bayesian",
        "Choose trials",
        "The last two learn nothing from a trial: they are baselines.",
        choices={"bayesian": "By prediction", "best": "The best in order", "random": "At random"},
    )
    trials: int = setting(
        12, "Trials at most", "The first one counts too.", low=1, high=100, live=True
    )
    reach: float = setting(
        0.4,
        "Reach of a lesson ρ",
        "How different two behaviours can be and still share a fate.",
        low=0.02,
        high=2.0,
        log=True,
        live=True,
        only_if=_BAYESIAN,
    )
    curiosity: float = setting(
        0.05,
        "Curiosity κ",
        "The bonus for an elite whose prediction is uncertain.",
        low=0.0,
        high=2.0,
        live=True,
        only_if=_BAYESIAN,
    )
    enough: float = setting(
        0.9,
        "Good enough",
        "Stop at a result that is this share of the best prediction.",
        low=0.1,
        high=1.0,
        live=True,
        only_if=_BAYESIAN,
    )


def matern(these: Floats, those: Floats, reach: float) -> Floats:
    """How alike each pair of behaviours is, from 1 down to 0: the Matérn 5/2 kernel."""
    r = np.sqrt(5) * np.linalg.norm(these[:, None] - those, axis=-1) / reach
    likeness: Floats = (1 + r + r**2 / 3) * np.exp(-r)
    return likeness


class TrialAndError(Optimiser[TrialSettings]):
    """Each generation is one trial of one elite."""

    settings_type = TrialSettings
    remembers_best = True

    def __init__(
        self, settings: TrialSettings, space: SearchSpace, rng: np.random.Generator
    ) -> None:
        super().__init__(settings, space, rng)
        if not isinstance(space, RepertoireSpace):
            raise InputError("Trial and error needs a world that comes with a repertoire.")
        self.map = space.repertoire
        self.tried, self.results = np.empty(0, int), np.empty(0)

    def predict(self, trials: int) -> tuple[Floats, Floats]:
        """Every elite's expected fitness and its standard deviation, after the first trials."""
        tried, best = self.tried[:trials], self.map.fitness[0]
        if self.settings.strategy != "bayesian":
            expected = self.map.fitness.copy()
            expected[tried] = self.results[:trials]
            return expected, np.zeros_like(expected)
        k = matern(self.map.behaviour, self.map.behaviour[tried], self.settings.reach)
        influence = np.linalg.solve(k[tried] + NOISE * np.eye(trials), k.T).T
        surprise = self.results[:trials] - self.map.fitness[tried]
        variance = 1 - (influence * k).sum(axis=1)
        return self.map.fitness + influence @ surprise, best * np.sqrt(variance.clip(0))

    def ask(self) -> Array:
        expected, doubt = self.predict(len(self.results))
        promise = expected + self.settings.curiosity * doubt
        if self.settings.strategy == "random":
            promise = self.rng.random(len(promise))
        promise[self.tried] = -np.inf
        self.tried = np.append(self.tried, promise.argmax())
        return self.map.genomes[self.tried[-1:]]

    def tell(self, scores: Scores) -> None:
        result = np.nan_to_num(scores.fitness, nan=0, posinf=0, neginf=0)
        self.results = np.append(self.results, result)

    def rescore(self, evaluate: Evaluate) -> None:
        """The body has changed again, so what was learned about it no longer holds."""
        self.tried, self.results = self.tried[:0], self.results[:0]

    @property
    def verdict(self) -> str:
        """Why there is no more to try; empty if there is."""
        trials, s = len(self.results), self.settings
        learning = trials and s.strategy == "bayesian"
        if learning and self.results.max() >= s.enough * self.predict(trials)[0].max():
            return "good enough"
        return "out of trials" if trials >= min(s.trials, len(self.map.fitness)) else ""

    @property
    def finished(self) -> bool:  # type: ignore[override]
        return bool(self.verdict)

    STATE = ("rng", "tried", "results")

    def readings(self) -> dict[str, float]:
        return {"predicted": self.predict(len(self.results) - 1)[0][self.tried[-1]]}

    def insight(self) -> Predictions:
        trials = len(self.results)
        before, after = (self.predict(count)[0] for count in (max(0, trials - 1), trials))
        best = float(self.map.fitness[0])
        return Predictions(
            self.map.behaviour, best, before, after, self.tried, self.results, self.verdict
        )
