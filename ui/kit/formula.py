"""Typeset mathematics. A formula takes about 20 ms, so paint changing numbers as plain text."""

import threading
from functools import lru_cache

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from ui.kit.theme import look

_SIZE = 24
_typesetting = threading.Lock()


@lru_cache(maxsize=256)
def typeset(latex: str) -> str:
    """Convert LaTeX to SVG. The result is cached, and any thread may call this."""
    with _typesetting:
        import ziamath

        ziamath.config.svg2 = False  # Qt reads only SVG 1
        return str(ziamath.Latex(latex, size=_SIZE, color="#010203").svg())


@lru_cache(maxsize=256)
def _renderer(latex: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(typeset(latex).replace("#010203", colour).encode()))


def formula_size(latex: str, size: float = 17, room: float | None = None) -> tuple[float, float]:
    """A formula's width and height with letters of `size`, shrunk if necessary to fit `room`."""
    box = _renderer(latex, look.theme.text).viewBoxF()
    scale = size * look.scale / _SIZE
    if room is not None:
        scale = min(scale, room / box.width())
    return box.width() * scale, box.height() * scale


def formula(
    painter: QPainter,
    x: float,
    y: float,
    latex: str,
    size: float = 17,
    *,
    anchor: tuple[float, float] = (0.0, 0.5),
    room: float | None = None,
) -> QRectF:
    """Draw LaTeX, anchored as `paint.text` is, and return its box."""
    width, height = formula_size(latex, size, room)
    box = QRectF(x - anchor[0] * width, y - anchor[1] * height, width, height)
    _renderer(latex, look.theme.text).render(painter, box)
    return box
