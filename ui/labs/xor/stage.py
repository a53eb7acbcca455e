"""The champion's network answers the four cases, beside the picture of all its answers."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api import Floats
from sim.records.xor import CASES, MARGIN, LogicReplay
from ui.kit import paint
from ui.kit.axes import Axes
from ui.kit.network import paint_network
from ui.kit.notes import draw_note
from ui.kit.theme import look
from ui.labs.stage import ReplayStage

CHANGEOVER = 0.25  # the share of a case's time that is spent fading from the case before


class XorStage(ReplayStage[LogicReplay]):
    """Shows, from the left, the network, the truth table and the square of inputs."""

    def prepare(self) -> None:
        self._surface = paint.heat_image(self.replay.surface[::-1])
        self._boundary = boundary(self.replay.surface)
        self.cached.clear()

    def headline(self) -> list[tuple[str, str]]:
        columns = self.replay.network.columns
        hidden = np.count_nonzero((columns > 0) & (columns < columns.max()))
        right = f"{self.replay.right.sum()} of {len(CASES)}"
        return [self.round_count(), ("Cases right", right), ("Hidden nodes", str(hidden))]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        case, part = divmod(self.run.time / self.replay.duration * len(CASES), 1)
        if case >= len(CASES):  # the replay has ended
            case, part = len(CASES) - 1, 1.0
        case = int(case)
        network, table, square = arrange(self.below_headline(area))
        moment = case - 1 + min(1.0, part / CHANGEOVER)
        paint_network(painter, network, self.replay.network, moment, role="body")
        if table:
            self.cached["table"].show(painter, table, case, partial(self._draw_table, table, case))
        self.cached["square"].show(painter, square, case, partial(self._draw_square, square, case))

    def _draw_table(self, box: QRectF, case: int, painter: QPainter) -> None:
        """Draw the truth table beside the network's answers, with one case highlighted."""
        replay, row = self.replay, min(look.px(44), box.height() / 5)
        top = box.center().y() - 2 * row
        columns = [box.left() + box.width() * share for share in (0.09, 0.22, 0.41, 0.69)]
        for x, title in zip(columns, ("A", "B", replay.rule, "Answer"), strict=True):
            draw_note(painter, x, top, title, "centre")
        for number, (a, b) in enumerate(CASES):
            y, right = top + (number + 1) * row, replay.right[number]
            if number == case:
                paint.panel(painter, QRectF(box.left(), y - row / 2, box.width(), row), "grid")
            cells = f"{a:.0f}", f"{b:.0f}", str(replay.wanted[number])
            for x, cell in zip(columns, (*cells, f"{replay.answers[number]:.2f}"), strict=True):
                paint.text(painter, x, y, cell, "title", bold=number == case, anchor=(0.5, 0.5))
            at = QPointF(box.left() + box.width() * 0.91, y)
            _draw_tick_or_cross(painter, at, right, look.px(12))

    def _draw_square(self, box: QRectF, case: int, painter: QPainter) -> None:
        """Input A runs across and input B up. The colour is the network's answer."""
        line = paint.text_height("small") + look.px(3)
        side = box.width() - 2 * line
        square = QRectF(box.left() + line, box.top() + line, side, side)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(square, self._surface)
        painter.setPen(look.pen("#ffffff", 2.5))
        paint.lines(painter, self._boundary * (side, -side) + square.bottomLeft().toTuple())

        axes = Axes(square, (-MARGIN, 1 + MARGIN), (-MARGIN, 1 + MARGIN))
        radius = min(look.px(17), max(side * 0.07, paint.text_height() * 0.6))
        for number, inputs in enumerate(CASES):
            at, wanted = axes.point(*inputs), self.replay.wanted[number]
            fill = paint.viridis(wanted)
            widths = (7.5, 3) if number == case else (3, 1.5)
            for colour, width in zip(("#000000", "#ffffff"), widths, strict=True):
                painter.setPen(look.pen(colour, width))
                painter.setBrush(fill)
                painter.drawEllipse(at, radius, radius)
            paint.centred_text(painter, at, str(wanted), "body", paint.ink_on(fill), bold=True)
            if not self.replay.right[number]:
                corner = at + QPointF(radius, -radius) * 0.9
                paint.mark(painter, corner, "dot", "card", radius * 1.15)
                _draw_tick_or_cross(painter, corner, False, radius * 0.7)

        below, beside = square.bottom() + line * 0.6, square.left() - line * 0.5
        for value, across, up in (0, "0", "0"), (0.5, "A", "B"), (1, "1", "1"):
            draw_note(painter, axes.x(value), below, across, "centre", bold=value == 0.5)
            draw_note(painter, beside, axes.y(value), up, "centre", bold=value == 0.5)
        bar = QRectF(square.right() + line * 0.25, square.top(), line * 0.4, side)
        paint.colour_bar(painter, bar)
        for y, words in (bar.top() - line * 0.5, "1"), (bar.bottom() + line * 0.6, "0"):
            draw_note(painter, bar.center().x(), y, words, "centre")
        if paint.text_width("Every answer", "small") < side:
            draw_note(painter, square.left(), square.top() - line * 0.5, "Every answer")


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


def _draw_tick_or_cross(painter: QPainter, at: QPointF, right: bool, size: float) -> None:
    if right:
        painter.setPen(look.pen("good", 2.5))
        x, y = np.array([[-0.5, -0.15, 0.5], [0.05, 0.4, -0.4]]) * size
        painter.drawPolyline(paint.polygon(at.x() + x, at.y() + y))
    else:
        paint.mark(painter, at, "cross", "bad", size)


def boundary(surface: Floats) -> Floats:
    """The line where the answer is 0.5, by marching squares: pairs of points in the unit square."""
    rows, columns = np.indices(surface.shape)
    grid = np.dstack([columns / columns.max(), rows / rows.max(), surface - 0.5])
    corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    following = np.roll(corners, -1, axis=2)
    crossed = (corners[..., 2] > 0) != (following[..., 2] > 0)  # 2 or 4 of a cell's edges, or none
    start, end = corners[crossed], following[crossed]
    points: Floats = start + (end - start) * start[:, 2:] / (start[:, 2:] - end[:, 2:])
    return points[:, :2]


STAGE = XorStage
