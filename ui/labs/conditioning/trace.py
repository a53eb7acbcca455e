"""A trial's TD errors as bars, under the spikes of a neuron that follows them."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api import Array, Floats
from app.text.numbers import decimals
from sim.records.conditioning import CUE_STEP, STEPS, TICK, Recording, juice_step
from ui.kit import paint
from ui.kit.axes import Axes
from ui.kit.notes import draw_note, draw_title
from ui.kit.theme import look

RESTING_RATE = 7.0  # spikes a second when there is no error
BURST_RATE = 50.0  # the spikes a second that an error of 1 adds
BINS = 20  # how many chances the neuron has to spike in each step


def spikes(errors: Floats, rows: int, seed: int) -> tuple[Array, Array]:
    """Each spike's time in steps, and its row. Similar errors give similar spikes."""
    chance = np.random.default_rng(seed).random((rows, STEPS * BINS))[:, : len(errors) * BINS]
    rates = np.repeat(RESTING_RATE + BURST_RATE * errors, BINS)
    row, moment = np.nonzero(chance < rates * TICK / BINS)
    return (moment + 0.5) / BINS, row + 0.5


def draw(
    painter: QPainter,
    box: QRectF,
    title: str,
    recording: Recording,
    due: int,
    largest: float,
    seed: int,
    upto: float = STEPS,
) -> None:
    """Draw the first `upto` steps of a trial. An error of `largest` fills the height."""
    paint.panel(painter, box)
    line, pad = paint.text_height("small"), look.px(8)
    left, top = box.left() + pad, box.top() + look.px(4)
    draw_title(painter, left, top, title, "top left", box.width() - pad)
    plot = QRectF(left, top + line + 2, box.width() - 2 * pad, box.height() - 2 * line - pad - 2)
    step, raster = plot.width() / STEPS, plot.height() * 0.36
    _draw_events(painter, plot, recording, due, upto)

    rows = max(3, min(14, int(raster / look.px(3.4))))
    times, row = spikes(recording.errors, rows, seed)
    painter.setPen(look.pixel_pen("text", max(1.0, min(look.px(2), step / 5)), ends="square"))
    if (past := times <= upto).any():
        across, down = times[past] * step, row[past] * raster / rows
        painter.drawPoints(paint.polygon(left + across, plot.top() + down))

    axes = Axes(plot.adjusted(0, raster + 4, 0, 0), (0, STEPS), (-largest, largest))
    errors = recording.errors[: int(np.ceil(upto))]
    painter.setPen(look.pen("muted", 1, 0.6))
    painter.drawLine(axes.point(0, 0), axes.point(STEPS, 0))
    for index, error in enumerate(errors.tolist()):
        colour = "champion" if error > 0 else "crowd"
        painter.fillRect(axes.bar(index, 0.9, error), look.colour(colour))
    half = axes.box.height() / 2
    for sign, prefix, colour in ((1, "+", "champion"), (-1, "", "crowd")):  # label both peaks
        if len(errors) and (peak := (sign * errors).max()) >= 0.05 * largest:
            words = prefix + decimals(sign * peak)
            x, width = axes.x(int((sign * errors).argmax())), paint.text_width(words, "small", True)
            x = x + step + 2 if x + step + width < box.right() - 2 else max(left, x - width - 2)
            y = axes.y(0) - sign * min(half - line / 2, half * peak / largest + line / 2)
            draw_note(painter, x, y, words, "left", colour, bold=True)
    if upto < STEPS:
        paint.grid_lines(painter, plot, axes.x(upto), [], look.pen("accent", 1.5))


def _draw_events(
    painter: QPainter, plot: QRectF, recording: Recording, due: int, upto: float
) -> None:
    """Shade and name the step of the cue, and the step at which the juice is due."""
    juice = "juice" if recording.juice else "no juice"
    events = [(due, "juice due" if upto <= due else juice)]
    if recording.cue:
        events.insert(0, (CUE_STEP, "cue"))
    width, taken = plot.width() / STEPS, plot.left()
    for step, name in events:
        came = name in ("cue", "juice")
        if step == due and recording.cue and plot.width() > look.px(250):
            name += f", {paint.number((due - CUE_STEP) * TICK, 's')} later"
        x = plot.left() + step * width
        band = QRectF(x, plot.top(), width * 0.9, plot.height())
        painter.fillRect(band, look.colour("#f0c64a", 0.3) if came else look.colour("muted", 0.12))
        room = paint.text_width(name, "small")
        start = min(max(band.center().x() - room / 2, taken), plot.right() - room)
        taken = draw_note(painter, start, plot.bottom(), name, "top left").right() + look.px(6)


def draw_time_axis(painter: QPainter, plot: QRectF, delay: float) -> None:
    """Name the cue and the juice under a plot that has a column for each step."""
    due = juice_step(delay)
    apart = (due - CUE_STEP) * plot.width() / STEPS > paint.text_width("juice", "small") * 1.2
    for step, name, side in ((CUE_STEP, "cue", 1.0), (due, "juice", 0.0)):
        x, y = plot.left() + (step + 0.5) * plot.width() / STEPS, plot.bottom() + look.px(4)
        painter.setPen(look.pen("muted"))
        paint.lines(painter, [x, plot.bottom(), x, y])
        paint.text(painter, x, y, name, "small", "muted", anchor=(0.5 if apart else side, 0))
