"""Many genes at once: each individual is a curve through its genes' values."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from algorithms.api import Floats
from ui.kit import paint
from ui.kit.plane import segments
from ui.kit.theme import look

MOST_SEGMENTS = 800
"""What can be drawn in a frame."""


@dataclass(frozen=True)
class Curves:
    """Draws what a `Plane` does, with genes along the bottom and their values going up."""

    painter: QPainter
    box: QRectF

    def xy(self, genome: Floats) -> tuple[Floats, Floats]:
        """A genome's pixels."""
        box = self.box
        return np.linspace(
            box.left(), box.right(), len(genome)
        ), box.bottom() - genome * box.height()

    def curve(self, genome: Floats, pen: QPen) -> None:
        """One genome."""
        self.painter.setPen(pen)
        x, y = self.xy(genome)
        if pen.widthF() and pen.isSolid():  # as one wide path, it would be many times slower
            segments(self.painter, (x[:-1], y[:-1]), (x[1:], y[1:]))
        else:
            self.painter.drawPolyline(paint.polygon(x, y))

    def individuals(
        self, genomes: Floats, colour: str, size: ArrayLike, hollow: bool = False
    ) -> None:
        """What would be a larger dot is a stronger curve."""
        sizes = np.broadcast_to(np.asarray(size, float), len(genomes))
        wide = sizes > max(10.5, np.sort(sizes)[-4] if len(sizes) > 3 else 0)
        for genome, across, bold in zip(genomes, sizes.tolist(), wide.tolist(), strict=True):
            pen = look.pen(colour, across / 5, 0.45 if hollow else min(1.0, across / 13))
            if not bold:
                pen.setWidth(0)
            self.curve(genome, pen)

    def weighted(self, genomes: Floats, weights: Floats, size: float, grown: float = 1.0) -> None:
        """Samples that pull grow stronger, and those that push fade."""
        pulls = weights > 0
        self.individuals(genomes[~pulls], "muted", size * (1 - 0.65 * grown))
        self.individuals(genomes[pulls], "crowd", size * (1 + 0.3 * grown))

    def band(self, mean: Floats, spread: Floats) -> None:
        """A Gaussian: its mean, and one standard deviation either side."""
        (x, low), (_, high) = (self.xy((mean + sign * spread).clip(0, 1)) for sign in (-1, 1))
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(look.colour("crowd", 0.18))
        self.painter.drawPolygon(paint.polygon(np.append(x, x[::-1]), np.append(low, high[::-1])))
        self.painter.restore()
        self.curve(mean, look.pen("text", 2))

    def draw_axes(self, genes: int, reach: float) -> None:
        """A faint upright line for each numbered gene, and the scale of their values."""
        painter, box = self.painter, self.box
        numbers = paint.ticks(1, genes, box.width() / look.px(44), whole=True)
        for number in numbers:
            x = box.left() + (number - 1) / (genes - 1) * box.width()
            painter.fillRect(QRectF(round(x), box.top(), 1, box.height()), look.colour("grid"))
            paint.text(
                painter, x, box.bottom() + 2, f"x{number:.0f}", "small", "muted", anchor=(0.5, 0)
            )
        for value in paint.ticks(-reach, reach, box.height() / look.px(36)):
            y = box.center().y() - value / reach / 2 * box.height()
            words = paint.number(value)
            paint.text(
                painter, box.left() - look.px(8), y, words, "small", "muted", anchor=(1, 0.5)
            )
