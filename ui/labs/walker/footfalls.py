"""A footfall diagram: a row for each leg, filled while its foot is on the ground."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from sim.records.walker import FRAME, Walk
from ui.kit import paint
from ui.kit.theme import look

WINDOW = 4.0
"""How many seconds are shown at once."""


def paint_footfalls(painter: QPainter, area: QRectF, walk: Walk, time: float) -> None:
    """The seconds around a moment, with the front legs on top and each leg's share at the right."""
    names, line = walk.build.leg_names, paint.text_height("small")
    pitch = min((area.height() - line) / len(names), 3.5 * line)
    if pitch < 0.8 * line:  # too low for words
        pitch, plot = area.height() / len(names), area
    else:
        margin = max(paint.text_width(name, "small") for name in names) + look.px(8)
        plot = area.adjusted(margin, 0, -paint.text_width("100%", "small") - look.px(6), 0)
    labelled, span = plot != area, min(WINDOW, max(walk.seconds, 1.0))
    time = min(time, walk.seconds)
    start = max(0.0, min(time - span / 2, walk.seconds - span))
    bottom = area.top() + pitch * len(names)

    def x(moment: float) -> float:
        return plot.left() + plot.width() * min(1.0, max(0.0, (moment - start) / span))

    for place, leg in enumerate(reversed(range(len(names)))):
        top, middle = area.top() + pitch * (place + 0.14), area.top() + pitch * (place + 0.5)
        painter.fillRect(QRectF(plot.left(), top, plot.width(), pitch * 0.72), look.colour("grid"))
        changes = np.flatnonzero(np.diff(walk.down[:, leg], prepend=False, append=False))
        for down, up in ((changes.reshape(-1, 2) - 0.5) * FRAME).tolist():
            if x(up) > x(down):
                bar = QRectF(x(down), top, x(up) - x(down), pitch * 0.72)
                painter.fillRect(bar, look.colour("champion"))
        if labelled:
            paint.text(painter, area.left(), middle, names[leg], "small", "muted")
            share = f"{walk.ground_shares[leg]:.0%}"
            paint.text(painter, area.right(), middle, share, "small", anchor=(1, 0.5))
    painter.setPen(look.pen("text", 1.5))
    painter.drawLine(QLineF(x(time), area.top(), x(time), bottom))
    if labelled:
        for second in paint.ticks(start, start + span, plot.width() / look.px(36), whole=True):
            paint.text(
                painter, x(second), bottom, f"{second:g} s", "small", "muted", anchor=(0.5, 0)
            )
