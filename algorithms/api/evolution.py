"""The interface of evolution: an `Optimiser` proposes genomes, and is told their `Scores`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self

import numpy as np

from algorithms.api.base import Algorithm, S
from algorithms.api.settings import InputError
from algorithms.api.state import Array, Floats, State

ROUNDING = 1e-6  # how far outside its range a behaviour may lie through rounding alone


@dataclass(frozen=True)
class Scores:
    """How a population did, with a row for each individual. Higher fitness is better."""

    fitness: Floats
    behaviour: Floats
    """A few numbers from 0 to 1 that describe what each individual did."""
    details: dict[str, Array] = field(default_factory=dict)
    """Extra measurements, which the user sees but optimisers do not use. `steps` counts simulator
    ticks (1 if absent), and `solved` marks success. The champion's details are the run's result."""
    seeds: Array | None = None
    """For a `LongProblem`: the seed of each evaluation, with which it can be repeated."""
    best_result: State | None = None
    """For a `LongProblem`: what the fittest individual's evaluation made, such as trained weights.
    If it is None, the world computes it again from the genome and its seed."""

    @property
    def comparable(self) -> Floats:
        """Fitness for ranking: a failed score (NaN or infinite) becomes minus infinity."""
        return np.where(np.isfinite(self.fitness), self.fitness, -np.inf)

    @property
    def sound(self) -> Array:
        """True for each individual whose fitness and behaviour are finite."""
        sound: Array = np.isfinite(self.fitness)
        known = np.isfinite(self.behaviour)
        return sound if known.all() else sound & known.all(axis=1)

    def take(self, rows: Array) -> "Scores":
        """The scores of the individuals in these rows."""
        details = {name: column[rows] for name, column in self.details.items()}
        seeds = None if self.seeds is None else self.seeds[rows]
        result = None
        if self.best_result and len(rows):
            best_taken = rows[self.comparable[rows].argmax()]
            result = self.best_result if best_taken == self.comparable.argmax() else None
        return Scores(self.fitness[rows], self.behaviour[rows], details, seeds, result)

    @classmethod
    def join(cls, parts: Sequence["Scores"]) -> Self:
        """The scores of several populations, one after another."""
        seeds = [part.seeds for part in parts if part.seeds is not None]
        best = max(parts, key=lambda part: part.comparable.max(initial=-np.inf))
        return cls(
            np.concatenate([part.fitness for part in parts]),
            np.concatenate([part.behaviour for part in parts]),
            {name: np.concatenate([p.details[name] for p in parts]) for name in parts[0].details},
            np.concatenate(seeds) if len(seeds) == len(parts) else None,
            best.best_result,
        )

    def checked(self, count: int) -> "Scores":
        """A copy of the fitness and behaviour. Raise `InputError` unless they have `count` rows."""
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
        """Raise `InputError` if behaviour has no columns, or not as many as `earlier` has."""
        found = self.behaviour.shape[1]
        if not found or (len(earlier) and found != earlier.shape[1]):
            wanted = earlier.shape[1] if len(earlier) else "1 or more"
            raise InputError(f"Behaviour needs {wanted} columns, not {found}.")

    def require_unit_behaviours(self) -> None:
        """Raise `InputError` if a behaviour is outside 0 to 1. NaN and infinity are allowed."""
        behaviour = self.behaviour
        outside = np.abs(behaviour - 0.5) > 0.5 + ROUNDING
        if outside.any() and (outside & np.isfinite(behaviour)).any():
            known = behaviour[np.isfinite(behaviour)]
            raise InputError(
                f"Behaviours must lie from 0 to 1, but these run from {known.min():.6g} to "
                f"{known.max():.6g}. Scale each as (value - lowest) / (highest - lowest), with "
                "the lowest and highest that it can ever be."
            )


Evaluate = Callable[[Array], Scores]


class Encoding(ABC):
    """What the numbers in a genome mean, and so how genomes are made, mixed, mutated and checked.

    A genome is always stored as one row of `SearchSpace.genes` numbers. A structure that can grow,
    such as a body, leaves the end of its row unused. Each method works on a whole population.
    """

    is_vector: ClassVar[bool] = False
    """Whether every row of numbers from 0 to 1 is a valid genome. ES and CMA-ES need that."""

    @abstractmethod
    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        """Make random genomes."""

    @abstractmethod
    def cross(
        self, kind: str, mothers: Floats, fathers: Floats, rng: np.random.Generator
    ) -> Floats:
        """Make a child of each pair. `kind` is `blend`, `uniform`, `one-point` or `none`."""

    @abstractmethod
    def mutate(
        self, genomes: Floats, per: str, chance: float, sigma: float, rng: np.random.Generator
    ) -> Floats:
        """Make changed copies. `sigma` is the size of a change.

        `per` says what the `chance` of a change applies to: each `gene`, or each whole `child`.
        With `all`, every gene changes.
        """

    @abstractmethod
    def check(self, genome: Any) -> Floats:
        """Turn a user's design into a genome, or raise `InputError` if it is not a valid one."""


@dataclass(frozen=True)
class SearchSpace:
    """What an optimiser is told about its problem."""

    genes: int
    """How many numbers a genome has."""
    start: tuple[float, float] = (0.0, 1.0)
    """The range that the genes of the first generation are drawn from."""
    behaviours: int = 2
    fitness_floor: float = 0.0
    """MAP-Elites measures fitness from here when it adds up its QD score."""
    gene_names: tuple[str, ...] = ()
    behaviour_names: tuple[str, ...] = ()
    encoding: Encoding | None = None
    """The problem's own encoding. With None, a genome is a vector of genes from 0 to 1."""
    network: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    """If the genomes are NEAT's graphs: the names of the network's inputs and outputs."""

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        """Random genomes. With one seed, every optimiser gets the same first generation."""
        if self.encoding:
            return self.encoding.sample(rng, count)
        return rng.uniform(*self.start, size=(count, self.genes))


class Optimiser(Algorithm[S], ABC):
    """Improves a population. The run calls `ask`, scores the genomes, and calls `tell`."""

    loop = "evolution"
    genome_kind: ClassVar[Literal["vectors", "graphs", "any"]] = "vectors"
    """The genomes that it can evolve. With `any`, it must change them only by the `Encoding`."""
    remembers_best: ClassVar[bool] = False
    """Whether its result is the best ever seen, rather than the best of the newest generation."""
    finished: bool = False
    """Set this once there is nothing more to try."""

    def __init__(self, settings: S, space: SearchSpace, rng: np.random.Generator) -> None:
        if self.genome_kind == "vectors" and space.encoding and not space.encoding.is_vector:
            raise InputError("This algorithm needs genomes that are plain vectors of numbers.")
        self.settings = settings
        self.space = space
        self.rng = rng

    @abstractmethod
    def ask(self) -> Array:
        """The genomes to score next, one in each row."""

    @abstractmethod
    def tell(self, scores: Scores) -> None:
        """Learn from the scores of the genomes that `ask` last returned."""

    def rescore(self, evaluate: Evaluate) -> None:
        """Called after the world has changed. Use `evaluate` to recompute any stored scores."""
