"""NEAT's operations on genomes: marking new links, growing, comparing and crossing.

A genome is a table with a row for each link: its marking, source node, target node, weight, and
whether it is enabled. Unused rows are zeros. The historical marking is a number given when a link
first appears. Links with the same marking have the same origin, so two networks of different
shapes can be lined up without any search for matching structure.
"""

from collections.abc import Collection
from itertools import product

import numpy as np

from algorithms.api import Array, Floats
from algorithms.networks.graphs import ENABLED, MARKING, SOURCE, TARGET, WEIGHT

WEIGHT_IMPORTANCE = 0.4  # in a distance, a mean weight gap of 1 counts as this many unshared links
STAYS_OFF = 0.75  # the chance that a link is off in a child, if it is off in just one parent


class Markings:
    """Gives out markings. A link that is already in the population keeps its marking."""

    def __init__(self, population: Array, issued: int, inputs: int, outputs: int) -> None:
        links = population.reshape(-1, 5)
        _, firsts = np.unique(links[:, MARKING], return_index=True)
        known = links[firsts, :WEIGHT].astype(int).tolist()
        self.known = {(source, target): marking for marking, source, target in known if marking}
        self.issued = issued
        self.inputs, self.outputs = inputs, outputs

    def link(self, source: int, target: int, weight: float) -> list[float]:
        """The genome row for a new link."""
        if (source, target) not in self.known:
            self.issued += 1
            self.known[source, target] = self.issued
        return [self.known[source, target], source, target, weight, 1.0]

    def node(self, split: int) -> int:
        """A new node's number, which follows from the marking of the link that it splits."""
        return self.inputs + self.outputs + split


def add_node(genome: Array, row: int, markings: Markings) -> None:
    """Split a link with a new node. The link in has weight 1, and the link out the old weight."""
    marking, source, target = genome[row, :WEIGHT].astype(int).tolist()
    node = markings.node(marking)
    used = np.count_nonzero(genome[:, MARKING])
    if used + 2 <= len(genome) and node not in genome[:, TARGET]:
        genome[row, ENABLED] = 0
        genome[used] = markings.link(source, node, 1.0)
        genome[used + 1] = markings.link(node, target, genome[row, WEIGHT])


def add_link(genome: Array, markings: Markings, rng: np.random.Generator) -> None:
    """Join two random nodes that have no enabled link, unless that would close a loop."""
    links = [link for link in genome.tolist() if link[MARKING]]
    rows = {(link[SOURCE], link[TARGET]): row for row, link in enumerate(links)}
    outputs = range(markings.inputs + 1, markings.inputs + 1 + markings.outputs)
    hidden = sorted({int(target) for _, target in rows}.difference(outputs))
    pairs = product([*range(outputs.start), *hidden], [*outputs, *hidden])
    free = [pair for pair in pairs if pair not in rows or not links[rows[pair]][ENABLED]]
    while free:
        source, target = pair = free.pop(int(rng.random() * len(free)))
        if pair in rows:  # the link exists, but is disabled
            genome[rows[pair], ENABLED] = 1
            return
        if len(links) < len(genome) and source not in _downstream(target, rows):
            genome[len(links)] = markings.link(source, target, rng.normal())
            return


def _downstream(node: int, links: Collection[tuple[int, int]]) -> set[int]:
    """A node, and every node that its signal reaches."""
    reached = {node}
    while further := {target for source, target in links if source in reached} - reached:
        reached |= further
    return reached


class LineUp:
    """Genomes side by side, in tables with a row for each marking and a column for each genome."""

    def __init__(self, genomes: Array) -> None:
        self.genomes = genomes
        markings, rows = np.unique(genomes[..., MARKING], return_inverse=True)
        self.rows = rows.reshape(genomes.shape[:2])  # where in the tables each genome's links are
        places = self.rows, np.arange(len(genomes))[:, None]
        self.weight = np.zeros((len(markings), len(genomes)))
        self.has, self.enabled = np.zeros((2, *self.weight.shape), bool)
        self.has[places] = genomes[..., MARKING]
        self.weight[places] = genomes[..., WEIGHT]
        self.enabled[places] = genomes[..., ENABLED]
        self.sizes = self.has.sum(axis=0)

    def distance(self, one: int) -> Floats:
        """The distance δ from genome `one` to each: unshared links, plus the gap in weights."""
        rows = self.rows[one]
        matching, weights = self.has[rows], self.weight[rows]
        shared = matching.sum(axis=0)
        unshared = self.sizes + self.sizes[one] - 2 * shared
        gaps = np.where(matching, np.abs(weights - weights[:, one, None]), 0)
        mean_gap = gaps.sum(axis=0) / np.fmax(shared, 1)
        distances: Floats = unshared + WEIGHT_IMPORTANCE * mean_gap
        return distances

    def cross(self, fitter: Array, weaker: Array, rng: np.random.Generator) -> Array:
        """Each child has its fitter parent's links. A shared link takes either parent's weight."""
        children = self.genomes[fitter]
        in_weaker = self.rows[fitter], weaker[:, None]  # the same links, in the weaker parent
        matching = self.has[in_weaker]
        swapped = matching & (rng.random(matching.shape) < 0.5)
        children[swapped, WEIGHT] = self.weight[in_weaker][swapped]
        disputed = matching & (children[..., ENABLED] != self.enabled[in_weaker])
        children[disputed, ENABLED] = rng.random(np.count_nonzero(disputed)) >= STAYS_OFF
        return children
