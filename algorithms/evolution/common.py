"""What the optimisers share: two settings, and a way in for the user's own designs."""

from typing import Any

import numpy as np

from algorithms.api import Floats, InputError, SearchSpace, Stateful, setting
from algorithms.api.populations import Lineage, Origin

MAX_POPULATION = 10_000


def population_setting(default: int, help: str) -> int:
    """Declare `population`."""
    return setting(default, "Population", help, low=2, high=MAX_POPULATION, log=True)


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
    """A user's design as an array."""
    listed = genome.tolist() if isinstance(genome, np.ndarray) else genome
    if not (
        isinstance(listed, list | tuple)
        and len(listed) == genes
        and all(isinstance(g, int | float) and 0 <= g <= 1 for g in listed)
    ):
        raise InputError(f"A design must be a list of {genes} numbers, each from 0 to 1.")
    return np.array(listed, float)


class Designs(Stateful):
    """The user's designs that are waiting for a place in a generation."""

    STATE = ("waiting",)

    def __init__(self, genes: int) -> None:
        self.waiting = np.empty((0, genes))

    def add(self, genome: Any) -> None:
        """Join the queue."""
        self.waiting = np.vstack([self.waiting, checked_genome(genome, self.waiting.shape[1])])

    def place(self, genomes: Floats, lineage: Lineage | None = None, keep: int = 0) -> None:
        """Write over the last genomes, but not the first `keep`. Any left over wait their turn."""
        if count := min(len(self.waiting), len(genomes) - keep):
            genomes[-count:], self.waiting = self.waiting[:count], self.waiting[count:]
            if lineage:
                lineage.origin[-count:], lineage.parents[-count:] = Origin.ADOPTED, -1
                lineage.crossed[-count:] = genomes[-count:]


def outline(mean: Floats, covariance: Floats) -> Floats:
    """Points one standard deviation from a Gaussian's mean, in its first two genes."""
    variances, axes = np.linalg.eigh(covariance[:2, :2])
    angles = np.linspace(0, 2 * np.pi, 65)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])[:, : len(axes)]
    ring: Floats = mean[:2] + (circle * np.sqrt(variances.clip(0))) @ axes.T
    return ring
