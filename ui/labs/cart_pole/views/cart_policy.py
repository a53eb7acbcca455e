"""Which way the greedy policy or the champion pushes, plotted against two of its inputs."""

from math import degrees

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QPen

from algorithms.api import Array
from sim.records.cart_pole import SENSES, SPANS, Balancing
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.axes import Axes
from ui.kit.notes import draw_note
from ui.kit.theme import look

TRAIL = 40  # how many ticks of the cart's recent path are drawn
PLACE, SPEED, ANGLE, SPIN = SPANS
ENDS = f"{PLACE:g} m", f"{SPEED:g} m/s", f"{degrees(ANGLE):.0f}°", f"{degrees(SPIN):.0f}°/s"


class CartPolicy(InsightView):
    title = "Policy"
    animated = True

    def caption(self) -> str:
        sliced = self.latest.spec.settings["world"]["velocities"]
        return "for a cart at rest mid-track" if sliced else "arrows show the push"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        replay = self.run.replay
        assert isinstance(replay, Balancing)
        across, up = replay.senses[-2:]
        left = paint.text_width(f"−{ENDS[up]}", "small") + look.px(6)
        box = area.adjusted(left, 0, 0, -paint.text_height("small") - look.px(2))
        choices = replay.choices[::-1].astype(int)
        tints = look.colour("crowd", 0.3), look.colour("well"), look.colour("gold", 0.2)
        pixels = np.array([tint.getRgb() for tint in tints], np.uint8)[choices + 1].tobytes()
        size = len(choices)
        painter.drawImage(box, QImage(pixels, size, size, QImage.Format.Format_RGBA8888))
        self._draw_arrows(painter, box, choices)

        edge, bottom = box.left() - look.px(5), box.bottom() + look.px(2)
        draw_note(painter, edge, box.top(), ENDS[up], "top right")
        draw_note(painter, edge, box.center().y(), SENSES[up], "right")
        draw_note(painter, edge, box.bottom(), f"−{ENDS[up]}", "bottom right")
        draw_note(painter, box.left(), bottom, f"−{ENDS[across]}", "top left")
        draw_note(painter, box.center().x(), bottom, SENSES[across], "top")
        draw_note(painter, box.right(), bottom, ENDS[across], "top right")

        moment = min(replay.moment(self.run.time), replay.lasted[replay.champion])
        trail = replay.seen[max(0, moment - TRAIL) : moment + 1, -2:].clip(-1, 1)
        axes = Axes(box, (-1, 1), (-1, 1))
        xs, ys = axes.x(trail[:, 0]), axes.y(trail[:, 1])
        painter.setPen(QPen(look.colour("champion"), 1))
        painter.drawPolyline(paint.polygon(xs, ys))
        for colour, width in (("card", 14), ("champion", 10)):
            paint.mark(painter, QPointF(xs[-1], ys[-1]), "dot", colour, look.px(width))

    def _draw_arrows(self, painter: QPainter, box: QRectF, choices: Array) -> None:
        rows = 6 if box.height() > look.px(110) else 4
        reach = QPointF(min(look.px(8), box.width() / 18), 0)
        for down in ((np.arange(rows) + 0.5) / rows).tolist():
            for along in ((np.arange(6) + 0.5) / 6).tolist():
                push = int(choices[int(down * len(choices)), int(along * len(choices))])
                at = box.topLeft() + QPointF(along * box.width(), down * box.height())
                colour = "gold" if push > 0 else "crowd"
                paint.arrow(painter, at - reach * push, at + reach * push, colour, 1.5)


VIEW = CartPolicy
