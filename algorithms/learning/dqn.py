"""Deep Q-network: Q-learning with a neural network in place of the table.

A network shares what it learns between similar states, so each update also moves values that it
was not meant for. Two devices steady it. Replay trains on a random batch of remembered steps, not
on the latest few, which are nearly alike. A target network, copied only now and then, keeps the
targets still while the network chases them.

Mnih et al. (2015), with the double estimate of van Hasselt, Guez and Silver (2016). Unlike them,
this uses a small dense network, Adam and a decaying learning rate, and does not clip rewards.
"""

import math
import random
from typing import Any

import numpy as np

from algorithms.api import Array, Learner, Policy, Settings, Spaces, Update, setting
from algorithms.api.deep import Adam, Memory, Perceptron, QNetwork
from algorithms.learning.q_learning import best_action

TRAIN_EVERY = 4  # steps
LOWEST_RATE = 0.1  # as a share of α


class DqnSettings(Settings):
    replay: bool = setting(
        True,
        "Replay",
        "Learn from random remembered steps. Off: from the latest four, once.",
        live=True,
    )
    target_network: bool = setting(
        True,
        "Target network",
        "Take targets from an older copy. Off: from the network itself.",
        live=True,
    )
    target_every: int = setting(
        250,
        "Copy it every",
        "How long the target network stays still.",
        low=1,
        high=20_000,
        unit="steps",
        log=True,
        live=True,
        only_if={"target_network": (True,)},
    )
    memory: int = setting(
        20_000,
        "Memory",
        "How many of the latest steps are remembered.",
        low=100,
        high=100_000,
        unit="steps",
        log=True,
        only_if={"replay": (True,)},
    )
    batch: int = setting(
        128,
        "Batch",
        "How many remembered steps each update learns from.",
        low=1,
        high=512,
        unit="steps",
        log=True,
        live=True,
        only_if={"replay": (True,)},
    )
    alpha: float = setting(
        0.001,
        "Learning rate α",
        "Adam's step size. Any change to DQN restarts its decay.",
        low=1e-5,
        high=0.01,
        log=True,
        live=True,
    )
    alpha_steps: int = setting(
        15_000,
        "α halves every",
        "The rate decays until it is a tenth of α.",
        low=1000,
        high=10_000_000,
        unit="steps",
        log=True,
        live=True,
    )
    rest: bool = setting(
        False,
        "Rest when at its best",
        "Once α has finished decaying, pause learning while the "
        "latest greedy test is the best so far.",
        live=True,
    )
    gamma: float = setting(
        0.99,
        "Discount γ",
        "What a reward is worth if it comes one step later.",
        low=0,
        high=1,
        live=True,
    )
    epsilon: float = setting(
        0.05,
        "Final exploration ε",
        "The chance of a random action decays from 1 to this.",
        low=0,
        high=1,
        live=True,
    )
    epsilon_steps: int = setting(
        10_000,
        "ε decays over",
        "How long ε takes to fall, in a straight line.",
        low=1,
        high=1_000_000,
        unit="steps",
        log=True,
        live=True,
    )
    neurons: int = setting(
        64, "Neurons a layer", "The width of the two hidden layers.", low=2, high=128, log=True
    )
    initial_value: float = setting(
        0.0, "Initial Q-value", "About what the untrained network gives.", low=-1000, high=1000
    )
    value_scale: float = setting(
        10.0,
        "Size of values",
        "Q is the network's output times this, so outputs stay near 1.",
        low=0.1,
        high=1000,
        log=True,
    )


class Dqn(Learner[DqnSettings, Array]):
    settings_type = DqnSettings
    sees_features = True
    check_share = 0.5
    STATE = (
        "network",
        "target",
        "adam",
        "memory",
        "batch",
        "age",
        "best",
        "peaked",
        "rng",
        "sampler",
    )

    def __init__(self, settings: DqnSettings, spaces: Spaces, rng: random.Random) -> None:
        super().__init__(settings, spaces, rng)
        self.sampler = np.random.default_rng(rng.getrandbits(64))
        sizes = (spaces.features, settings.neurons, settings.neurons, spaces.actions)
        self.network, self.target, self.gradient = (Perceptron(sizes) for _ in range(3))
        self.network.randomise(self.sampler)
        self.network.layers[-1][1][:] += settings.initial_value / settings.value_scale
        self.target.weights[:] = self.network.weights
        self.adam = Adam(self.network.weights.size)
        self.memory = Memory(settings.memory, spaces.features)
        self.batch: Array = np.zeros(0, int)  # the places in memory of the latest batch
        self.age = 0  # steps since α began to decay
        self.best, self.peaked = -math.inf, False  # the best greedy test; whether it is the latest

    @property
    def epsilon(self) -> float:
        left = max(0.0, 1 - self.memory.added / self.settings.epsilon_steps)
        return self.settings.epsilon + (1 - self.settings.epsilon) * left

    @property
    def decay(self) -> float:
        return max(LOWEST_RATE, math.pow(0.5, self.age / self.settings.alpha_steps))

    @property
    def resting(self) -> bool:
        """Early stopping: further training can wreck a good policy, however small the rate."""
        return self.settings.rest and self.peaked and self.decay == LOWEST_RATE

    def checked(self, greedy_return: float) -> None:
        self.peaked, self.best = greedy_return >= self.best, max(self.best, greedy_return)

    def act(self, state: Array) -> int:
        if self.rng.random() < self.epsilon:
            return self.rng.randrange(self.spaces.actions)  # explore
        return best_action(self.network(state).tolist(), self.rng)  # exploit

    def learn(
        self, state: Array, action: int, reward: float, next_state: Array, terminated: bool
    ) -> Update:
        settings, memory = self.settings, self.memory
        old = new = self.network(state).item(action)
        target = float(self.targets(reward, next_state, terminated))  # reported, not yet learned
        memory.add(state, action, reward, next_state, terminated)
        self.age += 1
        if memory.added % TRAIN_EVERY == 0 and not self.resting:
            if settings.replay:
                self.batch = self.sampler.integers(len(memory), size=settings.batch)
            else:
                self.batch = memory.latest(TRAIN_EVERY)
            states, actions, *outcomes = memory.recall(self.batch)
            gradient = self.loss_gradient(states, actions, self.targets(*outcomes))
            self.network.weights += self.adam.step(gradient, settings.alpha * self.decay)
            new = self.network(state).item(action)
        if memory.added % settings.target_every == 0:
            self.target.weights[:] = self.network.weights
        return settings.value_scale * old, settings.value_scale * target, settings.value_scale * new

    def targets(self, reward: Any, next_state: Array, terminated: Any) -> Any:
        """y = r + γ Q⁻(s′, a*), where the network picks a*. For one step or a batch."""
        settings = self.settings
        values = self.network(next_state)
        best = values.argmax(axis=-1)
        if settings.target_network:
            values = self.target(next_state)
        future = values[best] if values.ndim == 1 else values[np.arange(len(best)), best]
        return reward / settings.value_scale + settings.gamma * (1 - terminated) * future

    def loss_gradient(self, states: Array, actions: Array, targets: Array) -> Array:
        """The gradient of the mean of ½ (Q(s, a) − y)², with errors past ±1 clipped (Huber)."""
        activity = self.network.forward(states)
        taken = np.arange(len(actions)), actions
        error = np.zeros_like(activity[-1])  # an action not taken teaches nothing
        error[taken] = (activity[-1][taken] - targets).clip(-1, 1) / len(actions)
        self.network.backward(activity, error, self.gradient)
        return self.gradient.weights

    def greedy(self, rng: random.Random) -> Policy:
        return lambda state: best_action(self.network(state).tolist(), rng)

    def copy_policy(self, rng: random.Random) -> Array:
        return self.network.weights.copy()

    def copied_policy(self, copy: Array) -> Policy:
        network = Perceptron(self.network.sizes, copy)
        return lambda state: int(network(state).argmax())

    # The rest serves the window.

    def retune(self, settings: DqnSettings) -> None:
        self.settings, self.age = settings, 0  # α decays afresh, so that any change can be seen

    def readings(self) -> dict[str, float]:
        return {"epsilon": self.epsilon}

    def insight(self) -> QNetwork:
        network, memory = self.network, self.memory
        sample = np.arange(0, len(memory), 1 + len(memory) // 2000)
        return QNetwork(
            network.sizes,
            network.weights.copy(),
            self.settings.value_scale,
            self.spaces,
            len(memory),
            memory.recall(sample)[0],
            memory.recall(self.batch)[0],
            self.settings.replay,
            self.resting,
        )
