"""Layers, backpropagation and Adam, against values worked by hand and finite differences."""

import math
import pickle

import numpy as np
import pytest

from algorithms.networks.adam import Adam
from algorithms.networks.backpropagation import backpropagate
from algorithms.networks.layers import (
    RELU,
    TANH,
    Network,
    count_weights,
    random_network,
    split_layers,
)

EVERY_ACTIVATION = pytest.mark.parametrize("activation", [RELU, TANH], ids=["relu", "tanh"])


def test_a_layers_block_has_a_row_for_each_input_and_then_its_biases():
    assert count_weights((2, 3, 1)) == 13
    layers = split_layers(np.arange(13), (2, 3, 1))
    assert [(weights.tolist(), biases.tolist()) for weights, biases in layers] == [
        ([[0, 1, 2], [3, 4, 5]], [6, 7, 8]),
        ([[9], [10], [11]], [12]),
    ]


def test_a_population_is_split_as_each_of_its_individuals_would_be():
    population = np.arange(4 * 5 * 13).reshape(4, 5, 13)
    together = split_layers(population, (2, 3, 1))
    alone = split_layers(population[3, 1], (2, 3, 1))
    np.testing.assert_equal([(weights[3, 1], biases[3, 1]) for weights, biases in together], alone)


@pytest.mark.parametrize(
    ("activation", "output"),
    [(RELU, 3 * 5.5 + 7 * 0 - 1), (TANH, 3 * math.tanh(5.5) + 7 * math.tanh(-4.5) - 1)],
)
def test_forward_pass_worked_by_hand(activation, output):
    network = Network((2, 2, 1), activation, np.array([1, -1, 2, -2, 0.5, 0.5, 3, 7, -1.0]))
    assert network(np.array([1.0, 2.0])) == pytest.approx([output])


@EVERY_ACTIVATION
@pytest.mark.parametrize("sizes", [(3, 2), (3, 5, 4, 2)])
def test_gradient_matches_finite_differences(activation, sizes):
    rng = np.random.default_rng(0)
    network = Network(sizes, activation, rng.normal(0, 0.6, count_weights(sizes)))
    inputs, wanted = rng.normal(size=(16, 3)), rng.normal(size=(16, 2))

    def loss(shift):
        return np.sum((network.with_weights(network.weights + shift)(inputs) - wanted) ** 2) / 2

    slopes = [(loss(shift) - loss(-shift)) / 2e-6 for shift in 1e-6 * np.eye(count_weights(sizes))]
    activity = network.forward(inputs)
    assert np.count_nonzero(slopes) > len(slopes) / 2
    assert backpropagate(network, activity, activity[-1] - wanted) == pytest.approx(
        slopes, abs=1e-6
    )


@EVERY_ACTIVATION
def test_training_stays_in_float32(activation):
    network = random_network((3, 4, 2), activation, np.random.default_rng(0))
    activity = network.forward(np.ones((5, 3), np.float32))
    gradient = backpropagate(network, activity, activity[-1])
    step = Adam(gradient.size).step(gradient, 0.1)
    assert {array.dtype for array in (*activity, gradient, step)} == {np.dtype(np.float32)}


@EVERY_ACTIVATION
def test_a_restored_or_pickled_network_still_follows_its_flat_weights(activation):
    original = random_network((3, 4, 2), activation, np.random.default_rng(0))
    restored = random_network((3, 4, 2), activation, np.random.default_rng(1))
    restored.restore(original.snapshot())
    for copy in (restored, pickle.loads(pickle.dumps(original))):
        assert np.array_equal(copy(np.ones(3)), original(np.ones(3)))
        copy.weights[:] = 0
        assert not copy(np.ones(3)).any() and original.weights.all()


def test_adam_worked_by_hand():
    adam = Adam(2)
    assert adam.step(np.array([4, -0.5], np.float32), 0.1) == pytest.approx([-0.1, 0.1], rel=1e-5)
    mean, square = (0.09 * 4 + 0.1 * 2) / 0.19, (0.000999 * 16 + 0.001 * 4) / 0.001999
    second = adam.step(np.array([2, -0.5], np.float32), 0.1)
    assert second == pytest.approx([-0.1 * mean / square**0.5, 0.1], rel=1e-5)
