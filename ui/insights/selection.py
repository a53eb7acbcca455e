"""Each individual's odds of becoming a parent, under each kind of selection, on one scale."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api.populations import Breeding, NoveltyArchive
from ui.insights.base import AlgorithmView
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.plane import some
from ui.kit.theme import look


class SelectionView(AlgorithmView[Breeding]):
    title = "Selection odds"
    subtitle = "chance of each pick"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        insight, line = self.insight, paint.text_height("small")
        order = np.argsort(-insight.merit, kind="stable")[some(len(insight.merit), 120)]
        tallest = max(float(odds.max()) for odds in insight.odds.values())
        pitch, inset = (area.height() - line) / len(insight.odds), look.px(5)
        for row, (kind, odds) in enumerate(insight.odds.items()):
            box = QRectF(area.left(), area.top() + row * pitch, area.width(), pitch - look.px(4))
            paint.panel(painter, box, radius=4)
            box.adjust(inset, 1, -inset, 0)
            used, width = kind == insight.selection, box.width() / len(order)
            heights = odds[order] / tallest * (box.height() - line)
            for place, height in enumerate(heights.tolist()):
                colour = look.colour("champion" if place == 0 else "crowd")
                x, y = box.left() + place * width, box.bottom() - height
                bar = QRectF(x, y, width * 0.82, height)
                painter.fillRect(bar, colour if used else look.colour("muted", 0.55))
            ink = "text" if used else "muted"
            name, share = kind.capitalize(), f"top: {paint.number(float(odds.max()), '%')}"
            if used and paint.text_width(f"{name} (in use) {share}", "small", True) < box.width():
                name += " (in use)"
            draw_note(painter, box.left(), box.top(), name, "top left", ink, bold=used)
            draw_note(painter, box.right(), box.top(), share, "top right", ink, bold=used)
        novel = isinstance(insight, NoveltyArchive)
        first, last = ("most novel", "least novel") if novel else ("fittest", "least fit")
        draw_note(painter, area.left(), area.bottom(), first, "bottom left")
        draw_note(painter, area.right(), area.bottom(), last, "bottom right")


VIEW = SelectionView
