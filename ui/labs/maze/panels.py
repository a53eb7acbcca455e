"""What the stage asks of the two kinds of replay."""

from abc import ABC, abstractmethod

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ui.labs.maze.floor_plan import FloorPlan

KeyEntry = tuple[str, str, str]
"""A line of the key: a shape of `paint.mark` (or `scale`, for viridis), a colour and the words."""


class ReplayPanels(ABC):
    """One replay. It has a main panel and, where there is room, a second beside it."""

    @abstractmethod
    def headline(self) -> list[tuple[str, str]]:
        """The big numbers after the round's."""

    @abstractmethod
    def titles(self) -> tuple[str, str]:
        """Of the two panels."""

    @abstractmethod
    def key(self, alone: bool) -> list[KeyEntry]:
        """What the marks mean, the most needed first."""

    @abstractmethod
    def draw_main(self, painter: QPainter, plan: FloorPlan, tick: float, alone: bool) -> None:
        """The robots. If it is `alone`, it takes in what it can of the second panel."""

    @abstractmethod
    def draw_second(self, painter: QPainter, plan: FloorPlan, slot: QRectF, tick: float) -> None:
        """What the algorithm has found. The slot holds the plan, and may be taller."""
