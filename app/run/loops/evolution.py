"""The loop of evolution: ask the optimiser for genomes, score them, and tell it the scores."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from algorithms.api import Array, InputError, Insight, Optimiser, Problem, Scores, State
from algorithms.networks.graphs import join_graphs
from app import catalog
from app.catalog.labs import Chart
from app.pool import Pool
from app.pool.worker import stop_if_cancelled
from app.run.loops.base import Loop, Row
from app.run.loops.champion_tests import ChampionTests
from app.spec import Spec
from sim.api import World
from sim.records import Generation

ON_STAGE = 256  # the most individuals shown at once; more are sampled evenly by rank
COVERAGE_BINS = 20  # the first two behaviours form a grid; coverage is the share of it reached
SMALLEST_GAP = 1e-16  # the recorded gap to the optimum is never 0, which a log chart cannot show


@lru_cache(maxsize=2)
def _problem(kind: type[World[Any]], settings: Any, graphs: bool) -> Problem:
    return kind(settings).for_optimiser(graphs).problem()


def _score_piece(recipe: tuple[Any, ...], population: Array, seeds: Array) -> Scores:
    """Score one piece of a population, in whichever process was given it."""
    return _problem(*recipe).evaluate_in_run(population, seeds, stop_if_cancelled)


class EvolutionLoop(Loop):
    """A round is a generation."""

    STATE = (*Loop.STATE, "reached", "scored_under", "code_changed", "all_alike")
    round_name = "generation"

    algorithm: Optimiser[Any]

    def __init__(self, spec: Spec, pool: Pool) -> None:
        super().__init__(spec, pool)
        self.graphs = self.algorithm_type.genome_kind == "graphs"
        self._set_problem()
        rng = np.random.default_rng(spec.seed)
        self.algorithm = self.algorithm_type(spec.checked("algorithm"), self.space, rng)
        self.reached = np.zeros((COVERAGE_BINS,) * min(2, self.space.behaviours), bool)
        self.scored_under: State = spec.settings["world"]  # the settings when last scored
        self.code_changed = False
        self.tests = ChampionTests(spec, self.graphs)
        # The genomes and scores of the "newest" generation and of the "champion".
        self.scored: dict[str, tuple[Array, Scores]] = {}

    @classmethod
    def charts(cls, unit: str) -> tuple[Chart, ...]:
        lines = {"best": "best", "median": "median"}
        quartiles = ("lower_quartile", "upper_quartile")
        return (
            Chart(title="Fitness", unit=unit, lines=lines, band=quartiles),
            Chart(title="Behaviours reached", unit="%", lines={"coverage": "coverage"}),
            Chart(title="Diversity of genes", lines={"diversity": "diversity"}),
            Chart(title="Step size", lines={"sigma": "σ"}, log=True),
            Chart(title="QD score", lines={"qd_score": "QD score"}),
            Chart(title="Species", lines={"species": "species"}),
        )

    def advance(self) -> Row:
        if self._outdated:
            self._score_again()
        population = self.algorithm.ask()
        scores = self._evaluate(population)
        self.algorithm.tell(scores)
        self.scored["newest"] = population, scores
        return self._row(population, scores)

    def _score_again(self) -> None:
        """The world or a student's code has changed, so the earlier scores no longer count."""
        self.scored_under, self.code_changed = self.spec.settings["world"], False
        super().score_afresh()
        self.scored.pop("champion", None)
        self.tests = ChampionTests(self.spec, self.graphs)
        self.reached[:] = False
        self.algorithm.rescore(self._evaluate)

    def change_world(self, spec: Spec) -> None:
        super().change_world(spec)
        self._set_problem()
        self.algorithm.space = self.space

    def _set_problem(self) -> None:
        """Make the world's problem, from a recipe with which other processes can make it too."""
        self.recipe = type(self.world), self.world.settings, self.graphs
        self.problem = _problem(*self.recipe)
        self.space = self.problem.space
        if self.spec.world in catalog.PLUGINS:  # the QD score's floor suits only the usual fitness
            self.space = replace(self.space, fitness_floor=0.0)

    def score_afresh(self) -> None:
        self.code_changed = True

    @property
    def _outdated(self) -> bool:
        """Whether the scores that are kept must be worked out again, at the next round."""
        return self.code_changed or self.scored_under != self.spec.settings["world"]

    def _evaluate(self, population: Array) -> Scores:
        """Score a population, in pieces that can go to several processes."""
        # Each evaluation of a run has a seed of its own, whichever process carries it out.
        first_seed = self.spec.seed * 2**32 + self.evaluations
        seeds = np.arange(first_seed, first_seed + len(population))
        size = self.problem.chunk
        pieces = [slice(start, start + size) for start in range(0, max(1, len(population)), size)]
        tasks = [(self.recipe, population[rows], seeds[rows]) for rows in pieces]
        parts = self.pool.map(_score_piece, tasks)
        scores = parts[0] if len(parts) == 1 else Scores.join(parts)
        if len(population):
            self._count(population, scores)
        return scores

    def _count(self, population: Array, scores: Scores) -> None:
        """Bring the champion, the counters and the coverage up to date."""
        fitness = scores.comparable
        first = "champion" not in self.scored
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
        """The row of the individual that beats the champion, or None."""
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
        """The row of the first individual to succeed. With random episodes, a test decides."""
        if self.tests.needed:
            return winner if winner is not None and self.tests.solves(population[winner]) else None
        solved = scores.details.get("solved")
        return int(solved.argmax()) if solved is not None and solved.any() else None

    def _measure(self) -> float:
        """The lab's measure of the champion."""
        genomes, scores = self.scored["champion"]
        if self.tests.needed:
            return float(self.tests.for_curve(genomes[0])[self.measure])
        return float(self._measure_in(scores.details)[0])

    def _row(self, population: Array, scores: Scores) -> Row:
        ranked = np.sort(scores.fitness[np.isfinite(scores.fitness)])
        lower = median = upper = best = math.nan
        if len(ranked):
            places = np.array([0.25, 0.5, 0.75, 1.0]) * (len(ranked) - 1)
            lower, median, upper, best = np.interp(places, np.arange(len(ranked)), ranked).tolist()
        row = {
            **self._totals(),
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
        if not self.graphs:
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
            champion = len(members)  # an earlier generation's champion joins as the last row
            members = np.append(members, -1)
            join = join_graphs if self.graphs else np.concatenate
            genomes = join([genomes, best])
            scores = Scores.join([scores, its_scores])
        settings, space, size = self.scored_under, self.problem.space, len(population)
        request = Generation(settings, space, genomes, scores, members, champion, size, everyone)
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
        seeds = np.zeros(1, int) if scores.seeds is None else scores.seeds
        again = _score_piece((type(self.world), then, self.graphs), genome, seeds)
        return bool(np.allclose(again.fitness, scores.fitness, rtol=1e-9, equal_nan=True))

    def snapshot(self) -> State:
        scored = {
            name: {"genomes": genomes.copy(), **vars(scores.take(np.arange(len(genomes))))}
            for name, (genomes, scores) in self.scored.items()
        }
        return super().snapshot() | {"scored": scored}

    def restore(self, state: State) -> None:
        super().restore(state)
        then = self.spec.changed("world", self.scored_under)  # adds any missing settings
        self.scored_under = then.settings["world"]
        self.tests = ChampionTests(then, self.graphs)
        for name, saved in state["scored"].items():
            genomes = saved["genomes"]
            scores = Scores(**{key: value for key, value in saved.items() if key != "genomes"})
            wrong_genes = not self.graphs and genomes.shape[1:] != (self.space.genes,)
            if wrong_genes or len(genomes) != len(scores.fitness):
                raise InputError("its genomes do not fit its settings")
            self.scored[name] = genomes, scores
