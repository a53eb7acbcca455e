"""What the logic lab shows."""

from dataclasses import dataclass

import numpy as np

from algorithms.api import Array, Floats
from algorithms.api.diagram import Diagram
from sim.records import Replay

CASES = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
"""Inputs A and B."""
MARGIN = 0.25
"""How far the surface reaches beyond the unit square."""


@dataclass(frozen=True)
class LogicReplay(Replay):
    """The champion answers each of the four cases in turn."""

    rule: str
    wanted: Array
    answers: Floats
    """Between 0 and 1. Above a half means 1."""
    right: Array
    surface: Floats
    """Its answer for inputs between and around the cases: B down the rows, A along them."""
    network: Diagram
    """With a moment for each case."""
