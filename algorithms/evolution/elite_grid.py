"""MAP-Elites' memory: the best individual found for each cell of a grid of behaviours."""

import numpy as np

from algorithms.api import Array, Floats, Scores, State, Stateful
from algorithms.evolution.behaviour_archive import with_room

MAX_ELITES = 100_000
MAX_STORED_GENES = 10_000_000  # 80 MB


class EliteGrid(Stateful):
    """The grid of elites. Only filled cells use memory, so behaviour can have many dimensions.

    Once it has `capacity` elites, they can still be replaced, but no new cell is filled.
    """

    def __init__(self, bins: int, genes: int, behaviours: int) -> None:
        self.bins = bins
        self.capacity = min(MAX_ELITES, MAX_STORED_GENES // genes)
        self._genomes, self._behaviour = np.empty((0, genes)), np.empty((0, behaviours))
        self._fitness = np.empty(0)
        self._rows: dict[bytes, int] = {}  # each filled cell's row in the arrays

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
        """Store each genome whose cell is empty or has a worse elite. Return the changed rows."""
        fitness, behaviour, sound = scores.fitness, scores.behaviour, scores.sound
        if not sound.all():  # Leave out the failed evaluations.
            genomes, fitness, behaviour = genomes[sound], fitness[sound], behaviour[sound]

        # 1. Find each child's cell. A new cell starts with a fitness of minus infinity.
        rows = self._rows_for(behaviour)

        # 2. Find the children that beat the elite of their cell, and sort them from worst to best.
        better = (fitness > self._fitness[rows]).nonzero()[0]
        better = better[fitness[better].argsort(kind="stable")]

        # 3. If several are in one cell, the dictionary keeps the last of them, which is the best.
        winner_of = dict(zip(rows[better].tolist(), better.tolist(), strict=True))
        won = np.array(list(winner_of.keys()), int)
        winners = np.array(list(winner_of.values()), int)

        # 4. The winners become the elites.
        self._genomes[won] = genomes.take(winners, axis=0)
        self._behaviour[won] = behaviour.take(winners, axis=0)
        self._fitness[won] = fitness[winners]
        return won

    def _rows_for(self, behaviour: Floats) -> Array:
        """The row of each behaviour's cell. A new cell gets a new row, or -1 if none is left."""
        row_of, filled = self._rows, len(self._rows)
        if filled == 0:  # The first scores decide how many numbers a behaviour has.
            self._behaviour = np.zeros((len(self._fitness), behaviour.shape[1]))
        cells = self.cells(behaviour).view(f"V{behaviour.shape[1]}").ravel().tolist()  # as bytes
        rows = [row_of.setdefault(cell, len(row_of)) for cell in cells]
        if len(row_of) > self.capacity:  # There is no room for the newest cells after all.
            while len(row_of) > self.capacity:
                row_of.popitem()
            rows = [row_of.get(cell, -1) for cell in cells]
        needed = len(row_of) + 1
        if needed > len(self._fitness):
            self._genomes = with_room(self._genomes, needed)
            self._behaviour = with_room(self._behaviour, needed)
            self._fitness = with_room(self._fitness, needed)
        self._fitness[filled : len(row_of)] = -np.inf
        self._fitness[-1] = np.inf  # Row -1 is a spare, whose fitness no child can beat.
        return np.array(rows, int)

    def refill(self, genomes: Floats, scores: Scores) -> None:
        """Empty the grid, then add these genomes."""
        genomes, self._rows = genomes.copy(), {}
        self.add(genomes, scores)

    def snapshot(self) -> State:
        return {name: getattr(self, name).copy() for name in ("genomes", "fitness", "behaviour")}

    def restore(self, state: State) -> None:
        self.refill(state["genomes"], Scores(state["fitness"], state["behaviour"]))
