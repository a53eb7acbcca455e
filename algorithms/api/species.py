"""What NEAT shows of itself."""

from dataclasses import dataclass

from algorithms.api.base import Insight
from algorithms.api.diagram import Diagram
from algorithms.api.state import Array, Floats


@dataclass(frozen=True)
class Species:
    """A living species."""

    number: int
    """Counted from 1, in order of appearance."""
    size: int
    fitness: float
    """Of its leader."""
    leader: Diagram


@dataclass(frozen=True)
class Speciation(Insight):
    """The species of the newest generation, the fittest leader first, and how they came about."""

    views = ("topologies", "species")

    species: tuple[Species, ...]
    census: Array
    """Rows of generation, species number and size. A long run keeps evenly spaced generations."""
    archive: Floats
    """(m, k): the behaviours remembered when selecting for novelty, oldest first."""
