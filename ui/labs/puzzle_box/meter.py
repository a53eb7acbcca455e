"""An action's strength, as a tile that fills up."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from algorithms.api import Floats
from app.text.numbers import decimals
from ui.kit import paint
from ui.kit.notes import Anchor, draw_note
from ui.kit.theme import look

Cell = tuple[int, int]
"""A place and an action."""
FULL = 10.0
"""The strength that fills a tile, unless some strength is higher."""


def one_word(action: str) -> str:
    """An action's name in one word."""
    return action.split()[-1].capitalize()


def draw_strength(
    painter: QPainter, tile: QRectF, table: Floats, cell: Cell, ringed: bool, name: str = ""
) -> None:
    """Draw one cell's tile. A place's strongest action is bold if its strength is above zero."""
    value = float(table[cell])
    share = max(0.0, value) / max(FULL, table.max())
    paint.panel(painter, tile, "well", 4)
    if share > 0.005:
        filled = QRectF(tile.left(), tile.top(), tile.width() * share, tile.height())
        paint.panel(painter, filled, look.colour("crowd", 0.2 + 0.25 * share), 4)
    if ringed:
        painter.setPen(look.pen("champion", 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(tile, look.px(4), look.px(4))
    strongest = value > 0 and value == table[cell[0]].max()
    x, y, words = tile.center().x(), tile.center().y(), decimals(value, 1) if value else "0"
    colour = "text" if value > 0 else "muted"
    if name and tile.width() > paint.text_width("Go right  −10.0", "small", True) + look.px(16):
        draw_note(painter, tile.left() + look.px(8), y, name, "left", "text")
        x = tile.right() - look.px(8)
        draw_note(painter, x, y, words, "right", colour, bold=strongest)
        return
    if name:
        name = name if paint.text_width("Go right", "small") < tile.width() else one_word(name)
        draw_note(painter, x, y, name, "bottom", "text", room=tile.width())
    if look.font_size("small") <= tile.height() + 2:
        anchor: Anchor = "top" if name else "centre"
        draw_note(painter, x, y, words, anchor, colour, bold=strongest, room=tile.width())
