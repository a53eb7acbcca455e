"""Paints one walker. The head and tail are decoration: the physics has only torso and legs."""

from functools import cache
from itertools import pairwise
from math import degrees

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPen, QPolygonF

from algorithms.api import Array
from sim.records.walker import FRAME, LEG_RADIUS, TORSO_RADIUS, Walk
from ui.kit import paint
from ui.kit.motion import row_at
from ui.kit.sketch import oval, placed
from ui.kit.theme import look, mix
from ui.labs.walker.camera import Camera, steady_place

STATURE = 0.62  # how far the tips of the ears stand above the middle of the torso, in metres
INK = "#2a1d16"


class ShownWalker:
    """A walker at one moment, which may lie between two recorded frames. Lengths are in metres."""

    def __init__(
        self, walk: Walk, time: float, name: str = "", colour: str = "champion", depth: float = 1.0
    ) -> None:
        self.build, self.name, self.colour, self.depth = walk.build, name, colour, depth
        row = row_at(joint_table(walk), time / FRAME)
        self.x, self.y, self.tilt = row[:3].tolist()
        self.legs = row[3:].reshape(-1, 3, 2)  # the x and y of each leg's hip, knee and foot
        self.fallen = bool(walk.fall) and time >= walk.seconds - 1e-9
        # A label follows these averages, so that it does not jolt with each step.
        self.place, self.height = steady_place(walk, time), float(walk.torso[:, 1].mean())


def joint_table(walk: Walk) -> Array:
    """A row for each frame: the torso's x, y and tilt, then x and y of each hip, knee and foot."""
    heading = np.column_stack([np.cos(walk.tilt), np.sin(walk.tilt)])
    hips = walk.torso[:, None] + np.array(walk.build.hips)[:, None] * heading[:, None]
    legs = np.stack([hips, walk.knees, walk.feet], axis=2).reshape(len(hips), -1)
    return np.column_stack([walk.torso, walk.tilt, legs])


def _thick(start: tuple[float, float], end: tuple[float, float], width: float) -> QPainterPath:
    """The outline of a thick line with round ends."""
    line = QPainterPath(QPointF(*start))
    line.lineTo(*end)
    return QPainterPathStroker(plain_pen(QColor(), width)).createStroke(line)


def _leaf(root: QPointF, tip: QPointF, width: float) -> QPainterPath:
    along = tip - root
    side, middle = QPointF(-along.y(), along.x()) * width, root + along * 0.45
    leaf = QPainterPath(root)
    leaf.quadTo(middle + side, tip)
    leaf.quadTo(middle - side, root)
    return leaf


@cache
def silhouette(half_length: float, detail: float = 1.0) -> QPolygonF:
    """Torso, neck, head, ear and tail as one outline, in metres. Less detail has fewer corners."""
    end = 100 * half_length  # drawn in centimetres, where Qt's curves are accurate
    skull = QPainterPath()
    skull.addEllipse(QPointF(end + 21, 33), 14, 11.5)
    outline = _thick((-end, 0), (end, 0), 200 * TORSO_RADIUS)
    for part in (
        _thick((end + 1, 3), (end + 16, 29), 19),
        skull,
        _thick((end + 25, 31), (end + 40, 27), 13),
        _leaf(QPointF(end + 16, 38), QPointF(end + 4, 100 * STATURE), 0.42),
        _leaf(QPointF(-end - 6, 5), QPointF(-end - 34, 27), 0.34),
    ):
        outline = outline.united(part)
    corners = outline.toFillPolygon().toList()
    kept = [corners[0]]
    for corner, following in pairwise(corners[1:]):
        line, arm = following - kept[-1], corner - kept[-1]
        off_line = abs(line.x() * arm.y() - line.y() * arm.x()) / max(1e-9, line.manhattanLength())
        if off_line > 0.04 / detail:  # drop a corner that lies nearly in line with its neighbours
            kept.append(corner)
    return QPolygonF([corner / 100 for corner in kept])


def plain_pen(colour: QColor, width: float, cap: Qt.PenCapStyle = Qt.PenCapStyle.RoundCap) -> QPen:
    """A pen that ignores the look's scale: its width is in the painter's units."""
    return QPen(colour, width, Qt.PenStyle.SolidLine, cap)


def coat(colour: str) -> QColor:
    """A theme's colour, brightened for fur. The theme keeps its colours dark enough for text."""
    hue, saturation = look.colour(colour).hsvHueF(), look.colour(colour).hsvSaturationF()
    return QColor.fromHsvF(hue, min(saturation, 0.88), 0.9 if colour == "champion" else 0.8)


def paint_walker(painter: QPainter, camera: Camera, walker: ShownWalker) -> None:
    """Paint a walker in full. A damaged leg is striped, and a fallen walker's eye is a cross."""
    fur = coat(walker.colour)
    painter.save()
    painter.setTransform(camera.view(walker.depth), combine=True)
    # The shadow is too faint to need antialiasing.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    oval(painter, QColor(0, 0, 0, 36), walker.x, 0.01, walker.build.half_length + 0.35, 0.035)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for leg in range(0, len(walker.legs), 2):
        _paint_leg(painter, walker, leg, fur.darker(150))
    with placed(painter, walker.x, walker.y, degrees=degrees(walker.tilt)):
        _paint_body(painter, walker, fur)
    for leg in range(1, len(walker.legs), 2):
        _paint_leg(painter, walker, leg, fur.darker(108))
    painter.restore()


def _paint_body(painter: QPainter, walker: ShownWalker, fur: QColor) -> None:
    end, ink = walker.build.half_length, look.colour(INK)
    paint.fill_with(painter, fur.darker(150))
    painter.drawPath(_leaf(QPointF(end + 0.2, 0.39), QPointF(end + 0.17, STATURE), 0.4))
    painter.setBrush(fur)
    painter.drawPolygon(silhouette(end))
    painter.setBrush(QColor(mix(fur.name(), "#ffffff", 0.68)))
    painter.drawPath(_leaf(QPointF(end + 0.13, 0.44), QPointF(end + 0.06, 0.58), 0.3))
    belly = QPainterPath(QPointF(-end, -TORSO_RADIUS))
    belly.cubicTo(-end * 0.6, -0.03, end * 0.6, -0.03, end, -TORSO_RADIUS)
    painter.drawPath(belly)
    for spot, along in enumerate(np.arange(-end + 0.2, end - 0.12, 0.13).tolist()):
        painter.drawEllipse(QPointF(along, 0.09 - 0.045 * (spot % 2)), 0.022, 0.016)
    oval(painter, ink, end + 0.445, 0.285, 0.028, 0.024)
    eye = QPointF(end + 0.25, 0.355)
    if walker.fallen:
        painter.setPen(plain_pen(ink, 0.014))
        for arm in QPointF(0.026, 0.026), QPointF(0.026, -0.026):
            painter.drawLine(eye - arm, eye + arm)
    else:
        painter.drawEllipse(eye, 0.028, 0.031)
        oval(painter, "white", eye.x() + 0.009, eye.y() + 0.011, 0.01)


def _paint_leg(painter: QPainter, walker: ShownWalker, leg: int, fur: QColor) -> None:
    hip, knee, foot = (QPointF(*point) for point in walker.legs[leg].tolist())
    hurt = walker.build.damage[leg] != "intact"
    paint.fill_with(painter, "bad" if hurt else fur)
    _paint_taper(painter, hip, 0.095, knee, 0.045)
    _paint_taper(painter, knee, 0.045, foot, LEG_RADIUS * 0.9)
    if hurt:
        bandage = plain_pen(QColor("white"), 2 * LEG_RADIUS, Qt.PenCapStyle.FlatCap)
        bandage.setDashPattern([0.5, 0.7])
        painter.setPen(bandage)
        painter.drawPolyline([hip, knee, foot])
    painter.setPen(plain_pen(look.colour(INK), 2 * LEG_RADIUS))
    painter.drawLine(foot, foot + (knee - foot) * 0.1)


def _paint_taper(painter: QPainter, top: QPointF, wide: float, end: QPointF, narrow: float) -> None:
    along = end - top
    side = QPointF(-along.y(), along.x()) / max(1e-9, QPointF.dotProduct(along, along) ** 0.5)
    painter.drawEllipse(top, wide, wide)
    painter.drawEllipse(end, narrow, narrow)
    corners = [top + side * wide, end + side * narrow, end - side * narrow, top - side * wide]
    painter.drawConvexPolygon(corners)
