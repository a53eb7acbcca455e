"""Many genes at once: each individual is a curve through its genes' values."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen

from algorithms.api import Floats
from ui.kit import paint
from ui.kit.axes import Axes, numbered
from ui.kit.plane import segments
from ui.kit.theme import look

MOST_SEGMENTS = 800  # the most line segments that can be drawn in the time of one frame


@dataclass(frozen=True)
class GenomeCurves:
    """Has the drawing methods of a `Plane`, but puts genes along the bottom and values upwards."""

    painter: QPainter
    box: QRectF

    def curve(self, genome: Floats, pen: QPen) -> None:
        self.painter.setPen(pen)
        axes = Axes(self.box)
        x, y = axes.x(np.linspace(0, 1, len(genome))), axes.y(genome)
        if pen.widthF() and pen.isSolid():  # separate lines are far faster than one wide path
            segments(self.painter, (x[:-1], y[:-1]), (x[1:], y[1:]))
        else:
            self.painter.drawPolyline(paint.polygon(x, y))

    def individuals(
        self, genomes: Floats, colour: str, size: ArrayLike, hollow: bool = False
    ) -> None:
        """Draw genomes. Where a `Plane` would draw a larger dot, this draws a stronger curve."""
        sizes = np.broadcast_to(np.asarray(size, float), len(genomes))
        wide = sizes > max(10.5, np.sort(sizes)[-4] if len(sizes) > 3 else 0)
        for genome, across, bold in zip(genomes, sizes.tolist(), wide.tolist(), strict=True):
            pen = look.pen(colour, across / 5, 0.45 if hollow else min(1.0, across / 13))
            if not bold:
                pen.setWidth(0)
            self.curve(genome, pen)

    def weighted(self, genomes: Floats, weights: Floats, size: float, grown: float = 1.0) -> None:
        """Draw an evolution strategy's samples: strong for a positive weight, or else faint."""
        pulls = weights > 0
        self.individuals(genomes[~pulls], "muted", size * (1 - 0.65 * grown))
        self.individuals(genomes[pulls], "crowd", size * (1 + 0.3 * grown))

    def band(self, mean: Floats, spread: Floats) -> None:
        """Draw a Gaussian's mean, and shade one standard deviation either side."""
        x, (low, high) = np.linspace(0, 1, len(mean)), np.clip([mean - spread, mean + spread], 0, 1)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        Axes(self.box).draw_band(self.painter, x, low, high, look.colour("crowd", 0.18))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.curve(mean, look.pen("text", 2))

    def draw_axes(self, genes: int, reach: float) -> None:
        """Number the genes along the bottom, and label values from -reach to reach."""
        axes = Axes(self.box, (1, genes), (-reach, reach))
        numbers = axes.x_ticks(look.px(44))
        axes.draw_x_grid(self.painter, numbers)
        axes.draw_x_labels(self.painter, {number: f"x{number:.0f}" for number in numbers}, gap=2)
        axes.draw_y_labels(self.painter, numbered(axes.y_ticks(look.px(36))), look.px(8))
