"""The TD error at each moment of each trial: the burst travels from the juice back to the cue."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api.prediction import Prediction
from sim.records.conditioning import STEPS
from ui.insights.base import AlgorithmView
from ui.kit import paint
from ui.kit.axes import Axes
from ui.kit.theme import look
from ui.labs.conditioning.trace import draw_time_axis

FEWEST_ROWS = 40


class ErrorMap(AlgorithmView[Prediction]):
    title = "Error map"
    subtitle = "a row a trial"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        prediction = self.insight
        errors, line = prediction.errors.reshape(-1, STEPS), paint.text_height("small")
        first, rows = prediction.episodes - len(errors) + 1, max(FEWEST_ROWS, len(errors))
        left = paint.text_width(f"{max(100, first + rows):,}", "small") + look.px(6)
        right = paint.text_width("burst", "small") + look.px(24)
        plot = area.adjusted(left, line / 2, -right, -line - look.px(4))
        painter.fillRect(plot, look.colour("well"))
        if len(errors):
            # A square root brings out the faint wave between the juice and the cue.
            shade = np.sign(errors) * np.sqrt(abs(errors) / max(abs(errors).max(), 1e-9))
            filled = QRectF(plot.x(), plot.y(), plot.width(), plot.height() * len(errors) / rows)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            tall = max(1, int(filled.height()))
            if len(errors) > tall:  # merge rows by their strongest value, so a lone dip shows
                starts = np.arange(tall) * len(errors) // tall
                high, low = np.maximum.reduceat(shade, starts), np.minimum.reduceat(shade, starts)
                shade = np.where(high > -low, high, low)
            painter.drawImage(filled, paint.heat_image(0.5 + shade / 2))
        axes = Axes(plot, y_range=(first + rows - 0.5, first - 0.5))  # the oldest trial is on top
        trials = paint.ticks(first, first + rows - 1, plot.height() / line / 1.6, whole=True)
        axes.draw_y_labels(painter, {trial: f"{trial:,.0f}" for trial in trials}, look.px(5))
        draw_time_axis(painter, plot, self.latest.spec.settings["world"]["delay"])

        bar = QRectF(plot.right() + look.px(10), plot.top(), look.px(9), plot.height())
        paint.colour_scale(painter, bar, "burst", "0", "dip")


VIEW = ErrorMap
