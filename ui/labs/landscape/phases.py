"""A generation, one phase at a time, on a map or as curves."""

from dataclasses import dataclass

import numpy as np

from algorithms.api import Array, Floats
from algorithms.api.populations import Distribution, EliteMap, Family, GenePool, NoveltyArchive
from ui.kit.motion import between
from ui.kit.plane import Plane, ranks, some
from ui.labs.landscape.curves import Curves

GLIDE = "glide"
"""All the phases as one smooth move, for when generations pass quickly."""

WORDS: dict[type[GenePool], dict[str, str]] = {
    GenePool: {
        "sample": "Points are drawn at random.",
        "score": "Each point's height is measured. Bolder marks are higher.",
    },
    Family: {
        "select": "Parents are picked. Bolder marks were picked more often.",
        "recombine": "Each child mixes the genes of two parents.",
        "mutate": "Chance nudges some children's genes.",
    },
    NoveltyArchive: {"score": "Novelty is measured. Bolder marks are more novel."},
    EliteMap: {
        "select": "Parents are picked from the elites.",
        "recombine": "Each child slides along the line to a second elite.",
        "mutate": "Noise is added to every gene.",
        "score": "A child stays only if it is the best yet in its cell.",
    },
    Distribution: {
        "sample": "Points are drawn from a Gaussian round the mean.",
        "select": "By rank, the better samples pull and the worse ones push.",
        "recombine": "The mean takes a step the way that it is pulled.",
        "adapt": "The Gaussian changes its size and shape.",
    },
}


def describe(seen: GenePool, phase: str) -> str:
    """What happens in a phase of this algorithm."""
    return next(WORDS[kind][phase] for kind in type(seen).__mro__ if phase in WORDS.get(kind, {}))


@dataclass(frozen=True)
class Scene:
    """Some rows of a generation, `done` of the way through a phase."""

    seen: GenePool
    rows: Array
    phase: str
    done: float
    size: float
    """Of an ordinary dot."""

    @property
    def scored(self) -> bool:
        """Whether the generation's fitness is known by now."""
        phases = (*self.seen.phases, GLIDE)
        return (phases.index(self.phase), self.done) > (phases.index("score"), 0.5)

    def draw(self, on: Plane | Curves) -> None:
        """Paint it."""
        seen = self.seen
        if isinstance(on, Plane) and isinstance(seen, NoveltyArchive):
            on.specks(seen.archive, "text", 3, 0.45)
        elif isinstance(on, Plane) and isinstance(seen, EliteMap):
            on.specks(seen.elite_behaviour, "text", 3, 0.45)

        if isinstance(seen, Distribution):
            self._draw_strategy(on, seen)
        elif isinstance(seen, Family) and self.phase not in ("sample", "score"):
            self._draw_breeding(on, seen)
        else:
            self._draw_samples(on)

    def _merits(self) -> Floats:
        merit = self.seen.merit if isinstance(self.seen, NoveltyArchive) else self.seen.fitness
        return self.size * (0.65 + 0.75 * ranks(merit[self.rows]))

    def _draw_samples(self, on: Plane | Curves) -> None:
        genomes = self.seen.genomes[self.rows]
        count = len(genomes) if self.phase == GLIDE else round(self.done * len(genomes))
        if self.phase == "sample":
            on.individuals(genomes[:count], "crowd", self.size, hollow=True)
        else:
            on.individuals(genomes[count:], "crowd", self.size, hollow=True)
            on.individuals(genomes[:count], "crowd", self._merits()[:count])

    def _draw_breeding(self, on: Plane | Curves, seen: Family) -> None:
        lineage, children, done = seen.lineage, seen.genomes[self.rows], self.done
        parents, crossed = lineage.parents[self.rows], lineage.crossed[self.rows]
        if not len(lineage.parent_genomes):
            self._draw_samples(on)
            return
        mothers, fathers = (
            np.where(column[:, None] < 0, crossed, lineage.parent_genomes[column])
            for column in parents.T
        )
        if self.phase == GLIDE:
            on.individuals(between(mothers, children, done), "crowd", self._merits())
        elif self.phase == "select":
            self._draw_parents(on, seen, done)
        elif self.phase == "recombine":
            if isinstance(on, Plane):
                for parent in (mothers, fathers):
                    on.links(parent, between(parent, crossed, done), "text", 0.45)
                self._draw_parents(on, seen, 1.0, unpicked=False)
            on.individuals(between(mothers, crossed, done), "crowd", self.size, hollow=True)
        else:
            now, struck = between(crossed, children, done), (crossed != children).any(axis=1)
            if isinstance(on, Plane):
                on.links(crossed[struck], now[struck], "text")
            on.individuals(now[~struck], "crowd", self.size, hollow=True)
            on.individuals(now[struck], "rival", self.size * 1.15, hollow=True)

    def _draw_parents(
        self, on: Plane | Curves, seen: Family, done: float, unpicked: bool = True
    ) -> None:
        genomes, parents = seen.lineage.parent_genomes, seen.lineage.parents
        picks = np.bincount(parents[parents >= 0], minlength=len(genomes))
        rows = np.argsort(picks, kind="stable")[some(len(genomes), 2 * len(self.rows))]
        lost, won = rows[picks[rows] == 0], rows[picks[rows] > 0]
        if unpicked:
            on.individuals(genomes[lost], "muted", self.size * (1 - 0.55 * done))
        grown = np.minimum(0.75 * np.sqrt(picks[won]), 3)
        on.individuals(genomes[won], "good", self.size * (1 + done * (grown - 1)))

    def _draw_strategy(self, on: Plane | Curves, seen: Distribution) -> None:
        def progress(phase: str) -> float:
            if self.phase in (phase, GLIDE):
                return self.done
            return float(phase in seen.phases[: seen.phases.index(self.phase)])

        stepped, adapted = progress("recombine"), progress("adapt")
        mean = between(seen.mean, seen.next_mean, stepped)
        if isinstance(on, Curves):
            on.band(mean, seen.spread)
        if self.phase in ("sample", "score"):
            self._draw_samples(on)
        else:
            grown = 1.0 if self.phase == GLIDE else progress("select")
            on.weighted(seen.genomes[self.rows], seen.weights[self.rows], self.size, grown)
        if isinstance(on, Plane):
            if stepped:
                on.ring(seen.outline, "text", dashed=True)
            shape = between(seen.outline - seen.mean, seen.next_outline - seen.next_mean, adapted)
            on.ring(mean + shape, "text")
            if seen.path is not None and adapted:
                on.arrow(mean, mean + adapted * seen.path, "rival", 2)
            on.mark(seen.mean, "cross", "text", 9)
            on.arrow(seen.mean, mean, "champion", 3)
