"""Evolution's interface: an `Optimiser` asks and is told, a `Problem` evaluates."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, Self

import numpy as np

from algorithms.api.base import Algorithm, S
from algorithms.api.settings import InputError
from algorithms.api.state import Array, Floats

ROUNDING = 1e-6
"""How far outside its range a behaviour may lie through rounding alone."""


@dataclass(frozen=True)
class Scores:
    """How a population did, a row an individual. Higher fitness is better."""

    fitness: Floats
    behaviour: Floats
    """(n, k), in [0, 1]."""
    details: dict[str, Array] = field(default_factory=dict)
    """Columns for people, never for optimisers. `steps` counts simulator ticks (1 if absent),
    `solved` marks success, and the champion's other entries are the run's metrics."""

    def take(self, rows: slice | Array) -> "Scores":
        """The scores of some individuals."""
        details = {name: column[rows] for name, column in self.details.items()}
        return Scores(self.fitness[rows], self.behaviour[rows], details)

    @classmethod
    def join(cls, parts: Sequence["Scores"]) -> Self:
        """The scores of several populations, end to end."""
        return cls(
            np.concatenate([part.fitness for part in parts]),
            np.concatenate([part.behaviour for part in parts]),
            {name: np.concatenate([p.details[name] for p in parts]) for name in parts[0].details},
        )

    def checked(self, count: int) -> "Scores":
        """A copy as arrays of floats, refused unless it scores exactly `count` individuals."""
        fitness, behaviour = np.array(self.fitness, float), np.array(self.behaviour, float)
        if not count:
            raise InputError("There is nothing to score yet: call ask before each tell.")
        if fitness.shape != (count,) or behaviour.ndim != 2 or len(behaviour) != count:
            raise InputError(
                f"Scores need fitness of shape ({count},) and behaviour of shape ({count}, k), "
                f"not {fitness.shape} and {behaviour.shape}."
            )
        return Scores(fitness, behaviour)

    def require_behaviours(self, earlier: Floats) -> None:
        """Refuse scores with no behaviours, or not as many as any `earlier` ones had."""
        found = self.behaviour.shape[1]
        if not found or (len(earlier) and found != earlier.shape[1]):
            wanted = earlier.shape[1] if len(earlier) else "1 or more"
            raise InputError(f"Behaviour needs {wanted} columns, not {found}.")

    def require_unit_behaviours(self) -> None:
        """Refuse behaviours outside 0 to 1. A failed one, NaN or infinite, is let through."""
        behaviour = self.behaviour
        outside = np.abs(behaviour - 0.5) > 0.5 + ROUNDING
        if outside.any() and (outside & np.isfinite(behaviour)).any():
            known = behaviour[np.isfinite(behaviour)]
            raise InputError(
                f"Behaviours must lie from 0 to 1, but these run from {known.min():.6g} to "
                f"{known.max():.6g}. Scale each as (value - lowest) / (highest - lowest), with "
                "the lowest and highest that it can ever be."
            )

    @property
    def sound(self) -> Array:
        """Which individuals have a finite fitness and behaviour."""
        sound: Array = np.isfinite(self.fitness)
        known = np.isfinite(self.behaviour)
        return sound if known.all() else sound & known.all(axis=1)

    @property
    def comparable(self) -> Floats:
        """Fitness with every failed score (NaN or infinite) at minus infinity, to rank last."""
        return np.where(np.isfinite(self.fitness), self.fitness, -np.inf)


Evaluate = Callable[[Array], Scores]


@dataclass(frozen=True)
class SearchSpace:
    """What an optimiser knows of its problem. Genes live in the unit cube."""

    genes: int
    start: tuple[float, float] = (0.0, 1.0)
    """The range that first genes are drawn from."""
    behaviours: int = 2
    fitness_floor: float = 0.0
    """A cell adds its fitness above this to the QD score. MAP-Elites lowers it if it must."""
    gene_names: tuple[str, ...] = ()
    behaviour_names: tuple[str, ...] = ()
    network: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    """The names of inputs (no bias) and outputs, where the problem also takes graphs."""

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        """Random genomes. As the first draw, it gives rival optimisers one first population."""
        return rng.uniform(*self.start, size=(count, self.genes))


class Problem(ABC):
    """A world as an optimiser meets it."""

    space: SearchSpace
    chunk: int = 4
    """How many individuals make a worthwhile piece of work for one process."""
    optimum: float | None = None
    """The highest fitness there is, if known. The history then has the gaps to it."""

    @abstractmethod
    def evaluate(self, population: Array) -> Scores:
        """Score each individual. Its score depends on nothing but itself and the settings."""


class Optimiser(Algorithm[S], ABC):
    """Improves a population: an array with a row an individual, which its loop never looks into."""

    loop = "evolution"
    genome_kind: ClassVar[Literal["vectors", "graphs", "any"]] = "vectors"
    """What it can evolve. With `any`, it handles genomes only through `space.encoding`."""
    remembers_best: ClassVar[bool] = False
    """Whether its result is the best ever seen rather than the best of the newest generation."""
    finished: bool = False
    """Set once there is nothing more to try."""

    def __init__(self, settings: S, space: SearchSpace, rng: np.random.Generator) -> None:
        self.settings = settings
        self.space = space
        self.rng = rng

    @abstractmethod
    def ask(self) -> Array:
        """The individuals to score next."""

    @abstractmethod
    def tell(self, scores: Scores) -> None:
        """Learn from the scores of what `ask` last returned."""

    def rescore(self, evaluate: Evaluate) -> None:
        """The world has changed: score again whatever is kept with a score, before the next ask."""
