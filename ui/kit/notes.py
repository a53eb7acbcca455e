"""The small text with which stages and views label their pictures."""

from typing import Literal, get_args

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from ui.kit import paint

Anchor = Literal[
    "top left",
    "top",
    "top right",
    "left",
    "centre",
    "right",
    "bottom left",
    "bottom",
    "bottom right",
]
"""The point of the text's box that is put at the given position: three rows of three."""
_ANCHORS = get_args(Anchor)


def draw_note(
    painter: QPainter,
    x: float,
    y: float,
    words: str,
    anchor: Anchor = "left",
    colour: str | QColor = "muted",
    *,
    bold: bool = False,
    room: float | None = None,
) -> QRectF:
    """Draw a line of small text, cut short if it is wider than `room`, and return its box."""
    row, column = divmod(_ANCHORS.index(anchor), 3)
    at = column / 2, row / 2
    return paint.text(painter, x, y, words, "small", colour, bold=bold, anchor=at, room=room)


def draw_title(
    painter: QPainter, x: float, y: float, words: str, anchor: Anchor, room: float | None = None
) -> QRectF:
    """Draw a line of small, bold text, and return its box."""
    return draw_note(painter, x, y, words, anchor, "text", bold=True, room=room)
