"""The column above each machine: its latest payoffs, its estimate and its true mean."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from app.text.numbers import decimals
from sim.records.bandit import BanditMoment
from ui.kit import paint
from ui.kit.axes import Axes, numbered
from ui.kit.motion import ease
from ui.kit.theme import look

DOTS = 40  # the most payoffs drawn for one arm


def draw_axis(painter: QPainter, box: QRectF, bandit: BanditMoment) -> None:
    """Label the scale of payoffs, to the left of the box that holds the columns."""
    axes = Axes(box, y_range=_span(bandit))
    axes.draw_y_labels(painter, numbered(_ticks(axes)), look.px(4))


def draw_column(
    painter: QPainter, column: QRectF, bandit: BanditMoment, arm: int, spin: float
) -> None:
    """Draw one arm's column. `spin` is how far the last pull's animation has got."""
    axes = Axes(column, y_range=_span(bandit))
    paint.panel(painter, column, "tip" if bandit.last and bandit.last.arm == arm else "well", 6)
    axes.draw_y_grid(painter, _ticks(axes), zero="border")
    if bandit.settings["revealed"]:
        _draw_truth(painter, axes, bandit, arm)
    _draw_estimate(painter, axes, bandit, arm, spin)


def appearance(bandit: BanditMoment, arm: int) -> Hashable:
    """Everything that an arm's column shows except the last pull, as a key for its `Layer`."""
    choice, means = bandit.choice, bandit.means
    bonus = None if choice.bonuses is None else choice.bonuses[arm]
    truth = bandit.settings["revealed"] and (means[arm], means.max(), bandit.settings["noise"])
    paid = bandit.recent_rewards[bandit.recent_arms == arm][-DOTS:].tobytes()
    return _span(bandit), truth, choice.estimates[arm], choice.pulls[arm], bonus, paid


def _height(axes: Axes, payoff: ArrayLike) -> Any:
    """The y of a payoff, or of an array of them. A payoff beyond the scale lies at its end."""
    return axes.y(np.clip(payoff, *axes.y_range))


def _ticks(axes: Axes) -> list[float]:
    return axes.y_ticks(max(axes.box.height() / 8, 1.1 * paint.text_height("small")))


def _span(bandit: BanditMoment) -> tuple[float, float]:
    """The ends of the scale. While the true means are hidden, it must not depend on them."""
    known = bandit.choice.estimates
    if bandit.settings["kind"] == "win-or-lose":
        return min(0, known.min()) - 0.15, max(1, known.max()) + 0.15
    if bandit.settings["revealed"]:
        known = np.append(known, bandit.means)
    reach = max(2.5 + 1.25 * bandit.settings["noise"], np.ceil(abs(known).max()) + 0.5)
    return -reach, reach


def _half_width(column: QRectF) -> float:
    return min(column.width() * 0.42, look.px(56))


def _draw_level(painter: QPainter, axes: Axes, value: float, *, true: bool, above: bool) -> None:
    """Draw a labelled line at an estimate or, dashed and labelled at the left, at a true mean."""
    column, line = axes.box, paint.text_height("small")
    x, y, half = column.center().x(), _height(axes, value), _half_width(column)
    colour = "champion" if true else "crowd"
    painter.setPen(look.pen(colour, 2 if true else 3, dashed=true))
    painter.drawLine(QPointF(x - half, y), QPointF(x + half, y))
    wide = paint.text_width("−0.00", "small", True) < column.width() * 0.9
    if wide and column.height() > 3 * line:
        above = y - line > column.top() and (above or y + line > column.bottom())
        edge = x + (-1 if true else 1) * min(column.width() / 2 - 2, half + look.px(14))
        anchor = (0 if true else 1, 1 if above else 0)
        paint.text(painter, edge, y, decimals(value), "small", colour, bold=True, anchor=anchor)


def _draw_truth(painter: QPainter, axes: Axes, bandit: BanditMoment, arm: int) -> None:
    """Draw the arm's true distribution of payoffs and its mean. The best arm gets a star."""
    column = axes.box
    x, half, mean = column.center().x(), _half_width(column), bandit.means[arm]
    shade = look.colour("champion", 0.24)
    if bandit.settings["kind"] == "win-or-lose":
        thick = min(look.px(9), column.height() * 0.1)
        for payoff, chance in ((1, mean), (0, 1 - mean)):
            left, top = x - half * chance, _height(axes, payoff) - thick
            paint.panel(painter, QRectF(left, top, 2 * half * chance, 2 * thick), shade, 3)
    else:
        spread = np.linspace(-3, 3, 31)
        across = 0.8 * half * np.exp(-(spread**2) / 2)
        y = _height(axes, mean + bandit.settings["noise"] * spread)
        paint.fill_with(painter, shade)
        painter.drawPolygon(paint.polygon(np.r_[x + across, x - across[::-1]], np.r_[y, y[::-1]]))
    _draw_level(painter, axes, mean, true=True, above=mean > bandit.choice.estimates[arm])
    if mean == bandit.means.max():
        star = column.topLeft() + QPointF(look.px(11), look.px(11))
        paint.mark(painter, star, "star", "champion", look.px(15))


def _draw_estimate(
    painter: QPainter, axes: Axes, bandit: BanditMoment, arm: int, spin: float
) -> None:
    """Draw the arm's latest payoffs, its estimate, and UCB's bonus if there is one."""
    column, choice, middle = axes.box, bandit.choice, axes.box.center().x()
    last = bandit.last if bandit.last and bandit.last.arm == arm else None
    paid = bandit.recent_rewards[bandit.recent_arms == arm][-DOTS:]
    ordinal = choice.pulls[arm] - np.arange(len(paid))[::-1]
    x = middle + (((ordinal * 0.618 + 0.882) % 1) - 0.5) * _half_width(column) * 0.8
    settled = len(paid) - 1 if last else len(paid)
    paint.dots(painter, x[:settled], _height(axes, paid[:settled]), "muted", 5, 0.5)
    estimate = last.old + ease(spin) * (last.new - last.old) if last else choice.estimates[arm]
    if choice.bonuses is not None and choice.pulls[arm]:
        top = QPointF(middle, _height(axes, estimate + choice.bonuses[arm]))
        paint.arrow(painter, QPointF(middle, _height(axes, estimate)), top, "good")
    above = not bandit.settings["revealed"] or choice.estimates[arm] >= bandit.means[arm]
    _draw_level(painter, axes, estimate, true=False, above=above)
    if last:  # the coin flies up from the machine
        y = column.bottom() + ease(spin) * (_height(axes, last.reward) - column.bottom())
        painter.setPen(look.pen("text", 1.5))
        painter.setBrush(look.colour("#f0c64a"))
        painter.drawEllipse(QPointF(x[-1], y), look.px(5), look.px(5))
