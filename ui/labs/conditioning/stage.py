"""A monkey, a cue and a drop of juice, beside the TD error drawn as a neuron's firing."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api import Floats
from algorithms.api.prediction import Prediction
from app.text.numbers import decimals
from sim.records.conditioning import CUE_STEP, STEPS, TICK, Recording, Session
from ui.kit import paint
from ui.kit.layer import Layer
from ui.kit.motion import ease
from ui.kit.sketch import placed
from ui.kit.theme import look
from ui.labs.buttons import ButtonStage
from ui.labs.conditioning import monkey, trace
from ui.labs.stage import Key
from ui.run.handle import RunHandle

WITHHOLD = "Withhold the juice"
LINGER = 3
"""Steps for which the lamp and the monkey's face outlast their cause."""


@dataclass
class ConditioningViewState:
    plain: bool = False
    """Whether to show only the animal, as Pavlov saw it, without the TD error."""


class ConditioningStage(ButtonStage):
    """With the note `plain`, it shows only the monkey and what it expects."""

    wide = False

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self._tests = Layer()

    @property
    def session(self) -> Session:
        assert isinstance(self.run.replay, Session)
        return self.run.replay

    def elapsed(self) -> float:
        """How many of the trial's steps have been shown."""
        return min(self.run.time / TICK, len(self.session.trial.errors))

    def expectations(self) -> Floats:
        """The juice that was expected after each step of this trial, worked back from its errors.

        The weights will not do, since the trial has already changed them.
        """
        prediction, trial = self.shown.insight, self.session.trial
        assert isinstance(prediction, Prediction)
        values, steps = np.zeros(STEPS), len(trial.errors)
        if CUE_STEP < steps < STEPS:
            values[steps - 1] = prediction.weights[steps - 1 - CUE_STEP]
        for step in range(steps - 1, CUE_STEP, -1):
            reward = trial.juice * (step == self.session.due)
            values[step - 1] = reward + prediction.gamma * values[step] - trial.errors[step]
        return values

    def expected(self) -> float:
        """The juice that is expected at this moment of the replay."""
        return float(self.expectations()[max(0, int(np.ceil(self.elapsed())) - 1)])

    def still_time(self) -> float:
        """The lamp lit, if there is no trace to show the whole trial."""
        return (
            (CUE_STEP + 1.5) * TICK
            if self.run.view_state(ConditioningViewState).plain
            else super().still_time()
        )

    def headline(self) -> list[tuple[str, str]]:
        moment, errors = self.shown.moment, self.session.trial.errors
        trial = "Trial", f"{max(1, moment.round + bool(moment.step)):,}"
        if self.run.view_state(ConditioningViewState).plain:
            return [trial, ("Juice expected", decimals(self.expected()))]

        def at(step: int) -> str:
            return decimals(errors[step]) if self.elapsed() > step else "–"

        return [trial, ("Error at cue", at(CUE_STEP)), ("Error at juice", at(self.session.due))]

    def shortcuts(self) -> dict[str, Key]:
        return {} if self.contender else {"W": Key(WITHHOLD, self.withhold)}

    def withhold(self) -> None:
        """Leave out the next drop, and show that trial at once."""
        self.run.command("world", "withhold", True)
        if self.run.pace == "hand":
            self.run.said.emit("The next drop will be withheld.")
        else:
            self.run.step()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        session, free, gap = self.session, self.below_headline(area), look.px(8)
        free.setTop(free.top() + look.px(4))
        tests = {
            "Unexpected": session.unexpected,
            "Predicted": session.predicted,
            "Omitted": session.omitted,
        }
        reach = max(abs(shown.errors).max(initial=1) for shown in (*tests.values(), session.trial))
        if self.run.view_state(ConditioningViewState).plain:
            self._draw_monkey(painter, free, reach)
            return
        upper, lower = QRectF(free), QRectF(free)
        stacked = free.height() > 13 * paint.text_height("small")
        if stacked:
            upper.setHeight(free.height() * 0.56)
            lower.setTop(upper.bottom() + gap)
        else:
            upper.setWidth(free.width() * (0.54 if free.width() > look.px(600) else 1))
            lower.setLeft(upper.right() + gap)
        share = 0.36 if stacked else 0.45
        side = max(upper.width() * share, paint.text_width(WITHHOLD, "body", True) + look.px(22))
        side = min(side, max(upper.height() * 1.3, look.px(170)))
        self._draw_monkey(painter, QRectF(upper.left(), upper.top(), side, upper.height()), reach)
        upper.setLeft(upper.left() + side + gap)
        if upper.width() > look.px(90):
            trace.draw(
                painter,
                upper,
                "This trial",
                session.trial,
                session.due,
                reach,
                3 + self.shown.moment.round,
                self.elapsed(),
            )
        key = reach, session.due, session.predicted.errors.tobytes(), session.predicted.juice
        if lower.width() > 0:
            self._tests.show(painter, lower, key, partial(self._draw_tests, tests, lower, reach))

    def _draw_tests(
        self, tests: dict[str, Recording], area: QRectF, reach: float, painter: QPainter
    ) -> None:
        gap = look.px(8)
        width = (area.width() + gap) / len(tests)
        for number, (title, recording) in enumerate(tests.items()):
            box = QRectF(area.left() + number * width, area.top(), width - gap, area.height())
            if paint.text_width("Test: unexpected juice", "small", True) + 2 * gap < box.width():
                title = f"Test: {title.lower()} juice"
            trace.draw(painter, box, title, recording, self.session.due, reach, number)

    def _draw_monkey(self, painter: QPainter, box: QRectF, reach: float) -> None:
        width = paint.text_width(WITHHOLD, "body", True) + look.px(20)
        corner = QPointF(box.center().x() + width / 2, box.bottom())
        plain = self.run.view_state(ConditioningViewState).plain
        if not (self.contender or plain):
            box.setBottom(self.button(painter, corner, WITHHOLD, self.withhold).top() - look.px(4))

        now, trial = self.elapsed(), self.session.trial

        def lingering(step: int) -> float:
            return ease(LINGER - (now - step)) if now > step else 0.0

        felt = [error * lingering(step) for step, error in enumerate(trial.errors.tolist())]
        mood = min(1.0, max(-1.0, sum(felt) / reach)) if now < STEPS else 0.0
        drop = (now - self.session.due + 0.6) / 2
        frame = monkey.WITH_THOUGHT if plain else monkey.ALONE
        scale = min(box.width() / frame.width(), box.height() / frame.height())
        x, y = box.center().x() - frame.center().x() * scale, box.bottom() - frame.bottom() * scale
        with placed(painter, x, y, scale):
            coming = trial.juice and 0 < drop < 1
            monkey.draw(painter, lingering(CUE_STEP), drop if coming else None, mood)
            if plain:
                monkey.draw_thought(painter, self.expected() / self.session.predicted.juice)


STAGE = ConditioningStage
