"""Records for trial and error: the behaviours that it chooses from, and its predictions."""

from dataclasses import dataclass

from algorithms.api.base import Insight
from algorithms.api.evolution import SearchSpace
from algorithms.api.state import Array, Floats


@dataclass(frozen=True, eq=False)
class Repertoire:
    """MAP-Elites' elites before any damage, one in each row, fittest first. Fitness is positive."""

    genomes: Floats
    behaviour: Floats
    fitness: Floats


@dataclass(frozen=True, kw_only=True)
class RepertoireSpace(SearchSpace):
    """The search space of a problem that comes with a repertoire."""

    repertoire: Repertoire


@dataclass(frozen=True)
class Predictions(Insight):
    """The fitness expected of each elite of a repertoire, `before` and `after` the newest trial."""

    behaviour: Floats
    best: float  # the repertoire's best fitness before any damage
    before: Floats
    after: Floats
    tried: Array  # the elites tried, in order
    results: Floats
    verdict: str  # why the search stopped, `good enough` or `out of trials`; empty until then
