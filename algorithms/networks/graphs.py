"""Networks of any shape, as NEAT grows them.

A graph is a table with a row for each link, and the five columns below. Nodes are numbered with
the inputs first, then the bias, then the outputs. Any higher number is a hidden node. In a
population, rows of zeros pad the shorter tables.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from algorithms.api import Array, Floats, InputError
from algorithms.api.diagram import Diagram

MARKING, SOURCE, TARGET, WEIGHT, ENABLED = range(5)
"""The columns of a graph. A link's historical marking counts from 1."""


def join_graphs(populations: Sequence[Array]) -> Array:
    """Several populations as one. The shorter tables are padded to the length of the longest."""
    longest = max(each.shape[1] for each in populations)
    padded = [np.pad(each, [(0, 0), (0, longest - each.shape[1]), (0, 0)]) for each in populations]
    return np.concatenate(padded)


class Graphs:
    """Runs a whole population of graphs as one big network, one level of depth at a time."""

    def __init__(self, genomes: Array, inputs: int, outputs: int) -> None:
        count, fixed = len(genomes), inputs + 1 + outputs
        owner, row = np.nonzero(genomes[..., ENABLED])
        links = genomes[owner, row]
        ends = links[:, [SOURCE, TARGET]].astype(np.int64)

        # Give every node of every individual a number of its own.
        span = max(fixed, int(ends.max(initial=0)) + 1)
        always = np.arange(count)[:, None] * span + np.arange(fixed)
        keys = np.concatenate([always.ravel(), (owner[:, None] * span + ends).ravel()])
        keys, number = np.unique(keys, return_inverse=True)
        sources, targets = number[always.size :].reshape(-1, 2).T
        names = keys % span

        # Put inputs first, then hidden nodes by depth, then outputs, so that a level is a slice.
        depth = _depths((names > inputs).astype(np.int64), sources, targets)
        is_output = (names > inputs) & (names < fixed)
        depth[is_output] = depth[~is_output].max(initial=0) + 1
        order = np.argsort(depth, kind="stable")
        place = np.argsort(order)
        self.names = names[order]
        self.values = np.ones(len(keys))
        self._senses = self.values[: count * (inputs + 1)].reshape(count, inputs + 1)[:, :inputs]
        self._motors = self.values[len(keys) - count * outputs :].reshape(count, outputs)
        self._levels = []
        starts = np.searchsorted(depth[order], np.arange(1, depth.max(initial=0) + 2))
        for level, (start, stop) in enumerate(pairwise(starts), 1):
            into = depth[targets] == level
            wiring = place[sources[into]], place[targets[into]] - start, links[into, WEIGHT]
            self._levels.append((self.values[start:stop], *wiring))

    def __call__(self, signal: Array) -> Floats:
        self._senses[:] = signal
        for nodes, sources, targets, weights in self._levels:
            np.tanh(np.bincount(targets, self.values[sources] * weights, len(nodes)), out=nodes)
        return self._motors.copy()


def _depths(depth: Array, sources: Array, targets: Array) -> Array:
    """Increase each node's depth until it is deeper than every node that feeds it."""
    for _ in range(len(depth) + 1):
        late = depth[targets] <= depth[sources]
        if not late.any():
            return depth
        np.maximum.at(depth, targets[late], depth[sources[late]] + 1)
    raise InputError("A network's links run in a circle.")


def graph_sizes(genomes: Array, inputs: int, outputs: int) -> tuple[Array, Array]:
    """How many hidden nodes and how many enabled links each graph has."""
    targets = np.sort(genomes[..., TARGET], axis=1)
    new = np.diff(targets, axis=1, prepend=0) > 0
    hidden = np.count_nonzero(new & (targets > inputs + outputs), axis=1)
    return hidden, np.count_nonzero(genomes[..., ENABLED], axis=1)


def graph_diagram(
    genome: Array, inputs: tuple[str, ...], outputs: tuple[str, ...], seen: Array | None = None
) -> Diagram:
    """One graph to draw, with its bias and the links that are switched off."""
    genome = genome[genome[:, MARKING] > 0]
    fixed = len(inputs) + 1 + len(outputs)
    names = np.union1d(np.arange(fixed), genome[:, [SOURCE, TARGET]])
    links = np.searchsorted(names, genome[:, [SOURCE, TARGET]])
    columns = _depths((names > len(inputs)).astype(np.int64), links[:, 0], links[:, 1])
    columns[len(inputs) + 1 : fixed] = columns[fixed:].max(initial=0) + 1
    activations = None
    if seen is not None:
        copies = Graphs(np.tile(genome, (len(seen), 1, 1)), len(inputs), len(outputs))
        copies(seen)
        activations = np.zeros((len(seen), len(names)))
        for name in np.unique(copies.names):
            activations[:, np.searchsorted(names, name)] = copies.values[copies.names == name]
    weights, enabled = genome[:, WEIGHT], genome[:, ENABLED] > 0
    return Diagram(columns, links, weights, (*inputs, "bias"), outputs, activations, enabled)
