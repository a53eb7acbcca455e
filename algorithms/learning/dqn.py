"""Deep Q-network: Q-learning with a neural network in place of the table.

Q(s, a) is the total reward to expect after taking action a in state s. Each step gives a reward r
and a next state s′, whose best action is a*. Learning moves Q(s, a) towards the target
y = r + γ Q(s′, a*), where the discount γ makes later rewards count for less.

A network shares what it learns between similar states, so each update also moves values that it
was not meant for. Two devices steady it. Replay trains on a random batch of remembered steps, not
on the latest few, which are nearly alike. And the targets come from an older copy of the network,
Q⁻, so that they keep still while the network chases them. Start reading at `learn`.

Mnih et al. (2015), with the double estimate of van Hasselt, Guez and Silver (2016). Unlike theirs,
this network is small, learns by Adam with a decaying rate, and is given rewards at their full size.
"""

import math
import random

import numpy as np

from algorithms.api import Array, Learner, Policy, Settings, Spaces, Update, setting
from algorithms.api.q_network import QNetwork
from algorithms.api.settings import live_fraction, live_number, live_setting
from algorithms.learning.replay_memory import ReplayMemory
from algorithms.networks.adam import Adam
from algorithms.networks.backpropagation import backpropagate
from algorithms.networks.layers import RELU, random_network

TRAIN_EVERY = 4  # steps
LOWEST_RATE = 0.1  # the learning rate decays to this share of α


class DqnSettings(Settings):
    replay: bool = live_setting(
        True, "Replay", "Learn from random remembered steps. Off: from the latest four, once."
    )
    target_network: bool = live_setting(
        True, "Target network", "Take targets from an older copy. Off: from the network itself."
    )
    target_every: int = live_number(
        250,
        "Copy it every",
        "How long the target network stays still.",
        (1, 20_000),
        unit="steps",
        only_if={"target_network": (True,)},
        log=True,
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
    batch: int = live_number(
        128,
        "Batch",
        "How many remembered steps each update learns from.",
        (1, 512),
        unit="steps",
        only_if={"replay": (True,)},
        log=True,
    )
    alpha: float = live_number(
        0.001,
        "Learning rate α",
        "Adam's step size. Any change to DQN restarts its decay.",
        (1e-5, 0.01),
        log=True,
    )
    alpha_steps: int = live_number(
        15_000,
        "α halves every",
        "The rate decays until it is a tenth of α.",
        (1000, 10_000_000),
        unit="steps",
        log=True,
    )
    rest: bool = live_setting(
        False,
        "Rest when at its best",
        "Once α has finished decaying, pause learning while the latest greedy test is the best "
        "so far.",
    )
    gamma: float = live_fraction(
        0.99, "Discount γ", "What a reward is worth if it comes one step later."
    )
    epsilon: float = live_fraction(
        0.05, "Final exploration ε", "The chance of a random action decays from 1 to this."
    )
    epsilon_steps: int = live_number(
        10_000,
        "ε decays over",
        "How long ε takes to fall, in a straight line.",
        (1, 1_000_000),
        unit="steps",
        log=True,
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
    sees_features = True  # a state is a list of measurements, not the number of a table's row

    def __init__(self, settings: DqnSettings, spaces: Spaces, rng: random.Random) -> None:
        super().__init__(settings, spaces, rng)
        self.sampler = np.random.default_rng(rng.getrandbits(64))  # draws whole arrays at once
        sizes = (spaces.features, settings.neurons, settings.neurons, spaces.actions)
        self.network = random_network(sizes, RELU, self.sampler)  # Q ÷ value_scale for each action
        _, output_biases = self.network.layers[-1]
        output_biases[:] += settings.initial_value / settings.value_scale  # so Q starts near that
        self.target = self.network.with_weights(self.network.weights)  # Q⁻, a separate copy
        self.adam = Adam(self.network.weights.size)
        self.memory = ReplayMemory(settings.memory, spaces.features)
        self.batch: Array = np.zeros(0, int)  # the memory's rows that the latest update used
        self.age = 0  # steps since α began to decay
        self.best = -math.inf  # the most reward that any test has earned (used only for resting)
        self.peaked = False  # whether the latest test earned that much

    def learn(
        self, state: Array, action: int, reward: float, next_state: Array, terminated: bool
    ) -> None:
        settings, memory = self.settings, self.memory

        # Store the step in the replay memory.
        memory.add(state, action, reward, next_state, terminated)
        self.age += 1

        if memory.added % TRAIN_EVERY == 0 and not self.resting:  # by default it never rests
            # Draw a batch: some row numbers of the memory, at random.
            if settings.replay:
                self.batch = self.sampler.integers(len(memory), size=settings.batch)
            else:
                self.batch = memory.latest(TRAIN_EVERY)
            steps = memory.recall(self.batch)

            # Give each step its target: y = r + γ Q⁻(s′, a*).
            targets = self.compute_targets(steps.rewards, steps.next_states, steps.terminated)

            # Bring Q(s, a) nearer to y. The gradient says how each weight affects the error.
            # Adam turns it into a small change that lowers the error, and we add that change.
            gradient = self.loss_gradient(steps.states, steps.actions, targets)
            self.network.weights += self.adam.step(gradient, settings.alpha * self.decay)

        # Now and then, bring the older copy up to date: Q⁻ ← Q.
        if memory.added % settings.target_every == 0:
            self.target.weights[:] = self.network.weights

    def compute_targets(self, rewards: Array, next_states: Array, terminated: Array) -> Array:
        """y = r + γ Q⁻(s′, a*) for each step of a batch, or just r if the step ended the task."""
        settings = self.settings

        # The network picks the best next action a*, and the older copy says what it is worth.
        # With two opinions, a value that is too high by luck counts for less (the double estimate).
        next_values = self.network(next_states)  # a row for each step, a column for each action
        best = next_values.argmax(axis=1)
        judged = self.target(next_states) if settings.target_network else next_values
        future = judged[np.arange(len(best)), best]  # from each row, the value of a*
        future = np.where(terminated, 0, future)

        # The network's outputs are Q divided by `value_scale`, so rewards are divided by it too.
        return rewards / settings.value_scale + settings.gamma * future

    def loss_gradient(self, states: Array, actions: Array, targets: Array) -> Array:
        """The gradient of the loss ½ (Q(s, a) − y)², with large errors capped, over a batch."""
        activity = self.network.forward(states)  # every layer's outputs. The last are the values
        values = activity[-1]
        rows = np.arange(len(actions))

        # The loss has the slope Q(s, a) − y, where a is the action that was taken in each row.
        # Capping that at ±1, in the network's own units, tames large errors (Huber's loss).
        slopes = (values[rows, actions] - targets).clip(-1, 1)

        # Only the action that was taken has a target, so the other outputs have no error.
        error = np.zeros_like(values)
        error[rows, actions] = slopes / len(actions)

        # Work back through the layers, to find each weight's share of the error.
        return backpropagate(self.network, activity, error)

    def act(self, state: Array) -> int:
        """With chance ε, act at random. Otherwise take the best action."""
        if self.rng.random() < self.epsilon:
            return self.rng.randrange(self.spaces.actions)  # explore
        return best_action(self.network(state).tolist(), self.rng)  # exploit

    def greedy(self, rng: random.Random) -> Policy:
        """The way of acting that never explores, as a function from a state to an action."""
        return lambda state: best_action(self.network(state).tolist(), rng)

    @property
    def epsilon(self) -> float:
        """The chance of exploring, which falls in a straight line from 1 to its final value."""
        remaining = max(0.0, 1 - self.memory.added / self.settings.epsilon_steps)
        return self.settings.epsilon + (1 - self.settings.epsilon) * remaining

    @property
    def decay(self) -> float:
        """The share of the learning rate α that is left."""
        return max(LOWEST_RATE, math.pow(0.5, self.age / self.settings.alpha_steps))

    @property
    def resting(self) -> bool:
        """Early stopping: further training can wreck a good policy, however small the rate."""
        return self.settings.rest and self.peaked and self.decay == LOWEST_RATE

    def checked(self, greedy_return: float) -> None:
        """The run calls this after testing `greedy`, with the total reward that it earned."""
        self.peaked = greedy_return >= self.best
        self.best = max(self.best, greedy_return)

    # The rest serves the window.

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
    test_spacing = 0.5

    def learn_and_report(
        self, state: Array, action: int, reward: float, next_state: Array, terminated: bool
    ) -> Update:
        """Also report this step's target, and Q(s, a) before and after any batch was learned."""
        old = self.network(state).item(action)
        target = self.compute_targets(
            np.array([reward]), next_state[None], np.array([terminated])
        ).item()
        self.learn(state, action, reward, next_state, terminated)
        new = self.network(state).item(action)
        scale = self.settings.value_scale
        return scale * old, scale * target, scale * new

    def copy_policy(self, rng: random.Random) -> Array:
        return self.network.weights.copy()

    def copied_policy(self, copy: Array) -> Policy:
        network = self.network.with_weights(copy)
        return lambda state: int(network(state).argmax())

    def retune(self, settings: DqnSettings) -> None:
        self.settings = settings
        self.age = 0  # α decays afresh, so that the change has a visible effect

    def readings(self) -> dict[str, float]:
        return {"epsilon": self.epsilon}

    def insight(self) -> QNetwork:
        memory = self.memory
        sample = np.arange(0, len(memory), 1 + len(memory) // 2000)
        return QNetwork(
            network=self.network.with_weights(self.network.weights),
            scale=self.settings.value_scale,
            spaces=self.spaces,
            remembered=len(memory),
            sample=memory.recall(sample).states,
            batch=memory.recall(self.batch).states,
            replay=self.settings.replay,
            resting=self.resting,
        )


def best_action(values: list[float], rng: random.Random) -> int:
    """The action with the highest value. Ties are broken at random."""
    highest = max(values)
    if values.count(highest) == 1:
        return values.index(highest)
    return rng.choice([action for action, value in enumerate(values) if value == highest])
