"""A Gymnasium environment has no scenery here, so its episode is drawn as a strip chart."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.gym import Trace
from ui.kit import paint
from ui.kit.axes import Axes
from ui.kit.notes import draw_note
from ui.kit.theme import look
from ui.labs.stage import ReplayStage

MOST_POINTS = 500


class GymStage(ReplayStage[Trace]):
    """Shows what the champion or the greedy policy saw, did and earned at each step."""

    def headline(self) -> list[tuple[str, str]]:
        """The best score may be luck, so show the result on fresh episodes instead."""
        first, _, last = super().headline()
        result = self.shown.row.get("measure", math.nan)
        # A run from a format 1 file has no fresh episodes, and repeats its best score here.
        untested = self.run.record.origin and result == self.shown.best_so_far
        title = "Best score" if untested else "Best, tested afresh"
        return [first, (title, paint.number(result)), last]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        trace, box = self.replay, self.below_headline(area)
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
            shares = (values[steps] - values.min()) / spread if spread else np.full(len(steps), 0.5)
            axes = Axes(paint.inset(strip, 0, look.px(6) / 2), (0, len(values)))
            x = np.column_stack([steps, steps + 1]).ravel()  # each value lasts for one step
            pen = look.pen("champion" if row == len(lines) - 1 else "crowd", 1)
            paint.panel(painter, strip, radius=4)
            axes.draw_curve(painter, x, shares.repeat(2), pen)
            draw_note(painter, left - look.px(8), middle, name, "right")
            now = paint.number(round(float(values[reached - 1]), 3))
            draw_note(painter, box.right(), middle, now, "right", "text")


STAGE = GymStage
