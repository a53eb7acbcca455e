"""What the logic lab shows."""

from dataclasses import dataclass

import numpy as np

from algorithms.api import Array, Floats
from algorithms.api.diagram import Diagram
from sim.records import Replay

CASES = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])  # inputs A and B
MARGIN = 0.25  # how far the surface reaches beyond the unit square


@dataclass(frozen=True)
class LogicReplay(Replay):
    """The champion answers each of the four cases in turn."""

    rule: str
    wanted: Array
    answers: Floats  # between 0 and 1; above a half means 1
    right: Array
    surface: Floats  # the answer between and around the cases: B down the rows, A along them
    network: Diagram  # with a moment for each case
