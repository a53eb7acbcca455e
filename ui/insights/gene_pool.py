"""Every individual's genes: a labelled row for each gene if they fit, or else a column for each."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from algorithms.api.populations import GenePool
from ui.insights.base import AlgorithmView, PointedView
from ui.kit import paint
from ui.kit.axes import Axes
from ui.kit.notes import draw_note
from ui.kit.plane import named, segments, some
from ui.kit.theme import look

MOST_DOTS = 1500  # with more values than this, the columns are shaded instead of dotted
SHADES = 32


class GenePoolView(AlgorithmView[GenePool], PointedView):
    title = "Gene pool"
    subtitle = "large dot: the best"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        genes = self.insight.space.genes
        names = [named(self.insight.space.gene_names, gene, "Gene") for gene in range(genes)]
        columns = math.ceil(genes / max(1, area.height() // paint.text_height("small")))
        if columns <= 2:
            label = max(paint.text_width(name, "small") for name in names) + look.px(12)
            if columns == 1 or area.width() / columns > label + look.px(80):
                self._draw_rows(painter, area, names, columns, min(label, area.width() * 0.55))
                return
        self._draw_columns(painter, area, names)

    def _draw_rows(
        self, painter: QPainter, area: QRectF, names: list[str], columns: int, label: float
    ) -> None:
        insight, rows = self.insight, math.ceil(len(names) / columns)
        column, row = np.divmod(np.arange(len(names)), rows)
        pitch, width = area.height() / rows, area.width() / columns
        left, y = area.left() + column * width, area.top() + (row + 0.5) * pitch
        for name, across, down in zip(names, left.tolist(), y.tolist(), strict=True):
            draw_note(painter, across, down, name, room=label - look.px(8))
        left, length = left + label, width - label - look.px(12)
        painter.setPen(look.pen("border", 1.5))
        segments(painter, (left, y), (left + length, y))
        genomes = insight.genomes[some(len(insight.genomes), MOST_DOTS // len(names))]
        size = min(8, pitch / look.scale * 0.45)
        scatter = (np.arange(len(genomes)) * 0.618 % 1 - 0.5) * max(0, pitch * 0.6 - look.px(20))
        x = left + genomes * length
        paint.dots(painter, x.ravel(), (y + scatter[:, None]).ravel(), "crowd", size, 0.35)
        best = left + insight.genomes[insight.fitness.argmax()] * length
        paint.dots(painter, best, y, "card", size * 1.6 + 2)
        paint.dots(painter, best, y, "champion", size * 1.6)

    def _draw_columns(self, painter: QPainter, area: QRectF, names: list[str]) -> None:
        insight, line = self.insight, paint.text_height("small")
        margin = paint.text_width("high", "small") + look.px(6)
        box = area.adjusted(margin, look.px(5), 0, -line - look.px(8))
        axes = Axes(box, (0, len(names)))
        axes.draw_y_labels(painter, {1: "high", 0: "low"}, look.px(6), inset=line / 4)
        pitch = box.width() / len(names)
        x = axes.x(np.arange(len(names)) + 0.5)
        best = insight.genomes[insight.fitness.argmax()]

        words, colour = f"{len(names)} genes: point at one for its name", "muted"
        if self.pointer is not None and box.left() <= self.pointer.x() < box.right():
            gene = int((self.pointer.x() - box.left()) / pitch)
            words, colour = f"{names[gene]}: best at {best[gene]:.0%}", "text"
            width = max(pitch, 2)
            strip = QRectF(x[gene] - width / 2, area.top(), width, box.height() + look.px(10))
            painter.fillRect(strip, look.colour("champion", 0.25))
        at = area.center().x(), area.bottom()
        draw_note(painter, *at, words, "bottom", colour, room=area.width())

        size = min(7, max(2, pitch / look.scale * 0.6))
        if insight.genomes.size > MOST_DOTS:
            self._draw_shading(painter, box)
        else:
            paint.grid_lines(painter, box, x, [], look.pen("grid", ends="flat"))
            heights = axes.y(insight.genomes)
            paint.dots(painter, np.tile(x, len(heights)), heights.ravel(), "crowd", size, 0.3)
        paint.dots(painter, x, axes.y(best), "champion", size * 1.5)

    def _draw_shading(self, painter: QPainter, box: QRectF) -> None:
        """Draw a histogram of each gene as a column that is darker where values are common."""
        genomes = self.insight.genomes[some(len(self.insight.genomes), 500)]
        count, genes = genomes.shape
        levels = np.minimum((1 - genomes) * SHADES, SHADES - 1).astype(int)
        crowding = np.bincount((levels * genes + np.arange(genes)).ravel(), None, SHADES * genes)
        pixels = np.tile(np.array(look.colour("crowd").getRgb()), (len(crowding), 1))
        pixels[:, 3] = 230 * np.sqrt(np.minimum(2.5 * crowding / count, 1))
        data = pixels.astype(np.uint8).tobytes()
        painter.fillRect(box, look.colour("well"))
        painter.drawImage(box, QImage(data, genes, SHADES, QImage.Format.Format_RGBA8888).copy())


VIEW = GenePoolView
