"""What a learner with a neural network shows in the window."""

from dataclasses import dataclass
from typing import Protocol

from algorithms.api.base import Insight
from algorithms.api.learning import Spaces
from algorithms.api.state import Array


class DenseNetwork(Protocol):
    """What a view may use of a network. `algorithms.networks.layers.Network` provides it."""

    sizes: tuple[int, ...]
    layers: list[tuple[Array, Array]]  # each layer's weights and biases

    def forward(self, inputs: Array) -> list[Array]:
        """The activity of every layer, from the inputs to the outputs."""


@dataclass(frozen=True)
class QNetwork(Insight):
    """A copy of a network of action values, and the experience that it is trained on."""

    views = ("q_network", "replay_memory")

    network: DenseNetwork
    scale: float  # Q is the network's output times this
    spaces: Spaces
    remembered: int  # how many steps the replay memory holds
    sample: Array  # some remembered states, evenly spread through the memory, one in each row
    batch: Array  # the states that the latest update learned from
    replay: bool
    resting: bool  # whether learning is paused because the greedy policy is doing its best so far

    @property
    def feature_names(self) -> tuple[str, ...]:
        numbered = tuple(f"input {n + 1}" for n in range(self.spaces.features))
        return self.spaces.feature_names or numbered

    def values(self, states: Array) -> Array:
        """Q for each action, in one state or in a batch of states."""
        return self.scale * self.network.forward(states)[-1]
