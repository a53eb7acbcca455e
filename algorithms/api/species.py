"""The records from which the window draws NEAT's species."""

from dataclasses import dataclass

from algorithms.api.base import Insight
from algorithms.api.diagram import Diagram
from algorithms.api.state import Array, Floats


@dataclass(frozen=True)
class Species:
    number: int  # counted from 1, in order of appearance
    size: int
    fitness: float
    leader: Diagram  # the fittest member, whose fitness is given above


@dataclass(frozen=True)
class Speciation(Insight):
    """The species of the newest generation, fittest first, and their sizes in earlier ones."""

    views = ("topologies", "species")

    species: tuple[Species, ...]
    census: Array  # rows of generation, species number and size; a long run skips generations
    archive: Floats  # (m, k): the behaviours remembered when selecting for novelty, oldest first
