"""The cat's action strengths, as tiles that fill up in time with the stage."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api import Floats
from app.text.numbers import decimals
from sim.records.puzzle_box import ACT_NAMES, PLACES
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.layer import Layer
from ui.kit.notes import Anchor, draw_note
from ui.kit.theme import look
from ui.labs.puzzle_box.playhead import Playhead, playhead
from ui.run.handle import RunHandle

Cell = tuple[int, int]  # a place and an action
FULL = 10.0  # the strength that fills a tile, unless some strength is higher


class Strengths(InsightView):
    title = "Strengths"
    subtitle = "of each action in each place"
    animated = True

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self._table = Layer()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        head = playhead(self.run)
        key = head.strengths.tobytes(), head.place, head.act
        self._table.show(painter, area, key, partial(self._draw_table, area, head))

    def _draw_table(self, area: QRectF, head: Playhead, painter: QPainter) -> None:
        left = area.left() + paint.text_width("Reach", "small") + look.px(4)
        top = area.top() + paint.text_height("small") + look.px(2)
        width, height = (area.right() - left) / len(PLACES), (area.bottom() - top) / len(ACT_NAMES)
        for place, name in enumerate(PLACES):
            fits = paint.text_width(name, "small") + look.px(4) < width
            x, words = left + (place + 0.5) * width, name if fits else name.split()[0]
            draw_note(painter, x, area.top(), words, "top", room=width + look.px(6))
        for act, name in enumerate(ACT_NAMES):
            y = top + act * height
            draw_note(painter, area.left(), y + height / 2, one_word(name))
            for place in range(len(PLACES)):
                tile = paint.inset(QRectF(left + place * width, y, width, height), 1.5, 1)
                cell = place, act
                draw_strength(painter, tile, head.strengths, cell, cell == (head.place, head.act))


def one_word(action: str) -> str:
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
        paint.outline_with(painter, look.pen("champion", 2))
        painter.drawRoundedRect(tile, look.px(4), look.px(4))
    strongest = value > 0 and value == table[cell[0]].max()
    x, y, words = tile.center().x(), tile.center().y(), decimals(value, 1) if value else "0"
    colour = "text" if value > 0 else "muted"
    if name and tile.width() > paint.text_width("Go right  −10.0", "small", True) + look.px(16):
        draw_note(painter, tile.left() + look.px(8), y, name, "left", "text")
        draw_note(painter, tile.right() - look.px(8), y, words, "right", colour, bold=strongest)
        return
    if name:
        name = name if paint.text_width("Go right", "small") < tile.width() else one_word(name)
        draw_note(painter, x, y, name, "bottom", "text", room=tile.width())
    if look.font_size("small") <= tile.height() + 2:
        anchor: Anchor = "top" if name else "centre"
        draw_note(painter, x, y, words, anchor, colour, bold=strongest, room=tile.width())


VIEW = Strengths
