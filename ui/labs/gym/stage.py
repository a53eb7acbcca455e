"""A Gymnasium environment has no scenery here, so its episode is drawn as a strip chart."""

import math
from typing import cast

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.gym import Trace
from ui.kit import paint
from ui.kit.theme import look
from ui.labs.stage import Stage

MOST_POINTS = 500


class GymStage(Stage):
    """What the champion or the greedy policy saw, did and earned, step by step."""

    def headline(self) -> list[tuple[str, str]]:
        """The best score may be luck, so the result on fresh episodes takes its place."""
        first, _, last = super().headline()
        result = self.shown.row.get("measure", math.nan)
        untested = self.run.record.origin and result == self.shown.best_so_far  # as in format 1
        title = "Best score" if untested else "Best, tested afresh"
        return [first, (title, paint.number(result)), last]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        trace, box = cast(Trace, self.run.replay), self.below_headline(area)
        fitting = max(1, int(box.height() // (paint.text_height("small") + look.px(4))))
        lines = list(trace.lines.items())[-fitting:]
        left = box.left() + max(paint.text_width(name, "small") for name, _ in lines) + look.px(16)
        right, tall = box.right() - paint.text_width("−0.0000", "small"), box.height() / len(lines)
        for row, (name, values) in enumerate(lines):
            strip = QRectF(left, box.top() + row * tall + 1, right - left, tall - look.px(4))
            middle = strip.center().y()
            reached = max(1, math.ceil(len(values) * min(1.0, self.run.time / trace.duration)))
            steps = np.unique(np.linspace(0, reached - 1, MOST_POINTS).astype(int))
            spread = float(np.ptp(values))
            heights = (values[steps] - values.min()) / spread - 0.5 if spread else 0 * steps
            x = left + np.column_stack([steps, steps + 1]).ravel() * strip.width() / len(values)
            y = middle - np.repeat(heights, 2) * (strip.height() - look.px(6))
            paint.panel(painter, strip, "well", radius=4)
            painter.setPen(look.pen("champion" if row == len(lines) - 1 else "crowd", 1))
            painter.drawLines(paint.polygon(np.repeat(x, 2)[1:-1], np.repeat(y, 2)[1:-1]).toList())
            paint.text(painter, left - look.px(8), middle, name, "small", "muted", anchor=(1, 0.5))
            now = paint.number(round(float(values[reached - 1]), 3))
            paint.text(painter, box.right(), middle, now, "small", anchor=(1, 0.5))


STAGE = GymStage
