"""A whole generation on the field, spread over parallel strips so the walkers can be told apart."""

from collections.abc import Sequence
from functools import lru_cache
from math import cos, sin

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QTransform

from algorithms.api import Array
from sim.records.walker import FRAME, Ground, Walk
from ui.kit import paint
from ui.kit.motion import row_at
from ui.kit.theme import Theme, look, mix
from ui.labs.walker.body import coat, joint_table, plain_pen, silhouette
from ui.labs.walker.camera import Camera
from ui.labs.walker.scenery import field_colour, paint_rocks

DEPTHS = np.array([0.4, 0.345, 0.3, 0.262, 0.23, 0.202, 0.178, 0.158])
"""The depth of each strip, from near to far."""
SHADES = ("#ffffff", 0.0), ("#ffffff", 0.3), ("#00204a", 0.42), ("#4040c0", 0.4), ("#00a08c", 0.5)
"""A tint and its strength for each shade, so that overlapping walkers can be told apart."""
CROSS = 0.11 * np.array([-1 - 1j, 1 + 1j, -1 + 1j, 1 - 1j])
IN_VIEW = 3.5
"""About how many metres behind the champion can be seen at the front edge."""


class Crowd:
    """Puts each walker in a strip. Slow ones get far strips, where more is in view."""

    def __init__(self, walks: Sequence[Walk], leader: int) -> None:
        self.build = walks[0].build
        tracks = [joint_table(walk) for walk in walks]
        self.tracks = np.empty((max(map(len, tracks)), len(walks), tracks[0].shape[1]), np.float32)
        for row, rows in enumerate(tracks):
            self.tracks[: len(rows), row], self.tracks[len(rows) :, row] = rows, rows[-1]
        self.falls = np.array([walk.seconds - 1e-9 if walk.fall else np.inf for walk in walks])
        """The time at which each walker falls."""
        self.strips = self._assign_strips(leader)
        self.offsets = (np.arange(len(walks)) * 0.618 % 1 - 0.5) * 0.5
        """How far each walker is drawn from the middle of its strip, in metres."""

    def _assign_strips(self, leader: int) -> Array:
        """Give each walker the strip in which it is least often hidden or out of view."""
        x = self.tracks[np.linspace(0, len(self.tracks) - 1, 6).astype(int)[1:], :, 0].T
        lag, length = np.abs(x - x[leader]), 2 * self.build.half_length + 0.8
        costs = 1.5 * (lag[:, None] > IN_VIEW / DEPTHS[:, None]).mean(axis=2) - 0.5 * DEPTHS
        strips = np.zeros(len(x), int)
        for row in np.argsort(lag[:, -1], kind="stable"):
            strips[row] = strip = costs[row].argmin()
            if row != leader:
                overlap = (1 - np.abs(x - x[row]) / length).clip(0).mean(axis=1)
                costs[:, strip] += overlap
        return strips

    def places(self, time: float) -> Array:
        """The x and y of the middle of each walker's torso."""
        return row_at(self.tracks[..., :2], time / FRAME)

    def at(self, camera: Camera, time: float, point: QPointF, front: int) -> int | None:
        """The index of the walker under a point of the screen, or of the nearest of several."""
        found, least = None, np.inf
        for row, (x, y) in enumerate(self.places(time).tolist()):
            depth = 1.0 if row == front else float(DEPTHS[self.strips[row]])
            hit = camera.view(depth).inverted()[0].map(point)
            if abs(hit.x() - x) < self.build.half_length + 0.4 and -0.1 < hit.y() < y + 0.45:
                miss = abs(hit.x() - x) / 4 + abs(hit.y() - y) - depth / 2
                if miss < least:
                    found, least = row, miss
        return found

    def paint(
        self, painter: QPainter, camera: Camera, ground: Ground, time: float, hidden: Sequence[int]
    ) -> None:
        """Paint each strip's rocks and walkers, except those that the caller paints in full.

        Points on screen are complex numbers, x + iy, so that NumPy can move them all at once.
        """
        now, depths = row_at(self.tracks, time / FRAME), DEPTHS[self.strips]
        sizes, (left, right) = camera.scale * depths, camera.reach()
        starts = camera.shift(depths) - camera.focus * sizes
        x = starts + now[:, 0] * sizes
        in_view = (x > left - 1.5 * sizes) & (x < right + 1.5 * sizes)
        in_view[list(hidden)] = False
        fallen = self.falls <= time
        rows = np.lexsort((-self.offsets, ~fallen, -self.strips))  # from the back to the front
        rows = rows[in_view[rows]]
        origins = starts - 1j * (camera.rise(depths) + self.offsets * sizes)
        joints = (now[:, 3::2] - 1j * now[:, 4::2]).reshape(len(now), -1, 3)[..., [0, 1, 1, 2]]
        bones = _points(joints[rows] * sizes[rows, None, None] + origins[rows, None, None])
        middles = (now[:, 0] - 1j * now[:, 1]) * sizes + origins
        placings = np.column_stack([middles.real, middles.imag, now[:, 2]])[rows].tolist()
        shades = np.where(fallen[rows], -1, rows % len(SHADES)).tolist()

        body, stride = silhouette(self.build.half_length, 0.07), 4 * len(self.build.hips)
        rim, level = QPen(look.colour("horizon"), 0), camera.level() * painter.transform()
        for strip, depth in reversed(list(enumerate(DEPTHS.tolist()))):
            paint_rocks(painter, camera, ground, depth)
            size = camera.scale * depth
            coats = _coats(look.theme, depth, size)
            painter.save()
            for place in np.flatnonzero(self.strips[rows] == strip).tolist():
                (x, y, tilt), (fur, legs) = placings[place], coats[shades[place]]
                painter.setTransform(level)
                painter.setPen(legs)
                painter.drawLines(bones[place * stride : (place + 1) * stride])
                along, up = size * cos(tilt), size * sin(tilt)
                painter.setTransform(QTransform(along, -up, -up, -along, x, y) * level)
                painter.setPen(rim)
                painter.setBrush(fur)
                painter.drawPolygon(body)
            painter.restore()
        marked = rows[fallen[rows]]
        painter.save()
        painter.setTransform(level)
        painter.setPen(plain_pen(look.colour("bad"), 2 * look.scale, Qt.PenCapStyle.FlatCap))
        painter.drawLines(_points(middles[marked, None] + CROSS * sizes[marked, None]))
        painter.restore()


def _points(places: Array) -> list[QPointF]:
    """Convert complex numbers, x + iy, to points."""
    return paint.polygon(places.real.ravel(), places.imag.ravel()).toList()


@lru_cache(maxsize=64)
def _coats(theme: Theme, depth: float, size: float) -> list[tuple[QBrush, QPen]]:
    """A body brush and a leg pen for each of `SHADES`, and a last pair for fallen walkers."""
    furs = [mix(mix(coat("crowd").name(), *shade), theme.horizon, 0.42 - depth) for shade in SHADES]
    colours = [QColor(fur) for fur in (*furs, mix("muted", field_colour(depth), 0.62))]
    square = Qt.PenCapStyle.SquareCap  # several times as fast as round
    return [(QBrush(fur), plain_pen(fur.darker(112), 0.075 * size, square)) for fur in colours]
