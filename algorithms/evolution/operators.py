"""Crossover and mutation for vectors of genes, and each individual's odds of becoming a parent.

A population is an array with a row for each individual and a column for each gene. Genes run
from 0 to 1. Merit is the score that selection uses, and is minus infinity where scoring failed.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.api import Array, Encoding, Floats, InputError, SearchSpace


def crossover(kind: str, mothers: Floats, fathers: Floats, rng: np.random.Generator) -> Floats:
    """Make a child of each pair of parents."""
    count, genes = mothers.shape
    if kind == "blend":  # The child is a random point on the line between its parents.
        return mothers + rng.random((count, 1)) * (fathers - mothers)
    if kind == "uniform":  # A coin is tossed for each gene.
        return np.where(rng.random((count, genes)) < 0.5, mothers, fathers)
    if kind == "one-point":  # The mother's genes up to a random cut, and then the father's.
        cuts = rng.integers(1, max(2, genes), (count, 1))
        return np.where(np.arange(genes) < cuts, mothers, fathers)
    return mothers


def mutate(
    genomes: Floats, per: str, chance: float, sigma: float, rng: np.random.Generator
) -> Floats:
    """Add Gaussian noise of size `sigma` to some genes."""
    mutates: Array | bool = True
    if per == "gene":  # Each gene mutates by chance.
        mutates = rng.random(genomes.shape) < chance
    elif per == "child":  # Either all of a child's genes mutate, or none does.
        mutates = rng.random((len(genomes), 1)) < chance
    noise = sigma * rng.standard_normal(genomes.shape)
    mutated: Floats = np.where(mutates, genomes + noise, genomes).clip(0, 1)
    return mutated


@dataclass(frozen=True)
class Vectors(Encoding):
    """The usual encoding: a genome is a list of numbers from 0 to 1."""

    space: SearchSpace

    is_vector = True
    cross = staticmethod(crossover)
    mutate = staticmethod(mutate)

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        return rng.uniform(*self.space.start, size=(count, self.space.genes))

    def check(self, genome: Any) -> Floats:
        genes = genome.tolist() if isinstance(genome, np.ndarray) else genome
        count = self.space.genes
        is_whole = isinstance(genes, list | tuple) and len(genes) == count
        if not (is_whole and all(isinstance(g, int | float) and 0 <= g <= 1 for g in genes)):
            raise InputError(f"A design must be a list of {count} numbers, each from 0 to 1.")
        return np.array(genes, float)


def encoding_of(space: SearchSpace) -> Encoding:
    """The problem's own encoding if it has one, and otherwise vectors."""
    return space.encoding or Vectors(space)


def draw_groups(population: int, groups: int, size: int, rng: np.random.Generator) -> Array:
    """Draw groups of `size` different individuals at random, with a row for each group."""
    # Floyd's method: draw each member from a range that is one larger than the last member's.
    # If that individual is already in the group, take the one just added to the range instead.
    members = np.empty((size, groups), np.int32)  # a row for each place, which is the faster way
    for place, newcomer in enumerate(range(population - size, population)):
        drawn = rng.integers(newcomer + 1, size=groups, dtype=np.int32)
        already_in = (members[:place] == drawn).any(axis=0)
        members[place] = np.where(already_in, newcomer, drawn)
    return rng.permuted(members.T.copy(), axis=1)  # A random order lets chance settle a tie.


def roulette_odds(merit: Floats) -> Floats:
    """Odds in proportion to merit. If any is negative, all are raised until the worst is 0."""
    scored = np.isfinite(merit)
    slices = np.where(scored, merit, 0.0)
    slices /= np.abs(slices).max() or 1.0  # This keeps the sum from overflowing.
    slices = np.where(scored, slices - min(0.0, slices.min()), 0.0)
    if not slices.any():  # Nobody is better than anybody else, so the slices are equal.
        slices = scored.astype(float) if scored.any() else np.ones(len(merit))
    odds: Floats = slices / slices.sum()
    return odds


def truncation_odds(merit: Floats, share: float) -> Floats:
    """Equal odds for the best `share` of the population, and none for the rest."""
    kept = max(1, min(round(share * len(merit)), int(np.isfinite(merit).sum())))
    return by_rank(merit, np.where(np.arange(len(merit)) < kept, 1 / kept, 0.0))


def by_rank(merit: Floats, values: Floats) -> Floats:
    """Give `values[0]` to the best individual, and so on. Tied individuals get their average."""
    best_first = np.argsort(-merit, kind="stable")
    _, tie_group, group_sizes = np.unique(-merit, return_inverse=True, return_counts=True)
    shared: Floats = (np.bincount(tie_group[best_first], values) / group_sizes)[tie_group]
    return shared


# The rest serves the window.


def tournament_odds(merit: Floats, size: int) -> Floats:
    """Each individual's chance of winning one tournament of this size."""
    count = len(merit)
    # An individual wins if it is drawn and nobody better is. Go from the best to the worst.
    not_better = count - np.arange(count)
    drawn_if_no_better = np.minimum(min(size, count) / not_better, 1.0)
    no_better_drawn = np.cumprod(np.append(1.0, 1 - drawn_if_no_better[:-1]))
    return by_rank(merit, no_better_drawn * drawn_if_no_better)
