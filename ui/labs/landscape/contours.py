"""A patch of landscape as a contour map."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from algorithms.api import Floats
from sim.records.landscape import Patch
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.plane import Plane, some
from ui.kit.theme import look, mix

BANDS = 14


def levels(heights: Floats) -> Floats:
    """Rescale heights to run from 0 to 1, so that both plains and summits show their shape."""
    known = np.isfinite(heights)
    heights = np.where(known, heights, heights[known].min() if known.any() else 0.0)
    quantiles = np.sort(heights[::3, ::3], axis=None)
    quantiles = quantiles[some(len(quantiles), 100)]
    quantiles[[0, -1]] = heights.min(), heights.max()
    rank = np.interp(heights, quantiles, np.linspace(0, 1, len(quantiles)))
    linear = (heights - quantiles[0]) / (quantiles[-1] - quantiles[0] or 1)
    return np.asarray(0.45 * rank + 0.25 * rank**8 + 0.3 * linear)


def band_colour(band: int, line: bool = False) -> QColor:
    """The colour of a band or its edge: viridis, faded so that the population stands out."""
    strength = (0.55 if look.theme.dark else 0.5) + (0.28 if line else 0)
    return QColor(mix("card", paint.viridis(band / (BANDS - 1)).name(), strength))


def contour_image(heights: Floats, pixels: int) -> QImage:
    """A square image of bands of colour with a line between them, `pixels` wide."""
    fine = (levels(heights)[::-1] * 65535).astype(np.uint16)
    size = len(fine)
    coarse = QImage(fine.tobytes(), size, size, 2 * size, QImage.Format.Format_Grayscale16).copy()
    scaled = coarse.scaled(pixels, pixels, mode=Qt.TransformationMode.SmoothTransformation)
    scaled = scaled.convertToFormat(QImage.Format.Format_Grayscale16)
    smooth = np.frombuffer(scaled.constBits(), np.uint16).reshape(pixels, -1)[:, :pixels]
    bands = (smooth // (65535 // BANDS + 1)).astype(np.uint8)
    edges = np.zeros(bands.shape, np.uint8)
    edges[1:] |= bands[1:] != bands[:-1]
    edges[:, 1:] |= bands[:, 1:] != bands[:, :-1]
    colours = [band_colour(band, line).rgb() for line in (False, True) for band in range(BANDS)]
    data = np.array(colours, np.uint32).take(bands + BANDS * edges).tobytes()
    return QImage(data, pixels, pixels, QImage.Format.Format_RGB32).copy()


def draw_scale(painter: QPainter, room: QRectF) -> None:
    """Draw the key to the colours at the right of `room`, if it fits."""
    step, y = look.px(4), room.center().y() - 1
    if room.width() < paint.text_width("low high", "small") + BANDS * step + look.px(16):
        return
    high = draw_note(painter, room.right(), y, " high", "right")
    left = int(high.left()) - BANDS * step
    for band in range(BANDS):
        painter.fillRect(QRectF(left + band * step, y - step, step, 2 * step), band_colour(band))
    draw_note(painter, left, y, "low ", "right")


def draw_close_up_frame(plane: Plane, close: Patch) -> None:
    """Outline the part of the whole map that the close-up shows."""
    centre = plane.at([close.left + close.side / 2, close.bottom + close.side / 2])
    half = QPointF(1, 1) * max(close.side * plane.box.width() / 2, look.px(11))
    paint.outline_with(plane.painter, look.pen("text", 1, 0.7))
    plane.painter.drawRect(QRectF(centre - half, centre + half))
