"""The Gaussian of ES or CMA-ES: close up in its first two genes, and as a bar for every gene."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api.populations import Distribution
from ui.insights.optimiser import OptimiserView
from ui.kit import paint
from ui.kit.plane import Plane, key, segments, some, with_axes
from ui.kit.theme import look


class DistributionView(OptimiserView[Distribution]):
    title = "Search distribution"

    def caption(self) -> str:
        return f"σ = {paint.number(self.seen.sigma, digits=2)}"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        seen = self.seen
        names = seen.space.gene_names
        box = with_axes(
            painter, area.adjusted(0, 0, -area.width() * 0.42, 0), names, "Gene", square=True
        )
        paint.panel(painter, box, radius=4)
        rows = some(len(seen.genomes), 200)
        everything = np.vstack([seen.genomes[rows, :2], seen.outline, seen.next_outline])
        side = max(1.12 * float(np.ptp(everything, axis=0).max()), 1e-15)
        corner = (everything.min(axis=0) + everything.max(axis=0) - side) / 2
        plane = Plane(painter, box, corner[0], corner[-1], side)
        plane.weighted(seen.genomes[rows], seen.weights[rows], 6)
        plane.ring(seen.outline, "muted", dashed=True)
        plane.ring(seen.next_outline, "text")
        plane.arrow(seen.mean, seen.next_mean, "champion")

        beside = QRectF(area)
        beside.setLeft(box.right() + look.px(12))
        entries = [
            ("dot", "crowd", "pulls"),
            ("ring", "muted", "pushes"),
            ("arrow", "champion", "step"),
            ("line", "text", "next cloud"),
        ]
        key(painter, beside, entries)
        beside.setTop(beside.top() + len(entries) * (paint.text_height("small") + look.px(5)))
        if seen.space.genes > 2 and beside.height() > look.px(44):
            self._draw_genes(painter, beside)

    def _draw_genes(self, painter: QPainter, area: QRectF) -> None:
        seen = self.seen
        label = paint.text(
            painter,
            area.center().x(),
            area.bottom(),
            f"{seen.space.genes} genes ± σ",
            "small",
            "muted",
            anchor=(0.5, 1),
            room=area.width(),
        )
        box = area.adjusted(0, 0, 0, -label.height() - look.px(2))
        paint.panel(painter, box, radius=4)
        pitch = box.width() / seen.space.genes
        x = box.left() + (np.arange(seen.space.genes) + 0.5) * pitch
        low, mean, high = (
            box.bottom() - (seen.next_mean + sign * seen.spread).clip(0, 1) * box.height()
            for sign in (-1, 0, 1)
        )
        width = min(6, pitch * 0.7 / look.scale)
        painter.setPen(look.pen("crowd", width, 0.5))
        segments(painter, (x, low), (x, high))
        paint.dots(painter, x, mean, "text", max(2, width))


VIEW = DistributionView
