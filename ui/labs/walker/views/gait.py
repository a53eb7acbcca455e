"""A footfall diagram: a row for each leg, filled while its foot is on the ground."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.walker import FRAME, Walk
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.axes import Axes
from ui.kit.notes import draw_note
from ui.kit.theme import look
from ui.labs.walker.profile import followed
from ui.labs.walker.wording import fate

WINDOW = 4.0  # how many seconds are shown at once


class Gait(InsightView):
    """A trot shows as diagonal legs keeping time, and a bound as each pair doing so."""

    title = "Footfalls"
    animated = True

    def caption(self) -> str:
        return f"{followed(self.run).name}: feet on the ground"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        entrant, line = followed(self.run).entrant, paint.text_height("small") + look.px(4)
        paint_footfalls(painter, area.adjusted(0, 0, 0, -line), entrant.walk, self.run.time)
        words, room = fate(entrant), area.width()
        draw_note(painter, area.left(), area.bottom(), words, "bottom left", "text", room=room)


def paint_footfalls(painter: QPainter, area: QRectF, walk: Walk, time: float) -> None:
    """Paint the footfalls around `time`, front legs on top, and each foot's share of time down."""
    names, line = walk.build.leg_names, paint.text_height("small")
    pitch = min((area.height() - line) / len(names), 3.5 * line)
    if pitch < 0.8 * line:  # the rows are too thin for labels
        pitch, plot = area.height() / len(names), area
    else:
        margin = max(paint.text_width(name, "small") for name in names) + look.px(8)
        plot = area.adjusted(margin, 0, -paint.text_width("100%", "small") - look.px(6), 0)
    labelled, span = plot != area, min(WINDOW, max(walk.seconds, 1.0))
    time = min(time, walk.seconds)
    start = max(0.0, min(time - span / 2, walk.seconds - span))
    plot = QRectF(plot.left(), area.top(), plot.width(), pitch * len(names))
    axes = Axes(plot, (start, start + span))
    for place, leg in enumerate(reversed(range(len(names)))):
        top, middle = area.top() + pitch * (place + 0.14), area.top() + pitch * (place + 0.5)
        painter.fillRect(QRectF(plot.left(), top, plot.width(), pitch * 0.72), look.colour("grid"))
        changes = np.flatnonzero(np.diff(walk.down[:, leg], prepend=False, append=False))
        times = ((changes.reshape(-1, 2) - 0.5) * FRAME).clip(start, start + span)
        for down, up in axes.x(times).tolist():
            if up > down:
                bar = QRectF(down, top, up - down, pitch * 0.72)
                painter.fillRect(bar, look.colour("champion"))
        if labelled:
            draw_note(painter, area.left(), middle, names[leg])
            share = f"{walk.ground_shares[leg]:.0%}"
            draw_note(painter, area.right(), middle, share, "right", "text")
    paint.grid_lines(painter, plot, axes.x(time), [], look.pen("text", 1.5))
    if labelled:
        axes.draw_x_labels(painter, {tick: f"{tick:g} s" for tick in axes.x_ticks(look.px(36))})


VIEW = Gait
