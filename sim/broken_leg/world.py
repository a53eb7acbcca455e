"""A six-legged walker on flat ground, whose legs can be damaged. After Cully et al. (2015)."""

from functools import cached_property, lru_cache
from importlib.resources import files

import numpy as np
from pydantic import field_validator

from algorithms.api import Array, Problem, Scores, Settings, setting
from algorithms.api.repertoire import Repertoire, RepertoireSpace
from sim.api import World
from sim.records import Generation, ReplayRequest
from sim.records.broken_leg import (
    BASELINE_TRIALS,
    GENES,
    LEGS,
    LEVELS,
    Baselines,
    GaitGenomes,
    Recovery,
    read_repertoire,
)
from sim.records.walker import DAMAGES, LEG_NAMES, Walk
from sim.walker import judging
from sim.walker.controllers import Oscillators
from sim.walker.settings import Conditions

SECONDS = 5.0
BODY_GENES = (0.5, 0.375)  # every gait has the same legs, 0.7 m long, and takes one step a second
LEAST_SUCCESS = 1.0  # metres; a body that only sways or slumps never gets this far
RANDOM_DRAWS = 5
PAUSE = 1.0  # seconds to wait after a replayed trial, so that the user can see the map change


def _leg(number: int) -> str:
    title = f"{LEG_NAMES[6][number]} leg"
    choices = {damage: damage.capitalize() for damage in DAMAGES}
    return setting("intact", title, "Or click the leg on the stage.", choices=choices, live=True)


@lru_cache(maxsize=4)
def load(repertoire: str) -> Repertoire:
    """Load a repertoire from the setting's value: `shipped`, or the text of a CSV file."""
    if repertoire == "shipped":
        repertoire = (files("sim.broken_leg") / "repertoire.csv").read_text(encoding="utf-8")
    return read_repertoire(repertoire)


class BrokenLegSettings(Settings):
    front_left: str = _leg(4)
    front_right: str = _leg(5)
    middle_left: str = _leg(2)
    middle_right: str = _leg(3)
    back_left: str = _leg(0)
    back_right: str = _leg(1)
    repertoire: str = setting(
        "shipped",
        "Repertoire",
        "The gaits that trial and error tries. MAP-Elites grows them.",
        choices={"shipped": "Ready-made"},
        from_file=True,
    )

    @field_validator("repertoire")
    @classmethod
    def _readable(cls, repertoire: str) -> str:
        load(repertoire)
        return repertoire

    @property
    def damage(self) -> tuple[str, ...]:
        """Each leg's state, in the walker's order."""
        return tuple(getattr(self, leg) for leg in LEGS)


def earned(walk: Walk) -> float:
    """The distance that counts, in metres. After a fall it is at most 0."""
    return min(0.0, walk.distance) if walk.fall else walk.distance


class Gaits(Problem):
    """Behaviour is each leg's share of time on the ground.

    Success is to go at least half as far as the repertoire's champion does on undamaged legs,
    and at least `LEAST_SUCCESS`.
    """

    def __init__(self, settings: BrokenLegSettings) -> None:
        self.damage, self.repertoire = settings.damage, load(settings.repertoire)
        self.controller = Oscillators(Conditions(rock_height=0, seconds=SECONDS), len(LEGS))
        self.space = RepertoireSpace(
            GENES,
            behaviours=len(LEGS),
            gene_names=tuple(gene.name for gene in self.controller.genes[len(BODY_GENES) :]),
            behaviour_names=tuple(f"{leg} foot down" for leg in LEG_NAMES[6]),
            repertoire=self.repertoire,
        )

    def walk(self, genome: Array, intact: bool = False) -> Walk:
        genes = np.append(BODY_GENES, np.rint(genome * LEVELS) / LEVELS)
        return self.controller.walk(genes, () if intact else self.damage)

    @cached_property
    def intact(self) -> float:
        """The metres that the repertoire's champion earns undamaged, simulated rather than read."""
        return earned(self.walk(self.repertoire.genomes[0], intact=True))

    def evaluate(self, population: Array) -> Scores:
        walks = [self.walk(genome) for genome in population]
        metres = np.array([earned(walk) for walk in walks], float)
        details = judging.details(walks, metres, metres >= max(self.intact / 2, LEAST_SUCCESS))
        shares = np.array([walk.ground_shares for walk in walks]).reshape(-1, len(LEGS))
        return Scores(metres, shares, details)


@lru_cache(maxsize=32)
def baselines(settings: BrokenLegSettings) -> Baselines:
    """What the repertoire achieves on this body without learning. The random draws are fixed."""
    gaits, rng = Gaits(settings), np.random.default_rng(0)
    genomes = gaits.repertoire.genomes
    fittest = gaits.evaluate(genomes[:BASELINE_TRIALS]).fitness
    draws = [rng.permutation(genomes)[:BASELINE_TRIALS] for _ in range(RANDOM_DRAWS)]
    by_chance = float(np.median([gaits.evaluate(draw).fitness.max() for draw in draws]))
    return Baselines(gaits.intact, float(fittest[0]), float(fittest.max()), by_chance)


class BrokenLeg(World[BrokenLegSettings]):
    """Trial and error searches the repertoire. MAP-Elites grows a new one."""

    settings_type = BrokenLegSettings
    why_stalled = staticmethod(judging.why_stalled)

    def problem(self) -> Gaits:
        return Gaits(self.settings)

    def replay(self, request: ReplayRequest) -> Recovery:
        assert isinstance(request, Generation)
        gaits = self.problem()
        # Trial and error tries one gait at a time, and that gait is shown even if it did badly.
        shown = 0 if request.size == 1 else request.champion
        walk = gaits.walk(request.genomes[shown])
        champion = gaits.walk(gaits.repertoire.genomes[0])
        return Recovery(walk.seconds + PAUSE, walk, champion, baselines(self.settings))

    def answer(self, question: GaitGenomes) -> Array:
        return load(self.settings.repertoire).genomes[question.rows]
