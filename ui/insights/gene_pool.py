"""Every individual's value of every gene: named rows if they fit, or else a column a gene."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from algorithms.api.populations import GenePool
from ui.insights.base import PointedView
from ui.insights.optimiser import OptimiserView
from ui.kit import paint
from ui.kit.plane import named, segments, some
from ui.kit.theme import look

MOST_DOTS = 1500
"""Beyond this many, shading takes the place of dots."""
SHADES = 32


class GenePoolView(OptimiserView[GenePool], PointedView):
    title = "Gene pool"

    def caption(self) -> str:
        return "large dot: the best"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        genes = self.seen.space.genes
        names = [named(self.seen.space.gene_names, gene, "Gene") for gene in range(genes)]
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
        seen, rows = self.seen, math.ceil(len(names) / columns)
        column, row = np.divmod(np.arange(len(names)), rows)
        pitch, width = area.height() / rows, area.width() / columns
        left, y = area.left() + column * width, area.top() + (row + 0.5) * pitch
        for name, across, down in zip(names, left.tolist(), y.tolist(), strict=True):
            paint.text(painter, across, down, name, "small", "muted", room=label - look.px(8))
        left, length = left + label, width - label - look.px(12)
        painter.setPen(look.pen("border", 1.5))
        segments(painter, (left, y), (left + length, y))
        genomes = seen.genomes[some(len(seen.genomes), MOST_DOTS // len(names))]
        size = min(8, pitch / look.scale * 0.45)
        scatter = (np.arange(len(genomes)) * 0.618 % 1 - 0.5) * max(0, pitch * 0.6 - look.px(20))
        x = left + genomes * length
        paint.dots(painter, x.ravel(), (y + scatter[:, None]).ravel(), "crowd", size, 0.35)
        best = left + seen.genomes[seen.fitness.argmax()] * length
        paint.dots(painter, best, y, "card", size * 1.6 + 2)
        paint.dots(painter, best, y, "champion", size * 1.6)

    def _draw_columns(self, painter: QPainter, area: QRectF, names: list[str]) -> None:
        seen, line = self.seen, paint.text_height("small")
        margin = paint.text_width("high", "small") + look.px(6)
        box = area.adjusted(margin, look.px(5), 0, -line - look.px(8))
        for words, y in (("high", box.top() + line / 4), ("low", box.bottom() - line / 4)):
            paint.text(
                painter, box.left() - look.px(6), y, words, "small", "muted", anchor=(1, 0.5)
            )
        pitch = box.width() / len(names)
        x = box.left() + (np.arange(len(names)) + 0.5) * pitch
        best = seen.genomes[seen.fitness.argmax()]

        words, colour = f"{len(names)} genes: point at one for its name", "muted"
        if self.pointer is not None and box.left() <= self.pointer.x() < box.right():
            gene = int((self.pointer.x() - box.left()) / pitch)
            words, colour = f"{names[gene]}: best at {best[gene]:.0%}", "text"
            width = max(pitch, 2)
            strip = QRectF(x[gene] - width / 2, area.top(), width, box.height() + look.px(10))
            painter.fillRect(strip, look.colour("champion", 0.25))
        paint.text(
            painter,
            area.center().x(),
            area.bottom(),
            words,
            "small",
            colour,
            anchor=(0.5, 1),
            room=area.width(),
        )

        size = min(7, max(2, pitch / look.scale * 0.6))
        if seen.genomes.size > MOST_DOTS:
            self._draw_shading(painter, box)
        else:
            painter.setPen(look.pen("grid"))
            segments(painter, (x, 0 * x + box.top()), (x, 0 * x + box.bottom()))
            heights = box.bottom() - seen.genomes * box.height()
            paint.dots(painter, np.tile(x, len(heights)), heights.ravel(), "crowd", size, 0.3)
        paint.dots(painter, x, box.bottom() - best * box.height(), "champion", size * 1.5)

    def _draw_shading(self, painter: QPainter, box: QRectF) -> None:
        genomes = self.seen.genomes[some(len(self.seen.genomes), 500)]
        count, genes = genomes.shape
        levels = np.minimum((1 - genomes) * SHADES, SHADES - 1).astype(int)
        crowding = np.bincount((levels * genes + np.arange(genes)).ravel(), None, SHADES * genes)
        colour = look.colour("crowd")
        pixels = np.tile(
            np.array([colour.red(), colour.green(), colour.blue(), 0]), (len(crowding), 1)
        )
        pixels[:, 3] = 230 * np.sqrt(np.minimum(2.5 * crowding / count, 1))
        data = pixels.astype(np.uint8).tobytes()
        painter.fillRect(box, look.colour("well"))
        painter.drawImage(box, QImage(data, genes, SHADES, QImage.Format.Format_RGBA8888).copy())


VIEW = GenePoolView
