"""A patch of landscape as a contour map."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage

from algorithms.api import Floats
from ui.kit import paint
from ui.kit.plane import some
from ui.kit.theme import look, mix

BANDS = 14


def levels(heights: Floats) -> Floats:
    """Heights from 0 to 1, spaced so that both plains and summits show their shape."""
    known = np.isfinite(heights)
    heights = np.where(known, heights, heights[known].min() if known.any() else 0.0)
    ladder = np.sort(heights[::3, ::3], axis=None)
    ladder = ladder[some(len(ladder), 100)]
    ladder[[0, -1]] = heights.min(), heights.max()
    rank = np.interp(heights, ladder, np.linspace(0, 1, len(ladder)))
    linear = (heights - ladder[0]) / (ladder[-1] - ladder[0] or 1)
    return np.asarray(0.45 * rank + 0.25 * rank**8 + 0.3 * linear)


def band_colour(share: float, line: bool = False) -> QColor:
    """Viridis, faded so that the population stands out on it."""
    strength = (0.55 if look.theme.dark else 0.5) + 0.28 * line
    return QColor(mix("card", paint.viridis(share).name(), strength))


def contour_image(heights: Floats, pixels: int) -> QImage:
    """Bands of colour with a line between them, `pixels` a side."""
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
    colours = [
        band_colour(b / (BANDS - 1), line).rgb() for line in (False, True) for b in range(BANDS)
    ]
    data = np.array(colours, np.uint32).take(bands + BANDS * edges).tobytes()
    return QImage(data, pixels, pixels, QImage.Format.Format_RGB32).copy()
