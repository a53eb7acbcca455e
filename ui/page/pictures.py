"""Pictures of any part of the window, as PNG, SVG or GIF."""

import math
from collections.abc import Generator, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QPoint, Qt
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from app.storage.atomic import replacing
from ui.kit.theme import look
from ui.run.session import Session

GIF_RATE = 20  # frames a second
GIF_SECONDS = 15  # a longer episode is speeded up to fit
GIF_WIDTH = 960


def image_of(widget: QWidget, zoom: float = 1.0) -> QImage:
    image = QImage(widget.size() * zoom, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(zoom)
    _render(widget, image)
    image.setDevicePixelRatio(1)
    return image


def encode(widget: QWidget, suffix: str, zoom: float = 1.0) -> bytes:
    """A widget's picture as the contents of an `.svg` file, or else of a `.png`."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setSize(widget.size())
        drawing.setViewBox(widget.rect())
        drawing.setResolution(widget.logicalDpiX())
        drawing.setTitle("Two Clocks")
        _render(widget, drawing)
    else:
        image_of(widget, zoom).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _render(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.fillRect(widget.rect(), look.colour("window"))
        widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)


def film(widget: QWidget, sessions: Sequence[Session]) -> Generator[tuple[float, QImage]]:
    """Yield the progress and a picture for each GIF frame. Stop the workspace's timer first."""
    lengths = [session.replay.duration if session.replay else 0.0 for session in sessions]
    count = math.ceil(min(max(lengths), GIF_SECONDS) * GIF_RATE) + 1
    before = [session.time for session in sessions]
    try:
        for number in range(count):
            for session, length in zip(sessions, lengths, strict=True):
                session.time = min(length, max(lengths) * number / max(1, count - 1))
            image = image_of(widget)
            if image.width() > GIF_WIDTH:
                image = image.scaledToWidth(GIF_WIDTH, Qt.TransformationMode.SmoothTransformation)
            yield (number + 1) / count, image.convertToFormat(QImage.Format.Format_RGB888)
    finally:
        for session, time in zip(sessions, before, strict=True):
            session.time = time


def write_gif(path: Path, frames: Sequence[QImage]) -> None:
    """Write frames as a looping GIF. They share one palette, which is many times faster."""
    from PIL import Image

    def to_pillow(frame: QImage) -> Image.Image:
        size, data = (frame.width(), frame.height()), bytes(frame.constBits())
        return Image.frombytes("RGB", size, data, "raw", "RGB", frame.bytesPerLine())

    places = 0, len(frames) * 2 // 5, len(frames) * 4 // 5, -1
    samples = [to_pillow(frames[place]) for place in places]
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for number, sample in enumerate(samples):
        sheet.paste(sample, (0, number * height))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    undithered = Image.Dither.NONE
    first, *rest = (to_pillow(each).quantize(palette=palette, dither=undithered) for each in frames)
    options = {"duration": [1000 // GIF_RATE] * len(rest) + [1000], "loop": 0, "optimize": False}
    with replacing(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, **options)
