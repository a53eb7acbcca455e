"""Divides the stage among the big numbers, one or two panels, and the key."""

from dataclasses import dataclass
from itertools import product

from PySide6.QtCore import QRectF

from ui.kit import paint
from ui.kit.theme import look

COLUMN = 160
"""The width of the big numbers when they stand beside the panels."""
WORTH_TWO = 0.66
"""A second panel is shown unless it would shrink the first to less than this."""


@dataclass(frozen=True)
class PanelLayout:
    """Where everything goes. If there are two slots, each has room for a title above it."""

    slots: tuple[QRectF, ...]
    column: QRectF | None
    """The place of the big numbers and the key. If None, the numbers run along the top."""
    key: QRectF | None


def arrange(whole: QRectF, below_numbers: QRectF, aspect: float, most: int) -> PanelLayout:
    """The layout of at `most` 1 or 2 panels that shows a floor of this `aspect` the largest."""
    gap, line = float(look.px(16)), paint.text_height("small")
    title = line + look.px(8)
    foot = QRectF(below_numbers)
    foot.setTop(foot.bottom() - line + look.px(4))
    rooms = [below_numbers.adjusted(look.px(4), 0, -look.px(4), -line - look.px(6))]
    if whole.height() > 3 * (line + paint.text_height("title") + look.px(6)) + line:
        rooms.append(whole.adjusted(look.px(COLUMN) + gap, look.px(6), 0, 0))

    def worth(room: QRectF, panels: int) -> float:
        if panels == 1:
            return min(room.height(), room.width() / aspect) * WORTH_TWO
        return min(room.height() - title, (room.width() - gap) / 2 / aspect)

    room, panels = max(product(rooms, (1, most)), key=lambda option: worth(*option))
    beside = room is not rooms[0]
    room = room.adjusted(0, (title - look.px(6)) * (panels - 1), 0, 0)
    width = max(min((room.width() - gap * (panels - 1)) / panels, room.height() * aspect), 1)
    height = width / aspect
    gap += min(look.px(12), (room.width() - width * panels - gap * (panels - 1)) / 3)
    left = room.center().x() - (width * panels + gap * (panels - 1)) / 2
    top = room.center().y() - height / 2
    slots = tuple(QRectF(left + n * (width + gap), top, width, height) for n in range(panels))
    if beside:
        return PanelLayout(
            slots, QRectF(whole.x(), whole.y(), look.px(COLUMN), whole.height()), None
        )
    return PanelLayout(slots, None, foot)
