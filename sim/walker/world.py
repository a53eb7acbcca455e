"""The walker's world: one body and one ground, for optimisers and for learners."""

import random
from dataclasses import replace

import numpy as np

from algorithms.api import Array, Policy, Problem, Scores, SearchSpace
from sim.api import PolicyResult, StudentFitness, World, play
from sim.records import Episodes, Generation, ReplayRequest
from sim.records.walker import Entrant, OtherGrounds, Walks
from sim.testing import exactly
from sim.walker import judging
from sim.walker.controllers import Controller, FourGenes, Neural, Oscillators
from sim.walker.judging import FLOOR, behaviour, fitness_terms, succeeded
from sim.walker.poses import FALL_COST, Poses
from sim.walker.settings import BEHAVIOURS, WalkerSettings


class Walking(Problem):
    """Each genome gets one trial."""

    def __init__(self, settings: WalkerSettings) -> None:
        self.settings = settings
        self.controller: Controller
        if settings.controller == "neural":
            self.controller = Neural(settings, settings.legs, settings.leg_length)
        else:
            kind = FourGenes if settings.controller == "four-gene" else Oscillators
            self.controller = kind(settings, settings.legs)
        self.measures = settings.behaviour_x, settings.behaviour_y
        self.space = SearchSpace(
            len(self.controller.genes),
            self.controller.start,
            fitness_floor=FLOOR,
            gene_names=tuple(gene.name for gene in self.controller.genes),
            behaviour_names=tuple(BEHAVIOURS[name] for name in self.measures),
        )

    def evaluate(self, population: Array) -> Scores:
        walks, solved = [], []
        for genome in population:
            body, decide = self.controller.prepare(genome)
            walks.append(body.walk(decide))
            solved.append(succeeded(body))
        details = judging.details(walks, [walk.distance for walk in walks], solved)
        fitness = [sum(fitness_terms(walk, self.settings).values()) for walk in walks]
        gaits = [[behaviour(walk, name) for name in self.measures] for walk in walks]
        return Scores(np.array(fitness, float), np.array(gaits, float).reshape(-1, 2), details)


class Walker(World[WalkerSettings]):
    """Success is to stay up for the whole trial and average 0.8 m/s on top of any sliding."""

    settings_type = WalkerSettings
    why_stalled = staticmethod(judging.why_stalled)

    def problem(self) -> Walking:
        return Walking(self.settings)

    def environment(self, rng: random.Random) -> Poses:
        return Poses(self.settings)

    def quick_test(self, policy: Policy, rng: random.Random) -> PolicyResult:
        poses = self.environment(rng)
        return play(poses, policy, exactly(1)).with_metrics(fell=poses.fell, solved=poses.solved)

    def replay(self, request: ReplayRequest) -> Walks:
        if isinstance(request, Generation):
            return self._generation(request.genomes, request.champion)
        assert isinstance(request, Episodes)
        poses, names = Poses(self.settings), tuple(request.tapes)
        walks = [poses.walk(tape["actions"]) for tape in request.tapes.values()]
        entrants = tuple(
            Entrant(walk, {"Distance": walk.distance, "Falling": -FALL_COST * bool(walk.fall)})
            for walk in walks
        )
        duration = max(walk.seconds for walk in walks)
        return Walks(duration, self.settings.ground, entrants, names.index("greedy"), names=names)

    def replay_with_fitness(self, request: Generation, fitness: StudentFitness) -> Walks:
        walks = self.replay(request)
        pairs = zip(walks.entrants, request.scores.fitness.tolist(), strict=True)
        entrants = [replace(entrant, terms={"Your function": score}) for entrant, score in pairs]
        return replace(walks, entrants=tuple(entrants))

    def answer(self, question: OtherGrounds) -> Scores:
        here = self.settings.model_dump()
        problems = (Walking(WalkerSettings(**here | ground)) for ground in question.grounds)
        return Scores.join([problem.evaluate(question.genome[None]) for problem in problems])

    def _generation(self, genomes: Array, champion: int) -> Walks:
        controller, entrants = self.problem().controller, []
        for row, genome in enumerate(genomes):
            if row == champion and isinstance(controller, Neural):
                walk, network = controller.watch(genome)
            else:
                walk, network = controller.walk(genome), None
            entrants.append(Entrant(walk, fitness_terms(walk, self.settings), network))
        duration = max(entrant.walk.seconds for entrant in entrants)
        return Walks(duration, self.settings.ground, tuple(entrants), champion, controller.genes)
