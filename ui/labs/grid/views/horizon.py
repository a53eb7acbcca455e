"""What the discount does: the weight of later rewards, and the exact values that follow."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import look
from ui.labs.grid.display import GridView
from ui.labs.grid.geometry import Board
from ui.labs.grid.map_painter import MapPainter


def horizon(gamma: float) -> float:
    """1 / (1 − γ): the sum of all the weights, and roughly how many steps ahead matter."""
    return 1 / (1 - gamma) if gamma < 1 else math.inf


class HorizonView(GridView):
    title = "Horizon"

    def caption(self) -> str:
        return f"γ = {self.display.exact.gamma:.4g}"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        display, line = self.display, paint.text_height("small")
        steps, grid = horizon(display.exact.gamma), display.replay.grid
        most = max(0.0, display.replay.model.reward.max())
        if math.isfinite(steps):
            said = f"1 / (1 − γ) = {paint.number(steps)} {'step' if steps == 1 else 'steps'}"
            bound = f"No return can pass {paint.number(most)} / (1 − γ) = "
            bound += paint.number(most * steps)
        else:
            said, bound = "No horizon", "Every reward counts in full, however late"
        x, room = area.left(), area.width()
        top = paint.text(painter, x, area.top(), said, bold=True, anchor=(0, 0)).bottom()
        top = draw_note(painter, x, top, bound, "top left", room=room).bottom()

        body = QRectF(QPointF(x, top + look.px(6)), area.bottomRight() - QPointF(1, line + 2))
        place = QRectF(body)
        place.setLeft(body.left() + body.width() * 0.46)
        board = Board.within(place, grid.shape)
        body.setRight(board.left - look.px(14))
        self._draw_weights(painter, body, display.exact.gamma)
        MapPainter(painter, board, display, grid, display.layer("exact")).paint()
        draw_note(painter, board.box.center().x(), area.bottom(), "exact values", "bottom")

    def _draw_weights(self, painter: QPainter, box: QRectF, gamma: float) -> None:
        steps = horizon(gamma)
        span = next((n for n in (30, 150, 1500) if steps <= n * 0.75), None)
        if span is None:
            span = 30 if gamma == 1 else int(round(2 * steps, -3))
        waits = np.linspace(0, span, 31)[:-1]
        width = box.width() / len(waits)
        for number, weight in enumerate((gamma**waits).tolist()):
            height = weight * box.height()
            bar = QRectF(box.left() + number * width, box.bottom() - height, width * 0.75, height)
            painter.fillRect(bar, look.colour("accent", 1 if waits[number] < steps else 0.4))
        painter.setPen(look.pen("muted"))
        painter.drawLine(box.bottomLeft(), box.bottomRight())
        if steps < span:
            x = box.left() + box.width() * steps / span
            painter.setPen(look.pen("champion", 1.5, dashed=True, ends="flat"))
            painter.drawLine(QPointF(x, box.top()), QPointF(x, box.bottom()))
            if x + paint.text_width(" horizon", "small") < box.right() + look.px(10):
                draw_note(painter, x, box.top(), " horizon", "top left", "champion")
        draw_note(painter, box.left(), box.bottom() + 2, "now", "top left")
        draw_note(painter, box.right(), box.bottom() + 2, f"{span:,.0f} steps", "top right")


VIEW = HorizonView
