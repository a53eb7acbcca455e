"""Feed-forward tanh networks as controllers: of a fixed shape, or graphs that evolve.

A world declares one `Brain` and runs either kind of population through it:

    brain = Brain(("left", "ahead", "right"), (6,), ("turn", "speed"))
    space = SearchSpace(brain.genes, network=brain.ends)
    think = brain.population(genomes)
    outputs = think(inputs)        # (n, 3) to (n, 2), each in [-1, 1]

A 2-D population holds unit-cube genes, which set the weights of fixed layers. A 3-D one holds
graphs: for each individual a table with a row a link and the five columns below. Nodes are
numbered inputs first, then the bias, then outputs; any higher number is a hidden node. Rows of
zeros pad the shorter tables. No network remembers anything from one call to the next.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from algorithms.api.diagram import Diagram
from algorithms.api.settings import InputError
from algorithms.api.state import Array, Floats

MARKING, SOURCE, TARGET, WEIGHT, ENABLED = range(5)
"""The columns of a graph. A link's historical marking counts from 1."""

Think = Callable[[Array], Floats]


@dataclass(frozen=True)
class Brain:
    """What a controller senses and drives, and the hidden layers that it has unless it evolves."""

    inputs: tuple[str, ...]
    """Plain names. Every node has a bias as well, so list none."""
    hidden: tuple[int, ...]
    outputs: tuple[str, ...]
    weight_limit: float = 3.0
    """Genes 0, 0.5 and 1 give weights of minus this, zero and this."""

    @property
    def ends(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The inputs and the outputs: all that an evolved graph has to keep."""
        return self.inputs, self.outputs

    @property
    def genes(self) -> int:
        """How many weights and biases the fixed layers have."""
        return sum((fan_in + 1) * fan_out for fan_in, fan_out in self._shapes())

    def population(self, genomes: Array) -> Think:
        """Everyone at once, (n, inputs) to (n, outputs). No row's result depends on another."""
        if genomes.ndim == 3:
            return Graphs(genomes, *map(len, self.ends))
        layers = self._layers(genomes.astype(np.float32))  # its tanh is four times as fast

        def think(signal: Array) -> Floats:
            signal = np.ascontiguousarray(signal, np.float32)[:, None]
            for weights, biases in layers:
                signal = signal @ weights
                signal += biases[:, None]
                np.tanh(signal, out=signal)
            return signal[:, 0].astype(float)

        return think

    def individual(self, genome: Array) -> Think:
        """One network, (inputs,) to (outputs,). It may round differently from `population`."""
        if genome.ndim == 2:
            graph = Graphs(genome[None], *map(len, self.ends))
            return lambda signal: graph(np.asarray(signal)[None])[0]
        layers = self._layers(genome)

        def think(signal: Array) -> Floats:
            for weights, biases in layers:
                signal = np.tanh(np.dot(signal, weights) + biases)
            return signal

        return think

    def diagram(self, genome: Array, seen: Array | None = None) -> Diagram:
        """One network to draw. Given its inputs over time, (moments, inputs), it lights up."""
        if genome.ndim == 2:
            return graph_diagram(genome, self.inputs, self.outputs, seen)
        layers = self._layers(genome)
        signals = []
        if seen is not None:
            signals.append(np.asarray(seen, float))
            for weights, biases in layers:
                signals.append(np.tanh(signals[-1] @ weights + biases))
        return Diagram.layered([w for w, _ in layers], self.inputs, self.outputs, signals)

    def _shapes(self) -> list[tuple[int, int]]:
        return list(pairwise([len(self.inputs), *self.hidden, len(self.outputs)]))

    def _layers(self, genes: Array) -> list[tuple[Floats, Floats]]:
        """Each layer's genes are its weights, an input at a time, and then its biases."""
        values, layers = (2.0 * genes - 1.0) * self.weight_limit, []
        for fan_in, fan_out in self._shapes():
            block, values = np.split(values, [(fan_in + 1) * fan_out], axis=-1)
            block = block.reshape(*genes.shape[:-1], fan_in + 1, fan_out)
            layers.append((block[..., :-1, :].copy(), block[..., -1, :].copy()))
        return layers


class Graphs:
    """A population of graphs, run as one big sparse network, a level of depth at a time."""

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
        self.names, self.depth = names[order], depth[order]
        self.values = np.ones(len(keys))
        self._senses = self.values[: count * (inputs + 1)].reshape(count, inputs + 1)[:, :inputs]
        self._motors = self.values[len(keys) - count * outputs :].reshape(count, outputs)
        self._levels = []
        starts = np.searchsorted(self.depth, np.arange(1, depth.max(initial=0) + 2))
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
    """Raise each node's depth until it is past that of every node that feeds it."""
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
    enabled = genome[:, ENABLED] > 0
    return Diagram(
        columns, links, genome[:, WEIGHT], (*inputs, "bias"), outputs, activations, enabled
    )
