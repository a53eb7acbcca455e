"""Ask, evaluate, tell."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from algorithms.api import Array, InputError, Insight, Optimiser, Problem, Scores, State
from app import catalog
from app.labs import Chart
from app.loops.base import Loop, Row
from app.pool import Pool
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
    return np.concatenate([
        np.pad(each, [(0, 0), (0, longest - each.shape[1])] + [(0, 0)] * (each.ndim - 2))
        for each in populations
    ])  # fmt: skip


class EvolutionLoop(Loop):
    """A round is a generation."""

    STATE = (*Loop.STATE, "reached", "scored_under")
    round_name = "generation"

    algorithm: Optimiser[Any]

    def __init__(self, spec: Spec, pool: Pool) -> None:
        super().__init__(spec, pool)
        self.problem = _problem(type(self.world), self.world.settings)
        kind: Any = catalog.algorithm_type(spec.algorithm)
        rng = np.random.default_rng(spec.seed)
        self.algorithm = kind(spec.checked("algorithm"), self.problem.space, rng)
        self.reached = np.zeros((COVERAGE_BINS,) * min(2, self.problem.space.behaviours), bool)
        self.scored_under: State = spec.settings["world"]
        self.code_changed = False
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
        self.algorithm.space = self.problem.space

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
        solved, steps = scores.details.get("solved"), scores.details.get("steps")
        if self.solved_at is None and solved is not None and solved.any():
            self.solved_at = self.evaluations + int(solved.argmax()) + 1
        self.evaluations += len(population)
        self.steps += len(population) if steps is None else int(steps.sum())
        fitness = scores.comparable
        best = int(fitness.argmax())
        if fitness[best] > self.best_so_far or "champion" not in self.scored:
            self.best_so_far = float(fitness[best])
            self.scored["champion"] = population[[best]], scores.take(np.array([best]))
        behaviour = scores.behaviour[np.isfinite(scores.behaviour).all(axis=1), :2]
        cells = np.clip(behaviour * COVERAGE_BINS, 0, COVERAGE_BINS - 1).astype(int)
        self.reached[tuple(cells.T)] = True

    def _row(self, population: Array, scores: Scores) -> Row:
        ranked = np.sort(scores.fitness[np.isfinite(scores.fitness)])
        lower = median = upper = best = math.nan
        if len(ranked):
            places = np.array([0.25, 0.5, 0.75, 1.0]) * (len(ranked) - 1)
            lower, median, upper, best = np.interp(places, np.arange(len(ranked)), ranked).tolist()
        champion = self.scored["champion"][1].details
        row = {
            "evaluations": self.evaluations,
            "steps": self.steps,
            "best_so_far": self.best_so_far,
            "best": best,
            "median": median,
            "lower_quartile": lower,
            "upper_quartile": upper,
            "measure": float(champion.get(self.measure, [self.best_so_far])[0]),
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
        cast = Generation(
            self.scored_under, self.problem.space, genomes, scores, members, champion,
            len(population), everyone,
        )  # fmt: skip
        return cast, self.algorithm.insight()

    def metrics(self) -> dict[str, Any]:
        if "champion" not in self.scored:
            return {}
        details = self.scored["champion"][1].details
        metrics = {name: column[0].tolist() for name, column in details.items() if name != "steps"}
        return metrics | {"coverage": float(self.reached.mean())}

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
        return super().snapshot() | {"scored": scored, "code_changed": self.code_changed}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.code_changed = bool(state.get("code_changed"))
        for name, saved in state["scored"].items():
            genomes = saved["genomes"]
            scores = Scores(saved["fitness"], saved["behaviour"], saved["details"])
            wrong_genes = genomes.ndim == 2 and genomes.shape[1] != self.problem.space.genes
            if wrong_genes or len(genomes) != len(scores.fitness):
                raise InputError("its genomes do not fit its settings")
            self.scored[name] = genomes, scores


LOOP = EvolutionLoop
