"""Paints the rocks, at any depth of the field."""

import random
from collections.abc import Sequence
from functools import lru_cache
from math import ceil, floor

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF

from sim.records.walker import PATCH, Ground, Rock
from ui.kit.layer import blank, density_of, keeps_vectors
from ui.kit.theme import look, mix
from ui.labs.walker.camera import Camera
from ui.labs.walker.scenery import CHALK, field_colour

STRETCH = 8
"""Rocks are painted, and cached, in stretches of this many metres."""
STONE = "#8b9099"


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
    """A rock's outline, lit face and shaded face. Above ground it has the simulated shape."""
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
