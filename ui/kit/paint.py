"""Text, shapes and colour scales, which every stage and view paints in the same way."""

import math
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPen, QPolygonF

from algorithms.api import Array
from app.text.numbers import number as number
from app.text.numbers import ticks as ticks
from ui.kit.theme import Role, look, typeface


@cache
def _pyqtgraph() -> Any:
    """Import pyqtgraph when first needed, because it would add a quarter to the start-up time."""
    return import_module("pyqtgraph")


@lru_cache(maxsize=4096)
def _advance(words: str, size: int, bold: bool) -> float:
    """A text's width. It is cached, because measuring is slow and most text is drawn often."""
    return typeface(size, bold).metrics.horizontalAdvance(words)


def _colour(colour: str | QColor) -> QColor:
    return look.colour(colour) if isinstance(colour, str) else colour


def fill_with(painter: QPainter, colour: str | QColor) -> None:
    """Fill the shapes that follow, and give them no outline."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_colour(colour))


def outline_with(painter: QPainter, pen: QPen) -> None:
    """Outline the shapes that follow, and leave them unfilled."""
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def capitals(words: str) -> str:
    """Upper case, except for Greek letters, which would become other symbols."""
    return "".join(letter.upper() if letter.isascii() else letter for letter in words)


def text_width(words: str, role: Role = "body", bold: bool = False) -> float:
    return _advance(words, look.font_size(role), bold)


def text_height(role: Role = "body") -> float:
    return typeface(look.font_size(role), False).height


def text(
    painter: QPainter,
    x: float,
    y: float,
    words: str,
    role: Role = "body",
    colour: str | QColor = "text",
    *,
    bold: bool = False,
    anchor: tuple[float, float] = (0.0, 0.5),
    room: float | None = None,
) -> QRectF:
    """Draw a line of text and return its box.

    The anchor is the point of the box that lies at (x, y): (0, 0) is its top left, (1, 1) its
    bottom right. Text wider than `room` is cut short with an ellipsis.
    """
    size = look.font_size(role)
    font, metrics, height, ascent = typeface(size, bold)
    if room is not None and _advance(words, size, bold) > room:
        words = metrics.elidedText(words, Qt.TextElideMode.ElideRight, room)
    width = _advance(words, size, bold)
    left, top = x - anchor[0] * width, y - anchor[1] * height
    painter.setFont(font)
    painter.setPen(_colour(colour))
    painter.drawText(QPointF(left, top + ascent), words)
    return QRectF(left, top, width, height)


def centred_text(
    painter: QPainter, at: QPointF, words: str, role: Role, colour: str | QColor, **options: Any
) -> None:
    """Draw text with its middle at a point. The options are those of `text`."""
    text(painter, at.x(), at.y(), words, role, colour, anchor=(0.5, 0.5), **options)


def paragraph(
    painter: QPainter,
    box: QRectF,
    words: str,
    role: Role = "body",
    colour: str = "muted",
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
) -> None:
    painter.setFont(look.font(role))
    painter.setPen(look.colour(colour))
    painter.drawText(box, align | Qt.TextFlag.TextWordWrap, words)


def inset(box: QRectF, across: float, down: float | None = None) -> QRectF:
    """Shrink a box by `across` at the left and right, and by `down` at the top and bottom."""
    down = across if down is None else down
    return box.adjusted(across, down, -across, -down)


def panel(painter: QPainter, box: QRectF, colour: str | QColor = "well", radius: float = 8) -> None:
    """Fill a box with round corners."""
    fill_with(painter, colour)
    corner = min(look.px(radius), box.height() / 2, box.width() / 2)
    painter.drawRoundedRect(box, corner, corner)


def pill(
    painter: QPainter,
    x: float,
    y: float,
    words: str,
    colour: str = "text",
    *,
    role: Role = "small",
    anchor: tuple[float, float] = (0.5, 0.5),
    within: QRectF | None = None,
) -> QRectF:
    """Draw a label on a coloured capsule, moved if necessary to stay `within` a box."""
    width = text_width(words, role, bold=True) + look.px(20)
    height = text_height(role) + look.px(8)
    box = QRectF(x - anchor[0] * width, y - anchor[1] * height, width, height)
    if within is not None:
        box.moveLeft(max(within.left(), min(box.left(), within.right() - width)))
        box.moveTop(max(within.top(), min(box.top(), within.bottom() - height)))
    panel(painter, box, colour, radius=99)
    centred_text(painter, box.center(), words, role, "on_accent", bold=True)
    return box


def polygon(x: ArrayLike, y: ArrayLike) -> QPolygonF:
    """Points for `drawPolyline` or `drawPolygon`, without a loop in Python."""
    if not np.size(x):
        return QPolygonF()
    x, y = np.asarray(x, float), np.asarray(y, float)
    found: QPolygonF = _pyqtgraph().functions.arrayToQPolygonF(x, y)
    return found


def lines(painter: QPainter, ends: ArrayLike) -> None:
    """Draw many lines with the current pen. Each group of four numbers is x1, y1, x2, y2."""
    painter.drawLines([QLineF(*line) for line in np.reshape(ends, (-1, 4)).tolist()])


def dots(
    painter: QPainter,
    x: ArrayLike,
    y: ArrayLike,
    colour: str | QColor,
    size: float,
    alpha: float = 1.0,
) -> None:
    """Draw many round dots of one colour at once."""
    if np.size(x):
        painter.setPen(look.pixel_pen(colour, size * look.scale, alpha))
        painter.drawPoints(polygon(x, y))


def grid_lines(
    painter: QPainter, box: QRectF, xs: ArrayLike, ys: ArrayLike, pen: QPen | QColor
) -> None:
    """Draw lines right across a box: a vertical one at each x and a horizontal one at each y."""
    painter.setPen(pen)
    painter.drawLines([QLineF(x, box.top(), x, box.bottom()) for x in np.ravel(xs).tolist()])
    painter.drawLines([QLineF(box.left(), y, box.right(), y) for y in np.ravel(ys).tolist()])


def arrow(
    painter: QPainter, start: QPointF, end: QPointF, colour: str | QColor, width: float = 2.0
) -> None:
    """Draw an arrow whose head suits its width and length."""
    pen, line = look.pen(colour, width), end - start
    length = math.hypot(line.x(), line.y())
    if length < 1:
        return
    back = line * (min(length * 0.55, pen.widthF() * 2.6 + look.px(3)) / length)
    side = QPointF(-back.y(), back.x()) * 0.55
    painter.setPen(pen)
    painter.drawLine(start, end - back)
    fill_with(painter, pen.color())
    painter.drawPolygon([end, end - back + side, end - back - side])


def mark(painter: QPainter, at: QPointF, shape: str, colour: str | QColor, size: float) -> None:
    """Draw a dot, ring, line, cross, square, arrow or star that is `size` pixels across."""
    radius, pen = size / 2, look.pen(colour, 2)
    across, down = QPointF(radius, 0), QPointF(0, radius)
    if shape in ("ring", "line", "cross"):
        outline_with(painter, pen)
    else:
        fill_with(painter, pen.color())
    if shape == "line":
        painter.drawLine(at - across, at + across)
    elif shape == "cross":
        for diagonal in (across + down, across - down):
            painter.drawLine(at - diagonal * 0.75, at + diagonal * 0.75)
    elif shape == "square":
        painter.drawRect(QRectF(at - across - down, at + across + down))
    elif shape == "arrow":
        arrow(painter, at - across, at + across, colour)
    elif shape == "star":
        turn, reach = np.arange(10) * np.pi / 5, radius * np.tile([1.15, 0.5], 5)
        painter.drawPolygon(polygon(at.x() + reach * np.sin(turn), at.y() - reach * np.cos(turn)))
    else:
        painter.drawEllipse(at, radius, radius)


@cache
def _viridis() -> Any:
    return _pyqtgraph().colormap.get("viridis").getLookupTable(nPts=256, alpha=True)


def viridis(share: float) -> QColor:
    """The colour of a value from 0 to 1."""
    return QColor(*_viridis()[int(255 * min(1.0, max(0.0, share))), :3].tolist())


def ink_on(background: QColor) -> QColor:
    """Black or white, whichever reads better on a colour."""
    red, green, blue = background.redF(), background.greenF(), background.blueF()
    luminance = 0.21 * red**2.2 + 0.72 * green**2.2 + 0.07 * blue**2.2
    return QColor("black" if luminance > 0.18 else "white")


def heat_image(shares: Array) -> QImage:
    """An image in viridis with a pixel for each value from 0 to 1. NaN is transparent."""
    pixels = _viridis()[(np.clip(np.nan_to_num(shares), 0, 1) * 255).astype(np.uint8)]
    pixels[np.isnan(shares)] = 0
    height, width = shares.shape
    return QImage(pixels.tobytes(), width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()


def colour_bar(painter: QPainter, box: QRectF) -> None:
    """Fill a box with viridis: low at the left if it is wide, at the bottom if it is tall."""
    wide = box.width() > box.height()
    gradient = QLinearGradient(box.bottomLeft(), box.bottomRight() if wide else box.topLeft())
    for share in np.linspace(0, 1, 9).tolist():
        gradient.setColorAt(share, viridis(share))
    painter.fillRect(box, gradient)


def colour_scale(painter: QPainter, bar: QRectF, top: str, middle: str, bottom: str) -> None:
    """Draw a tall colour bar, with three labels on its right."""
    colour_bar(painter, bar)
    for words, share in ((top, 0.0), (middle, 0.5), (bottom, 1.0)):
        x, y = bar.right() + look.px(4), bar.top() + share * bar.height()
        text(painter, x, y, words, "small", "muted", anchor=(0, share))
