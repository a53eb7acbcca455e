"""The Gaussian of ES or CMA-ES: close up in its first two genes, and as a bar for every gene."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api.populations import Distribution
from ui.insights.base import AlgorithmView
from ui.kit import paint
from ui.kit.axes import Axes
from ui.kit.notes import draw_note
from ui.kit.plane import Plane, key, segments, some, with_axes
from ui.kit.theme import look

KEY = (
    ("dot", "crowd", "pulls"),
    ("ring", "muted", "pushes"),
    ("arrow", "champion", "step"),
    ("line", "text", "next cloud"),
)


class DistributionView(AlgorithmView[Distribution]):
    title = "Search distribution"

    def caption(self) -> str:
        return f"σ = {paint.number(self.insight.sigma, digits=2)}"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        insight = self.insight
        left = area.adjusted(0, 0, -area.width() * 0.42, 0)
        box = with_axes(painter, left, insight.space.gene_names, "Gene", square=True)
        paint.panel(painter, box, radius=4)
        rows = some(len(insight.genomes), 200)
        everything = np.vstack([insight.genomes[rows, :2], insight.outline, insight.next_outline])
        side = max(1.12 * float(np.ptp(everything, axis=0).max()), 1e-15)
        corner = (everything.min(axis=0) + everything.max(axis=0) - side) / 2
        plane = Plane(painter, box, corner[0], corner[-1], side)
        plane.weighted(insight.genomes[rows], insight.weights[rows], 6)
        plane.ring(insight.outline, "muted", dashed=True)
        plane.ring(insight.next_outline, "text")
        plane.arrow(insight.mean, insight.next_mean, "champion")

        beside = QRectF(QPointF(box.right() + look.px(12), area.top()), area.bottomRight())
        key(painter, beside, KEY)
        beside.setTop(beside.top() + len(KEY) * (paint.text_height("small") + look.px(5)))
        if insight.space.genes > 2 and beside.height() > look.px(44):
            self._draw_genes(painter, beside)

    def _draw_genes(self, painter: QPainter, area: QRectF) -> None:
        """Draw each gene's mean as a dot, on a bar that reaches one σ above and below it."""
        mean, spread, genes = self.insight.next_mean, self.insight.spread, self.insight.space.genes
        x, words = area.center().x(), f"{genes} genes ± σ"
        label = draw_note(painter, x, area.bottom(), words, "bottom", room=area.width())
        axes = Axes(area.adjusted(0, 0, 0, -label.height() - look.px(2)), (0, genes))
        paint.panel(painter, axes.box, radius=4)
        xs = axes.x(np.arange(genes) + 0.5)
        low, middle, high = axes.y(np.clip([mean - spread, mean, mean + spread], 0, 1))
        width = min(6, area.width() / genes * 0.7 / look.scale)
        painter.setPen(look.pen("crowd", width, 0.5))
        segments(painter, (xs, low), (xs, high))
        paint.dots(painter, xs, middle, "text", max(2, width))


VIEW = DistributionView
