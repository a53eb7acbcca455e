"""A live pyqtgraph chart whose curves are labelled at their ends."""

import math
import re
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from algorithms.api import Floats
from ui.kit import paint
from ui.kit.curves import Line, Plot
from ui.kit.layer import density_of
from ui.kit.notes import draw_note
from ui.kit.theme import look


def count(value: float) -> str:
    """A count for an axis, such as `1,500`, `20k` or `3M`."""
    if value >= 1e6:
        return f"{value / 1e6:g}M"
    return f"{value / 1e3:g}k" if value >= 1e4 else f"{value:,.0f}"


def _label(line: Line) -> str:
    return f"{line.label} {line.y[-1]:.2f}" if line.aside else line.label


def _pen(line: Line) -> QPen:
    if line.label:
        pen = look.pen(line.colour, 1.5 if line.dashed else 2.4, dashed=line.dashed)
    else:  # a noisy line is slow to draw at any width but 0
        pen = look.pixel_pen(line.colour, 0, 0.25)
    pen.setCosmetic(True)
    return pen


class ChartView(pg.GraphicsView):  # type: ignore[misc]
    """pyqtgraph draws the curves. The axes and labels are painted with `paint`, as on a stage."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self.setAccessibleName("Chart")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # the axes are part of the background
        self.plot = Plot("")
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self._box.setFlag(self._box.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        self._box.disableAutoRange()
        self.addItem(self._box)
        self._curves: list[Any] = []
        self._widths: list[tuple[Any, float]] = []
        self._area = QRectF()
        self._x_range = self._y_range = (0.0, 1.0)
        self._ticks: list[tuple[float, str]] = []
        self._ends: list[tuple[float, Line]] = []
        look.changed.connect(self._arrange)

    def show_plot(self, plot: Plot) -> None:
        self.plot = plot
        self._arrange()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "_ends" in vars(self):  # pyqtgraph resizes itself while it is being built
            self._arrange()

    def _scaled(self, values: Floats) -> Floats:
        return np.log10(np.maximum(values, 1e-300)) if self.plot.log else values

    def _arrange(self) -> None:
        plot = self.plot
        self._fit_ranges()
        line_height = paint.text_height("small")
        named = [line for line in plot.lines if line.label and len(line.x)]
        left = max((paint.text_width(words, "small") for _, words in self._ticks), default=0)
        right = max((paint.text_width(_label(n), "small", True) for n in named), default=0)
        right = min(max(right, paint.text_width(plot.x_name, "small")), self.width() / 3)
        grain = look.px(12)  # margins change in steps this big, so the plot does not jitter
        self._area = QRectF(self.rect()).adjusted(
            (left // grain + 2) * grain,
            line_height * 0.7,
            -(right // grain + 2) * grain,
            -line_height - look.px(6),
        )
        self._box.setGeometry(self._area)
        self._box.setRange(xRange=self._x_range, yRange=self._y_range, padding=0)
        self._ends, self._widths = [], []
        while len(self._curves) < len(plot.lines):
            self._curves.append(pg.PlotCurveItem())
            self._box.addItem(self._curves[-1])
        for curve in self._curves[len(plot.lines) :]:
            curve.hide()
        low, high = self._y_range
        for curve, line in zip(self._curves, plot.lines, strict=False):
            y = low + line.y * (high - low) if line.aside else self._scaled(line.y)
            pen = _pen(line)
            curve.setSegmentedLineMode("off" if line.dashed or not line.label else "on")
            curve.setData(line.x, np.clip(y, low, high), pen=pen, antialias=True, connect="finite")
            curve.show()
            self._widths.append((curve, pen.widthF()))
            if line.label and np.isfinite(y).any():
                self._ends.append((self._pixel_y(y[np.isfinite(y)][-1]), line))
        self.viewport().update()

    def _fit_ranges(self) -> None:
        """Choose the range of each axis, and the ticks of the y axis."""
        plot = self.plot
        xs = [line.x for line in plot.lines if len(line.x)]
        first = min((float(x[0]) for x in xs), default=0.0)
        self._x_range = first, max([first + 4, *(float(x[-1]) for x in xs)])
        shown = [line.y for line in plot.lines if line.label and not line.aside]
        shown += [edge for band in plot.bands for edge in (band.low, band.high)]
        values = np.concatenate([np.empty(0), *shown])
        values = self._scaled(values[np.isfinite(values) & ((values > 0) | (not plot.log))])
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        if plot.floor is not None and low < plot.floor < high:
            low = plot.floor
        if not plot.log and 0 < low < high / 2:
            low = 0.0
        # The y range is never smaller than this, so tiny changes look flat.
        least = 0.02 if plot.log else max(abs(low), abs(high)) / 20
        if high - low < least:
            low, high = (low + high - least) / 2, (low + high + least) / 2
        if high - low < 1e-280:
            low, high = 0.0, 1.0
        margin = (high - low) * 0.04
        self._y_range = low - margin, high + margin
        most = max(2.0, self.height() / paint.text_height("small") / 2.2)
        if plot.log and high - low > 2:
            values = 10.0 ** np.array(paint.ticks(*self._y_range, most, whole=True))
        else:
            low, high = (10.0**end if plot.log else end for end in self._y_range)
            options = (paint.ticks(low, high, most * more) for more in (1, 1.5, 2.5))
            values = np.array(next((found for found in options if len(found) > 1), [low]))
        self._ticks = []
        gap = (self._y_range[1] - self._y_range[0]) / most / 1.8
        for at, value in zip(self._scaled(values).tolist(), values.tolist(), strict=True):
            if not self._ticks or at - self._ticks[-1][0] >= gap:
                words = paint.number(value, plot.unit, digits=6)
                self._ticks.append((at, re.sub(r"\.?0+e", "e", words)))  # 1.00e9 becomes 1e9

    def _pixel_y(self, y: float | Floats) -> Any:
        return np.interp(y, self._y_range, (self._area.bottom(), self._area.top()))

    def _pixel_x(self, x: float | Floats) -> Any:
        return np.interp(x, self._x_range, (self._area.left(), self._area.right()))

    def drawBackground(self, painter: QPainter, _: QRectF) -> None:
        area = self._area
        for curve, width in self._widths:  # cosmetic pens are measured in device pixels
            curve.opts["pen"].setWidthF(width * density_of(painter))
        painter.fillRect(self.rect(), look.colour("card"))
        if not self.plot.lines:
            paint.paragraph(painter, QRectF(self.rect()), "The curves appear as the run goes.")
            return
        for at, words in self._ticks:
            y = math.floor(self._pixel_y(at)) + 0.5
            painter.setPen(look.colour("grid"))
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
            draw_note(painter, area.left() - look.px(7), y, words, "right")
        below, name_left = area.bottom() + look.px(5), area.right() + look.px(10)
        most = area.width() / (paint.text_width(count(self._x_range[1]), "small") + look.px(44))
        for at in paint.ticks(*self._x_range, max(2, most), whole=True):
            x = self._pixel_x(at)
            if x + paint.text_width(count(at), "small") / 2 < name_left - look.px(7):
                draw_note(painter, x, below, count(at), "top")
        draw_note(painter, name_left, below, self.plot.x_name, "top left")
        for band in self.plot.bands:
            x, y = np.append(band.x, band.x[::-1]), np.append(band.low, band.high[::-1])
            x, y = x[np.isfinite(y)], self._scaled(y[np.isfinite(y)])
            paint.fill_with(painter, look.colour(band.colour, 0.17))
            painter.drawPolygon(paint.polygon(self._pixel_x(x), self._pixel_y(y)))

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        area, height = self._area, paint.text_height("small")
        self._draw_marks(painter, area, height)
        ends = sorted(self._ends, key=lambda end: end[0])
        rows = [row for row, _ in ends]
        for n in range(1, len(rows)):  # push labels apart: down, then back up from the bottom
            rows[n] = max(rows[n], rows[n - 1] + height)
        for n in reversed(range(len(rows))):
            rows[n] = min(rows[n], area.bottom() - height * (len(rows) - 0.7 - n))
        x = area.right() + look.px(10)
        room = self.width() - x
        for y, (row, line) in zip(rows, ends, strict=True):
            if not line.dashed:
                paint.dots(painter, [self._pixel_x(line.x[-1])], [row], line.colour, 6.5)
            draw_note(painter, x, y, _label(line), "left", line.colour, bold=True, room=room)

    def _draw_marks(self, painter: QPainter, area: QRectF, height: float) -> None:
        """Draw a line at the cursor, and a labelled line at each change. `height` is a label's."""
        free_until = math.inf  # labels are placed from right to left, and never overlap
        if self.plot.cursor is not None:
            x = self._pixel_x(self.plot.cursor)
            painter.setPen(look.pen("text", 1.5))
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        for at, words in sorted(self.plot.marks, reverse=True):
            x, width = self._pixel_x(at), paint.text_width(words, "small") + look.px(8)
            painter.setPen(look.pen("rival", 1.2, dashed=True))
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
            left = x + 2 if x + width < area.right() else max(area.left(), x - width - 2)
            if left + width < free_until:
                free_until = left
                box = QRectF(left, area.bottom() - height, width, height)
                paint.panel(painter, box, look.colour("card", 0.85), 3)
                draw_note(painter, left + look.px(4), box.center().y(), words, colour="rival")
