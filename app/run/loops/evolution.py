"""Ask, evaluate, tell."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from algorithms.api import (
    Array,
    InputError,
    Insight,
    Optimiser,
    Problem,
    Scores,
    SearchSpace,
    State,
)
from app import catalog
from app.catalog.labs import Chart
from app.pool import Pool
from app.run.loops.base import Loop, Row
from app.run.loops.champion_tests import ChampionTests
from app.spec import Spec
from sim.api import World
from sim.records import Generation

ON_STAGE = 256
"""The most that are shown at once; of a larger generation, an even sample by rank."""
COVERAGE_BINS = 20
"""Coverage counts cells of this many a side over the first two behaviours."""
SMALLEST_GAP = 1e-16
"""Gaps to the optimum stop here, so that a logarithmic chart can show them."""


@lru_cache(maxsize=2)
def _problem(kind: type[World[Any]], settings: Any) -> Problem:
    return kind(settings).problem()


def _evaluate(kind: type[World[Any]], settings: Any, population: Array) -> Scores:
    return _problem(kind, settings).evaluate(population)


def _stacked(*populations: Array) -> Array:
    """Populations end to end. Graphs differ in length, and are padded with empty genes."""
    longest = max(each.shape[1] for each in populations)
    return np.concatenate(
        [
            np.pad(each, [(0, 0), (0, longest - each.shape[1])] + [(0, 0)] * (each.ndim - 2))
            for each in populations
        ]
    )


class EvolutionLoop(Loop):
    """A round is a generation."""

    STATE = (*Loop.STATE, "reached", "scored_under", "code_changed", "all_alike")
    round_name = "generation"

    algorithm: Optimiser[Any]

    def __init__(self, spec: Spec, pool: Pool) -> None:
        super().__init__(spec, pool)
        self.problem = _problem(type(self.world), self.world.settings)
        kind: Any = catalog.algorithm_type(spec.algorithm)
        rng = np.random.default_rng(spec.seed)
        self.algorithm = kind(spec.checked("algorithm"), self._space(), rng)
        self.reached = np.zeros((COVERAGE_BINS,) * min(2, self.problem.space.behaviours), bool)
        self.scored_under: State = spec.settings["world"]
        self.code_changed = False
        self.tests = ChampionTests(spec)
        self.scored: dict[str, tuple[Array, Scores]] = {}
        """The `newest` generation and the `champion`, once there is one."""

    @classmethod
    def charts(cls, unit: str) -> tuple[Chart, ...]:
        spread = ("lower_quartile", "upper_quartile")
        return (
            Chart(
                title="Fitness", unit=unit, lines={"best": "best", "median": "median"}, band=spread
            ),
            Chart(title="Behaviours reached", unit="%", lines={"coverage": "coverage"}),
            Chart(title="Diversity of genes", lines={"diversity": "diversity"}),
            Chart(title="Step size", lines={"sigma": "σ"}, log=True),
            Chart(title="QD score", lines={"qd_score": "QD score"}),
            Chart(title="Species", lines={"species": "species"}),
        )

    def advance(self) -> Row:
        if self._outdated:
            self.scored_under, self.code_changed = self.spec.settings["world"], False
            self.best_so_far, self.solved_at = -math.inf, None
            self.scored.pop("champion", None)
            self.tests = ChampionTests(self.spec)
            self.reached[:] = False
            self.algorithm.rescore(self._evaluate)
        population = self.algorithm.ask()
        scores = self._evaluate(population)
        self.algorithm.tell(scores)
        self.scored["newest"] = population, scores
        return self._row(population, scores)

    def change_world(self, spec: Spec) -> None:
        super().change_world(spec)
        self.problem = _problem(type(self.world), self.world.settings)
        self.algorithm.space = self._space()

    def _space(self) -> SearchSpace:
        """The world's floor for the QD score says nothing about a student's own fitness."""
        own = self.spec.world in catalog.PLUGINS
        return replace(self.problem.space, fitness_floor=0.0) if own else self.problem.space

    def score_afresh(self) -> None:
        self.code_changed = True

    @property
    def _outdated(self) -> bool:
        """Whether the scores that are kept must be worked out again, at the next round."""
        return self.code_changed or self.scored_under != self.spec.settings["world"]

    def _evaluate(self, population: Array) -> Scores:
        """Score a population, in pieces that other processes can share, and keep the records."""
        size = self.problem.chunk
        pieces = [population[i : i + size] for i in range(0, len(population), size)] or [population]
        tasks = [(type(self.world), self.world.settings, piece) for piece in pieces]
        parts = self.pool.map(_evaluate, tasks)
        scores = parts[0] if len(parts) == 1 else Scores.join(parts)
        if len(population):
            self._keep_records(population, scores)
        return scores

    def _keep_records(self, population: Array, scores: Scores) -> None:
        fitness, first = scores.comparable, "champion" not in self.scored
        alike = bool((fitness == (fitness[0] if first else self.best_so_far)).all())
        self.all_alike = alike and (first or self.all_alike)
        winner = self._new_champion(population, fitness)
        if winner is not None:
            self.best_so_far = float(fitness[winner])
            self.scored["champion"] = population[[winner]], scores.take(np.array([winner]))
        if self.solved_at is None:
            solver = self._solver(population, scores, winner)
            self.solved_at = None if solver is None else self.evaluations + solver + 1
        steps = scores.details.get("steps")
        self.evaluations += len(population)
        self.steps += len(population) if steps is None else int(steps.sum())
        behaviour = scores.behaviour[np.isfinite(scores.behaviour).all(axis=1), :2]
        cells = np.clip(behaviour * COVERAGE_BINS, 0, COVERAGE_BINS - 1).astype(int)
        self.reached[tuple(cells.T)] = True

    def _new_champion(self, population: Array, fitness: Array) -> int | None:
        """The row of whoever beats the champion, if anyone does."""
        best = int(fitness.argmax())
        if fitness[best] > self.best_so_far or "champion" not in self.scored:
            return best
        if self.tests.needed and fitness[best] == self.best_so_far:
            rival = int(np.flatnonzero(fitness == self.best_so_far)[-1])  # elites come first
            genomes, scores = self.scored["champion"]
            if self.tests.wins_tie(population[rival], genomes[0], scores):
                return rival
        return None

    def _solver(self, population: Array, scores: Scores, winner: int | None) -> int | None:
        """The row of the first to succeed. Where luck plays a part, only a test can show that."""
        if self.tests.needed:
            return winner if winner is not None and self.tests.solves(population[winner]) else None
        solved = scores.details.get("solved")
        return int(solved.argmax()) if solved is not None and solved.any() else None

    def _measure(self) -> float:
        """The lab's measure of the champion."""
        genomes, scores = self.scored["champion"]
        if self.tests.needed:
            return float(self.tests.for_curve(genomes[0])[self.measure])
        return float(scores.details.get(self.measure, [self.best_so_far])[0])

    def _row(self, population: Array, scores: Scores) -> Row:
        ranked = np.sort(scores.fitness[np.isfinite(scores.fitness)])
        lower = median = upper = best = math.nan
        if len(ranked):
            places = np.array([0.25, 0.5, 0.75, 1.0]) * (len(ranked) - 1)
            lower, median, upper, best = np.interp(places, np.arange(len(ranked)), ranked).tolist()
        row = {
            "evaluations": self.evaluations,
            "steps": self.steps,
            "best_so_far": self.best_so_far,
            "best": best,
            "median": median,
            "lower_quartile": lower,
            "upper_quartile": upper,
            "measure": self._measure(),
            "coverage": np.count_nonzero(self.reached) / self.reached.size,
        }
        if (optimum := self.problem.optimum) is not None:
            row["best_gap"] = max(optimum - best, SMALLEST_GAP)
            row["median_gap"] = max(optimum - median, SMALLEST_GAP)
        if population.ndim == 2:
            row["diversity"] = float(population.std(axis=0).mean())
        return row | self.algorithm.readings()

    @property
    def finished(self) -> bool:
        return self.algorithm.finished and not self._outdated

    def view(self) -> tuple[Generation | None, Insight]:
        if "newest" not in self.scored:
            return None, Insight()
        population, everyone = self.scored["newest"]
        ranking = np.argsort(-everyone.comparable, kind="stable")
        ranks = np.linspace(0, len(ranking) - 1, min(ON_STAGE, len(ranking))).round().astype(int)
        members = np.sort(ranking[ranks])
        genomes, scores = population[members], everyone.take(members)
        champion = int(scores.comparable.argmax())
        if self.algorithm.remembers_best and self.best_so_far > scores.comparable[champion]:
            best, its_scores = self.scored["champion"]
            champion, members = len(members), np.append(members, -1)
            genomes, scores = _stacked(genomes, best), Scores.join([scores, its_scores])
        request = Generation(
            self.scored_under,
            self.problem.space,
            genomes,
            scores,
            members,
            champion,
            len(population),
            everyone,
        )
        return request, self.algorithm.insight()

    def metrics(self) -> dict[str, Any]:
        if "champion" not in self.scored:
            return {}
        genomes, scores = self.scored["champion"]
        metrics = {name: column[0].tolist() for name, column in scores.details.items()}
        metrics.pop("steps", None)
        if self.tests.needed:
            metrics |= self.tests.final(genomes[0])
        metrics["coverage"] = float(self.reached.mean())
        return self._with_warning(metrics, self.tests.world)

    def reproduces(self) -> bool:
        if "champion" not in self.scored or self.code_changed:
            return True
        genome, scores = self.scored["champion"]
        then = self.spec.changed("world", self.scored_under).checked("world")
        again = _evaluate(type(self.world), then, genome)
        return bool(np.allclose(again.fitness, scores.fitness, rtol=1e-9, equal_nan=True))

    def snapshot(self) -> State:
        scored = {
            name: {"genomes": genomes.copy(), **vars(scores.take(np.arange(len(genomes))))}
            for name, (genomes, scores) in self.scored.items()
        }
        return super().snapshot() | {"scored": scored}

    def restore(self, state: State) -> None:
        super().restore(state)
        then = self.spec.changed("world", self.scored_under)  # with any settings that it lacks
        self.scored_under = then.settings["world"]
        self.tests = ChampionTests(then)
        for name, saved in state["scored"].items():
            genomes = saved["genomes"]
            scores = Scores(saved["fitness"], saved["behaviour"], saved["details"])
            wrong_genes = genomes.ndim == 2 and genomes.shape[1] != self.problem.space.genes
            if wrong_genes or len(genomes) != len(scores.fitness):
                raise InputError("its genomes do not fit its settings")
            self.scored[name] = genomes, scores


LOOP = EvolutionLoop
