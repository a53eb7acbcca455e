"""The trader's whole policy in words: what it does in each zone of the bands."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api.tables import QTable
from sim.records.market import ZONES
from ui.insights.base import AlgorithmView
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import look

MOVES = ((("wait", "muted"), ("▲ buy", "good")), (("▼ sell", "bad"), ("hold", "champion")))
"""Each move's words and colour, by whether the trader has shares and whether it wants them."""


class MarketRule(AlgorithmView[QTable]):
    title = "Trading rule"
    subtitle = "the greedy choice"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        header = paint.text_height("small") + look.px(2)
        labels = max(paint.text_width(zone, "small") for zone in ZONES) + look.px(14)
        labels = min(max(labels, area.width() * 0.36), area.width() * 0.55)
        width, height = (area.width() - labels) / 2, (area.height() - header) / len(ZONES)
        inside = QRectF(area.left(), area.top() + header + height, labels - look.px(3), 4 * height)
        paint.panel(painter, inside, look.colour("crowd", 0.15), 4)
        draw_note(painter, area.left(), area.top(), "Price", "top left")
        for holding, name in enumerate(("In cash", "In shares")):
            x = area.left() + labels + (holding + 0.5) * width
            draw_note(painter, x, area.top(), name, "top")
        for zone, name in enumerate(ZONES):
            y = area.bottom() - (zone + 0.5) * height
            draw_note(painter, area.left() + look.px(5), y, name, "left", "text", room=labels)
            for holding in (0, 1):
                values = self.insight.values[2 * zone + holding]
                tied = values[0] == values[1]
                words, colour = ("either", "muted") if tied else MOVES[holding][np.argmax(values)]
                cell = QRectF(area.left() + labels + holding * width, y - height / 2, width, height)
                trades = not tied and int(np.argmax(values)) != holding
                tint = look.colour(colour, 0.16) if trades else look.colour("well")
                paint.panel(painter, paint.inset(cell, 1), tint, 4)
                draw_note(painter, cell.center().x(), y, words, "centre", colour, bold=trades)


VIEW = MarketRule
