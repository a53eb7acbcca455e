"""A cell's Bellman backup: the expectation that a planner takes, beside a learner's one sample."""

import random

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from app.text.numbers import adding_up
from sim.records.grid import ACTIONS
from ui.kit import paint
from ui.kit.theme import Role, look
from ui.labs.grid.display import ARROWS, MoveResult, select
from ui.labs.grid.views.base import GridView
from ui.run.handle import RunHandle


class BackupView(GridView):
    title = "Bellman backup"

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.rng = random.Random(0)
        self.luck = [self.rng.random()]
        """A number from 0 to 1 for each sample drawn of this action."""
        self.sampled: tuple[int, int] | None = None
        self.chips: list[QRectF] = []
        self.dice = QRectF()
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def caption(self) -> str:
        return f"cell {self.cell + 1}, {ACTIONS[self.action]}"

    @property
    def action(self) -> int:
        """The action that was clicked, or else the one with the best backup."""
        chosen = self.state.action
        return int(np.argmax(self.expectations())) if chosen is None else chosen

    def worth(self, outcome: MoveResult) -> float:
        """V(s′), from the exact values if the stage is showing them."""
        display, state = self.display, outcome.next_state
        if outcome.ends:
            return 0.0
        exact = self.state.layer == "exact"
        return float(display.exact.values[state] if exact else display.values[state])

    def target(self, outcome: MoveResult) -> float:
        """r + γ V(s′)"""
        return outcome.reward + self.display.table.gamma * self.worth(outcome)

    def expectations(self) -> list[float]:
        """Each action's target, averaged over its outcomes."""
        return [
            sum(one.chance * self.target(one) for one in self.display.outcomes(self.cell, action))
            for action in range(len(ACTIONS))
        ]

    def samples(self) -> list[MoveResult]:
        """The outcomes drawn so far, the newest last."""
        key = self.cell, self.action
        if key != self.sampled:
            self.sampled, self.luck = key, self.luck[-1:]
        outcomes = self.display.outcomes(*key)
        edges = np.cumsum([outcome.chance for outcome in outcomes])[:-1]
        return [outcomes[index] for index in np.searchsorted(edges, self.luck).tolist()]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        role: Role = "body" if area.width() > look.px(340) else "small"
        line, gap = paint.text_height(role), look.px(4)
        spare = min(look.px(9), max(0.0, area.height() - 7 * line - 4 * gap) / 7)
        chips = QRectF(area.left(), area.top(), area.width(), line + gap + spare)
        totals = QRectF(area)
        totals.setTop(area.bottom() - 2 * line - gap - spare)
        rows = QRectF(chips.bottomLeft(), totals.topRight()).adjusted(0, gap / 2, 0, -gap / 2)
        self._draw_chips(painter, chips, role)
        self._draw_rows(painter, rows, role)
        self._draw_totals(painter, totals)

    def _draw_chips(self, painter: QPainter, box: QRectF, role: Role) -> None:
        width, chosen = box.width() / 4, self.action
        self.chips = [
            QRectF(box.left() + n * width + 1, box.top(), width - 2, box.height()) for n in range(4)
        ]
        for action, (chip, value) in enumerate(zip(self.chips, self.expectations(), strict=True)):
            paint.panel(painter, chip, "accent" if action == chosen else "well", radius=6)
            paint.text(
                painter,
                chip.center().x(),
                chip.center().y(),
                f"{ARROWS[action]} {_figure(value if abs(value) >= 5e-4 else 0)}",
                role,
                "on_accent" if action == chosen else "text",
                bold=action == chosen,
                anchor=(0.5, 0.5),
                room=chip.width(),
            )

    def _draw_rows(self, painter: QPainter, box: QRectF, role: Role) -> None:
        drawn, gamma, height = self.samples()[-1], self.display.table.gamma, box.height() / 4
        ends = [box.left() + box.width() * share for share in (0.17, 0.3, 0.79, 0.985)]
        ends[0] = max(ends[0], box.left() + paint.text_width("chance", "small"))
        heading = "chance", "to", "r + γ × value", "target"
        rows: list[tuple[MoveResult | None, tuple[str, ...]]] = [(None, heading)]
        for one in self.display.outcomes(self.cell, self.action):
            chance, cell = paint.number(one.chance, "%", digits=2), str(one.next_state + 1)
            written, target = working(one.reward, gamma, self.worth(one))
            if paint.text_width(written, role) > box.width() * 0.48:
                written = written.replace(" ", "")
            rows.append((one, (chance, cell, written, target)))
        if len(rows) == 2:
            rest = box.adjusted(0, 2 * height, 0, 0)
            paint.paragraph(
                painter, rest, "The outcome is certain, so one sample is exact.", "small"
            )
        for number, (outcome, words) in enumerate(rows):
            y = box.top() + (number + 0.5) * height
            if outcome == drawn:
                band = QRectF(box.left(), y - height / 2, box.width(), height)
                paint.panel(painter, band, look.colour("champion", 0.14), radius=5)
            for x, part in zip(ends, words, strict=True):
                paint.text(
                    painter,
                    x,
                    y,
                    part,
                    role if outcome else "small",
                    "text" if outcome else "muted",
                    bold=outcome == drawn and x == ends[-1],
                    anchor=(1, 0.5),
                    room=box.width() * 0.48,
                )

    def _draw_totals(self, painter: QPainter, box: QRectF) -> None:
        targets = [self.target(outcome) for outcome in self.samples()]
        sample = _figure(targets[-1])
        label = "One sample (click)"
        if len(targets) > 1:
            label = f"Mean of {len(targets)}: {_figure(sum(targets) / len(targets))}"
        left = QRectF(box.left(), box.top(), box.width() * 0.45 - 2, box.height())
        self.dice = QRectF(box)
        self.dice.setLeft(left.right() + 4)
        for half, name, value, colour in (
            (left, "Expectation", _figure(self.expectations()[self.action]), "accent"),
            (self.dice, label, sample, "champion"),
        ):
            paint.panel(painter, half, look.colour(colour, 0.12), radius=6)
            x, y = half.center().x(), half.center().y() - 1
            paint.text(painter, x, y, name, "small", colour, anchor=(0.5, 1), room=half.width())
            paint.text(painter, x, y, value, "title", colour, bold=True, anchor=(0.5, 0.05))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for action, chip in enumerate(self.chips):
            if chip.contains(event.position()):
                select(self.run, self.state.cell, action)
        if self.dice.contains(event.position()):
            self.luck.append(self.rng.random())
            self.update()


def working(reward: float, gamma: float, worth: float) -> tuple[str, str]:
    """r + γ × V(s′) with its numbers, and the target that they give."""
    target = reward + gamma * worth
    found = adding_up(lambda r, g, v: r + g * v, (reward, gamma, worth), target, _figure)
    if found is None:
        return "", _figure(target)
    (paid, rate, ahead), result = found
    return f"{paid} + {rate} × {ahead}", result


def _figure(value: float, extra: int = 0) -> str:
    return paint.number(value if abs(value) > 1e-9 else 0.0, digits=3 + extra)


VIEW = BackupView
