"""One slot machine, drawn in a box of 110 by 100 with the origin at the middle of its base."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from ui.kit import paint
from ui.kit.sketch import oval, placed, slab, stroke
from ui.kit.theme import Role, look

ASPECT = 1.1
CABINET, CABINET_LIT, SHADE = "#2f5d8a", "#3d7fbd", "#1d3a57"
BRASS, BULB, REEL = "#e9b43a", "#fff3b0", "#fffdf6"
KNOB, STEEL, INK = "#d5451b", "#97a3b1", "#18202b"


def draw(
    painter: QPainter, box: QRectF, number: int, reel: str, spin: float | None, hovered: bool
) -> None:
    """`spin` runs from 0 to 1 through a pull, and is None unless this machine was pulled last."""
    scale, x, y = box.height() / 100, box.center().x(), box.bottom()
    spinning = spin is not None and spin < 1
    with placed(painter, x, y, scale):
        resting = 0.15 if hovered else 0
        _draw_lever(painter, resting if spin is None else math.sin(math.pi * spin))
        _draw_cabinet(painter, lit=hovered or spin is not None, flashing=spin is not None)
        if spin is not None and spinning:
            for line in range(3):
                down = -59 + (line * 8 + spin * 90) % 24
                for left in (-24, -6, 12):
                    slab(painter, STEEL, left, down, 12, 3, 1.5)
    on_dome = largest_role("10", 34 * scale, 26 * scale)
    on_reel = largest_role("−0.0", 62 * scale, 34 * scale)
    if on_dome and on_reel:
        labels = [(str(number), 81, on_dome), ("" if spinning else reel, 46, on_reel)]
    else:  # there is no room for both the number and the reel's text
        labels = [(str(number), 46, "small")]
    for words, up, role in labels:
        paint.centred_text(painter, QPointF(x, y - up * scale), words, role, INK, bold=True)


def largest_role(widest: str, width: float, height: float) -> Role | None:
    """The largest size of text at which `widest` fits in bold, or None if none does."""
    for role in ("big", "title", "small"):
        if look.font_size(role) <= height and paint.text_width(widest, role, True) <= width:
            return role
    return None


def _draw_lever(painter: QPainter, pulled: float) -> None:
    tip = 48, -76 + 62 * pulled
    slab(painter, SHADE, 36, -47, 13, 14, 3)
    stroke(painter, STEEL, 4, (46, -40), tip)
    oval(painter, KNOB, *tip, 6.5 + 1.5 * pulled)
    oval(painter, "#f6a58a", tip[0] - 2, tip[1] - 2, 1.8)


def _draw_cabinet(painter: QPainter, lit: bool, flashing: bool) -> None:
    body = CABINET_LIT if lit else CABINET
    slab(painter, body, -32, -100, 64, 60, 26)
    slab(painter, body, -38, -70, 76, 66, 8)
    oval(painter, BULB if flashing else BRASS, 0, -81, 14, 13)
    for side in (-1, 1):
        for x, y in ((25, -73), (23.5, -82), (18, -90)):
            oval(painter, BULB if flashing else SHADE, side * x, y, 2.4)
    slab(painter, BRASS, -33, -64, 66, 36, 6)
    slab(painter, REEL, -30, -61, 60, 30, 4)
    slab(painter, SHADE, -20, -22, 40, 11, 4)
    for x in (-8, 0, 8):
        oval(painter, BRASS, x, -14, 4.5, 2.4)
    slab(painter, SHADE, -42, -7, 84, 7, 3)
