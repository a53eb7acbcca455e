"""An encoding says what the numbers in a genome mean, and so how genomes can be varied."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from algorithms.api.state import Floats


class Encoding(ABC):
    """How a problem's genomes are made, mixed, mutated and checked.

    A genome is always stored as one row of `SearchSpace.genes` numbers. A structure that can grow,
    such as a body, leaves the end of its row unused. Each method works on a whole population.
    """

    is_vector: ClassVar[bool] = False
    """Whether every row of numbers from 0 to 1 is a valid genome. ES and CMA-ES need that."""

    @abstractmethod
    def sample(self, count: int, rng: np.random.Generator) -> Floats:
        """Make random genomes."""

    @abstractmethod
    def cross(
        self, kind: str, mothers: Floats, fathers: Floats, rng: np.random.Generator
    ) -> Floats:
        """Make a child of each pair. `kind` is `blend`, `uniform`, `one-point` or `none`."""

    @abstractmethod
    def mutate(
        self, genomes: Floats, per: str, chance: float, sigma: float, rng: np.random.Generator
    ) -> Floats:
        """Make changed copies. `sigma` is the size of a change.

        `per` says what the `chance` of a change applies to: each `gene`, or each whole `child`.
        With `all`, every gene changes.
        """

    @abstractmethod
    def check(self, genome: Any) -> Floats:
        """Turn a user's design into a genome, or raise `InputError` if it is not a valid one."""
