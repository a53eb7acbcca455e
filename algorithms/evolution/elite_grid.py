"""MAP-Elites' memory: the best individual found for each cell of a grid of behaviours."""

import numpy as np

from algorithms.api import Array, Floats, Scores, State, Stateful
from algorithms.evolution.behaviour_archive import with_room

MAX_ELITES = 100_000
MAX_GENES_HELD = 10_000_000  # 80 MB


class EliteGrid(Stateful):
    """Only filled cells take memory, so there may be many behaviours.

    Once it holds `capacity` elites, they can still be bettered, but no new cell opens.
    """

    def __init__(self, bins: int, genes: int, behaviours: int) -> None:
        self.bins = bins
        self.capacity = min(MAX_ELITES, MAX_GENES_HELD // genes)
        self._genomes, self._behaviour = np.empty((0, genes)), np.empty((0, behaviours))
        self._fitness = np.empty(0)
        self._rows: dict[bytes, int] = {}
        """Each filled cell's row in the arrays."""

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def genomes(self) -> Floats:
        return self._genomes[: len(self._rows)]

    @property
    def fitness(self) -> Floats:
        return self._fitness[: len(self._rows)]

    @property
    def behaviour(self) -> Floats:
        return self._behaviour[: len(self._rows)]

    @property
    def coverage(self) -> float:
        """The share of cells that are filled."""
        return float(len(self) / self.bins ** self._behaviour.shape[1])

    def cells(self, behaviour: Floats) -> Array:
        """Each behaviour's cell. The top edge belongs to the last cell."""
        scaled = np.minimum(np.maximum(behaviour * self.bins + 1e-9, 0), self.bins - 1)
        return scaled.astype(np.uint8, order="C")  # the 1e-9 keeps 0.29 × 100 out of cell 28

    def add(self, genomes: Floats, scores: Scores) -> Array:
        """Keep each genome that finds its cell empty or beats its elite. Return the rows won."""
        fitness, behaviour, sound, rows = scores.fitness, scores.behaviour, scores.sound, self._rows
        if not sound.all():
            genomes, fitness, behaviour = genomes[sound], fitness[sound], behaviour[sound]
        if not rows:  # the first scores settle how many behaviours there are
            self._behaviour = np.zeros((len(self._fitness), behaviour.shape[1]))
        filled = len(rows)
        names = self.cells(behaviour).view(f"V{behaviour.shape[1]}").ravel().tolist()
        if filled + len(names) <= self.capacity:
            places = np.array([rows.setdefault(name, len(rows)) for name in names], int)
        else:
            places = np.array([self._row_if_room(name) for name in names], int)
        if len(rows) >= len(self._fitness):
            self._genomes, self._fitness, self._behaviour = (
                with_room(array, len(rows) + 1)
                for array in (self._genomes, self._fitness, self._behaviour)
            )
        self._fitness[filled : len(rows)] = -np.inf
        self._fitness[-1] = np.inf  # a spare row that nobody beats, for those with no place

        better = (fitness > self._fitness[places]).nonzero()[0]
        better = better[fitness[better].argsort(kind="stable")]
        winners = dict(zip(places[better].tolist(), better.tolist(), strict=True))  # the best last
        won, by = np.array(list(winners), int), np.array(list(winners.values()), int)
        self._genomes[won], self._behaviour[won] = genomes.take(by, 0), behaviour.take(by, 0)
        self._fitness[won] = fitness[by]
        return won

    def _row_if_room(self, name: bytes) -> int:
        if len(self._rows) < self.capacity:
            return self._rows.setdefault(name, len(self._rows))
        return self._rows.get(name, -1)

    def refill(self, genomes: Floats, scores: Scores) -> None:
        """Empty the grid, then add these."""
        genomes, self._rows = genomes.copy(), {}
        self.add(genomes, scores)

    def snapshot(self) -> State:
        return {name: getattr(self, name).copy() for name in ("genomes", "fitness", "behaviour")}

    def restore(self, state: State) -> None:
        self.refill(state["genomes"], Scores(state["fitness"], state["behaviour"]))
