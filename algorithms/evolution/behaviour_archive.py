"""Novelty search's memory: past behaviours, and a quick way to find the nearest."""

import math
from typing import Any

import numpy as np

from algorithms.api import Floats, Scores, State, Stateful


def nearest(points: Floats, among: Any, count: int) -> Floats:
    """Distances from each point to its `count` nearest in a k-d tree, padded with infinity."""
    distances: Floats = among.query(points, count)[0]
    return distances.reshape(len(points), count)


def tree_of(points: Floats) -> Any:
    """A k-d tree of the points. It finds the nearest without measuring the distance to all."""
    from scipy.spatial import cKDTree

    return cKDTree(points, balanced_tree=False, compact_nodes=False)


def with_room(array: Floats, rows: int) -> Floats:
    """The array, at least doubled in length if it has fewer than `rows`. This makes adding fast."""
    if rows <= len(array):
        return array
    return np.concatenate([array, np.zeros((max(rows, len(array)), *array.shape[1:]))])


class BehaviourArchive(Stateful):
    """Behaviours, oldest first, with the genomes that gave them.

    The older behaviours are in a large k-d tree that is seldom rebuilt, and the newest in a small
    tree, so searching stays fast as the archive grows.
    """

    def __init__(self, genes: int, behaviours: int) -> None:
        self.replace(np.empty((0, genes)), np.empty((0, behaviours)))

    def replace(self, genomes: Floats, behaviour: Floats) -> None:
        """Forget everything, and remember these instead."""
        self._genomes, self._behaviour, self.size = genomes.copy(), behaviour.copy(), len(genomes)
        self._indexed = 0
        self._tree: Any = None

    @property
    def genomes(self) -> Floats:
        return self._genomes[: self.size]

    @property
    def behaviour(self) -> Floats:
        return self._behaviour[: self.size]

    def add(self, genomes: Floats, behaviour: Floats, limit: int) -> None:
        """Add behaviours. Past the limit, drop the oldest until the archive is 90% full."""
        if not self.size:
            self.replace(genomes, behaviour)
        else:
            start, self.size = self.size, self.size + len(genomes)
            self._genomes = with_room(self._genomes, self.size)
            self._behaviour = with_room(self._behaviour, self.size)
            self.genomes[start:], self.behaviour[start:] = genomes, behaviour
        if self.size > limit:
            kept = limit - limit // 10
            self.replace(self.genomes[-kept:], self.behaviour[-kept:])

    def novelty(self, scores: Scores, k: int, among_themselves: bool = True) -> Floats:
        """Each individual's mean distance to its k nearest neighbours (to all, if fewer exist)."""
        points = scores.behaviour[scores.sound]
        if among_themselves:  # An individual's nearest neighbour is itself, so skip that one.
            distances = self.distances(points, k + 1, others=points)[:, 1:]
            known = self.size + len(points) - 1
        else:
            distances = self.distances(points, k, others=points[:0])
            known = self.size
        furthest = math.sqrt(points.shape[1])  # the novelty when there is nobody to compare with
        novelty = np.full(len(scores.fitness), -np.inf)
        novelty[scores.sound] = distances[:, :known].mean(axis=1) if known > 0 else furthest
        return novelty

    def distances(self, points: Floats, count: int, others: Floats) -> Floats:
        """The distances from each point to its `count` nearest in the archive or in `others`."""
        if self.size - self._indexed > 4 * math.sqrt(self.size):
            self._tree, self._indexed = tree_of(self.behaviour), self.size
        recent = np.vstack([self.behaviour[self._indexed :], others]) if self.size else others
        found = nearest(points, tree_of(recent), count)
        if self._indexed:
            found = np.sort(np.hstack([found, nearest(points, self._tree, count)]))[:, :count]
        return found

    def snapshot(self) -> State:
        return {"genomes": self.genomes.copy(), "behaviour": self.behaviour.copy()}

    def restore(self, state: State) -> None:
        self.replace(state["genomes"], state["behaviour"])
