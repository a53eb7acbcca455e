"""Divides the stage among the big numbers, one or two panels, and the key, and draws the key."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api import Floats
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import look

COLUMN = 160  # the width of the big numbers when they stand beside the panels
WORTH_TWO = 0.66  # a second panel is shown only if the first keeps this share of its size

KeyEntry = tuple[str, str, str]
"""A line of the key: a shape of `paint.mark` (or `scale`, for viridis), a colour and the words."""


@dataclass(frozen=True)
class PanelLayout:
    """Where everything goes. If there are two slots, each has room for a title above it."""

    slots: tuple[QRectF, ...]
    column: QRectF | None  # for the big numbers and the key; if None, the numbers run along the top
    key: QRectF | None  # for the key, if there is no column


def arrange(whole: QRectF, below_numbers: QRectF, aspect: float, most: int) -> PanelLayout:
    """Choose the layout, of up to `most` panels, that shows a floor of this `aspect` largest."""
    gap, line = float(look.px(16)), paint.text_height("small")
    title = line + look.px(8)
    foot = QRectF(below_numbers)
    foot.setTop(foot.bottom() - line + look.px(4))
    rooms = [below_numbers.adjusted(look.px(4), 0, -look.px(4), -line - look.px(6))]
    if whole.height() > 3 * (line + paint.text_height("title") + look.px(6)) + line:
        rooms.append(whole.adjusted(look.px(COLUMN) + gap, look.px(6), 0, 0))

    def worth(room: QRectF, panels: int) -> float:
        if panels == 1:
            return min(room.height(), room.width() / aspect) * WORTH_TWO
        return min(room.height() - title, (room.width() - gap) / 2 / aspect)

    room, panels = max(product(rooms, (1, most)), key=lambda option: worth(*option))
    beside = room is not rooms[0]
    room = room.adjusted(0, (title - look.px(6)) * (panels - 1), 0, 0)
    width = max(min((room.width() - gap * (panels - 1)) / panels, room.height() * aspect), 1)
    height = width / aspect
    gap += min(look.px(12), (room.width() - width * panels - gap * (panels - 1)) / 3)
    left = room.center().x() - (width * panels + gap * (panels - 1)) / 2
    top = room.center().y() - height / 2
    slots = tuple(QRectF(left + n * (width + gap), top, width, height) for n in range(panels))
    if beside:
        column = QRectF(whole.x(), whole.y(), look.px(COLUMN), whole.height())
        return PanelLayout(slots, column, None)
    return PanelLayout(slots, None, foot)


def scale_shares(values: Floats) -> Floats:
    """Each value's place on the colour scale, from 0 for the lowest to 1 for the highest."""
    return np.asarray((values - values.min()) / (np.ptp(values) or 1))


def scale_entry(name: str, values: Floats) -> KeyEntry:
    low, high = paint.number(values.min(), digits=2), paint.number(values.max(), digits=2)
    return "scale", "", f"{name} {low} to {high}"


def draw_entry(painter: QPainter, x: float, y: float, entry: KeyEntry, right: float) -> float:
    """Draw an entry of the key if it fits, and return the x at which the next would begin."""
    shape, colour, words = entry
    size = look.px(11)
    left = x + size * (2 if shape == "scale" else 1) + look.px(7)
    if left + paint.text_width(words, "small") > right:
        return x
    if shape == "scale":
        paint.colour_bar(painter, QRectF(x, y - size / 2, 2 * size, size))
    else:
        paint.mark(painter, QPointF(x + size / 2, y), shape, colour, size)
    return draw_note(painter, left, y, words).right() + look.px(16)
