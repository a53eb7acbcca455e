"""A dense neural network: how its weights are laid out, and its forward pass.

All of a network's weights and biases lie in one flat array, so that an optimiser can treat them
as a single vector. Each layer has a block of that array with a column for each output. The block
has a row of weights for each input, and then one row of biases.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from algorithms.api import Array, State, Stateful


def count_weights(sizes: Sequence[int]) -> int:
    """How many weights and biases a network has. `sizes` runs from its inputs to its outputs."""
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))


def split_layers(flat: Array, sizes: Sequence[int]) -> list[tuple[Array, Array]]:
    """Each layer's weights (inputs, outputs) and biases (outputs,), as views into `flat`.

    Leading axes are kept, so `flat` may have a row for each individual of a population.
    """
    layers = []
    start = 0
    for inputs, outputs in pairwise(sizes):
        end = start + (inputs + 1) * outputs
        block = flat[..., start:end].reshape(*flat.shape[:-1], inputs + 1, outputs)
        layers.append((block[..., :-1, :], block[..., -1, :]))
        start = end
    return layers


class Activation(NamedTuple):
    """What a hidden neuron does with the weighted sum of its inputs."""

    function: Callable[[Array], Array]
    slope: Callable[[Array], Array]  # the function's derivative, given the neuron's output


def relu(summed: Array) -> Array:
    rectified: Array = np.maximum(summed, 0)
    return rectified


def relu_slope(output: Array) -> Array:
    return output > 0


def tanh_slope(output: Array) -> Array:
    slope: Array = 1 - output * output
    return slope


RELU = Activation(relu, relu_slope)
TANH = Activation(np.tanh, tanh_slope)


class Network(Stateful):
    """Hidden layers with an activation, and then a linear output layer.

    `layers` holds views into `weights`, so always change `weights` in place.
    """

    STATE = ("weights",)

    def __init__(self, sizes: tuple[int, ...], activation: Activation, weights: Array) -> None:
        self.sizes = sizes
        self.activation = activation
        self.weights = weights
        self.layers = split_layers(weights, sizes)

    def forward(self, inputs: Array) -> list[Array]:
        """The activity of every layer, inputs first. `inputs` is one row, or a batch of rows."""
        activity = [inputs]
        for weights, biases in self.layers[:-1]:
            activity.append(self.activation.function(activity[-1] @ weights + biases))
        weights, biases = self.layers[-1]
        activity.append(activity[-1] @ weights + biases)
        return activity

    def __call__(self, inputs: Array) -> Array:
        return self.forward(inputs)[-1]

    def with_weights(self, weights: Array) -> "Network":
        """A network of the same shape, with its own copy of the given weights."""
        return Network(self.sizes, self.activation, weights.copy())

    def restore(self, state: State) -> None:
        self.weights[:] = state["weights"]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the flat weights, so that the copy's layers are views into them again."""
        return Network, (self.sizes, self.activation, self.weights)


def random_network(
    sizes: tuple[int, ...], activation: Activation, rng: np.random.Generator
) -> Network:
    """An untrained network in float32. The more inputs a neuron has, the smaller its weights."""
    network = Network(sizes, activation, np.zeros(count_weights(sizes), np.float32))
    for weights, biases in network.layers:
        scale = math.sqrt(len(weights))
        weights[:] = rng.uniform(-1, 1, weights.shape) / scale
        biases[:] = rng.uniform(-1, 1, biases.shape) / scale
    return network
