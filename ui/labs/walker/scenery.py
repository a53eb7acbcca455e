"""Paints the sky, the hills, the field and the ruler."""

from collections.abc import Sequence
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import look, mix
from ui.labs.walker.camera import FAR_EDGE, Camera

GRASS, CHALK = "#8fae68", "#ffffff"
_ACROSS = np.geomspace(1, FAR_EDGE, 20)


def field_colour(depth: float) -> str:
    """The grass at a depth. It pales with distance."""
    near, far = (0.76, 0.92) if look.theme.dark else (0.42, 0.8)
    return mix(GRASS, "horizon", far + (near - far) * depth)


def paint_scenery(painter: QPainter, camera: Camera) -> None:
    """Paint everything behind the walkers, except for the rocks."""
    (left, right), top = camera.reach(), -camera.rise(FAR_EDGE)
    area = camera.area
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # large fills are far faster
    sky = QLinearGradient(0, area.top(), 0, camera.anchor.y() + top)
    sky.setColorAt(0, look.colour("sky"))
    sky.setColorAt(1, look.colour("horizon"))
    lowest = area.height() if camera.slope else camera.anchor.y() + top + 1 - area.top()
    painter.fillRect(QRectF(area.left(), area.top(), area.width(), lowest), sky)
    painter.setTransform(camera.level(), combine=True)
    grass = QLinearGradient(0, top, 0, 0)
    grass.setColorAt(0, QColor(field_colour(FAR_EDGE)))
    grass.setColorAt(1, QColor(field_colour(1)))
    painter.fillRect(QRectF(left, top, right - left, 1 - top), grass)
    _paint_hills(painter, camera)  # so pale that their edges need no smoothing
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, bool(camera.slope))
    painter.fillRect(QRectF(left, 0, right - left, 2 * area.height()), look.colour("ground"))
    turf = QColor(mix(field_colour(1), "ground", 0.45))
    painter.fillRect(QRectF(left, 0, right - left, max(2.0, 0.025 * camera.scale)), turf)
    painter.restore()
    first, last = camera.span(FAR_EDGE)  # a chalk line crosses the field every five metres
    chalk = QPen(look.colour(CHALK, 0.25 if look.theme.dark else 1.0), 0)
    paint_across(painter, camera, range(5 * floor(first / 5) - 5, ceil(last) + 5, 5), chalk)


def _paint_hills(painter: QPainter, camera: Camera) -> None:
    (left, right), foot = camera.reach(), 1 - camera.rise(FAR_EDGE)
    x = np.linspace(left, right, 56)
    painter.setPen(Qt.PenStyle.NoPen)
    for depth, tallest, colour in (
        (0.03, 0.56, mix("hills", "horizon", 0.45)),
        (0.07, 0.27, mix("hills", field_colour(0.6), 0.35)),
    ):
        along = (x / camera.scale + camera.focus * depth) * (0.8 + 4 * depth) + 90 * depth
        shape = 0.55 + 0.25 * np.sin(along) + 0.13 * np.sin(2.3 * along + 1)
        shape += 0.05 * np.sin(5 * along)
        painter.setBrush(QColor(colour))
        y = foot - tallest * camera.scale * shape
        painter.drawPolygon(paint.polygon([left, *x, right], [foot, *y, foot]))


def paint_across(painter: QPainter, camera: Camera, places: Sequence[float], pen: QPen) -> None:
    """Paint a line from the front edge to the far edge at each place along the ground."""
    rises, shifts = camera.rise(_ACROSS), camera.shift(_ACROSS)
    x = (np.array(places)[:, None] - camera.focus) * camera.scale * _ACROSS + shifts
    points = paint.polygon(x.ravel(), np.tile(-rises, len(x)))
    painter.save()
    painter.setTransform(camera.level(), combine=True)
    painter.setPen(pen)
    for first in range(0, x.size, len(_ACROSS)):
        painter.drawPolyline(points.mid(first, len(_ACROSS)))
    painter.restore()


def ruler_height() -> float:
    """How many pixels of soil the ruler needs."""
    return look.px(20) + paint.text_height("small")


def paint_ruler(painter: QPainter, camera: Camera) -> None:
    """Mark the metres from the start in the soil."""
    left, right = camera.span()
    every = next(n for n in (1, 2, 5, 10, 1000) if n * camera.scale > look.px(56) or n == 1000)
    painter.save()
    painter.setTransform(camera.level(), combine=True)
    metres = range(ceil(left / every) * every, floor(right) + 1, every)
    places = [(metre - camera.focus) * camera.scale for metre in metres]
    first, last = camera.reach()
    painter.setPen(look.pen(CHALK, 1.5, 0.9, ends="flat"))
    painter.drawLines([QLineF(x, look.px(7), x, look.px(15)) for x in places])
    for metre, x in zip(metres, places, strict=True):
        if first + look.px(24) < x < last - look.px(24):
            words = f"{paint.number(metre)} m" if metre else "Start"
            draw_note(painter, x, look.px(16), words, "top", CHALK, bold=True)
    painter.restore()
