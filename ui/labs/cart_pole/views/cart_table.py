"""Every state of the cart-pole's table as one cell, lit if it has ever been visited."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from algorithms.api.tables import QTable
from ui.insights.base import AlgorithmView
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import look


class CartTable(AlgorithmView[QTable]):
    title = "Table"
    subtitle = "one cell a state"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        world = self.latest.spec.settings["world"]
        visits, bins = self.insight.visits.sum(axis=1), world["bins"]
        if world["velocities"]:  # a block for each position and speed; in it, angle against spin
            cells = visits.reshape((bins,) * 4).transpose(1, 3, 0, 2).reshape(bins**2, -1)
            key = "Blocks: position across, speed up. Within each: angle across, spin up."
        else:
            cells, key = visits.reshape(bins, bins).T, "Position across, angle up."
        side = min(area.height(), area.width() * 0.52)
        box = QRectF(area.left(), area.top() + (area.height() - side) / 2, side, side)
        painter.fillRect(box, look.colour("well"))
        shares = np.log1p(cells[::-1]) / np.log1p(max(1, cells.max()))
        painter.drawImage(box, paint.heat_image(np.where(shares > 0, shares, np.nan)))
        edges = np.linspace(0, side, bins + 1)
        faint = look.colour("muted", 0.35)
        paint.grid_lines(painter, box, box.left() + edges, box.top() + edges, faint)

        x, y = box.right() + look.px(12), box.top()
        room = area.right() - x
        share = paint.number(np.count_nonzero(visits) / len(visits), "%", digits=2)
        for words in (f"{len(visits):,} states", f"{share} visited"):
            y = paint.text(painter, x, y, words, bold=True, anchor=(0, 0), room=room).bottom()
        bar = QRectF(x, y + look.px(6), min(room, look.px(190)), look.px(7))
        paint.colour_bar(painter, bar)
        draw_note(painter, x, bar.bottom(), "1", "top left")
        draw_note(
            painter, bar.right(), bar.bottom(), f"{max(1, cells.max()):,} visits", "top right"
        )
        y = bar.bottom() + paint.text_height("small") + look.px(4)
        rest = QRectF(x, y, room, area.bottom() - y)
        if painter.boundingRect(rest, Qt.TextFlag.TextWordWrap, key).height() <= rest.height():
            paint.paragraph(painter, rest, key, "small", align=Qt.AlignmentFlag.AlignLeft)


VIEW = CartTable
