"""What DQN remembers, and which part of it the latest update learned from."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api.q_network import QNetwork
from ui.insights.base import AlgorithmView
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.plane import Plane
from ui.kit.theme import look


class ReplayMemoryView(AlgorithmView[QNetwork]):
    title = "Memory"

    def caption(self) -> str:
        return f"{self.insight.remembered:,} steps" if self.insight.replay else "replay is off"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        insight = self.insight
        if not insight.remembered:
            paint.paragraph(painter, area, "Each step will be remembered here")
            return
        line = paint.text_height("small")
        panel = area.adjusted(0, line + look.px(4), 0, 0)
        paint.panel(painter, panel)
        plot = paint.inset(panel, look.px(6))

        # Each state is a dot, placed by its last two features. The legend runs along the top.
        shown = [max(0, insight.spaces.features - 2), insight.spaces.features - 1]
        everything = np.concatenate([insight.sample, insight.batch])[:, shown]
        low, span = everything.min(axis=0), np.ptp(everything, axis=0).clip(1e-9)
        x, y = area.left(), area.top() + line / 2
        for states, colour, size, alpha, label in (
            (insight.sample, "crowd", 2.5, 0.35, "remembered" if insight.replay else "forgotten"),
            (insight.batch, "champion", 5.5, 1.0, f"latest batch of {len(insight.batch)}"),
        ):
            Plane(painter, plot).dots((states[:, shown] - low) / span, colour, size, alpha)
            paint.mark(painter, QPointF(x + look.px(4), y), "dot", colour, look.px(size + 1))
            x = draw_note(painter, x + look.px(12), y, label, "left", colour).right() + look.px(12)
        x_name, y_name = (insight.feature_names[feature] for feature in shown)
        draw_note(painter, plot.right(), plot.bottom(), f"{x_name} →", "bottom right")
        draw_note(painter, plot.left(), plot.top(), f"↑ {y_name}", "top left")


VIEW = ReplayMemoryView
