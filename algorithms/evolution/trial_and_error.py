"""Intelligent trial and error: after damage, find a behaviour that still works, in a few tries.

MAP-Elites has mapped many ways to behave, and how well each did. That map is now wrong, but it is
a good first guess. Try the most promising elite, and correct the guess for it and, by a Gaussian
process, for every elite that behaves like it. Repeat until one is good enough.

Cully, Clune, Tarapore and Mouret (2015), "Robots that can adapt like animals". Departures: no
elite is tried twice, since a trial repeats exactly; and elites are compared by their behaviour
before the damage.
"""

from functools import partial

import numpy as np

from algorithms.api import Array, Evaluate, Floats, InputError, Optimiser, Scores, SearchSpace
from algorithms.api.repertoire import Predictions, RepertoireSpace
from algorithms.api.settings import Settings, live_number, live_setting, setting

NOISE = 0.001  # the variance allowed for in a result, on a scale where the map's best is 1

prediction_setting = partial(live_setting, only_if={"strategy": ("bayesian",)})


class TrialSettings(Settings):
    strategy: str = setting(
        "bayesian",
        "Choose trials",
        "The last two learn nothing from a trial: they are baselines.",
        choices={"bayesian": "By prediction", "best": "The best in order", "random": "At random"},
    )
    trials: int = live_number(12, "Trials at most", "The first one counts too.", (1, 100))
    reach: float = prediction_setting(
        0.4,
        "Reach of a lesson ρ",
        "How different two behaviours can be and still share a fate.",
        low=0.02,
        high=2.0,
        log=True,
    )
    curiosity: float = prediction_setting(
        0.05,
        "Curiosity κ",
        "The bonus for an elite whose prediction is uncertain.",
        low=0.0,
        high=2.0,
    )
    enough: float = prediction_setting(
        0.9,
        "Good enough",
        "Stop at a result that is this share of the best prediction.",
        low=0.1,
        high=1.0,
    )


def matern(these: Floats, those: Floats, reach: float) -> Floats:
    """The Matérn 5/2 kernel: how similar each pair of behaviours is, from 0 to 1."""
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
        self.tried = np.empty(0, int)  # the elites tried so far, as rows of the map
        self.results = np.empty(0)  # the fitness that each of them really had

    def ask(self) -> Array:
        # 1. Predict how well every elite would do now, and how uncertain that is.
        expected, doubt = self.predict(len(self.results))

        # 2. Try the most promising elite that is still untried: the greatest μ + κσ.
        promise = expected + self.settings.curiosity * doubt
        if self.settings.strategy == "random":
            promise = self.rng.random(len(promise))
        promise[self.tried] = -np.inf
        self.tried = np.append(self.tried, promise.argmax())
        return self.map.genomes[self.tried[-1:]]

    def tell(self, scores: Scores) -> None:
        # 3. Record the result, for the next prediction to use. A failed trial counts as 0.
        result = np.nan_to_num(scores.fitness, nan=0, posinf=0, neginf=0)
        self.results = np.append(self.results, result)

    def predict(self, trials: int) -> tuple[Floats, Floats]:
        """Each elite's expected fitness μ and standard deviation σ, after this many trials."""
        tried, results = self.tried[:trials], self.results[:trials]
        if self.settings.strategy != "bayesian":  # a baseline learns nothing about other elites
            expected = self.map.fitness.copy()
            expected[tried] = results
            return expected, np.zeros_like(expected)

        # k says how alike each elite is to each tried one, and K how alike the tried ones are.
        k = matern(self.map.behaviour, self.map.behaviour[tried], self.settings.reach)
        K = k[tried] + NOISE * np.eye(trials)
        influence = np.linalg.solve(K, k.T).T  # kᵀ K⁻¹: how much each trial says about each elite

        # Each trial's surprise corrects the elites that it influences, and makes them more certain.
        surprise = results - self.map.fitness[tried]
        expected = self.map.fitness + influence @ surprise
        variance = 1 - (influence * k).sum(axis=1)  # on a scale where the map's best is 1
        return expected, self.map.fitness[0] * np.sqrt(variance.clip(0))

    @property
    def verdict(self) -> str:
        """Why the search has stopped, or an empty string while it goes on."""
        settings, trials = self.settings, len(self.results)
        if trials and settings.strategy == "bayesian":
            expected, _ = self.predict(trials)
            if self.results.max() >= settings.enough * expected.max():
                return "good enough"
        return "out of trials" if trials >= min(settings.trials, len(self.map.fitness)) else ""

    @property
    def finished(self) -> bool:  # type: ignore[override]
        return bool(self.verdict)

    # The rest serves the window.

    STATE = ("rng", "tried", "results")

    def rescore(self, evaluate: Evaluate) -> None:
        """The body has changed again, so forget the trials."""
        self.tried, self.results = self.tried[:0], self.results[:0]

    def readings(self) -> dict[str, float]:
        expected, _ = self.predict(len(self.results) - 1)
        return {"predicted": expected[self.tried[-1]]}

    def insight(self) -> Predictions:
        before, _ = self.predict(max(0, len(self.results) - 1))
        after, _ = self.predict(len(self.results))
        best = float(self.map.fitness[0])
        return Predictions(
            self.map.behaviour, best, before, after, self.tried, self.results, self.verdict
        )
