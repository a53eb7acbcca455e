"""A widget that paints a run: the base of stages and insight views."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.run.frames import Frame
from ui.kit import paint
from ui.kit.theme import look
from ui.run.handle import RunHandle


class Canvas(QWidget):
    """All drawing goes through `draw`, so the screen, PNG, SVG and GIF look the same."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__()
        self.run = run
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        run.view_changed.connect(self.update)
        look.changed.connect(self.update)

    @property
    def latest(self) -> Frame:
        """The newest frame, which always exists when `draw` is called."""
        assert self.run.latest is not None
        return self.run.latest

    def ready(self) -> bool:
        """Whether there is anything to draw yet."""
        return self.run.latest is not None and self.run.latest.request is not None

    def draw(self, painter: QPainter, area: QRectF) -> None:
        """Paint within `area`, with antialiasing on. Take colours and sizes from `look`."""
        raise NotImplementedError

    def compose(self, painter: QPainter, area: QRectF) -> None:
        """Paint the whole widget."""
        if self.ready():
            painter.save()
            self.draw(painter, area)
            painter.restore()
        else:
            waiting = self.run.playing or self.run.latest is None or self.run.latest.request
            paint.paragraph(painter, area, "Starting…" if waiting else "Press Play or Step")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.compose(painter, QRectF(self.rect()))
