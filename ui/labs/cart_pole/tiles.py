"""A generation of carts, each in a small tile whose width stands for the whole track."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sim.records.cart_pole import TRACK, Balancing
from ui.kit import paint
from ui.kit.plane import some
from ui.kit.theme import look


def draw_tiles(painter: QPainter, area: QRectF, replay: Balancing, moment: int) -> None:
    """Draw every cart, best first. If there are too many, draw an even sample by rank."""
    gap = look.px(3)
    rows = 2 if area.height() > look.px(84) and len(replay.lasted) > 12 else 1
    columns = min(math.ceil(len(replay.lasted) / rows), max(1, int(area.width() / look.px(44))))
    ranking = np.argsort(-replay.lasted, kind="stable")
    ranks = some(len(ranking), rows * columns)
    width, height = (area.width() + gap) / columns, area.height() / rows
    pole = height * 0.62
    for place, cart in enumerate(ranking[ranks].tolist()):
        row, column = divmod(place, columns)
        tile = QRectF(0, 0, width - gap, height - gap)
        tile.moveTo(area.left() + column * width, area.top() + row * height)
        position, _, angle, _ = replay.states[moment, cart].tolist()
        failed = moment >= replay.lasted[cart] and replay.failed[cart]
        balancing = "champion" if cart == replay.star else "crowd"
        colour = "muted" if failed else balancing
        painter.fillRect(tile.toRect(), look.colour("card", 0.35 if failed else 0.9))
        body = QRectF(0, 0, min(pole * 0.5, tile.width() * 0.3), pole * 0.17)
        x = tile.center().x() + position / TRACK * (tile.width() - body.width()) * 0.48
        body.moveCenter(QPointF(x, tile.bottom() - pole * 0.2))
        hinge = body.center()
        painter.setPen(look.pen(colour, 1.2 if failed else 2.2, ends="flat"))
        tip = hinge + QPointF(math.sin(angle), -math.cos(angle)) * pole * 1.1
        painter.drawLine(hinge, tip)
        painter.fillRect(body, look.colour(colour, 0.5 if failed else 1))
        if failed:
            paint.mark(painter, tip, "cross", "bad", look.px(8))
