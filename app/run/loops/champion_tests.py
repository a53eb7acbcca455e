"""Tests of a champion on fresh episodes, for worlds whose episodes are random.

The episodes that made an individual the champion were probably lucky, so its score is too high.
"""

import random
from typing import Any

import numpy as np

from algorithms.api import Array, Scores
from app import catalog
from app.catalog.labs import lab
from app.spec import Spec
from sim.testing import CAREFUL, THOROUGH, Effort

REMEMBERED = 8  # how many results are cached, so that a lasting champion is tested only once


class ChampionTests:
    """Tests champions. A result depends only on the spec and the genome, so none is saved.

    The curve, the final result and the breaking of ties each use different episodes.
    """

    def __init__(self, spec: Spec, graphs: bool) -> None:
        # A student's fitness function is tested on the measure of the world that it is for.
        plugin = catalog.PLUGINS.get(spec.world)
        kind = catalog.world_type(plugin.world if plugin else spec.world)
        self.world = kind(spec.checked("world")).for_optimiser(graphs)
        self.needed = self.world.random_episodes
        self.seed, self.measure = spec.seed, lab(spec.world).measure.key
        self._results: dict[tuple[str, bytes], dict[str, Any]] = {}

    def for_curve(self, genome: Array) -> dict[str, Any]:
        """A genome's metrics, measured precisely enough for the history."""
        return self._test(genome, "curve")

    def final(self, genome: Array) -> dict[str, Any]:
        """A genome's metrics, measured thoroughly as the run's result."""
        return self._test(genome, "result", THOROUGH)

    def solves(self, genome: Array) -> bool:
        """Whether a genome succeeds in both tests."""
        return bool(self.for_curve(genome).get("solved") and self.final(genome)["solved"])

    def wins_tie(self, rival: Array, champion: Array, its_scores: Scores) -> bool:
        """Whether a rival of equal fitness does better than a champion whose score was lucky."""
        if np.array_equal(rival, champion):
            return False
        to_beat = self._test(champion, "tie")[self.measure]
        if to_beat >= its_scores.details[self.measure][0]:
            return False
        return bool(self._test(rival, "tie")[self.measure] > to_beat)

    def _test(self, genome: Array, purpose: str, effort: Effort = CAREFUL) -> dict[str, Any]:
        key = purpose, genome.tobytes()
        result = self._results.pop(key, None)
        if result is None:
            rng = random.Random(f"{purpose} {self.seed}")
            result = self.world.test_genome(genome, rng, effort)
        self._results[key] = result  # the most recently used result comes last
        if len(self._results) > REMEMBERED:
            del self._results[next(iter(self._results))]
        return result
