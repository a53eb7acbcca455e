"""Exclusive or: the smallest problem that a network cannot solve without a hidden node."""

from dataclasses import replace

import numpy as np

from algorithms.api import Array, Floats, Problem, Scores, Settings, setting
from algorithms.networks.controllers import brain_type
from algorithms.networks.graphs import graph_sizes
from sim.api import World
from sim.records import Generation, ReplayRequest
from sim.records.xor import CASES, MARGIN, LogicReplay

RULES = {"xor": (0, 1, 1, 0), "and": (0, 0, 0, 1), "or": (0, 1, 1, 1)}
SURFACE_POINTS = 72
SECONDS_A_CASE = 1.0


class LogicSettings(Settings):
    rule: str = setting(
        "xor",
        "Rule",
        "AND and OR can be solved without a hidden node. XOR cannot.",
        choices={name: name.upper() for name in RULES},
        live=True,
    )
    shape: str = setting(
        "fixed",
        "Network shape",
        "NEAT evolves the shape. Other algorithms tune a fixed one.",
        choices={"fixed": "Fixed", "evolved": "Evolved"},
        hidden=True,
    )
    hidden: int = setting(
        2,
        "Hidden nodes",
        "A fixed network with fewer than two draws only one straight line.",
        low=0,
        high=8,
        only_if={"shape": ("fixed",)},
    )


class Logic(Problem):
    """Fitness is 4 minus the squared errors. It is solved when every answer rounds to the truth."""

    chunk = 1000

    def __init__(self, settings: LogicSettings, graphs: bool = False) -> None:
        self.graphs = graphs
        self.wanted = np.array(RULES[settings.rule])
        hidden = (settings.hidden,) if settings.hidden else ()
        self.brain = brain_type(graphs)(("A", "B"), hidden, ("answer",), weight_limit=5.0)
        self.space = replace(
            self.brain.space,
            behaviours=len(CASES),
            behaviour_names=tuple(f"Answer to {a:.0f}, {b:.0f}" for a, b in CASES),
        )

    def answers(self, population: Array) -> Floats:
        """Each network's answer to each case, between 0 and 1."""
        think = self.brain.population(population)
        outputs = [think(np.tile(case, (len(population), 1))) for case in CASES]
        return (np.hstack(outputs) + 1) / 2

    def right(self, answers: Floats) -> Array:
        """Which answers are right. An answer of exactly one half counts as wrong."""
        right: Array = np.abs(answers - self.wanted) < 0.5
        return right

    def evaluate(self, population: Array) -> Scores:
        answers = self.answers(population)
        right = self.right(answers).sum(axis=1)
        details = {"right": right, "solved": right == len(CASES)}
        details["steps"] = np.full(len(population), len(CASES))
        if self.graphs:
            details["hidden_nodes"], details["links"] = graph_sizes(population, 2, 1)
        return Scores(len(CASES) - ((answers - self.wanted) ** 2).sum(axis=1), answers, details)


class LogicWorld(World[LogicSettings]):
    settings_type = LogicSettings

    def problem(self) -> Logic:
        return Logic(self.settings, self.graphs)

    def replay(self, request: ReplayRequest) -> LogicReplay:
        assert isinstance(request, Generation)
        problem, champion = self.problem(), request.genomes[request.champion]
        answers = problem.answers(champion[None])[0]
        axis = np.linspace(-MARGIN, 1 + MARGIN, SURFACE_POINTS)
        grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
        outputs = problem.brain.population(np.repeat(champion[None], len(grid), axis=0))(grid)
        surface = (outputs.reshape(len(axis), len(axis)) + 1) / 2
        right, network = problem.right(answers), problem.brain.diagram(champion, CASES)
        seconds, rule = SECONDS_A_CASE * len(CASES), self.settings.rule.upper()
        return LogicReplay(seconds, rule, problem.wanted, answers, right, surface, network)
