"""A cell's Bellman backup: the expectation that a planner takes, beside a learner's sample."""

import random

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from app.text.numbers import adding_up
from sim.records.grid import ACTIONS
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import Role, look
from ui.labs.grid.display import ARROWS, GridView, MoveResult, select
from ui.run.handle import RunHandle


class BackupView(GridView):
    title = "Bellman backup"

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.rng = random.Random(0)
        self.draws = [self.rng.random()]  # a number from 0 to 1 for each sample of this action
        self.sampled: tuple[int, int] | None = None
        self.action_buttons: list[QRectF] = []
        self.sample_button = QRectF()
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def caption(self) -> str:
        return f"cell {self.state.chosen_cell + 1}, {ACTIONS[self.action]}"

    @property
    def action(self) -> int:
        """The action that was clicked, or else the one with the best backup."""
        chosen = self.state.action
        return int(np.argmax(self.expectations())) if chosen is None else chosen

    def worth(self, outcome: MoveResult) -> float:
        """V(s′), from the exact values if the stage is showing them."""
        values = self.display.exact.values if self.state.layer == "exact" else self.display.values
        return 0.0 if outcome.ends else float(values[outcome.next_state])

    def target(self, outcome: MoveResult) -> float:
        """r + γ V(s′)"""
        return outcome.reward + self.display.table.gamma * self.worth(outcome)

    def expectations(self) -> list[float]:
        """Each action's target, averaged over its outcomes."""
        cell = self.state.chosen_cell
        outcomes = [self.display.outcomes(cell, action) for action in range(len(ACTIONS))]
        return [sum(one.chance * self.target(one) for one in found) for found in outcomes]

    def samples(self) -> list[MoveResult]:
        """The outcomes drawn so far, the newest last."""
        key = self.state.chosen_cell, self.action
        if key != self.sampled:
            self.sampled, self.draws = key, self.draws[-1:]
        outcomes = self.display.outcomes(*key)
        edges = np.cumsum([outcome.chance for outcome in outcomes])[:-1]
        return [outcomes[index] for index in np.searchsorted(edges, self.draws).tolist()]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        role: Role = "body" if area.width() > look.px(340) else "small"
        line, gap = paint.text_height(role), look.px(4)
        spare = min(look.px(9), max(0.0, area.height() - 7 * line - 4 * gap) / 7)
        buttons = QRectF(area.left(), area.top(), area.width(), line + gap + spare)
        totals = QRectF(area)
        totals.setTop(area.bottom() - 2 * line - gap - spare)
        rows = QRectF(buttons.bottomLeft(), totals.topRight()).adjusted(0, gap / 2, 0, -gap / 2)
        self._draw_action_buttons(painter, buttons, role)
        self._draw_rows(painter, rows, role)
        self._draw_totals(painter, totals)

    def _draw_action_buttons(self, painter: QPainter, box: QRectF, role: Role) -> None:
        width, chosen = box.width() / 4, self.action
        self.action_buttons = []
        for action, value in enumerate(self.expectations()):
            button = QRectF(box.left() + action * width + 1, box.top(), width - 2, box.height())
            self.action_buttons.append(button)
            lit, room = action == chosen, button.width()
            words = f"{ARROWS[action]} {_figure(value if abs(value) >= 5e-4 else 0)}"
            paint.panel(painter, button, "accent" if lit else "well", radius=6)
            ink = "on_accent" if lit else "text"
            paint.centred_text(painter, button.center(), words, role, ink, bold=lit, room=room)

    def _draw_rows(self, painter: QPainter, box: QRectF, role: Role) -> None:
        outcomes = self.display.outcomes(self.state.chosen_cell, self.action)
        height, room = box.height() / 4, box.width() * 0.48
        rights = [box.left() + box.width() * share for share in (0.17, 0.3, 0.79, 0.985)]
        rights[0] = max(rights[0], box.left() + paint.text_width("chance", "small"))
        y = box.top() + 0.5 * height
        for x, words in zip(rights, ("chance", "to", "r + γ × value", "target"), strict=True):
            draw_note(painter, x, y, words, "right", room=room)
        if len(outcomes) == 1:
            words = "The outcome is certain, so one sample is exact."
            paint.paragraph(painter, box.adjusted(0, 2 * height, 0, 0), words, "small")
        sampled = self.samples()[-1]
        for number, outcome in enumerate(outcomes, start=1):
            y = box.top() + (number + 0.5) * height
            if outcome == sampled:
                band = QRectF(box.left(), y - height / 2, box.width(), height)
                paint.panel(painter, band, look.colour("champion", 0.14), radius=5)
            written, target = working(outcome.reward, self.display.table.gamma, self.worth(outcome))
            if paint.text_width(written, role) > room:
                written = written.replace(" ", "")
            chance, cell = paint.number(outcome.chance, "%", digits=2), str(outcome.next_state + 1)
            for x, words in zip(rights, (chance, cell, written, target), strict=True):
                bold = outcome == sampled and x == rights[-1]
                paint.text(painter, x, y, words, role, bold=bold, anchor=(1, 0.5), room=room)

    def _draw_totals(self, painter: QPainter, box: QRectF) -> None:
        targets = [self.target(outcome) for outcome in self.samples()]
        label = "One sample (click)"
        if len(targets) > 1:
            label = f"Mean of {len(targets)}: {_figure(sum(targets) / len(targets))}"
        left = QRectF(box.left(), box.top(), box.width() * 0.45 - 2, box.height())
        self.sample_button = QRectF(box)
        self.sample_button.setLeft(left.right() + 4)
        for half, name, value, colour in (
            (left, "Expectation", self.expectations()[self.action], "accent"),
            (self.sample_button, label, targets[-1], "champion"),
        ):
            paint.panel(painter, half, look.colour(colour, 0.12), radius=6)
            x, y = half.center().x(), half.center().y() - 1
            draw_note(painter, x, y, name, "bottom", colour, room=half.width())
            paint.text(
                painter, x, y, _figure(value), "title", colour, bold=True, anchor=(0.5, 0.05)
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for action, button in enumerate(self.action_buttons):
            if button.contains(event.position()):
                select(self.run, self.state.cell, action)
        if self.sample_button.contains(event.position()):
            self.draws.append(self.rng.random())
            self.update()


def working(reward: float, gamma: float, worth: float) -> tuple[str, str]:
    """r + γ × V(s′) with its numbers, and the target that they give."""
    target = reward + gamma * worth
    found = adding_up(lambda r, g, v: r + g * v, (reward, gamma, worth), target, _figure)
    if found is None:
        return "", _figure(target)
    figures, result = found
    return "{} + {} × {}".format(*figures), result


def _figure(value: float, extra: int = 0) -> str:
    return paint.number(value if abs(value) > 1e-9 else 0.0, digits=3 + extra)


VIEW = BackupView
