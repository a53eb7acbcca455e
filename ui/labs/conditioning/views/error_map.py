"""The TD error at each moment of each trial: the burst travels from the juice back to the cue."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api.prediction import Prediction
from sim.records.conditioning import CUE_STEP, STEPS, juice_step
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.theme import look

FEWEST_ROWS = 40


def draw_time_axis(painter: QPainter, plot: QRectF, delay: float) -> None:
    """Name the cue and the juice under a plot that has a column for each step."""
    due = juice_step(delay)
    apart = (due - CUE_STEP) * plot.width() / STEPS > paint.text_width("juice", "small") * 1.2
    for step, name, side in ((CUE_STEP, "cue", 1.0), (due, "juice", 0.0)):
        x, y = plot.left() + (step + 0.5) * plot.width() / STEPS, plot.bottom() + look.px(4)
        painter.setPen(look.pen("muted"))
        painter.drawLine(QPointF(x, plot.bottom()), QPointF(x, y))
        paint.text(painter, x, y, name, "small", "muted", anchor=(0.5 if apart else side, 0))


class ErrorMap(InsightView):
    title = "Error map"

    def caption(self) -> str:
        return "a row a trial"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        prediction = self.latest.insight
        assert isinstance(prediction, Prediction)
        errors, line = prediction.errors.reshape(-1, STEPS), paint.text_height("small")
        first, rows = prediction.episodes - len(errors) + 1, max(FEWEST_ROWS, len(errors))
        left = paint.text_width(f"{max(100, first + rows):,}", "small") + look.px(6)
        right = paint.text_width("burst", "small") + look.px(24)
        plot = area.adjusted(left, line / 2, -right, -line - look.px(4))
        painter.fillRect(plot, look.colour("well"))
        if len(errors):
            # A square root brings out the faint wave between the juice and the cue.
            shade = np.sign(errors) * np.sqrt(abs(errors) / max(abs(errors).max(), 1e-9))
            filled = QRectF(plot)
            filled.setHeight(plot.height() * len(errors) / rows)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            tall = max(1, int(filled.height()))
            if len(errors) > tall:  # keep each pixel's strongest row, or a lone dip could vanish
                starts = np.arange(tall) * len(errors) // tall
                high, low = np.maximum.reduceat(shade, starts), np.minimum.reduceat(shade, starts)
                shade = np.where(high > -low, high, low)
            painter.drawImage(filled, paint.heat_image(0.5 + shade / 2))
        for trial in paint.ticks(first, first + rows - 1, plot.height() / line / 1.6, whole=True):
            y = plot.top() + (trial - first + 0.5) / rows * plot.height()
            x = plot.left() - look.px(5)
            paint.text(painter, x, y, f"{trial:,.0f}", "small", "muted", anchor=(1, 0.5))
        draw_time_axis(painter, plot, self.latest.spec.settings["world"]["delay"])

        bar = QRectF(plot.right() + look.px(10), plot.top(), look.px(9), plot.height())
        paint.colour_scale(painter, bar, "burst", "0", "dip")


VIEW = ErrorMap
