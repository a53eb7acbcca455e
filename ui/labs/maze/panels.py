"""The interface through which the stage draws a generation or a learner's episodes."""

from abc import ABC, abstractmethod

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api import Floats
from ui.kit import paint
from ui.labs.maze.floor_plan import FloorPlan

KeyEntry = tuple[str, str, str]
"""A line of the key: a shape of `paint.mark` (or `scale`, for viridis), a colour and the words."""


def scale_shares(values: Floats) -> Floats:
    """Each value's place on the colour scale, from 0 for the lowest to 1 for the highest."""
    shares: Floats = (values - values.min()) / (values.max() - values.min() or 1)
    return shares


def scale_entry(name: str, values: Floats) -> KeyEntry:
    low, high = paint.number(values.min(), digits=2), paint.number(values.max(), digits=2)
    return "scale", "", f"{name} {low} to {high}"


class ReplayPanels(ABC):
    """Draws one replay in a main panel and, where there is room, a second panel beside it."""

    @abstractmethod
    def headline(self) -> list[tuple[str, str]]:
        """The big numbers that follow the number of the round."""

    @abstractmethod
    def titles(self) -> tuple[str, str]:
        """The titles of the two panels."""

    @abstractmethod
    def key(self, alone: bool) -> list[KeyEntry]:
        """What the marks mean, most important first. `alone` is true if there is one panel."""

    @abstractmethod
    def draw_main(self, painter: QPainter, plan: FloorPlan, tick: float, alone: bool) -> None:
        """Draw the robots. A panel that is `alone` also shows part of what the second would."""

    @abstractmethod
    def draw_second(self, painter: QPainter, plan: FloorPlan, slot: QRectF, tick: float) -> None:
        """Draw what the algorithm has found. `slot` is the whole panel, around the plan."""
