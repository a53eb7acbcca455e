"""Backpropagation: the chain rule, applied a layer at a time from the outputs back to the inputs.

Rumelhart, Hinton and Williams (1986).
"""

import numpy as np

from algorithms.api import Array
from algorithms.networks.layers import Network, split_layers


def backpropagate(network: Network, activity: list[Array], error: Array) -> Array:
    """The gradient of a loss: its slope for every weight, laid out like `network.weights`.

    `activity` is what `network.forward` gave for a batch. `error` is the slope of the loss for
    each output, with a row for each example in that batch.
    """
    gradient = np.empty_like(network.weights)
    gradient_layers = split_layers(gradient, network.sizes)
    for layer in reversed(range(len(network.layers))):
        inputs = activity[layer]
        weights, _ = network.layers[layer]
        weight_slopes, bias_slopes = gradient_layers[layer]

        # A weight's slope is its input times the error at its output, summed over the batch.
        weight_slopes[:] = inputs.T @ error
        bias_slopes[:] = error.sum(axis=0)

        # Pass the error back through the weights, and through the activation of the layer before.
        if layer > 0:
            error = error @ weights.T
            error *= network.activation.slope(inputs)
    return gradient
