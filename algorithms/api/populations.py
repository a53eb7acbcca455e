"""The optimisers' insights. An array has a row for each individual of the newest generation."""

from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar, Self

import numpy as np

from algorithms.api.base import Insight
from algorithms.api.evolution import SearchSpace
from algorithms.api.state import Array, Floats, State, Stateful, require_indices


class Origin(IntEnum):
    """How an individual was made."""

    RANDOM = 0
    CHILD = 1
    ELITE = 2  # copied unchanged from the generation before
    ADOPTED = 3  # designed by the user


@dataclass
class Lineage(Stateful):
    """Where each individual of a generation came from."""

    STATE = ("origin", "parents", "parent_genomes", "parent_fitness", "crossed")

    origin: Array  # each individual's `Origin`
    parents: Array  # each individual's two parents, as rows of `parent_genomes`, or -1 for none
    parent_genomes: Floats  # the previous generation; in MAP-Elites, the elites that were picked
    parent_fitness: Floats
    crossed: Floats  # each genome after crossover and before mutation

    @classmethod
    def founders(cls, genomes: Floats) -> Self:
        """The lineage of random genomes."""
        count = len(genomes)
        origin, parents = np.full(count, Origin.RANDOM), np.full((count, 2), -1)
        return cls(origin, parents, genomes[:0], np.empty(0), genomes.copy())

    def restore(self, state: State) -> None:
        super().restore(state)
        require_indices("origin", self.origin, len(Origin))
        require_indices("parents", self.parents, len(self.parent_genomes), lowest=-1)


@dataclass(frozen=True)
class GenePool(Insight):
    """The newest generation's genes."""

    views: ClassVar[tuple[str, ...]] = ("gene_pool",)

    space: SearchSpace
    genomes: Floats
    fitness: Floats  # minus infinity where scoring failed

    @property
    def phases(self) -> tuple[str, ...]:
        """What happened in this generation, in order."""
        return "sample", "score"


@dataclass(frozen=True)
class Family(GenePool):
    """A generation that has parents."""

    lineage: Lineage

    @property
    def phases(self) -> tuple[str, ...]:
        if not len(self.lineage.parent_genomes):
            return super().phases
        if (self.lineage.parents[:, 1] >= 0).any():  # some child has a second parent
            return "select", "recombine", "mutate", "score"
        return "select", "mutate", "score"

    @property
    def mutations(self) -> Floats:
        """How far mutation moved each gene."""
        return self.genomes - self.lineage.crossed


@dataclass(frozen=True)
class Breeding(Family):
    """A genetic algorithm's generation, with each individual's chance of becoming a parent."""

    views: ClassVar[tuple[str, ...]] = ("gene_pool", "selection")

    merit: Floats  # the score that selection uses: fitness, or novelty
    odds: dict[str, Floats]  # for each kind of selection, each individual's chance in one pick
    selection: str  # the kind of selection that is in use


@dataclass(frozen=True)
class NoveltyArchive(Breeding):
    """Novelty search's newest generation, and its archive of earlier behaviours."""

    views: ClassVar[tuple[str, ...]] = ("novelty_archive", "gene_pool", "selection")

    behaviour: Floats
    archive: Floats  # the remembered behaviours, oldest first
    admitted: Array  # the rows of this generation that entered the archive
    neighbours: Floats  # the nearest behaviours to the most novel individual's


@dataclass(frozen=True)
class EliteMap(Family):
    """MAP-Elites' grid. `cells` and the `elite_` arrays have a row for each filled cell."""

    views: ClassVar[tuple[str, ...]] = ("elite_map", "gene_pool")

    bins: int
    cells: Array  # each elite's cell: for each behaviour, a whole number below `bins`
    elite_genomes: Floats
    elite_fitness: Floats
    elite_behaviour: Floats
    improved: Array  # the rows of the elites that came from the newest generation
    coverage: float
    qd_score: float


@dataclass(frozen=True)
class Distribution(GenePool):
    """The Gaussian that a generation was drawn from, and how the scores then changed it."""

    views: ClassVar[tuple[str, ...]] = ("distribution", "gene_pool")

    weights: Floats  # each sample's pull on the mean or the shape; a negative weight pushes away
    mean: Floats
    next_mean: Floats
    spread: Floats  # the next generation's standard deviation in each gene
    outline: Floats  # a ring one standard deviation from the mean, in the first two genes
    next_outline: Floats
    sigma: float
    path: Floats | None = None  # CMA-ES's evolution path: where recent steps have led, in genes

    @property
    def phases(self) -> tuple[str, ...]:
        return "sample", "score", "select", "recombine", *([] if self.path is None else ["adapt"])
