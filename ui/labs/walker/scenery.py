"""Paints the sky, the hills, the field, the ruler and the rocks."""

import random
from collections.abc import Sequence
from functools import lru_cache
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPainterPath, QPen, QPolygonF

from sim.records.walker import PATCH, Ground, Rock
from ui.kit import paint
from ui.kit.layer import blank, density_of, keeps_vectors
from ui.kit.notes import draw_note
from ui.kit.theme import look, mix
from ui.labs.walker.camera import FAR_EDGE, Camera

GRASS, CHALK = "#8fae68", "#ffffff"
_ACROSS = np.geomspace(1, FAR_EDGE, 20)
STRETCH = 8  # rocks are painted, and cached, in stretches of this many metres
STONE = "#8b9099"


def field_colour(depth: float) -> str:
    """The grass at a depth. It pales with distance."""
    near, far = (0.76, 0.92) if look.theme.dark else (0.42, 0.8)
    return mix(GRASS, "horizon", far + (near - far) * depth)


def paint_scenery(painter: QPainter, camera: Camera) -> None:
    """Paint everything behind the walkers, except for the rocks."""
    left, right = camera.reach()
    area, top = camera.area, -camera.rise(FAR_EDGE)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # large fills are faster without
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
    _paint_hills(painter, camera)  # the hills are so pale that they need no antialiasing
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
    for depth, tallest, colour in (
        (0.03, 0.56, mix("hills", "horizon", 0.45)),
        (0.07, 0.27, mix("hills", field_colour(0.6), 0.35)),
    ):
        along = (x / camera.scale + camera.focus * depth) * (0.8 + 4 * depth) + 90 * depth
        shape = 0.55 + 0.25 * np.sin(along) + 0.13 * np.sin(2.3 * along + 1)
        shape += 0.05 * np.sin(5 * along)
        paint.fill_with(painter, colour)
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
    paint.lines(painter, [(x, look.px(7), x, look.px(15)) for x in places])
    for metre, x in zip(metres, places, strict=True):
        if first + look.px(24) < x < last - look.px(24):
            words = f"{paint.number(metre)} m" if metre else "Start"
            draw_note(painter, x, look.px(16), words, "top", CHALK, bold=True)
    painter.restore()


def paint_rocks(painter: QPainter, camera: Camera, ground: Ground, depth: float = 1.0) -> None:
    """Paint the rocks at one depth. Every depth has the same rocks."""
    if not ground.rock_height:
        return
    first, last = (floor(end / STRETCH) for end in camera.span(depth))
    stone = mix(STONE, "sky", 0.25) if look.theme.dark else STONE
    faces = stone, mix(stone, CHALK, 0.36), mix(stone, "#000000", 0.26)
    shades = tuple(mix(face, field_colour(depth), 0.62 * (1 - depth)) for face in faces)
    painter.save()
    if depth == 1 or camera.slope or keeps_vectors(painter):
        painter.setTransform(camera.view(depth), combine=True)
        for stretch in range(first, last + 1):
            _paint_stretch(painter, _faces(ground, stretch, depth == 1), shades)
    else:  # hundreds of small rocks are drawn once, and then only moved
        size, density = camera.scale * depth, density_of(painter)
        corner = camera.point(0, ground.rock_height, depth)
        for stretch in range(first, last + 1):
            picture = _picture(ground, stretch, size, density, shades)
            painter.drawImage(corner + QPointF(stretch * STRETCH * size, 0), picture)
    painter.restore()


def _facets(rock: Rock, buried: bool) -> tuple[QPolygonF, QPolygonF, QPolygonF]:
    """A rock's outline, lit face and shaded face. The part above ground matches the physics."""
    left, shoulder, peak, brow, right = (QPointF(*corner) for corner in rock)
    width, height = right.x() - left.x(), peak.y()
    between = random.Random(left.x()).uniform
    sunk = min(0.075, height * 0.6) * (1.0 if buried else 0.55)
    heel = QPointF(left.x() + width * between(0.12, 0.25), -sunk * between(0.7, 1))
    toe = QPointF(left.x() + width * between(0.65, 0.85), -sunk)
    heart = QPointF(left.x() + width * between(0.5, 0.6), height * between(0.25, 0.4))
    cheek = QPointF(left.x() + width * 0.22, height * 0.2)
    return (
        QPolygonF([left, shoulder, peak, brow, right, toe, heel]),
        QPolygonF([shoulder, peak, brow, heart, cheek]),
        QPolygonF([brow, right, toe, heart]),
    )


@lru_cache(maxsize=256)
def _faces(ground: Ground, stretch: int, buried: bool) -> tuple[QPainterPath, ...]:
    faces = QPainterPath(), QPainterPath(), QPainterPath()
    for rock in ground.rocks(stretch * STRETCH, (stretch + 1) * STRETCH - PATCH):
        for face, facet in zip(faces, _facets(rock, buried), strict=True):
            face.addPolygon(facet)
    return faces


def _paint_stretch(painter: QPainter, faces: Sequence[QPainterPath], shades: Sequence[str]) -> None:
    for face, shade in zip(faces, shades, strict=True):
        painter.fillPath(face, QColor(shade))


@lru_cache(maxsize=256)
def _picture(
    ground: Ground, stretch: int, size: float, density: float, shades: tuple[str, ...]
) -> QImage:
    width, height = (ceil(side * size * density) for side in (STRETCH, ground.rock_height + 0.05))
    picture = blank(QSize(width, height), density)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(size, -size)
        painter.translate(-stretch * STRETCH, -ground.rock_height)
        _paint_stretch(painter, _faces(ground, stretch, False), shades)
    return picture
