"""The key to the map: a button for each layer, and the colour bar."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import look
from ui.labs.grid.display import LAYERS, MapLayer
from ui.labs.grid.geometry import Board


class LayerKey:
    """Goes beside the map or beneath it, whichever leaves the map's cells larger.

    With no layers to offer, the map gets all the room and the colour bar gets a title.
    """

    def __init__(self, area: QRectF, shape: tuple[int, int], names: list[str]) -> None:
        self.buttons: dict[str, QRectF] = {}
        if names:
            self._lay_out(area, shape, names)
            return
        self.board = Board.within(area, shape)
        self.box, self.upright = QRectF(), True
        self.line, box = paint.text_height("small"), self.board.box
        width = min(look.px(110), area.right() - box.right() - look.px(10))
        self.bar = QRectF(box.right() + look.px(10), box.top() + self.line, width, 2 * self.line)

    def _lay_out(self, area: QRectF, shape: tuple[int, int], names: list[str]) -> None:
        gap, count = look.px(10), len(names)
        width = max(paint.text_width(LAYERS[name], "small", True) for name in names) + look.px(12)
        self.line = height = paint.text_height("small") + look.px(5)
        rows = math.ceil(count / max(1, area.width() // width))
        beside = Board.within(area.adjusted(0, 0, -width - gap, 0), shape)
        above = Board.within(area.adjusted(0, 0, 0, -rows * height - gap), shape)
        self.upright = count * height <= area.height() and beside.size >= above.size
        self.board = beside if self.upright else above
        box = self.board.box
        if self.upright:
            height = min(height + look.px(6), max(height, area.height() / (count + 2)))
            top = area.top() + max(0.0, area.height() - count * height - 2 * self.line) / 2
            across, self.box = 1, QRectF(box.right() + gap, top, width, count * height)
            corner = QPointF(self.box.right(), area.bottom())
            self.bar = QRectF(self.box.bottomLeft() + QPointF(0, gap), corner)
        else:
            across = math.ceil(count / rows)
            self.box = QRectF(0, box.bottom() + gap, across * width, rows * height)
            self.box.moveLeft(min(box.left(), box.center().x() - self.box.width() / 2))
            corner = QPointF(box.right(), self.box.bottom())
            self.bar = QRectF(self.box.topRight() + QPointF(gap, 0), corner)
        for number, name in enumerate(names):
            row, column = divmod(number, across)
            button = QRectF(column * width, row * height, width, height)
            self.buttons[name] = button.translated(self.box.topLeft())

    def clicked(self, point: QPointF) -> str | None:
        return next((name for name, box in self.buttons.items() if box.contains(point)), None)

    def draw(self, painter: QPainter, showing: str, layer: MapLayer) -> None:
        """Paint the buttons, and the colour bar if there is room."""
        if self.buttons:
            paint.panel(painter, self.box, radius=7)
        elif paint.text_width(LAYERS[showing], "small") <= self.bar.width():
            draw_note(painter, self.bar.left(), self.bar.top(), LAYERS[showing], "bottom left")
        else:
            return
        for name, box in self.buttons.items():
            chosen = name == showing
            if chosen:
                paint.panel(painter, box, "accent", radius=7)
            colour = "on_accent" if chosen else "text"
            paint.centred_text(painter, box.center(), LAYERS[name], "small", colour, bold=chosen)
        if layer.high > layer.low:
            self._draw_bar(painter, paint.number(layer.low, digits=2), paint.number(layer.high))

    def _draw_bar(self, painter: QPainter, low: str, high: str) -> None:
        box, thick, gap = self.bar, look.px(8), look.px(5)
        room = paint.text_width(low + high, "small") + gap
        if self.upright and box.height() >= thick + self.line - gap and room <= box.width():
            paint.colour_bar(painter, QRectF(box.left(), box.top(), box.width(), thick))
            y = box.top() + thick + 1
            draw_note(painter, box.left(), y, low, "top left")
            draw_note(painter, box.right(), y, high, "top right")
        elif not self.upright and box.width() >= room + look.px(30):
            y, length = box.center().y(), min(look.px(110), box.width() - room - gap)
            end = draw_note(painter, box.right(), y, high, "right")
            bar = QRectF(end.left() - gap - length, y - thick / 2, length, thick)
            paint.colour_bar(painter, bar)
            draw_note(painter, bar.left() - gap, y, low, "right")
