"""A world whose fitness comes from a student's function."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np

from algorithms.api import Array, Floats, Problem, Scores, Settings
from algorithms.serialiser.kinds import GENERATORS
from app.student_code import Plugin
from app.student_code.randomness import Generators
from app.student_code.student import StudentFile
from sim.api import World
from sim.records import Generation, Replay, ReplayRequest
from sim.stalls import Progress


class Trial(SimpleNamespace):
    """What one individual did, as the student's function sees it."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the trial has no {name!r}. It has: {', '.join(vars(self))}.")


class OwnProblem(Problem):
    """Runs the world's own trials, and scores each with the student's function."""

    def __init__(self, plugin: Plugin, world: World[Any], settings: Settings) -> None:
        self.base = world.problem()
        self.chunk, self.space = self.base.chunk, self.base.space
        self.replaces_world = world.is_only_its_fitness
        self.student = StudentFile(plugin.path, plugin.source)
        variables = vars(self.student.module).values()
        self.generators = [each for each in variables if type(each) in GENERATORS]
        own = {name: getattr(settings, name) for name in plugin.settings}
        self.settings = self.student.settings(own, "world")

    def evaluate(self, population: Array) -> Scores:
        return self._rescored(population, self.base.evaluate(population))

    def evaluate_in_run(
        self, population: Array, seeds: Array, stop_if_cancelled: Callable[[], None]
    ) -> Scores:
        scores = self.base.evaluate_in_run(population, seeds, stop_if_cancelled)
        return self._rescored(population, scores)

    def _rescored(self, population: Array, scores: Scores) -> Scores:
        details = {name: column.tolist() for name, column in scores.details.items()}
        fitness = np.empty(len(population))
        for row, genes in enumerate(population):
            measured = {name: column[row] for name, column in details.items()}
            usual, behaviour = float(scores.fitness[row]), scores.behaviour[row].copy()
            trial = Trial(genes=genes.copy(), fitness=usual, behaviour=behaviour, **measured)
            fitness[row] = self._judge(trial)
        kept = {"height": fitness} if self.replaces_world else scores.details
        return Scores(fitness, scores.behaviour, kept, scores.seeds)

    def _seed_chance(self, seed: int) -> None:
        """Seed every source of random numbers, so that an individual always scores the same."""
        self.student.imports.generators = Generators(lambda: seed)
        for number, generator in enumerate(self.generators, 1):
            if isinstance(generator, np.random.Generator):
                bits = generator.bit_generator
                bits.state = type(bits)([seed, number]).state
            else:
                generator.seed((seed + number) % 2**32)

    def _judge(self, trial: Trial) -> float:
        self._seed_chance(zlib.crc32(trial.genes.tobytes()))
        function = self.student.module.fitness
        answer = self.student.call(function, trial, self.settings)
        if isinstance(answer, Real | np.bool_):
            return self.student.call(float, answer)
        raise self.student.wrong_answer(function, "fitness", "one number", answer)


class OwnFitness(World[Settings]):
    """A built-in world with a student's fitness. Only `problem` imports the student's file."""

    plugin: ClassVar[Plugin]
    base_type: ClassVar[type[World[Any]]]

    @property
    def base(self) -> World[Any]:
        return self.base_type(self.settings).for_optimiser(self.graphs)

    def problem(self) -> Problem:
        return OwnProblem(self.plugin, self.base, self.settings)

    def replay(self, request: ReplayRequest) -> Replay:
        assert isinstance(request, Generation)
        fitness = FitnessFunction(self.plugin.title, type(self), self.settings)
        return self.base.replay_with_fitness(request, fitness)

    def answer(self, question: Any) -> Any:
        return self.base.answer(question)

    @classmethod
    def why_stalled(cls, progress: Progress) -> str | None:
        return cls.base_type.why_stalled(progress)


@dataclass(frozen=True)
class FitnessFunction:
    """The student's fitness as a function of genomes, for a stage that draws it."""

    title: str
    world: type[OwnFitness]
    settings: Settings

    def __call__(self, genomes: Array) -> Floats:
        return self.world(self.settings).problem().evaluate(genomes).fitness
