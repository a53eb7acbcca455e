"""Many runs at once: a tile for each, coloured by how good an arm it has just pulled."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from algorithms.api import Array
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import look


def draw(painter: QPainter, box: QRectF, ranks: Array, runs: int, arms: int) -> None:
    """`ranks` holds the true rank of each run's last arm, and is empty before the first pull."""
    line = paint.text_height("small") + look.px(4)
    bars = QRectF(box)
    bars.setLeft(box.right() - max(box.width() * 0.3, paint.text_width("True rank of its arm")))
    wall = QRectF(box.left() + look.px(4), box.top(), 0, box.height())
    wall.setRight(bars.left() - look.px(18))
    for part, title in ((wall, f"{runs:,} runs, a tile each"), (bars, "True rank of its arm")):
        draw_note(painter, part.left(), part.top() + line / 2, title)
        part.setTop(part.top() + line + look.px(2))
    colours = _colours(arms)
    _draw_wall(painter, wall, colours[ranks] if len(ranks) else np.full(runs, _rgb("border")))
    _draw_ranks(painter, bars, np.bincount(ranks, minlength=arms) / runs, colours)


def _rgb(colour: str) -> int:
    return look.colour(colour).rgb()


def _colours(arms: int) -> Array:
    """A colour for each rank: solid blue for the best arm, and deeper tints for worse arms."""
    card, tint = (np.array(look.colour(name).getRgbF()) for name in ("card", "champion"))
    tints = [card + share * (tint - card) for share in np.linspace(0.22, 0.7, arms - 1)]
    return np.array([_rgb("crowd"), *(QColor.fromRgbF(*tint).rgb() for tint in tints)])


def _draw_wall(painter: QPainter, box: QRectF, colours: Array) -> None:
    rows = max(1, round(math.sqrt(len(colours) * max(box.height(), 1) / max(box.width(), 1))))
    columns = math.ceil(len(colours) / rows)
    rows = math.ceil(len(colours) / columns)
    tiles = np.append(colours, np.full(rows * columns - len(colours), _rgb("card")))
    pixels = tiles.astype(np.uint32).tobytes()
    image = QImage(pixels, columns, rows, QImage.Format.Format_RGB32).copy()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawImage(box, image)
    if box.width() / columns >= 5:
        across = np.linspace(box.left(), box.right(), columns + 1).round()
        down = np.linspace(box.top(), box.bottom(), rows + 1).round()
        paint.grid_lines(painter, box, across, down, look.colour("card"))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _draw_ranks(painter: QPainter, box: QRectF, shares: Array, colours: Array) -> None:
    arms = len(shares)
    row = min(box.height() / arms, look.px(44))
    left = box.left() + paint.text_width("Worst", "small") + look.px(8)
    room = box.right() - left - paint.text_width("100%", "small") - look.px(4)
    names = ["Best", "2nd", "3rd", *(f"{rank}th" for rank in range(4, arms))][: arms - 1]
    for rank, name in enumerate([*names, "Worst"]):
        y = box.top() + (rank + 0.5) * row
        bar = QRectF(left, y - row * 0.36, max(look.px(3), room * shares[rank]), row * 0.72)
        paint.panel(painter, bar, QColor(int(colours[rank])), 2)
        if row >= look.font_size("small") or rank in (0, arms - 1):
            draw_note(painter, box.left(), y, name, "left", "muted" if rank else "text")
            draw_note(painter, bar.right() + look.px(4), y, f"{shares[rank]:.0%}", "left", "text")
