"""What DQN remembers, and which part of it the latest update learned from."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api.deep import QNetwork
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.theme import look


class ReplayMemory(InsightView):
    title = "Memory"

    @property
    def held(self) -> QNetwork:
        """The learner's insight."""
        assert isinstance(self.latest.insight, QNetwork)
        return self.latest.insight

    def caption(self) -> str:
        return f"{self.held.remembered:,} steps" if self.held.replay else "replay is off"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        held, line = self.held, paint.text_height("small")
        if not held.remembered:
            paint.paragraph(painter, area, "Each step will be remembered here")
            return
        shown = [max(0, held.sizes[0] - 2), held.sizes[0] - 1]  # the last two features
        box = area.adjusted(0, line + look.px(4), 0, 0)
        paint.panel(painter, box)
        inner = box.adjusted(look.px(6), look.px(6), -look.px(6), -look.px(6))
        everything = np.concatenate([held.sample, held.batch])[:, shown]
        low, span = everything.min(axis=0), np.ptp(everything, axis=0).clip(1e-9)
        x = area.left()
        for states, colour, size, alpha, words in (
            (held.sample, "crowd", 2.5, 0.35, "remembered" if held.replay else "forgotten"),
            (held.batch, "champion", 5.5, 1.0, f"latest batch of {len(held.batch)}"),
        ):
            across, up = ((states[:, shown] - low) / span).T
            xs, ys = inner.left() + across * inner.width(), inner.bottom() - up * inner.height()
            paint.dots(painter, xs, ys, colour, size, alpha)
            y = area.top() + line / 2
            paint.mark(painter, QPointF(x + look.px(4), y), "dot", colour, look.px(size + 1))
            x = paint.text(painter, x + look.px(12), y, words, "small", colour).right()
            x += look.px(12)
        across_name, up_name = (held.feature_names[feature] for feature in shown)
        right, bottom = inner.right(), inner.bottom()
        paint.text(painter, right, bottom, f"{across_name} →", "small", "muted", anchor=(1, 1))
        paint.text(
            painter, inner.left(), inner.top(), f"↑ {up_name}", "small", "muted", anchor=(0, 0)
        )


VIEW = ReplayMemory
