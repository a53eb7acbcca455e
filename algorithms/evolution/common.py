"""What the optimisers share: two settings, a queue of the user's designs, and an outline."""

from typing import Any

import numpy as np

from algorithms.api import Encoding, Floats, SearchSpace, Stateful, setting
from algorithms.api.populations import Lineage, Origin
from algorithms.evolution.operators import Vectors


def population_setting(default: int, help: str) -> int:
    return setting(default, "Population", help, low=2, high=10_000, log=True)


def start_setting() -> str:
    """Declare where a search with a single mean begins."""
    return setting(
        "centre",
        "Start at",
        "Where the mean of the first generation lies.",
        choices={"centre": "The centre", "random": "A random point"},
    )


def first_mean(start: str, space: SearchSpace, rng: np.random.Generator) -> Floats:
    """The mean that `start_setting` asks for."""
    if start == "random":
        return space.sample(rng, 1).ravel()
    return np.full(space.genes, sum(space.start) / 2)


def checked_genome(genome: Any, genes: int) -> Floats:
    """Check a user's design, and return it as an array of genes."""
    return Vectors(SearchSpace(genes)).check(genome)


class Designs(Stateful):
    """The user's designs that are waiting for a place in a generation."""

    STATE = ("waiting",)

    def __init__(self, genes: int) -> None:
        self.waiting = np.empty((0, genes))

    def add(self, genome: Any, encoding: Encoding | None = None) -> None:
        """Check a design, and put it at the end of the queue."""
        genes = self.waiting.shape[1]
        design = encoding.check(genome) if encoding else checked_genome(genome, genes)
        self.waiting = np.vstack([self.waiting, design])

    def place(self, genomes: Floats, lineage: Lineage | None = None, keep: int = 0) -> None:
        """Replace the last genomes with waiting designs, but never the first `keep` genomes."""
        count = min(len(self.waiting), len(genomes) - keep)
        if count == 0:
            return
        genomes[-count:] = self.waiting[:count]
        self.waiting = self.waiting[count:]
        if lineage:
            lineage.origin[-count:] = Origin.ADOPTED
            lineage.parents[-count:] = -1
            lineage.crossed[-count:] = genomes[-count:]


def outline(mean: Floats, covariance: Floats) -> Floats:
    """Points one standard deviation from a Gaussian's mean, in its first two genes."""
    variances, axes = np.linalg.eigh(covariance[:2, :2])
    angles = np.linspace(0, 2 * np.pi, 65)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])[:, : len(axes)]
    ring: Floats = mean[:2] + (circle * np.sqrt(variances.clip(0))) @ axes.T
    return ring
