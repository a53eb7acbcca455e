"""The champion's network answers the four cases, beside the picture of all its answers."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.xor import CASES, LogicReplay
from ui.kit import paint
from ui.kit.network import paint_network
from ui.kit.theme import look
from ui.labs.stage import ReplayStage
from ui.labs.xor.answers import AnswerSquare, draw_table

CHANGEOVER = 0.25
"""The share of a case's time that is spent fading from the case before."""


class XorStage(ReplayStage[LogicReplay]):
    """Shows, from the left, the network, the truth table and the square of inputs."""

    def prepare(self) -> None:
        self._answers = AnswerSquare(self.replay)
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
            draw = partial(draw_table, table, self.replay, case)
            self.cached["table"].show(painter, table, case, draw)
        self.cached["square"].show(painter, square, case, partial(self._answers.draw, square, case))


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


STAGE = XorStage
