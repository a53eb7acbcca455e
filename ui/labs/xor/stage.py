"""The champion's network answers the four cases, beside the picture of all its answers."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from algorithms.api import Floats
from sim.records.xor import CASES, MARGIN, LogicReplay
from ui.kit import paint
from ui.kit.layer import Layer
from ui.kit.network import paint_network
from ui.kit.theme import look
from ui.labs.stage import Stage

CHANGEOVER = 0.25
"""The share of a case's time that goes on fading from the case before."""


class LogicStage(Stage):
    """From the left: the network, the truth table, and the square of inputs."""

    @property
    def replay(self) -> LogicReplay:
        assert isinstance(self.run.replay, LogicReplay)
        return self.run.replay

    def prepare(self) -> None:
        self._surface: QImage = paint.heat_image(self.replay.surface[::-1])
        self._boundary = boundary(self.replay.surface)
        self._table, self._square = Layer(), Layer()

    def headline(self) -> list[tuple[str, str]]:
        columns = self.replay.network.columns
        hidden = np.count_nonzero((columns > 0) & (columns < columns.max()))
        return [
            super().headline()[0],
            ("Cases right", f"{self.replay.right.sum()} of {len(CASES)}"),
            ("Hidden nodes", str(hidden)),
        ]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        case, part = divmod(self.run.time / self.replay.duration * len(CASES), 1)
        case, part = (int(case), part) if case < len(CASES) else (len(CASES) - 1, 1.0)
        network, table, square = arrange(self.below_headline(area))
        moment = case - 1 + min(1.0, part / CHANGEOVER)
        paint_network(painter, network, self.replay.network, moment, role="body")
        if table:
            self._table.show(painter, table, case, partial(self._draw_table, box=table, case=case))
        self._square.show(painter, square, case, partial(self._draw_square, box=square, case=case))

    def _draw_table(self, painter: QPainter, box: QRectF, case: int) -> None:
        replay, row = self.replay, min(look.px(44), box.height() / 5)
        top = box.center().y() - 2 * row
        columns = [box.left() + box.width() * share for share in (0.09, 0.22, 0.41, 0.69)]
        for x, title in zip(columns, ("A", "B", replay.rule, "Answer"), strict=True):
            paint.text(painter, x, top, title, "small", "muted", anchor=(0.5, 0.5))
        for number, (a, b) in enumerate(CASES):
            y, right = top + (number + 1) * row, replay.right[number]
            if number == case:
                paint.panel(painter, QRectF(box.left(), y - row / 2, box.width(), row), "grid")
            cells = f"{a:.0f}", f"{b:.0f}", str(replay.wanted[number])
            for x, cell in zip(columns, (*cells, f"{replay.answers[number]:.2f}"), strict=True):
                paint.text(painter, x, y, cell, "title", bold=number == case, anchor=(0.5, 0.5))
            _verdict(painter, QPointF(box.left() + box.width() * 0.91, y), right, look.px(12))

    def _draw_square(self, painter: QPainter, box: QRectF, case: int) -> None:
        line = paint.text_height("small") + look.px(3)
        side = box.width() - 2 * line
        square = QRectF(box.left() + line, box.top() + line, side, side)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(square, self._surface)
        x, y = self._boundary.T
        ends = paint.polygon(square.left() + x * side, square.bottom() - y * side)
        painter.setPen(look.pen("#ffffff", 2.5))
        painter.drawLines(ends.toList())

        radius = min(look.px(17), max(side * 0.07, paint.text_height() * 0.6))
        for number, inputs in enumerate(CASES):
            across, up = (inputs + MARGIN) / (1 + 2 * MARGIN) * side
            at, wanted = square.bottomLeft() + QPointF(across, -up), self.replay.wanted[number]
            fill = paint.viridis(wanted)
            for colour, width in ("#000000", 6 if number == case else 3), ("#ffffff", 1.5):
                painter.setPen(look.pen(colour, width + 1.5 * (number == case)))
                painter.setBrush(fill)
                painter.drawEllipse(at, radius, radius)
            ink, centre = paint.ink_on(fill), (0.5, 0.5)
            paint.text(painter, at.x(), at.y(), str(wanted), "body", ink, bold=True, anchor=centre)
            if not self.replay.right[number]:
                corner = at + QPointF(radius, -radius) * 0.9
                paint.mark(painter, corner, "dot", "card", radius * 1.15)
                _verdict(painter, corner, False, radius * 0.7)

        for share, name in (MARGIN, "0"), (MARGIN + 0.5, ""), (MARGIN + 1, "1"):
            along = share / (1 + 2 * MARGIN) * side
            for x, y, axis in (
                (square.left() + along, square.bottom() + line * 0.6, "A"),
                (square.left() - line * 0.5, square.bottom() - along, "B"),
            ):
                words = name or axis
                paint.text(painter, x, y, words, "small", "muted", bold=not name, anchor=(0.5, 0.5))
        bar = QRectF(square.right() + line * 0.25, square.top(), line * 0.4, side)
        paint.colour_bar(painter, bar)
        for y, words in (bar.top() - line * 0.5, "1"), (bar.bottom() + line * 0.6, "0"):
            paint.text(painter, bar.center().x(), y, words, "small", "muted", anchor=(0.5, 0.5))
        if paint.text_width(title := "Every answer", "small") < side:
            paint.text(painter, square.left(), square.top() - line * 0.5, title, "small", "muted")


def arrange(room: QRectF) -> tuple[QRectF, QRectF | None, QRectF]:
    """Boxes for the network, the truth table if it fits, and the square."""
    gap, middle = look.px(12), room.center()
    if room.height() > room.width():
        side = room.height() * 0.55
        square = QRectF(middle.x() - side / 2, room.bottom() - side, side, side)
        return room.adjusted(0, 0, 0, -side - gap), None, square
    side, tall = min(room.height(), room.width() * 0.36), 5 * paint.text_height("title")
    wide = max(paint.text_width("A  B  XOR  Answer") + look.px(48), room.width() * 0.18)
    square = QRectF(room.right() - side, middle.y() - side / 2, side, side)
    left = room.adjusted(0, 0, -side - gap, 0)
    if left.width() > 2.6 * wide:
        table = left.adjusted(left.width() - wide, 0, 0, 0)
        return left.adjusted(0, 0, -wide - 2 * gap, 0), table, square
    if side < wide or room.height() < tall + 0.85 * side:
        return left, None, square
    column, side = room.adjusted(room.width() - side, 0, 0, 0), min(side, room.height() - tall)
    square = QRectF(column.center().x() - side / 2, room.top(), side, side)
    return left, column.adjusted(0, side, 0, 0), square


def _verdict(painter: QPainter, at: QPointF, right: bool, size: float) -> None:
    if right:
        painter.setPen(look.pen("good", 2.5))
        x, y = np.array([[-0.5, -0.15, 0.5], [0.05, 0.4, -0.4]]) * size
        painter.drawPolyline(paint.polygon(at.x() + x, at.y() + y))
    else:
        paint.mark(painter, at, "cross", "bad", size)


def boundary(surface: Floats) -> Floats:
    """Where the answer is a half: pairs of points in the unit square, by marching squares."""
    rows, columns = np.indices(surface.shape)
    grid = np.dstack([columns / columns.max(), rows / rows.max(), surface - 0.5])
    corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    following = np.roll(corners, -1, axis=2)
    crossed = (corners[..., 2] > 0) != (following[..., 2] > 0)  # always two or four sides of a cell
    start, end = corners[crossed], following[crossed]
    points: Floats = start + (end - start) * start[:, 2:] / (start[:, 2:] - end[:, 2:])
    return points[:, :2]


STAGE = LogicStage
