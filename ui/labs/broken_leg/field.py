"""What stands on the field: the walkers with their labels, and the finishing line."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.walker import Walk
from ui.kit import paint
from ui.kit.theme import look
from ui.labs.walker.body import STATURE, paint_walker, pose_at
from ui.labs.walker.camera import Camera, steady_place
from ui.labs.walker.wording import metres, with_arrow

BEHIND = 0.36
"""The depth at which the champion walks behind the gait on trial."""
CHEST = 1.0
"""Metres from a walker's middle to just clear of its front legs."""


class ShownWalker:
    """A named walker at one moment, at the front of the field or further back."""

    def __init__(self, walk: Walk, time: float, name: str, depth: float = 1.0) -> None:
        self.name, self.depth, self.pose = name, depth, pose_at(walk, time)
        self.place, self.height = steady_place(walk, time), float(walk.torso[:, 1].mean())

    def draw(self, painter: QPainter, camera: Camera) -> None:
        colour = "champion" if self.depth == 1 else "crowd"
        paint_walker(painter, camera, self.pose, colour, self.depth)

    def draw_label(self, painter: QPainter, camera: Camera, field: QRectF) -> None:
        """The front walker's label goes ahead of it if there is room. Any other goes above."""
        distance = metres(self.pose.x) + ("  ×  fell" if self.pose.fallen else "")
        words = f"{self.name}  {distance}".strip()
        pill = partial(paint.pill, painter, within=field)
        ahead = camera.point(self.place + CHEST, self.height / 2)
        if self.depth != 1:
            above = 2.1 if self.pose.fallen else 1.1  # it may have fallen by rearing up
            at = camera.point(self.place - 0.35, self.height + STATURE * above, self.depth)
            pill(at.x(), at.y(), with_arrow(words, at.x(), field.right()), "crowd", anchor=(0.5, 1))
        elif field.right() - ahead.x() > paint.text_width("Trial 8  8.8 m", bold=True):
            pill(ahead.x(), ahead.y(), words, role="body", anchor=(0, 0.5))
        else:
            at = camera.point(self.place - 0.35, self.height + STATURE * 0.55)
            words = with_arrow(distance, at.x(), field.right())
            pill(at.x(), at.y(), words, role="body", anchor=(0.5, 1))


def draw_finish(painter: QPainter, camera: Camera, field: QRectF, distance: float) -> float:
    """Mark how far the champion got on sound legs, and return the x where the ruler must end."""
    near, far = camera.point(distance, 0), camera.point(distance, 0, BEHIND)
    if not field.left() < near.x() < field.right():
        return field.right()
    painter.setPen(look.pen("good", 2))
    painter.drawLine(near, far)
    x, y, words = near.x(), near.y() + look.px(6), "Before the damage"
    return paint.pill(painter, x, y, words, "good", anchor=(0.5, 0), within=field).left()
