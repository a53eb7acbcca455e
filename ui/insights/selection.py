"""Each individual's odds of becoming a parent, under each kind of selection, on one scale."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api.populations import Breeding, NoveltyArchive
from ui.insights.optimiser import OptimiserView
from ui.kit import paint
from ui.kit.plane import some
from ui.kit.theme import look


class SelectionView(OptimiserView[Breeding]):
    title = "Selection odds"

    def caption(self) -> str:
        return "chance of each pick"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        seen, line = self.seen, paint.text_height("small")
        order = np.argsort(-seen.merit, kind="stable")[some(len(seen.merit), 120)]
        tallest = max(float(odds.max()) for odds in seen.odds.values())
        pitch, inset = (area.height() - line) / len(seen.odds), look.px(5)
        for row, (kind, odds) in enumerate(seen.odds.items()):
            box = QRectF(area.left(), area.top() + row * pitch, area.width(), pitch - look.px(4))
            paint.panel(painter, box, radius=4)
            box.adjust(inset, 1, -inset, 0)
            used, width = kind == seen.selection, box.width() / len(order)
            for place, height in enumerate(
                (odds[order] / tallest * (box.height() - line)).tolist()
            ):
                colour = "muted" if not used else "crowd" if place else "champion"
                bar = QRectF(
                    box.left() + place * width, box.bottom() - height, width * 0.82, height
                )
                painter.fillRect(bar, look.colour(colour, 1 if used else 0.55))
            ink = "text" if used else "muted"
            name = kind.capitalize() + (" (in use)" if used else "")
            share = f"top: {paint.number(float(odds.max()), '%')}"
            for words, x, side in ((name, box.left(), 0), (share, box.right(), 1)):
                paint.text(painter, x, box.top(), words, "small", ink, bold=used, anchor=(side, 0))
        novel = isinstance(seen, NoveltyArchive)
        first, last = ("most novel", "least novel") if novel else ("fittest", "least fit")
        paint.text(painter, area.left(), area.bottom(), first, "small", "muted", anchor=(0, 1))
        paint.text(painter, area.right(), area.bottom(), last, "small", "muted", anchor=(1, 1))


VIEW = SelectionView
