"""Novelty search: a genetic algorithm that ignores fitness and breeds from whatever is new.

After Lehman and Stanley (2011). An individual's novelty is the mean distance from its behaviour
to the k nearest others. The archive remembers earlier behaviours, so that going back to one is not
new. Breeding is exactly that of ga.py, with novelty in place of fitness.
"""

import numpy as np

from algorithms.api import Evaluate, Floats, Scores, SearchSpace
from algorithms.api.populations import NoveltyArchive
from algorithms.api.settings import live_fraction, live_number, live_setting
from algorithms.api.state import State, require_indices
from algorithms.evolution.behaviour_archive import BehaviourArchive
from algorithms.evolution.ga import GaSettings, GeneticAlgorithm


class NoveltySettings(GaSettings):
    neighbours: int = live_number(
        15, "Neighbours k", "Novelty is the mean distance to this many nearest behaviours.", (1, 50)
    )
    against: str = live_setting(
        "both",
        "Compare with",
        "Where those neighbours are looked for.",
        choices={"both": "Archive and population", "archive": "Archive only"},
    )
    admission: str = live_setting(
        "most-novel",
        "Archive admits",
        "Which behaviours are remembered.",
        choices={"most-novel": "The most novel", "threshold": "All above a threshold"},
    )
    admit: int = live_number(
        4,
        "Admitted a generation",
        "How many of each generation enter the archive.",
        (0, 100),
        only_if={"admission": ("most-novel",)},
    )
    threshold: float = live_fraction(
        0.05,
        "Admission threshold",
        "The novelty to beat, as a share of a behaviour's range.",
        only_if={"admission": ("threshold",)},
    )
    archive_limit: int = live_number(
        5000,
        "Archive limit",
        "Past this size, the oldest behaviours are forgotten.",
        (10, 100_000),
        log=True,
    )


class NoveltySearch(GeneticAlgorithm[NoveltySettings]):
    """The genetic algorithm, selecting parents by novelty instead of fitness."""

    settings_type = NoveltySettings
    remembers_best = True

    def __init__(
        self, settings: NoveltySettings, space: SearchSpace, rng: np.random.Generator
    ) -> None:
        super().__init__(settings, space, rng)
        self.archive = BehaviourArchive(space.genes, space.behaviours)
        self.behaviour = np.empty((0, space.behaviours))
        self.admitted = np.empty(0, int)

    def tell(self, scores: Scores) -> None:
        """Work out each child's novelty, which decides who breeds next."""
        settings = self.settings
        scores = self.check(scores)
        super().tell(scores)

        # 1. Selection will use novelty. Fitness is kept only for the window to show.
        self.behaviour = scores.behaviour
        self.merit = self.novelty(scores)

        # 2. Choose which of the new behaviours to remember.
        if settings.admission == "threshold":
            admitted = np.flatnonzero(self.merit > settings.threshold)
        else:
            admitted = np.argsort(-self.merit, kind="stable")[: settings.admit]
            scored = np.isfinite(self.merit[admitted])
            admitted = admitted[scored]  # a failure is never remembered

        # 3. Add them to the archive, so that they will no longer count as new.
        self.archive.add(
            self.population[admitted], self.behaviour[admitted], settings.archive_limit
        )
        self.admitted = admitted

    def novelty(self, scores: Scores) -> Floats:
        """Each individual's mean distance to the k nearest other behaviours."""
        among_themselves = self.settings.against == "both"
        return self.archive.novelty(scores, self.settings.neighbours, among_themselves)

    # The rest serves the window.

    STATE = (*GeneticAlgorithm.STATE, "archive", "behaviour", "admitted")

    def check(self, scores: Scores) -> Scores:
        """Raise `InputError` if novelty cannot be measured from these scores."""
        scores = scores.checked(len(self.children))
        scores.require_behaviours(self.behaviour)
        if self.settings.admission == "threshold":  # a threshold assumes behaviours from 0 to 1
            scores.require_unit_behaviours()
        return scores

    def rescore(self, evaluate: Evaluate) -> None:
        if self.archive.size:
            again = evaluate(self.archive.genomes)
            self.archive.replace(self.archive.genomes[again.sound], again.behaviour[again.sound])
        if len(self.population):
            scores = evaluate(self.population)
            self.fitness, self.behaviour = scores.comparable, scores.behaviour
            self.merit = self.novelty(scores)

    def restore(self, state: State) -> None:
        super().restore(state)
        require_indices("admitted", self.admitted, len(self.behaviour))

    def readings(self) -> dict[str, float]:
        return {"archive": self.archive.size}

    def insight(self) -> NoveltyArchive:
        return NoveltyArchive(
            **vars(super().insight()),
            behaviour=self.behaviour,
            archive=self.archive.behaviour.copy(),
            admitted=self.admitted,
            neighbours=self._neighbours_of_the_most_novel(),
        )

    def _neighbours_of_the_most_novel(self) -> Floats:
        if not np.isfinite(self.merit).any():
            return self.behaviour[:0]
        best = int(self.merit.argmax())
        others = self.archive.behaviour[: max(0, self.archive.size - len(self.admitted))]
        if self.settings.against == "both":
            rivals = np.isfinite(self.merit) & (np.arange(len(self.merit)) != best)
            others = np.vstack([others, self.behaviour[rivals]])
        order = np.argsort(np.linalg.norm(others - self.behaviour[best], axis=1))
        return others[order[: self.settings.neighbours]]
