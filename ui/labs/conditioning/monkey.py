"""A monkey with a lamp and a juice spout, in a scene 220 by 170 with its origin at the top left."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ui.kit.sketch import oval, placed, shape, slab, stroke
from ui.kit.theme import look

ALONE, WITH_THOUGHT = QRectF(0, 0, 220, 170), QRectF(-40, -38, 260, 208)
HALF_TURN = [math.pi * step / 12 for step in range(13)]
FUR, DARK_FUR, SKIN, INK = "#9a6a43", "#6f4828", "#f6d7b4", "#2a1c12"
STEEL, JUICE, LIGHT = "#8793a1", "#f08a1d", "#ffd84a"


def draw(painter: QPainter, lamp: float, drop: float | None, mood: float) -> None:
    """Draw the monkey and the apparatus.

    `lamp` is the brightness, from 0 to 1. `drop` is how far a drop of juice has come, if one is
    coming. `mood` follows the TD error, from -1 for disappointed to 1 for delighted.
    """
    slab(painter, look.colour("border"), 4, 163, 212, 6, 3)
    _draw_apparatus(painter, lamp, drop)
    stroke(painter, DARK_FUR, 7, (52, 154), (6, 166), (2, 112), (20, 118))
    oval(painter, FUR, 74, 133, 31, 31)
    oval(painter, SKIN, 77, 138, 18, 21)
    for side in (-1, 1):
        oval(painter, DARK_FUR, 76 + side * 22, 159, 14, 6.5)
        cheer = 34 * max(0.0, mood)
        hand = 76 + side * (14 + cheer), 144 - cheer
        stroke(painter, DARK_FUR, 10, (76 + side * 25, 116), (76 + side * 42, 136), hand)
        oval(painter, SKIN, *hand, 6)
    with placed(painter, 76, 72 - 3 * mood, degrees=7 * min(0.0, mood)):
        _draw_head(painter, mood)
    stroke(painter, STEEL, 5, (134, 95), (106, 93))
    if drop is not None and drop > 0.4:
        oval(painter, JUICE, 104 - 28 * (drop - 0.4), 93, 5.5, 4.5, edge="#b85f14")


def draw_thought(painter: QPainter, share: float) -> None:
    """Draw a thought bubble with a glass, filled to the share of a drop that is expected."""
    for x, y, radius in ((35, 40, 3), (26, 30, 5), (-4, -2, 33)):
        oval(painter, look.colour("well"), x, y, radius, edge=STEEL)
    level = min(1.0, share)
    if level > 0.01:
        top, half = 18 - 40 * level, 11 + 4 * level
        shape(painter, JUICE, (-15, 18), (7, 18), (half - 4, top), (-half - 4, top))
    for ends in (((-19, -22), (-15, 18)), ((-15, 18), (7, 18)), ((7, 18), (11, -22))):
        stroke(painter, STEEL, 2, *ends)


def _draw_apparatus(painter: QPainter, lamp: float, drop: float | None) -> None:
    stroke(painter, STEEL, 4, (206, 162), (206, 14))
    stroke(painter, STEEL, 4, (206, 14), (164, 14))
    if lamp:
        for radius in (34, 25, 17):
            oval(painter, look.colour(LIGHT, 0.3 * lamp), 164, 35, radius)
    oval(painter, LIGHT if lamp else look.colour("grid"), 164, 35, 11, edge=STEEL)
    shape(painter, "#4a5868", (157, 14), (171, 14), (182, 30), (146, 30))

    tube = (178, 146), (150, 156), (164, 96), (134, 95)
    stroke(painter, STEEL, 6, *tube)
    stroke(painter, JUICE if drop is not None else look.colour("card"), 3.2, *tube)
    slab(painter, look.colour("card"), 172, 106, 26, 56, 6, edge=STEEL)
    slab(painter, JUICE, 174.5, 122, 21, 37.5, 4)
    slab(painter, "#4a5868", 177, 99, 16, 8)


def _draw_head(painter: QPainter, mood: float) -> None:
    for side in (-1, 1):
        oval(painter, FUR, side * 40, -2, 13)
        oval(painter, SKIN, side * 41, -2, 7.5)
    oval(painter, FUR, 0, 0, 39, 36)
    stroke(painter, FUR, 4, (-2, -34), (0, -46), (9, -44))
    stroke(painter, FUR, 3.5, (-6, -34), (-8, -42), (-13, -42))
    oval(painter, SKIN, 3, 16, 26, 18)
    for side in (-1, 1):
        oval(painter, SKIN, 3 + side * 12, -6, 16, 17)
    for side in (-1, 1):
        x = 3 + side * 12
        oval(painter, "white", x, -4, 6.5, 7 + 1.5 * mood)
        oval(painter, INK, x + 1.8, -4 - mood, 3.8)
        oval(painter, "white", x + 3, -5.5 - mood, 1.2)
        brow, worry = -15 - 4 * max(0.0, mood), 5 * min(0.0, mood)
        stroke(painter, DARK_FUR, 2, (x - side * 5, brow + worry), (x + side * 6, brow + 1))
        oval(painter, DARK_FUR, 3 + side * 3.2, 9, 1.5, 2)
    if mood > 0.25:
        grin = [(4 + 13 * math.cos(turn), 17 + 13 * mood * math.sin(turn)) for turn in HALF_TURN]
        shape(painter, "#7a2430", *grin, edge=INK)
        oval(painter, "#f08c98", 4, 17 + 9.5 * mood, 6 * mood, 3 * mood)
    else:
        stroke(painter, INK, 2, (-7, 21 - 2 * mood), (4, 25 + 11 * mood), (15, 21 - 2 * mood))
