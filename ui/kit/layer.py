"""Caches drawing that is too slow to repeat at every repaint in an image."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter

from ui.kit.theme import look

Grow = Callable[[QPainter, int, int], None]  # draws the parts numbered from start up to stop


def keeps_vectors(painter: QPainter) -> bool:
    """Whether the painter is writing an SVG, which should get shapes and not a cached image."""
    return painter.paintEngine().type() != QPaintEngine.Type.Raster


def density_of(painter: QPainter) -> float:
    """The number of device pixels in one of the painter's pixels."""
    return abs(painter.deviceTransform().m11())


def blank(pixels: QSize, density: float) -> QImage:
    """A transparent image to paint on."""
    image = QImage(pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(Qt.GlobalColor.transparent)
    return image


class Layer:
    """A cached picture, which is drawn again when its key, its box or the look changes."""

    def __init__(self) -> None:
        self._image = QImage()
        self._key: Hashable = None
        self._drawn = 0

    def show(
        self, painter: QPainter, box: QRectF, key: Hashable, draw: Callable[[QPainter], None]
    ) -> None:
        """Paint a picture, calling `draw` only if the cached one is out of date."""
        self.grow(painter, box, key, 1, lambda sheet, _start, _stop: draw(sheet))

    def grow(self, painter: QPainter, box: QRectF, key: Hashable, parts: int, draw: Grow) -> None:
        """Paint a picture that is built up in parts. `draw` is called only for the new parts."""
        if box.isEmpty():  # the layout has left no room for the picture
            return
        if keeps_vectors(painter):
            draw(painter, 0, parts)
            return
        margin = look.px(20)
        frame = box.toAlignedRect().adjusted(-margin, -margin, margin, margin)
        density = density_of(painter)
        key = key, box.getRect(), density, look.theme, look.scale, look.presenting
        if key != self._key or parts < self._drawn:
            self._image = blank(frame.size() * density, density)
            self._key, self._drawn = key, 0
        if parts > self._drawn:
            with QPainter(self._image) as sheet:
                sheet.setRenderHint(QPainter.RenderHint.Antialiasing)
                sheet.translate(-frame.topLeft())
                draw(sheet, self._drawn, parts)
            self._drawn = parts
        painter.drawImage(frame.topLeft(), self._image)
