"""What NEAT does to graphs: mark, grow, line up, compare and cross them.

A genome is a table with a row a link (see `algorithms.networks.controllers`). Every link carries a
historical marking, given when it first appeared. Links with one marking have one origin, so two
networks of different shapes can be lined up without any search for matching structure.
"""

from collections.abc import Collection
from itertools import product

import numpy as np

from algorithms.api import Array, Floats
from algorithms.networks.controllers import ENABLED, MARKING, SOURCE, TARGET, WEIGHT

WEIGHT_IMPORTANCE = 0.4
"""What a difference of 1 in the mean weight counts for, beside one unmatched link."""
STAYS_OFF = 0.75
"""The chance that a link is off in a child, if it is off in just one parent."""


class Markings:
    """Numbers new structure. A link that anyone alive already has keeps the number that it has."""

    def __init__(self, population: Array, issued: int, inputs: int, outputs: int) -> None:
        links = population.reshape(-1, 5)
        _, firsts = np.unique(links[:, MARKING], return_index=True)
        known = links[firsts, :WEIGHT].astype(int).tolist()
        self.known = {(source, target): marking for marking, source, target in known if marking}
        self.issued = issued
        self.inputs, self.outputs = inputs, outputs

    def link(self, source: int, target: int, weight: float) -> list[float]:
        """A row for a new link."""
        if (source, target) not in self.known:
            self.issued += 1
            self.known[source, target] = self.issued
        return [self.known[source, target], source, target, weight, 1.0]

    def node(self, split: int) -> int:
        """A new node is named after the marking of the link that it splits."""
        return self.inputs + self.outputs + split


def add_node(genome: Array, row: int, markings: Markings) -> None:
    """Split a link. Weight 1 leads in and the old weight leads out, so little changes at first."""
    marking, source, target = genome[row, :WEIGHT].astype(int).tolist()
    node, used = markings.node(marking), np.count_nonzero(genome[:, MARKING])
    if used + 2 <= len(genome) and node not in genome[:, TARGET]:
        genome[row, ENABLED] = 0
        genome[used] = markings.link(source, node, 1.0)
        genome[used + 1] = markings.link(node, target, genome[row, WEIGHT])


def add_link(genome: Array, markings: Markings, rng: np.random.Generator) -> None:
    """Join two nodes that have no working link, unless that would close a loop."""
    links = [link for link in genome.tolist() if link[MARKING]]
    rows = {(link[SOURCE], link[TARGET]): row for row, link in enumerate(links)}
    outputs = range(markings.inputs + 1, markings.inputs + 1 + markings.outputs)
    hidden = sorted({int(target) for _, target in rows}.difference(outputs))
    pairs = product([*range(outputs.start), *hidden], [*outputs, *hidden])
    free = [pair for pair in pairs if pair not in rows or not links[rows[pair]][ENABLED]]
    while free:
        source, target = pair = free.pop(int(rng.random() * len(free)))
        if pair in rows:
            genome[rows[pair], ENABLED] = 1
            return
        if len(links) < len(genome) and source not in _downstream(target, rows):
            genome[len(links)] = markings.link(source, target, rng.normal())
            return


def _downstream(node: int, links: Collection[tuple[int, int]]) -> set[int]:
    reached = {node}
    while further := {target for source, target in links if source in reached} - reached:
        reached |= further
    return reached


class LineUp:
    """Genomes side by side, in tables with a row for each marking and a column for each genome."""

    def __init__(self, genomes: Array) -> None:
        self.genomes = genomes
        markings, rows = np.unique(genomes[..., MARKING], return_inverse=True)
        self.rows = rows.reshape(genomes.shape[:2])
        places = self.rows, np.arange(len(genomes))[:, None]
        self.weight = np.zeros((len(markings), len(genomes)))
        self.has, self.enabled = np.zeros((2, *self.weight.shape), bool)
        self.has[places] = genomes[..., MARKING]
        self.weight[places], self.enabled[places] = genomes[..., WEIGHT], genomes[..., ENABLED]
        self.sizes = self.has.sum(axis=0)

    def distance(self, one: int) -> Floats:
        """How unlike one of them each is: links not shared, and the gap in the shared weights."""
        rows = self.rows[one]
        matching, weights = self.has[rows], self.weight[rows]
        shared = matching.sum(axis=0)
        gap = (np.abs(weights - weights[:, one, None]) * matching).sum(axis=0) / np.fmax(shared, 1)
        found: Floats = self.sizes + self.sizes[one] - 2 * shared + WEIGHT_IMPORTANCE * gap
        return found

    def cross(self, fitter: Array, weaker: Array, rng: np.random.Generator) -> Array:
        """A child of each couple, with the fitter's links. A shared link has either's weight."""
        children, theirs = self.genomes[fitter], (self.rows[fitter], weaker[:, None])
        matching = self.has[theirs]
        swapped = matching & (rng.random(matching.shape) < 0.5)
        children[swapped, WEIGHT] = self.weight[theirs][swapped]
        disputed = matching & (children[..., ENABLED] != self.enabled[theirs])
        children[disputed, ENABLED] = rng.random(np.count_nonzero(disputed)) >= STAYS_OFF
        return children
