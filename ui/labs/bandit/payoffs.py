"""Above each machine: its latest payoffs, the estimate and, once revealed, the truth."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from app.text.numbers import decimals
from sim.records.bandit import BanditMoment
from ui.kit import paint
from ui.kit.motion import ease
from ui.kit.theme import look

DOTS = 40
"""The most payoffs drawn for one arm."""
Height = Callable[[Any], Any]


def draw_axis(painter: QPainter, box: QRectF, casino: BanditMoment) -> None:
    """The payoffs' scale, to the left of the columns' box."""
    for tick, y in _ticks(box, casino):
        x = box.left() - look.px(4)
        paint.text(painter, x, y, paint.number(tick), "small", "muted", anchor=(1, 0.5))


def draw_column(
    painter: QPainter, column: QRectF, casino: BanditMoment, arm: int, spin: float
) -> None:
    """One arm. `spin` is how far the last pull's animation has got."""
    paint.panel(painter, column, "tip" if casino.last and casino.last.arm == arm else "well", 6)
    for tick, y in _ticks(column, casino):
        line = QRectF(column.left(), round(y), column.width(), 1)
        painter.fillRect(line, look.colour("border" if tick == 0 else "grid"))
    height = _height(column, casino)
    if casino.settings["revealed"]:
        _draw_truth(painter, column, casino, arm, height)
    _draw_belief(painter, column, casino, arm, height, spin)


def appearance(casino: BanditMoment, arm: int) -> Hashable:
    """All that an arm's column shows, apart from the last pull."""
    choice, means = casino.choice, casino.means
    bonus = None if choice.bonuses is None else choice.bonuses[arm]
    truth = casino.settings["revealed"] and (means[arm], means.max(), casino.settings["noise"])
    paid = casino.recent_rewards[casino.recent_arms == arm][-DOTS:].tobytes()
    return _span(casino), truth, choice.estimates[arm], choice.pulls[arm], bonus, paid


def _height(box: QRectF, casino: BanditMoment) -> Height:
    low, high = _span(casino)
    return lambda value: (
        box.bottom() - (np.clip(value, low, high) - low) / (high - low) * box.height()
    )


def _ticks(box: QRectF, casino: BanditMoment) -> list[tuple[float, float]]:
    most = min(8, box.height() / paint.text_height("small") / 1.1)
    ticks = paint.ticks(*_span(casino), most)
    return list(zip(ticks, _height(box, casino)(ticks).tolist(), strict=True))


def _span(casino: BanditMoment) -> tuple[float, float]:
    """While the means are hidden, the scale must not depend on them."""
    known = casino.choice.estimates
    if casino.settings["kind"] == "win-or-lose":
        return min(0, known.min()) - 0.15, max(1, known.max()) + 0.15
    if casino.settings["revealed"]:
        known = np.append(known, casino.means)
    reach = max(2.5 + 1.25 * casino.settings["noise"], np.ceil(abs(known).max()) + 0.5)
    return -reach, reach


def _half_width(column: QRectF) -> float:
    return min(column.width() * 0.42, look.px(56))


def _level(
    painter: QPainter, column: QRectF, y: float, value: float, *, true: bool, above: bool
) -> None:
    """A line across a column: a true mean's is dashed and labelled at the left."""
    x, half, colour = column.center().x(), _half_width(column), "champion" if true else "crowd"
    painter.setPen(look.pen(colour, 2 if true else 3, dashed=true))
    painter.drawLine(QPointF(x - half, y), QPointF(x + half, y))
    line = paint.text_height("small")
    if (
        paint.text_width("−0.00", "small", True) < column.width() * 0.9
        and column.height() > 3 * line
    ):
        above = y - line > column.top() and (above or y + line > column.bottom())
        edge = x + (-1 if true else 1) * min(column.width() / 2 - 2, half + look.px(14))
        anchor = not true, above
        paint.text(painter, edge, y, decimals(value), "small", colour, bold=True, anchor=anchor)


def _draw_truth(
    painter: QPainter, column: QRectF, casino: BanditMoment, arm: int, height: Height
) -> None:
    x, half, mean = column.center().x(), _half_width(column), casino.means[arm]
    shade = look.colour("champion", 0.24)
    if casino.settings["kind"] == "win-or-lose":
        thick = min(look.px(9), column.height() * 0.1)
        for payoff, chance in ((1, mean), (0, 1 - mean)):
            bar = QRectF(x - half * chance, height(payoff) - thick, 2 * half * chance, 2 * thick)
            paint.panel(painter, bar, shade, 3)
    else:
        spread = np.linspace(-3, 3, 31)
        across = 0.8 * half * np.exp(-(spread**2) / 2)
        y = height(mean + casino.settings["noise"] * spread)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shade)
        painter.drawPolygon(paint.polygon(np.r_[x + across, x - across[::-1]], np.r_[y, y[::-1]]))
    _level(
        painter, column, height(mean), mean, true=True, above=mean > casino.choice.estimates[arm]
    )
    if mean == casino.means.max():
        star = column.topLeft() + QPointF(look.px(11), look.px(11))
        paint.mark(painter, star, "star", "champion", look.px(15))


def _draw_belief(
    painter: QPainter, column: QRectF, casino: BanditMoment, arm: int, height: Height, spin: float
) -> None:
    choice, last, middle = casino.choice, casino.last, column.center().x()
    paid = casino.recent_rewards[casino.recent_arms == arm][-DOTS:]
    ordinal = choice.pulls[arm] - np.arange(len(paid))[::-1]
    x = middle + (((ordinal * 0.618 + 0.882) % 1) - 0.5) * _half_width(column) * 0.8
    estimate, newest = choice.estimates[arm], last is not None and last.arm == arm
    settled = len(paid) - newest
    paint.dots(painter, x[:settled], height(paid[:settled]), "muted", 5, 0.5)
    if last and newest:
        estimate = last.old + ease(spin) * (last.new - last.old)
    if choice.bonuses is not None and choice.pulls[arm]:
        top = QPointF(middle, height(estimate + choice.bonuses[arm]))
        paint.arrow(painter, QPointF(middle, height(estimate)), top, "good")
    above = not casino.settings["revealed"] or choice.estimates[arm] >= casino.means[arm]
    _level(painter, column, height(estimate), estimate, true=False, above=above)
    if last and newest:  # the coin flies up from the machine
        y = column.bottom() + ease(spin) * (height(last.reward) - column.bottom())
        painter.setPen(look.pen("text", 1.5))
        painter.setBrush(look.colour("#f0c64a"))
        painter.drawEllipse(QPointF(x[-1], y), look.px(5), look.px(5))
