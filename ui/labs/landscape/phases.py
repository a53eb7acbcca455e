"""Draws one phase of a generation, such as selection or mutation, on a map or as curves."""

from dataclasses import dataclass

import numpy as np

from algorithms.api import Array, Floats
from algorithms.api.populations import Distribution, EliteMap, Family, GenePool, NoveltyArchive
from ui.kit.motion import between
from ui.kit.plane import Plane, ranks, some
from ui.labs.landscape.curves import GenomeCurves

Surface = Plane | GenomeCurves
GLIDE = "glide"  # the phase when generations pass too quickly to show each phase


@dataclass(frozen=True)
class PhasePicture:
    """A generation, part of the way through one of its phases."""

    insight: GenePool
    rows: Array  # the individuals to draw
    phase: str
    done: float  # how much of the phase has passed, from 0 to 1
    size: float  # the width of an ordinary dot

    @property
    def scored(self) -> bool:
        """Whether the animation has reached the point at which fitness is known."""
        phases = (*self.insight.phases, GLIDE)
        return (phases.index(self.phase), self.done) > (phases.index("score"), 0.5)

    def draw(self, on: Surface) -> None:
        insight = self.insight
        if isinstance(on, Plane) and isinstance(insight, NoveltyArchive):
            on.specks(insight.archive, "text", 3, 0.45)
        elif isinstance(on, Plane) and isinstance(insight, EliteMap):
            on.specks(insight.elite_behaviour, "text", 3, 0.45)

        breeding = self.phase not in ("sample", "score")
        if isinstance(insight, Distribution):
            self._draw_strategy(on, insight)
        elif isinstance(insight, Family) and breeding and len(insight.lineage.parent_genomes):
            self._draw_breeding(on, insight)
        else:
            self._draw_samples(on)

    def _sizes_by_merit(self) -> Floats:
        insight = self.insight
        merit = insight.merit if isinstance(insight, NoveltyArchive) else insight.fitness
        return self.size * (0.65 + 0.75 * ranks(merit[self.rows]))

    def _draw_samples(self, on: Surface) -> None:
        genomes = self.insight.genomes[self.rows]
        count = len(genomes) if self.phase == GLIDE else round(self.done * len(genomes))
        if self.phase == "sample":
            on.individuals(genomes[:count], "crowd", self.size, hollow=True)
        else:
            on.individuals(genomes[count:], "crowd", self.size, hollow=True)
            on.individuals(genomes[:count], "crowd", self._sizes_by_merit()[:count])

    def _draw_breeding(self, on: Surface, insight: Family) -> None:
        lineage, children, done = insight.lineage, insight.genomes[self.rows], self.done
        parents, crossed = lineage.parents[self.rows], lineage.crossed[self.rows]
        # A missing parent is numbered -1, and the child itself stands in for it.
        mothers, fathers = (
            np.where(column[:, None] < 0, crossed, lineage.parent_genomes[column])
            for column in parents.T
        )
        if self.phase == GLIDE:
            on.individuals(between(mothers, children, done), "crowd", self._sizes_by_merit())
        elif self.phase == "select":
            self._draw_parents(on, insight, done, unpicked=True)
        elif self.phase == "recombine":
            if isinstance(on, Plane):
                for parent in (mothers, fathers):
                    on.links(parent, between(parent, crossed, done), "text", 0.45)
                self._draw_parents(on, insight, 1.0, unpicked=False)
            on.individuals(between(mothers, crossed, done), "crowd", self.size, hollow=True)
        else:
            now, mutated = between(crossed, children, done), (crossed != children).any(axis=1)
            if isinstance(on, Plane):
                on.links(crossed[mutated], now[mutated], "text")
            on.individuals(now[~mutated], "crowd", self.size, hollow=True)
            on.individuals(now[mutated], "rival", self.size * 1.15, hollow=True)

    def _draw_parents(self, on: Surface, insight: Family, done: float, unpicked: bool) -> None:
        genomes, parents = insight.lineage.parent_genomes, insight.lineage.parents
        picks = np.bincount(parents[parents >= 0], minlength=len(genomes))
        rows = np.argsort(picks, kind="stable")[some(len(genomes), 2 * len(self.rows))]
        lost, won = rows[picks[rows] == 0], rows[picks[rows] > 0]
        if unpicked:
            on.individuals(genomes[lost], "muted", self.size * (1 - 0.55 * done))
        grown = np.minimum(0.75 * np.sqrt(picks[won]), 3)
        on.individuals(genomes[won], "good", self.size * (1 + done * (grown - 1)))

    def _draw_strategy(self, on: Surface, insight: Distribution) -> None:
        def progress(phase: str) -> float:
            if self.phase in (phase, GLIDE):
                return self.done
            return float(phase in insight.phases[: insight.phases.index(self.phase)])

        stepped, adapted = progress("recombine"), progress("adapt")
        mean = between(insight.mean, insight.next_mean, stepped)
        if isinstance(on, GenomeCurves):
            on.band(mean, insight.spread)
        if self.phase in ("sample", "score"):
            self._draw_samples(on)
        else:
            grown = 1.0 if self.phase == GLIDE else progress("select")
            on.weighted(insight.genomes[self.rows], insight.weights[self.rows], self.size, grown)
        if isinstance(on, Plane):
            if stepped:
                on.ring(insight.outline, "text", dashed=True)
            before = insight.outline - insight.mean
            shape = between(before, insight.next_outline - insight.next_mean, adapted)
            on.ring(mean + shape, "text")
            if insight.path is not None and adapted:
                on.arrow(mean, mean + adapted * insight.path, "rival", 2)
            on.mark(insight.mean, "cross", "text", 9)
            on.arrow(insight.mean, mean, "champion", 3)
