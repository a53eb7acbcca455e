"""The market's stage: a training year beside the unseen year, with prices above wealth."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from algorithms.api import Array, Floats
from sim.records.market import FUTURES, YEAR, Account, Trades
from ui.kit import paint
from ui.kit.layer import Layer
from ui.kit.theme import look
from ui.labs.stage import Key, Stage
from ui.run.handle import RunHandle


def signed(share: float) -> str:
    """A gain or a loss, in whole per cent."""
    return f"{round(100 * share):+,}%".replace("-", "−").replace("+0%", "0%")


@dataclass(frozen=True)
class Plot:
    """A box with days across it and a logarithmic scale up it."""

    box: QRectF
    low: float
    high: float
    days: int = YEAR

    @classmethod
    def fitting(cls, box: QRectF, *series: Floats, days: int = YEAR) -> "Plot":
        """One that holds all of these values, with a margin."""
        values = np.concatenate(series)
        margin = max(1.025, (values.max() / values.min()) ** 0.08)
        return cls(box, values.min() / margin, values.max() * margin, days)

    def x(self, day: ArrayLike) -> Array:
        """Where days lie."""
        share: Array = np.divide(day, self.days)
        return self.box.left() + share * self.box.width()

    def y(self, value: ArrayLike) -> Array:
        """Where values lie."""
        share: Array = np.log(np.divide(value, self.low)) / math.log(self.high / self.low)
        return self.box.bottom() - share * self.box.height()

    def line(self, painter: QPainter, values: Floats, pen: QPen, first: int = 0) -> None:
        """Draw a value a day. Separate strokes paint far faster than one wide, jagged path."""
        if len(values) > 1:
            x, y = self.x(first + np.arange(len(values))), self.y(values)
            painter.setPen(pen)
            painter.drawLines(paint.polygon(x.repeat(2)[1:-1], y.repeat(2)[1:-1]).toList())


class Pane:
    """One year: prices above, wealth below. Its curves are drawn once and uncovered day by day."""

    def __init__(self, box: QRectF, account: Account, title: str, colour: str) -> None:
        self.box, self.account, self.title, self.colour = box, account, title, colour
        self.inner = inner = box.adjusted(look.px(10), look.px(6), -look.px(10), -look.px(6))
        line, chart = paint.text_height("small"), account.chart
        left = inner.left() + paint.text_width("+100%", "small") + look.px(4)
        height = inner.height() - 2 * line - look.px(14)
        above = QRectF(left, inner.top() + line + look.px(6), inner.right() - left, height * 0.62)
        below = QRectF(left, inner.bottom() - height * 0.38, above.width(), height * 0.38)
        self.lower = chart.lower.clip(chart.prices.min() / 2)
        self.prices = Plot.fitting(above, chart.prices, chart.upper, self.lower)
        self.wealth = Plot.fitting(below, account.wealth, account.buy_and_hold)

    def draw_axes(self, painter: QPainter) -> None:
        """All that does not move."""
        inner, line = self.inner, paint.text_height("small")
        paint.panel(painter, self.box, self.colour)
        paint.text(
            painter,
            inner.left(),
            inner.top(),
            self.title,
            "small",
            bold=True,
            anchor=(0, 0),
            room=inner.width(),
        )
        for plot in (self.prices, self.wealth):
            box, start = plot.box, float(plot is self.wealth)
            for tick in paint.ticks(
                plot.low - start, plot.high - start, min(4, box.height() / line / 1.4)
            ):
                y, words = (
                    float(plot.y(tick + start)),
                    signed(tick) if start else paint.number(tick),
                )
                painter.fillRect(QRectF(box.left(), round(y), box.width(), 1), look.colour("grid"))
                y = min(max(y, box.top() + line / 3), box.bottom() - line / 3)
                x = box.left() - look.px(5)
                paint.text(painter, x, y, words, "small", "muted", anchor=(1, 0.5))

    def draw_curves(self, painter: QPainter) -> None:
        """The whole year."""
        account, chart, plot = self.account, self.account.chart, self.prices
        x, edges = plot.x(np.arange(YEAR + 1)), np.append(chart.upper, self.lower[::-1])
        painter.setPen(Qt.PenStyle.NoPen)
        for colour in (look.colour("card", 0.8), look.colour("crowd", 0.16)):
            painter.setBrush(colour)
            painter.drawPolygon(paint.polygon(np.append(x, x[::-1]), plot.y(edges)))
        for band in (chart.upper, chart.average, self.lower):
            plot.line(painter, band, QPen(look.colour("crowd", 0.6), 0))
        plot.line(painter, chart.prices, look.pen("text", 1))
        weight = 2.5 if plot.box.width() > look.px(300) else 1.8
        switches = np.flatnonzero(np.diff(account.holding, prepend=False, append=False))
        for bought, sold in switches.reshape(-1, 2).tolist():
            plot.line(
                painter, chart.prices[bought : sold + 1], look.pen("champion", weight), bought
            )
        if len(switches) <= plot.box.width() / look.px(7):  # any more would hide the price
            for number, day in enumerate(switches[switches < len(account.holding)].tolist()):
                at = QPointF(float(x[day]), float(plot.y(chart.prices[day])))
                _triangle(painter, at, buying=number % 2 == 0)
        self.wealth.line(painter, account.buy_and_hold, look.pen("muted", 1.2))
        self.wealth.line(painter, account.wealth, look.pen("champion", 2.5))

    def draw_today(self, painter: QPainter, day: int) -> None:
        """The price and the two results so far."""
        account = self.account
        at = QPointF(float(self.prices.x(day)), float(self.prices.y(account.chart.prices[day])))
        paint.mark(painter, at, "dot", "text", look.px(7))
        x, y = self.inner.left(), self.wealth.box.top() - paint.text_height("small") * 0.65
        for name, colour, weight, values in (
            ("Trader", "champion", 2.5, account.wealth),
            ("Buy-and-hold", "muted", 1.2, account.buy_and_hold),
        ):
            painter.setPen(look.pen(colour, weight))
            painter.drawLine(QPointF(x, y), QPointF(x + look.px(10), y))
            x += look.px(14)
            words, room = f"{name} {signed(values[day] - 1)}", self.box.right() - x
            paint.text(painter, x, y, words, "small", colour, bold=True, room=room)
            x += paint.text_width(f"{name} +100%", "small", bold=True) + look.px(4)


class MarketStage(Stage):
    """Both years unfold a day at a time, as the trader met them."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self._axes, self._curves = Layer(), (Layer(), Layer())
        self._replays = 0

    @property
    def trades(self) -> Trades:
        """The replay."""
        assert isinstance(self.run.replay, Trades)
        return self.run.replay

    def prepare(self) -> None:
        self._replays += 1

    def headline(self) -> list[tuple[str, str]]:
        return [
            ("Years traded", f"{self.shown.moment.round:,}"),
            (f"Lead in {FUTURES} futures", signed(self.trades.edge)),
            ("Lead in the past", signed(self.trades.past_edge)),
        ]

    def shortcuts(self) -> dict[str, Key]:
        return {
            "Up": Key("Hold shares for a day yourself", lambda: self.run.move(1)),
            "Down": Key("Hold cash for a day yourself", lambda: self.run.move(0)),
        }

    def draw(self, painter: QPainter, area: QRectF) -> None:
        trades, free = self.trades, self.below_headline(area)
        days = trades.days(self.run.time) if self.shown.steps else YEAR
        strip = QRectF(free.left(), free.bottom() - look.px(36), free.width(), look.px(36))
        roomy = free.height() > look.px(300)
        panes = self._panes(free.adjusted(0, 0, 0, -look.px(50) * roomy))
        key = self._replays, self.run.pace

        def draw_axes(sheet: QPainter) -> None:
            for pane in panes:
                pane.draw_axes(sheet)
            if roomy:
                self._draw_timeline(sheet, strip)

        self._axes.show(painter, free, key, draw_axes)
        for pane, curves in zip(panes, self._curves, strict=False):
            day, known = min(days, len(pane.account.holding)), QRectF(pane.box)
            known.setRight(float(pane.prices.x(day)) if day < YEAR else known.right())
            painter.save()
            painter.setClipRect(known.toAlignedRect())
            curves.show(painter, pane.box, key, pane.draw_curves)
            painter.restore()
            pane.draw_today(painter, day)

    def _panes(self, free: QRectF) -> list[Pane]:
        """Both years, or where room is short the one that matters at this pace."""
        training, test = self.trades.training, self.trades.test
        years = [
            (training, f"Training: year {training.year + 1} of {test.year}, exploring", "well"),
            (test, "Test: an unseen future, greedy", "tip"),
        ]
        if free.width() < look.px(530):
            years = years[:1] if self.run.pace == "hand" else years[1:]
        gap = look.px(12)
        stride = (free.width() + gap) / len(years)
        box = QRectF(free.left(), free.top(), stride - gap, free.height())
        return [Pane(box.translated(n * stride, 0), *year) for n, year in enumerate(years)]

    def _draw_timeline(self, painter: QPainter, strip: QRectF) -> None:
        """All of the past and then the future, with the two years above picked out."""
        trades = self.trades
        prices = np.append(trades.timeline[:, :-1], trades.timeline[-1, -1])
        plot = Plot.fitting(strip, prices, days=len(prices) - 1)
        for account, colour in ((trades.training, "well"), (trades.test, "tip")):
            start, end = plot.x([account.year * YEAR, (account.year + 1) * YEAR]).tolist()
            painter.setPen(look.colour("border"))
            painter.setBrush(look.colour(colour))
            painter.drawRect(QRectF(start, strip.top(), end - start, strip.height()))
        plot.line(painter, prices, QPen(look.colour("muted"), 0))
        paint.pill(painter, float(plot.x(trades.test.year * YEAR)), strip.top(), "Today")


def _triangle(painter: QPainter, at: QPointF, buying: bool) -> None:
    """It points up at a purchase from below, and down at a sale from above."""
    size = look.px(4) * (1 if buying else -1)
    tip = at + QPointF(0, size)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(look.colour("good" if buying else "bad"))
    painter.drawPolygon([tip, tip + QPointF(size, 2 * size), tip + QPointF(-size, 2 * size)])


STAGE = MarketStage
