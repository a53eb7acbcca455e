"""Networks that evolution tunes or grows, as the controllers of robots.

A world declares what its controller senses and drives, and then runs whole populations at once:

    brain = Brain(("left", "ahead", "right"), (6,), ("turn", "speed"))
    think = brain.population(genomes)
    outputs = think(inputs)  # a row for each individual, with every output from -1 to 1

Every neuron applies tanh. No network remembers anything from one call to the next.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.api import Array, Floats, SearchSpace
from algorithms.api.diagram import Diagram
from algorithms.networks.graphs import Graphs, graph_diagram
from algorithms.networks.layers import count_weights, split_layers

Think = Callable[[Array], Floats]


@dataclass(frozen=True)
class Brain:
    """A network with fixed layers. Its genome is its weights and biases."""

    inputs: tuple[str, ...]  # the name of each input, not counting the bias that every neuron has
    hidden: tuple[int, ...]  # how many neurons each hidden layer has
    outputs: tuple[str, ...]
    weight_limit: float = 3.0  # genes from 0 to 1 give weights from minus this to plus this

    @property
    def space(self) -> SearchSpace:
        """What an optimiser is told about the genomes."""
        return SearchSpace(self.genes)

    @property
    def sizes(self) -> tuple[int, ...]:
        """How many values each layer has, from the inputs to the outputs."""
        return len(self.inputs), *self.hidden, len(self.outputs)

    @property
    def genes(self) -> int:
        """How many weights and biases the fixed layers have."""
        return count_weights(self.sizes)

    def population(self, genomes: Array) -> Think:
        """A function from every individual's inputs to its outputs, with a row for each."""
        layers = self._layers(genomes.astype(np.float32))  # tanh is four times as fast in float32

        def think(signal: Array) -> Floats:
            signal = np.ascontiguousarray(signal, np.float32)[:, None]
            for weights, biases in layers:
                signal = signal @ weights
                signal += biases[:, None]
                np.tanh(signal, out=signal)
            return signal[:, 0].astype(float)

        return think

    def individual(self, genome: Array) -> Think:
        """One network as a function. It may round differently from `population`."""
        layers = self._layers(genome)

        def think(signal: Array) -> Floats:
            for weights, biases in layers:
                signal = np.tanh(np.dot(signal, weights) + biases)
            return signal

        return think

    def diagram(self, genome: Array, seen: Array | None = None) -> Diagram:
        """A diagram of one network. If `seen` has inputs for each moment, activity is included."""
        layers = self._layers(genome)
        signals = []
        if seen is not None:
            signals.append(np.asarray(seen, float))
            for weights, biases in layers:
                signals.append(np.tanh(signals[-1] @ weights + biases))
        return Diagram.layered([w for w, _ in layers], self.inputs, self.outputs, signals)

    def _layers(self, genes: Array) -> list[tuple[Floats, Floats]]:
        """Each layer's weights and biases, copied so that they are contiguous, which is faster."""
        layers = split_layers((2.0 * genes - 1.0) * self.weight_limit, self.sizes)
        return [(weights.copy(), biases.copy()) for weights, biases in layers]


class GraphBrain(Brain):
    """A network whose shape evolves. Its genome is a graph, and it has no fixed hidden layers."""

    @property
    def space(self) -> SearchSpace:
        return SearchSpace(self.genes, network=(self.inputs, self.outputs))

    def population(self, genomes: Array) -> Think:
        return Graphs(genomes, len(self.inputs), len(self.outputs))

    def individual(self, genome: Array) -> Think:
        think = self.population(genome[None])
        return lambda signal: think(np.asarray(signal)[None])[0]

    def diagram(self, genome: Array, seen: Array | None = None) -> Diagram:
        return graph_diagram(genome, self.inputs, self.outputs, seen)


def brain_type(graphs: bool) -> type[Brain]:
    """The kind of network that a world needs for NEAT's graphs, or else for vectors."""
    return GraphBrain if graphs else Brain
