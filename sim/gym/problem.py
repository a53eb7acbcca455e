"""A Gymnasium environment for an optimiser: each genome is a policy."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from algorithms.api import Array, LongProblem, Scores, SearchSpace
from algorithms.networks.controllers import Brain
from sim.gym.environment import GymEnvironment
from sim.gym.settings import GymSettings

HIDDEN = 8


class Episode(NamedTuple):
    """How one episode went. The last two fields run from 0 to 1."""

    earned: float
    steps: int
    last_observation: float
    mean_action: float


class Policies(LongProblem):
    """With numbered states, each gene picks one state's action. Otherwise genes are weights."""

    chunk = 4

    def __init__(self, settings: GymSettings) -> None:
        self.environment = environment = GymEnvironment(settings, random.Random(0), features=False)
        self.brain: Brain | None = None
        genes = environment.states
        if not environment.suits_tables:
            environment.features = True
            outputs = names("Action", environment.actions or environment.action_size)
            self.brain = Brain(names("Input", environment.inputs), (HIDDEN,), outputs)
            genes = self.brain.genes
        self.space = SearchSpace(genes, behaviour_names=("Last observation", "Mean action"))

    def policy(self, genome: Array) -> Any:
        """The function from an observation to an action that a genome stands for."""
        actions = self.environment.actions
        if self.brain is None:
            return np.minimum(genome * actions, actions - 1).astype(int).tolist().__getitem__
        think = self.brain.individual(genome)
        return (lambda seen: int(think(seen).argmax())) if actions else think

    def play(self, policy: Any, seed: int) -> Episode:
        environment, total, over = self.environment, 0.0, False
        seen = environment.start(seed)
        while not over:
            seen, reward, terminated, truncated = environment.step(policy(seen))
            total, over = total + reward, terminated or truncated
        return Episode(total, len(environment.taken), self._place(seen), self._mean_action())

    def _place(self, seen: Any) -> float:
        """An observation as one number from 0 to 1: the state's number, or the first feature."""
        environment = self.environment
        if environment.states and environment.features:  # only the first of the state's parts
            return (int(seen.argmax()) + 0.5) / environment.parts[0][1]
        if environment.states:
            return (int(seen) + 0.5) / environment.states
        first = float(seen[0])
        if not environment.bounded[0]:
            first /= 1 + abs(first)
        return min(1.0, max(0.0, (first + 1) / 2))

    def _mean_action(self) -> float:
        """The mean of the episode's actions, from 0 for the lowest to 1 for the highest."""
        taken, actions = self.environment.taken, self.environment.actions
        if actions:
            return float(sum(taken) / len(taken) / max(1, actions - 1))
        return (float(np.mean([action[0] for action in taken])) + 1) / 2

    def evaluate_one(
        self, genome: Array, seed: int, stop_if_cancelled: Callable[[], None]
    ) -> Scores:
        """Every genome plays the same episodes, so `seed` is unused. The first tape is kept."""
        policy = self.policy(genome)
        episodes = [self.play(policy, seed=0)]
        first = self.environment.tape()
        for number in range(1, self.environment.settings.episodes):
            stop_if_cancelled()
            episodes.append(self.play(policy, seed=number))
        means = np.array([episodes], float).mean(axis=1)
        returns, behaviour = means[:, 0], means[:, 2:]
        details = {"mean_return": returns, "steps": np.array([sum(e.steps for e in episodes)])}
        return Scores(returns, behaviour, details, best_result=first)


def names(word: str, count: int) -> tuple[str, ...]:
    """`Input` for one, or `Input 1`, `Input 2` and so on."""
    return (word,) if count == 1 else tuple(f"{word} {n + 1}" for n in range(count))
