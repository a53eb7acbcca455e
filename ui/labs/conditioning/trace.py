"""A trial's TD errors as bars, under the spikes of a neuron that follows them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api import Array, Floats
from app.text.numbers import decimals
from sim.records.conditioning import CUE_STEP, STEPS, TICK, Recording
from ui.kit import paint
from ui.kit.theme import look

RESTING_RATE, BURST_RATE = 7.0, 50.0
"""Spikes a second: with no error, and added by an error of 1."""
BINS = 20
"""Chances to spike in each step."""


def spikes(errors: Floats, rows: int, seed: int) -> tuple[Array, Array]:
    """Each spike's time in steps, and its row. A small change of error moves few of them."""
    dice = np.random.default_rng(seed).random((rows, STEPS * BINS))[:, : len(errors) * BINS]
    rates = np.repeat(RESTING_RATE + BURST_RATE * errors, BINS)
    row, moment = np.nonzero(dice < rates * TICK / BINS)
    return (moment + 0.5) / BINS, row + 0.5


def draw(
    painter: QPainter,
    box: QRectF,
    title: str,
    recording: Recording,
    due: int,
    reach: float,
    seed: int,
    upto: float = STEPS,
) -> None:
    """`reach` is the error that fills the height, and `upto` the steps that have happened."""
    paint.panel(painter, box)
    line, pad = paint.text_height("small"), look.px(8)
    left, top = box.left() + pad, box.top() + look.px(4)
    paint.text(painter, left, top, title, "small", bold=True, anchor=(0, 0), room=box.width() - pad)
    plot = QRectF(left, top + line + 2, box.width() - 2 * pad, box.height() - 2 * line - pad - 2)
    step, raster = plot.width() / STEPS, plot.height() * 0.36
    _draw_events(painter, plot, recording, due, upto)

    rows = max(3, min(14, int(raster / look.px(3.4))))
    times, row = spikes(recording.errors, rows, seed)
    painter.setPen(look.pixel_pen("text", max(1.0, min(look.px(2), step / 5)), ends="square"))
    if (past := times <= upto).any():
        across, down = times[past] * step, row[past] * raster / rows
        painter.drawPoints(paint.polygon(left + across, plot.top() + down))

    half = (plot.height() - raster) / 2 - 2
    zero = plot.bottom() - half
    painter.setPen(look.pen("muted", 1, 0.6))
    painter.drawLine(QPointF(left, zero), QPointF(plot.right(), zero))
    errors = recording.errors[: int(np.ceil(upto))]
    for index, error in enumerate(errors.tolist()):
        bar = QRectF(left + index * step, zero, step * 0.9, -half * error / reach).normalized()
        painter.fillRect(bar, look.colour("champion" if error > 0 else "crowd"))
    for sign, colour in ((1, "champion"), (-1, "crowd")):
        if len(errors) and (peak := (sign * errors).max()) >= 0.05 * reach:
            words = "+" * (sign > 0) + decimals(sign * peak)
            x, width = (
                left + int((sign * errors).argmax()) * step,
                paint.text_width(words, "small", True),
            )
            x = x + step + 2 if x + step + width < box.right() - 2 else max(left, x - width - 2)
            y = zero - sign * min(half - line / 2, half * peak / reach + line / 2)
            paint.text(painter, x, y, words, "small", colour, bold=True)
    if upto < STEPS:
        painter.setPen(look.pen("accent", 1.5))
        x = left + upto * step
        painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))


def _draw_events(
    painter: QPainter, plot: QRectF, recording: Recording, due: int, upto: float
) -> None:
    juice = "juice due" if upto <= due else "juice" if recording.juice else "no juice"
    events = [(CUE_STEP, "cue", True)] * recording.cue + [(due, juice, juice == "juice")]
    width, taken = plot.width() / STEPS, plot.left()
    for step, name, came in events:
        if step == due and recording.cue and plot.width() > look.px(250):
            name += f", {paint.number((due - CUE_STEP) * TICK, 's')} later"
        x = plot.left() + step * width
        band = QRectF(x, plot.top(), width * 0.9, plot.height())
        painter.fillRect(band, look.colour("#f0c64a", 0.3) if came else look.colour("muted", 0.12))
        room = paint.text_width(name, "small")
        start = min(max(band.center().x() - room / 2, taken), plot.right() - room)
        label = paint.text(painter, start, plot.bottom(), name, "small", "muted", anchor=(0, 0))
        taken = label.right() + look.px(6)
