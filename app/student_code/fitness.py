"""A world in which a student's function says what is fit."""

import zlib
from dataclasses import replace
from functools import lru_cache
from numbers import Real
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np

from algorithms.api import Array, Problem, Scores, Settings
from algorithms.serialiser.kinds import GENERATORS
from app import catalog
from app.student_code import Plugin
from app.student_code.algorithms import describe
from app.student_code.dice import Dice
from app.student_code.student import Student
from sim.api import World
from sim.landscape import cell_centres
from sim.records import Generation, Replay, ReplayRequest
from sim.records.landscape import Patch, Terrain
from sim.records.walker import Walks

MAP_CELLS = 120
"""A side of the picture of a student's own landscape."""


class Trial(SimpleNamespace):
    """What one individual did, as the student's function sees it."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the trial has no {name!r}. It has: {', '.join(vars(self))}.")


class Rejudged(Problem):
    """The world's own trials, with the student's fitness."""

    def __init__(self, plugin: Plugin, base: Problem, settings: Settings) -> None:
        self.base, self.chunk, self.space = base, base.chunk, base.space
        self.is_landscape = plugin.world == "landscape"
        self.student = Student(plugin.path, plugin.source)
        variables = vars(self.student.module).values()
        self.generators = [each for each in variables if type(each) in GENERATORS]
        own = {name: getattr(settings, name) for name in plugin.settings}
        self.settings = self.student.settings(own, "world")

    def evaluate(self, population: Array) -> Scores:
        scores = self.base.evaluate(population)
        details = {name: column.tolist() for name, column in scores.details.items()}
        fitness = np.array(
            [
                self._judge(
                    Trial(
                        genes=genes.copy(),
                        fitness=float(scores.fitness[row]),
                        behaviour=scores.behaviour[row].copy(),
                        **{name: column[row] for name, column in details.items()},
                    )
                )
                for row, genes in enumerate(population)
            ]
        )
        # A landscape is nothing but its fitness, so there the world's own verdicts no longer hold.
        kept = {"height": fitness} if self.is_landscape else scores.details
        return Scores(fitness, scores.behaviour, kept)

    def _seed_chance(self, seed: int) -> None:
        """Chance follows from the genes, so that an individual scores the same on any worker."""
        self.student.imports.dice = Dice(lambda: seed)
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
        message = f"fitness must return one number. It gave {describe(answer)}."
        raise self.student.wrong(function, message)


class OwnFitness(World[Settings]):
    """The class needs only the plug-in's plain data. `problem` imports the student's file."""

    plugin: ClassVar[Plugin]

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.base = catalog.world_type(self.plugin.world)(settings)

    def answer(self, question: Any) -> Any:
        return self.base.answer(question)

    def problem(self) -> Problem:
        return Rejudged(self.plugin, self.base.problem(), self.settings)

    def replay(self, request: ReplayRequest) -> Replay:
        """Where a stage shows fitness, it shows the student's."""
        replay = self.base.replay(request)
        if isinstance(replay, Terrain):
            squares = [(each.left, each.bottom, each.side) for each in replay.patches]
            patches = [_patch(type(self), self.settings, *square) for square in squares]
            return replace(replay, title=self.plugin.title, patches=patches, summit=None)
        if isinstance(replay, Walks) and isinstance(request, Generation):
            pairs = zip(replay.entrants, request.scores.fitness.tolist(), strict=True)
            entrants = [replace(each, terms={"Your function": fit}) for each, fit in pairs]
            return replace(replay, entrants=tuple(entrants))
        return replay


@lru_cache(maxsize=8)
def _patch(
    kind: type[OwnFitness], settings: Settings, left: float, bottom: float, side: float
) -> Patch:
    places = cell_centres(left, bottom, side, MAP_CELLS)
    heights = kind(settings).problem().evaluate(places).fitness
    known = np.isfinite(heights)
    heights[~known] = heights[known].min() if known.any() else 0.0
    return Patch(left, bottom, side, heights.reshape(MAP_CELLS, MAP_CELLS))
