"""The world's rules as a table of p(s′ | s, a) and r(s, a, s′), starting at the chosen cell."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QWheelEvent

from sim.records.grid import ACTIONS
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import Role, look
from ui.labs.grid.display import ARROWS, GridView, MoveResult, select


class TransitionsView(GridView):
    title = "Transitions"
    subtitle = "chances and rewards"

    def rows(self) -> Iterator[tuple[int, int, list[MoveResult]]]:
        """Each state and action with its outcomes, starting at the chosen cell."""
        states = np.flatnonzero(self.display.replay.valued)
        for state in np.roll(states, -np.searchsorted(states, self.state.chosen_cell)).tolist():
            for action in range(len(ACTIONS)):
                yield state, action, self.display.outcomes(state, action)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        role: Role = "body" if area.width() > look.px(400) else "small"
        line, small = paint.text_height(role), paint.text_height("small")
        outcomes = max(len(found) for _, _, found in islice(self.rows(), 8))
        widest_name = "00 →  " if self.state.chosen_cell < 90 else "00000 →  "
        left = area.left() + paint.text_width(widest_name, role, bold=True)
        width = (area.right() - left) / outcomes
        two_lines = width < paint.text_width("100% to 000, pays −100", role)
        terse = width < paint.text_width("pays −100 ", role)
        row_height = (2 * line if two_lines else line) + look.px(4)
        count = max(4, int((area.height() - small) / row_height) // 4 * 4)  # 4 rows for each state
        height = (area.height() - small) / count
        heading = "Each action leads, with a chance, to a cell, and pays"
        if terse or paint.text_width(heading, "small") > area.width():
            heading = "Chance, next cell and reward"
        draw_note(painter, area.left(), area.top(), heading, "top left")
        for number, (state, action, found) in enumerate(islice(self.rows(), count)):
            band = QRectF(area.left(), area.top() + small + number * height, area.width(), height)
            y = band.center().y()
            paint.text(painter, band.left(), y, f"{state + 1} {ARROWS[action]}", role, bold=True)
            for column, outcome in enumerate(found[:outcomes]):
                box = QRectF(left + column * width, band.top() + 1, width - 3, height - 2)
                paint.panel(painter, box, look.colour("accent", 0.05 + 0.2 * outcome.chance), 4)
                chance, cell = paint.number(outcome.chance, "%", digits=2), outcome.next_state + 1
                reward = paint.number(outcome.reward)
                parts = f"{chance} to {cell}", f"pays {reward}"
                if terse:
                    parts = chance, f"{cell}, {reward}"
                x = box.center().x()
                lines = parts if two_lines else (", ".join(parts),)
                for index, words in enumerate(lines):
                    at = y + (index - (len(lines) - 1) / 2) * min(line, height / 2) * 0.92
                    paint.text(painter, x, at, words, role, anchor=(0.5, 0.5), room=box.width())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.ready() and event.angleDelta().y():
            states = np.flatnonzero(self.display.replay.valued)
            index = np.searchsorted(states, self.state.chosen_cell) + (
                1 if event.angleDelta().y() < 0 else -1
            )
            select(self.run, int(states[index % len(states)]))


VIEW = TransitionsView
