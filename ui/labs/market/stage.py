"""The market's stage: a training year beside the unseen year, with prices above wealth."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen

from sim.records.market import FUTURES, YEAR, Trades
from ui.kit import paint
from ui.kit.theme import look
from ui.labs.market.year_chart import YearChart, draw_daily, log_axes, signed
from ui.labs.stage import Key, ReplayStage


class MarketStage(ReplayStage[Trades]):
    """Both years are revealed a day at a time, as the trader saw them."""

    def prepare(self) -> None:
        self.cached.clear()

    def headline(self) -> list[tuple[str, str]]:
        return [
            ("Years traded", f"{self.shown.moment.round:,}"),
            (f"Lead in {FUTURES} futures", signed(self.replay.edge)),
            ("Lead in the past", signed(self.replay.past_edge)),
        ]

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
        key = self.run.pace

        def draw_axes(sheet: QPainter) -> None:
            for chart in charts:
                chart.draw_axes(sheet)
            if roomy:
                self._draw_timeline(sheet, strip)

        self.cached["axes"].show(painter, free, key, draw_axes)
        for chart in charts:
            day, known = min(days, len(chart.account.holding)), QRectF(chart.box)
            known.setRight(chart.prices.x(day) if day < YEAR else known.right())
            painter.save()
            painter.setClipRect(known.toAlignedRect())
            self.cached[chart.title].show(painter, chart.box, key, chart.draw_curves)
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
