"""Shares the stage between the big numbers, one or two panels, and the key."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF

from ui.kit import paint
from ui.kit.theme import look

COLUMN = 160
"""The width of the big numbers when they stand beside the panels."""
WORTH_TWO = 0.66
"""A second panel is shown unless it would shrink the first to less than this."""


@dataclass(frozen=True)
class PanelLayout:
    """Two slots have room for their titles above them."""

    slots: tuple[QRectF, ...]
    column: QRectF | None
    """For the big numbers and the key. Without it, the numbers run along the top."""
    key: QRectF | None


def arrange(whole: QRectF, below_numbers: QRectF, aspect: float, most: int) -> PanelLayout:
    """The arrangement that shows a floor of this width over height the largest.

    It has at `most` one or two panels.
    """
    gap, line = float(look.px(16)), paint.text_height("small")
    title = line + look.px(8)
    foot = QRectF(below_numbers)
    foot.setTop(foot.bottom() - line + look.px(4))
    options = [(below_numbers.adjusted(look.px(4), 0, -look.px(4), -line - look.px(6)), False)]
    if whole.height() > 3 * (line + paint.text_height("title") + look.px(6)) + line:
        options.append((whole.adjusted(look.px(COLUMN) + gap, look.px(6), 0, 0), True))

    def worth(option: tuple[QRectF, bool], panels: int) -> float:
        room = option[0]
        height = min(
            room.height() - title * (panels - 1),
            (room.width() - gap * (panels - 1)) / panels / aspect,
        )
        return height if panels == 2 else height * WORTH_TWO

    (room, beside), panels = max(
        ((option, panels) for option in options for panels in (1, most)), key=lambda o: worth(*o)
    )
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
