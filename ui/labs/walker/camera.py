"""Converts metres to pixels, on a field that rises away from the viewer like a hillside."""

from dataclasses import dataclass
from math import cos, sin
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

from algorithms.api import Floats
from sim.records.walker import FRAME, Walk

Depth = TypeVar("Depth", float, Floats)

FAR_EDGE = 0.15  # the depth at which the field ends and the hills begin
_AROUND = np.linspace(-12, 12, 13)  # the recorded frames over which a walker's x is averaged


@dataclass(frozen=True)
class Camera:
    """A view of the field.

    A `depth` is the scale at which things are drawn there: 1 at the front edge, less further off.
    """

    area: QRectF
    focus: float  # the x along the ground that the camera points at, in metres
    anchor: QPointF  # the screen position of `focus` on the field's front edge
    scale: float  # pixels per metre at the front edge
    slope: float = 0.0
    field: float = 0.71  # the field's share of the height above the front edge; the rest is sky

    def rise(self, depth: Depth) -> Depth:
        """How many pixels above the front edge the ground lies at a depth."""
        share: Depth = ((1 - depth) / (1 - FAR_EDGE)) ** 2.6
        return share * self.field * (self.anchor.y() - self.area.top())

    def shift(self, depth: Depth) -> Depth:
        """The rightward offset in pixels at a depth, so near walkers do not hide far ones."""
        share: Depth = ((1 - depth) / (1 - FAR_EDGE)) ** 2.4
        return share * min(0.36 * self.area.width(), 3.2 * self.scale)

    def level(self) -> QTransform:
        """The transform to the screen from pixels measured along the slope from the anchor."""
        return QTransform.fromTranslate(self.anchor.x(), self.anchor.y()).rotateRadians(-self.slope)

    def view(self, depth: float = 1.0) -> QTransform:
        """The transform from metres, with y upwards, to the screen."""
        size = self.scale * depth
        start = self.shift(depth) - self.focus * size
        return QTransform(size, 0, 0, -size, start, -self.rise(depth)) * self.level()

    def point(self, x: float, y: float, depth: float = 1.0) -> QPointF:
        return self.view(depth).map(QPointF(x, y))

    def reach(self) -> tuple[float, float]:
        """How far the picture extends to the left and right of the anchor, along the ground."""
        extra = self.area.height() * abs(sin(self.slope))
        left, right = self.area.left() - self.anchor.x(), self.area.right() - self.anchor.x()
        return left / cos(self.slope) - extra, right / cos(self.slope) + extra

    def span(self, depth: float = 1.0) -> tuple[float, float]:
        """The stretch of ground in view at a depth."""
        left, right = ((end - self.shift(depth)) / (self.scale * depth) for end in self.reach())
        return self.focus + left, self.focus + right


def steady_place(walk: Walk, time: float) -> float:
    """A walker's x averaged over a second, so that a camera following it does not jolt."""
    places = np.interp(time / FRAME + _AROUND, np.arange(len(walk.torso)), walk.torso[:, 0])
    return float(places.sum()) / len(places)
