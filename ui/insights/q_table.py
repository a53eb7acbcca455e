"""A table of action values, as coloured cells with their numbers if those fit."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api import Array
from algorithms.api.tables import Plan, QTable
from ui.insights.base import PointedView
from ui.kit import paint
from ui.kit.fitted import fitted
from ui.kit.notes import draw_note
from ui.kit.theme import look

ALL_STATES = 128  # with more states than this, those never visited are left out
MOST_STATES = 1200  # at most this many states are shown, the most visited


@dataclass
class ShownTable:
    """A table that the stage wants shown in place of the newest, such as one before an update."""

    table: QTable | None = None


@dataclass(frozen=True)
class TableLayout:
    """The size and position of the cells. States run across, and wrap into bands like text."""

    left: float
    across: int  # the number of states in a band
    width: float
    height: float
    header: float
    pitch: float  # the distance from the top of one band to the top of the next


class QTableView(PointedView):
    title = "Q-table"

    @property
    def table(self) -> QTable:
        """The table that the stage wants shown, or else the learner's."""
        found = self.run.view_state(ShownTable).table or self.latest.insight
        assert isinstance(found, QTable)
        return found

    def caption(self) -> str:
        table = self.table
        if isinstance(table, Plan):
            return f"{len(table.values):,} states"
        return f"{int(table.visits.any(axis=1).sum()):,} of {len(table.values):,} states visited"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        table = self.table
        states = _states_to_show(table)
        values = table.values[states]
        known = (table.visits[states] > 0) | isinstance(table, Plan)
        if not known.all():  # the user must have typed any untried value that is not the median
            known |= values != np.median(values[~known])
        low, high = (values[known].min(), values[known].max()) if known.any() else (0.0, 0.0)
        shares = np.where(known, (values - low) / (high - low or 1), np.nan)
        best = table.chosen()[states] & known.any(axis=1, keepdims=True)

        footer = paint.text_height("small") + look.px(4)
        layout = _best_layout(area.adjusted(0, 0, 0, -footer), len(states), table.action_names)
        pointed = ""
        for band, first in enumerate(range(0, len(states), layout.across)):
            part = slice(first, first + layout.across)
            top = area.top() + band * layout.pitch + layout.header
            width = layout.width * len(states[part])
            box = QRectF(layout.left, top, width, layout.height * values.shape[1])
            painter.fillRect(box, look.colour("grid"))
            painter.drawImage(box, paint.heat_image(shares[part].T))
            _draw_headings(painter, box, layout, states[part], table.action_names)
            _draw_values(painter, box, layout, values[part], shares[part], best[part])
            if self.pointer and box.adjusted(0, 0, -0.01, -0.01).contains(self.pointer):
                state = states[part][int((self.pointer.x() - box.left()) / layout.width)]
                action = int((self.pointer.y() - box.top()) / layout.height)
                pointed = _describe_entry(table, state, action)
        y = area.bottom() - paint.text_height("small") / 2
        if pointed:
            draw_note(painter, area.left(), y, pointed, "left", "text", room=area.width())
        else:
            _draw_key(painter, area, y, (low, high), len(states), table)


def _states_to_show(table: QTable) -> Array:
    visits = table.visits.sum(axis=1)
    if len(visits) <= ALL_STATES or not visits.any():
        return np.arange(min(len(visits), MOST_STATES))
    states = np.flatnonzero(visits)
    return np.sort(states[np.argsort(-visits[states], kind="stable")[:MOST_STATES]])


def _best_layout(area: QRectF, states: int, names: tuple[str, ...]) -> TableLayout:
    """Choose the number of bands that makes the cells largest, preferring room for names."""
    line = paint.text_height("small")
    margin = max(paint.text_width(name, "small") for name in names) + look.px(6)
    options = []
    for bands in range(1, min(states, 16) + 1):
        pitch, across = area.height() / bands, math.ceil(states / bands)
        named = (pitch - line) / len(names) >= line * 0.85 and margin < area.width() / 3
        header = line if pitch > 3.5 * line else min(look.px(4), pitch / 4)
        left = margin if named else 0
        height = (pitch - header) / len(names)
        width = (area.width() - left) / across
        layout = TableLayout(area.left() + left, across, width, height, header, pitch)
        options.append((min(width / 1.8, height) * (1.6 if named else 1), -bands, layout))
    return max(options)[2]


def _draw_headings(
    painter: QPainter, box: QRectF, layout: TableLayout, states: Array, names: tuple[str, ...]
) -> None:
    line = paint.text_height("small")
    if layout.left > look.px(6) and layout.height >= line * 0.85:
        for row, name in enumerate(names):
            x, y = box.left() - look.px(6), box.top() + (row + 0.5) * layout.height
            draw_note(painter, x, y, name, "right")
    if layout.header >= line:
        widest = paint.text_width(str(states[-1] + 1), "small")
        for column in range(0, len(states), math.ceil((widest + look.px(10)) / layout.width)):
            x = max(box.left() + (column + 0.5) * layout.width, box.left() + widest / 2)
            if x + widest / 2 <= box.right():
                draw_note(painter, x, box.top(), str(states[column] + 1), "bottom")


def _draw_values(
    painter: QPainter, box: QRectF, layout: TableLayout, values: Array, shares: Array, best: Array
) -> None:
    """Write the values, each state's best in bold. If they do not fit, mark the best with a dot."""
    width, height = layout.width, layout.height
    x = box.left() + (np.arange(len(values)) + 0.5) * width
    y = box.top() + (np.arange(values.shape[1]) + 0.5) * height
    wide = width >= paint.text_width("−00", "small", bold=True) + 3
    if wide and height >= paint.text_height("small") * 0.85:
        for column, row in np.ndindex(len(x), len(y)):
            share, bold = shares.item(column, row), best.item(column, row)
            ink = look.colour("muted") if np.isnan(share) else paint.ink_on(paint.viridis(share))
            words = fitted(values.item(column, row), width - 3)
            draw_note(painter, x.item(column), y.item(row), words, "centre", ink, bold=bold)
    elif (size := min(width, height, look.px(12)) / look.scale) >= 4:
        columns, rows = np.nonzero(best)
        paint.dots(painter, x[columns], y[rows], "#000000", size * 0.62)
        paint.dots(painter, x[columns], y[rows], "#ffffff", size * 0.42)


def _describe_entry(table: QTable, state: int, action: int) -> str:
    value, tries = paint.number(table.values[state, action]), table.visits[state, action]
    said = f"State {state + 1:,}, {table.action_names[action]}: {value}"
    return said if isinstance(table, Plan) else f"{said} (tries: {tries:,})"


def _draw_key(
    painter: QPainter, area: QRectF, y: float, ends: tuple[float, float], shown: int, table: QTable
) -> None:
    gap = look.px(5)
    x = draw_note(painter, area.left(), y, paint.number(ends[0])).right()
    bar = QRectF(x + gap, y - look.px(4), look.px(44), look.px(8))
    paint.colour_bar(painter, bar)
    x = draw_note(painter, bar.right() + gap, y, paint.number(ends[1])).right()
    if isinstance(table, Plan):
        note = "a column a state" if shown == len(table.values) else f"the first {shown:,}"
    elif len(table.values) <= ALL_STATES or not table.visits.any():
        note = "grey: never tried"
    else:
        note = "visited states only" if shown < MOST_STATES else "the most visited"
    if paint.text_width(note, "small") < area.right() - x - gap:
        draw_note(painter, area.right(), y, note, "right")


VIEW = QTableView
