"""The market's stage: a training year beside the unseen year, with prices above wealth."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from algorithms.api import Floats
from sim.records.market import FUTURES, YEAR, Account, Trades
from ui.kit import paint
from ui.kit.axes import Axes
from ui.kit.notes import draw_note, draw_title
from ui.kit.theme import look
from ui.labs.stage import Key, ReplayStage


def signed(share: float) -> str:
    return f"{round(100 * share):+,}%".replace("-", "−").replace("+0%", "0%")


def log_axes(box: QRectF, days: int, *series: Floats) -> Axes:
    """Axes with days across and a logarithmic scale that holds every series with a margin."""
    values = np.concatenate(series)
    margin = max(1.025, (values.max() / values.min()) ** 0.08)
    return Axes(box, (0, days), (values.min() / margin, values.max() * margin), log_y=True)


def draw_daily(painter: QPainter, axes: Axes, values: Floats, pen: QPen, first: int = 0) -> None:
    """Draw a curve that has a value for each day, starting at day `first`."""
    axes.draw_curve(painter, first + np.arange(len(values)), values, pen)


class YearChart:
    """One year's chart. It is drawn once, and the stage then uncovers its curves day by day."""

    def __init__(self, box: QRectF, account: Account, title: str, colour: str) -> None:
        self.box, self.account, self.title, self.colour = box, account, title, colour
        self.inner = inner = paint.inset(box, look.px(10), look.px(6))
        line, chart = paint.text_height("small"), account.chart
        left = inner.left() + paint.text_width("+100%", "small") + look.px(4)
        height = inner.height() - 2 * line - look.px(14)
        above = QRectF(left, inner.top() + line + look.px(6), inner.right() - left, height * 0.62)
        below = QRectF(left, inner.bottom() - height * 0.38, above.width(), height * 0.38)
        self.lower = chart.lower.clip(chart.prices.min() / 2)
        self.prices = log_axes(above, YEAR, chart.prices, chart.upper, self.lower)
        self.wealth = log_axes(below, YEAR, account.wealth, account.buy_and_hold)

    def draw_axes(self, painter: QPainter) -> None:
        """Draw the background, the title and the scales. Wealth is labelled as a gain or loss."""
        inner, line = self.inner, paint.text_height("small")
        paint.panel(painter, self.box, self.colour)
        draw_title(painter, inner.left(), inner.top(), self.title, "top left", inner.width())
        for axes, zero, label in ((self.prices, 0, paint.number), (self.wealth, 1, signed)):
            low, high = axes.y_range
            ticks = paint.ticks(low - zero, high - zero, min(4, axes.box.height() / line / 1.4))
            labels = {tick + zero: label(tick) for tick in ticks}
            axes.draw_y_grid(painter, labels)
            axes.draw_y_labels(painter, labels, look.px(5), inset=line / 3)

    def draw_curves(self, painter: QPainter) -> None:
        """Draw the whole year's bands, prices, trades and wealth."""
        account, chart, axes = self.account, self.account.chart, self.prices
        for colour in (look.colour("card", 0.8), look.colour("crowd", 0.16)):
            axes.draw_band(painter, np.arange(YEAR + 1), chart.upper, self.lower, colour)
        for band in (chart.upper, chart.average, self.lower):
            draw_daily(painter, axes, band, QPen(look.colour("crowd", 0.6), 0))
        draw_daily(painter, axes, chart.prices, look.pen("text", 1))
        holding = look.pen("champion", 2.5 if axes.box.width() > look.px(300) else 1.8)
        switches = np.flatnonzero(np.diff(account.holding, prepend=False, append=False))
        for bought, sold in switches.reshape(-1, 2).tolist():
            draw_daily(painter, axes, chart.prices[bought : sold + 1], holding, bought)
        if len(switches) <= axes.box.width() / look.px(7):  # more marks would hide the price
            for number, day in enumerate(switches[switches < len(account.holding)].tolist()):
                _draw_trade(painter, axes.point(day, chart.prices[day]), buying=number % 2 == 0)
        draw_daily(painter, self.wealth, account.buy_and_hold, look.pen("muted", 1.2))
        draw_daily(painter, self.wealth, account.wealth, look.pen("champion", 2.5))

    def draw_today(self, painter: QPainter, day: int) -> None:
        """Mark the day's price, and write what the trader and buy-and-hold have gained so far."""
        account = self.account
        at = self.prices.point(day, account.chart.prices[day])
        paint.mark(painter, at, "dot", "text", look.px(7))
        x, y = self.inner.left(), self.wealth.box.top() - paint.text_height("small") * 0.65
        for name, colour, weight, values in (
            ("Trader", "champion", 2.5, account.wealth),
            ("Buy-and-hold", "muted", 1.2, account.buy_and_hold),
        ):
            painter.setPen(look.pen(colour, weight))
            paint.lines(painter, [x, y, x + look.px(10), y])
            x += look.px(14)
            words, room = f"{name} {signed(values[day] - 1)}", self.box.right() - x
            draw_note(painter, x, y, words, "left", colour, bold=True, room=room)
            x += paint.text_width(f"{name} +100%", "small", bold=True) + look.px(4)


def _draw_trade(painter: QPainter, at: QPointF, buying: bool) -> None:
    """Draw a triangle that points up at a purchase, or down at a sale."""
    size = look.px(4) * (1 if buying else -1)
    tip = at + QPointF(0, size)
    paint.fill_with(painter, "good" if buying else "bad")
    painter.drawPolygon([tip, tip + QPointF(size, 2 * size), tip + QPointF(-size, 2 * size)])


class MarketStage(ReplayStage[Trades]):
    """Reveals both years a day at a time, as the trader saw them."""

    def prepare(self) -> None:
        self.cached.clear()

    def headline(self) -> list[tuple[str, str]]:
        years = "Years traded", f"{self.shown.moment.round:,}"
        future = f"Lead in {FUTURES} futures", signed(self.replay.edge)
        return [years, future, ("Lead in the past", signed(self.replay.past_edge))]

    def shortcuts(self) -> dict[str, Key]:
        return {
            "Up": Key("Hold shares for a day yourself", lambda: self.run.move(1)),
            "Down": Key("Hold cash for a day yourself", lambda: self.run.move(0)),
        }

    def draw(self, painter: QPainter, area: QRectF) -> None:
        trades, free = self.replay, self.below_headline(area)
        days = trades.days(self.run.time) if self.shown.steps else YEAR
        strip = QRectF(free.left(), free.bottom() - look.px(36), free.width(), look.px(36))
        roomy = free.height() > look.px(300)
        charts = self._year_charts(free.adjusted(0, 0, 0, -look.px(50)) if roomy else free)

        def draw_axes(sheet: QPainter) -> None:
            for chart in charts:
                chart.draw_axes(sheet)
            if roomy:
                self._draw_timeline(sheet, strip)

        self.cached["axes"].show(painter, free, self.run.pace, draw_axes)
        for chart in charts:
            day, known = min(days, len(chart.account.holding)), QRectF(chart.box)
            known.setRight(chart.prices.x(day) if day < YEAR else known.right())
            painter.save()
            painter.setClipRect(known.toAlignedRect())
            self.cached[chart.title].show(painter, chart.box, self.run.pace, chart.draw_curves)
            painter.restore()
            chart.draw_today(painter, day)

    def _year_charts(self, free: QRectF) -> list[YearChart]:
        """Charts of both years or, on a narrow stage, of the year that matters at this pace."""
        training, test = self.replay.training, self.replay.test
        years = [
            (training, f"Training: year {training.year + 1} of {test.year}, exploring", "well"),
            (test, "Test: an unseen future, greedy", "tip"),
        ]
        if free.width() < look.px(530):
            years = years[:1] if self.run.pace == "hand" else years[1:]
        gap = look.px(12)
        stride = (free.width() + gap) / len(years)
        box = QRectF(free.left(), free.top(), stride - gap, free.height())
        return [YearChart(box.translated(n * stride, 0), *year) for n, year in enumerate(years)]

    def _draw_timeline(self, painter: QPainter, strip: QRectF) -> None:
        """Draw the prices of every year, and highlight the two years that are charted."""
        trades = self.replay
        prices = np.append(trades.timeline[:, :-1], trades.timeline[-1, -1])
        axes = log_axes(strip, len(prices) - 1, prices)
        for account, colour in ((trades.training, "well"), (trades.test, "tip")):
            start, end = axes.x(account.year * YEAR), axes.x((account.year + 1) * YEAR)
            painter.setPen(look.colour("border"))
            painter.setBrush(look.colour(colour))
            painter.drawRect(QRectF(start, strip.top(), end - start, strip.height()))
        draw_daily(painter, axes, prices, QPen(look.colour("muted"), 0))
        paint.pill(painter, axes.x(trades.test.year * YEAR), strip.top(), "Today")


STAGE = MarketStage
