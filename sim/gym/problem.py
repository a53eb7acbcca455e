"""A Gymnasium environment for an optimiser: each genome is a policy."""

import math
import random
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from algorithms.api import Array, Problem, Scores, SearchSpace
from algorithms.networks.controllers import Brain
from sim.gym.environment import GymEnvironment
from sim.gym.settings import GymSettings

HIDDEN = 8


class Episode(NamedTuple):
    """How one episode went. The last two run from 0 to 1."""

    earned: float
    steps: int
    last_observation: float
    mean_action: float


class Policies(Problem):
    """With numbered states, a gene for each picks its action. Otherwise genes are a network's."""

    def __init__(self, settings: GymSettings) -> None:
        self.guest = guest = GymEnvironment(settings, random.Random(0), features=False)
        self.brain: Brain | None = None
        self.space = SearchSpace(guest.states, behaviour_names=("Last observation", "Mean action"))
        if not guest.suits_tables:
            guest.features = True
            outputs = guest.actions or math.prod(guest.action_space.shape)
            self.brain = Brain(names("Input", guest.inputs), (HIDDEN,), names("Action", outputs))
            self.space = replace(self.space, genes=self.brain.genes, network=self.brain.ends)

    def policy(self, genome: Array) -> Any:
        """What a genome does."""
        actions = self.guest.actions
        if self.brain is None:
            return np.minimum(genome * actions, actions - 1).astype(int).tolist().__getitem__
        think = self.brain.individual(genome)
        return (lambda seen: int(think(seen).argmax())) if actions else think

    def play(self, policy: Any, seed: int) -> Episode:
        """The episode of one seed."""
        guest, total, over = self.guest, 0.0, False
        seen = guest.start(seed)
        while not over:
            seen, reward, terminated, truncated = guest.step(policy(seen))
            total, over = total + reward, terminated or truncated
        return Episode(total, len(guest.taken), self._place(seen), self._mean_action())

    def _place(self, seen: Any) -> float:
        """An observation as one number from 0 to 1: the state's number, or the first feature."""
        guest = self.guest
        if guest.states:
            number, count = (
                (seen.argmax(), guest.parts[0][1]) if guest.features else (seen, guest.states)
            )
            return (int(number) + 0.5) / count
        first = float(seen[0])
        if not guest.bounded[0]:
            first /= 1 + abs(first)
        return min(1.0, max(0.0, (first + 1) / 2))

    def _mean_action(self) -> float:
        """The mean of the episode's actions, from 0 for the lowest to 1 for the highest."""
        taken, actions = self.guest.taken, self.guest.actions
        if actions:
            return float(sum(taken) / len(taken) / max(1, actions - 1))
        return (float(np.mean([action[0] for action in taken])) + 1) / 2

    def evaluate(self, population: Array) -> Scores:
        seeds = range(self.guest.settings.episodes)
        plays = [[self.play(policy, s) for s in seeds] for policy in map(self.policy, population)]
        table = np.array(plays, float).reshape(len(population), len(seeds), len(Episode._fields))
        means = table.mean(axis=1)
        returns, behaviour = means[:, 0], means[:, 2:]
        details = {"mean_return": returns, "steps": table[..., 1].sum(axis=1).astype(int)}
        return Scores(returns, behaviour, details)


def names(word: str, count: int) -> tuple[str, ...]:
    """`Input` for one, or `Input 1`, `Input 2` and so on."""
    return (word,) if count == 1 else tuple(f"{word} {n + 1}" for n in range(count))
