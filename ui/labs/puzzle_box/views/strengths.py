"""The cat's table of action strengths, which changes in time with the stage."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.puzzle_box import ACT_NAMES, PLACES
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.layer import Layer
from ui.kit.notes import draw_note
from ui.kit.theme import look
from ui.labs.puzzle_box.meter import draw_strength, one_word
from ui.labs.puzzle_box.playhead import Playhead, playhead
from ui.run.handle import RunHandle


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
                tile = QRectF(left + place * width, y, width, height).adjusted(1.5, 1, -1.5, -1)
                cell = place, act
                draw_strength(painter, tile, head.strengths, cell, cell == (head.place, head.act))


VIEW = Strengths
