"""The cart-pole for an optimiser: each genome is a network that chooses the push."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from algorithms.api import Array, Floats, Problem, Scores
from algorithms.networks.controllers import Think, brain_type
from sim.cart_pole.physics import START, CartPoleSettings, advance, failed
from sim.records.cart_pole import MAX_ANGLE, MAX_STEPS, SENSES, SOLVED, SPANS, TRACK, sensed

STARTS = START * np.array([signs for signs in product((1, -1), repeat=4) if np.prod(signs) > 0])
"""Every genome is tested from the same eight corners of the range that a learner starts in."""


class Balancers(Problem):
    """Fitness is the mean number of steps that the pole stays up."""

    chunk = 64

    def __init__(self, settings: CartPoleSettings, graphs: bool = False) -> None:
        self.settings = settings
        self.senses = list(sensed(settings.velocities))
        self.spans = np.take(SPANS, self.senses)
        hidden = (settings.neurons,) if settings.neurons else ()
        inputs = tuple(SENSES[sense] for sense in self.senses)
        self.brain = brain_type(graphs)(inputs, hidden, ("push",))
        self.space = replace(self.brain.space, behaviour_names=("Final position", "Mean lean"))

    def decide(self, think: Think, states: Floats) -> Array:
        """The push in each state: 1 (right) if the network's output is above zero, or else -1."""
        return np.where(think(states[:, self.senses] / self.spans)[:, 0] > 0, 1, -1)

    def play(self, genomes: Array, states: Floats) -> Iterator[tuple[Floats, Array]]:
        """Yield every cart's state and push at each tick. A failed cart stops, with push 0."""
        think, going = self.brain.population(genomes), np.ones(len(genomes), bool)
        for _ in range(MAX_STEPS):
            pushes = self.decide(think, states) * going
            moved = advance(tuple(states.T), pushes, self.settings.pole_length, np)
            states = np.where(going, moved, states.T).T
            going &= ~failed(moved)
            yield states, pushes
            if not going.any():
                return

    def evaluate(self, population: Array) -> Scores:
        shape = len(population), len(STARTS)
        states = np.tile(STARTS, (len(population), 1))
        lasted, lean = np.zeros((2, len(states)))
        for states, pushes in self.play(np.repeat(population, len(STARTS), axis=0), states):  # noqa: B020
            going = pushes != 0
            lasted += going
            lean += np.abs(states[:, 2]) * going
        steps = lasted.reshape(shape).sum(axis=1).astype(int)
        fitness = steps / len(STARTS)
        ends = (states[:, 0] / TRACK + 1) / 2, lean / lasted / MAX_ANGLE
        behaviour = np.stack([end.reshape(shape).mean(axis=1) for end in ends], axis=1).clip(0, 1)
        details = {"steps": steps, "solved": fitness >= SOLVED, "greedy_return": fitness}
        return Scores(fitness, behaviour, details)
