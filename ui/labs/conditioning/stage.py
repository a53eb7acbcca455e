"""A monkey, a cue and a drop of juice, beside the TD error drawn as a neuron's firing."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api.prediction import Prediction
from app.text.numbers import decimals
from sim.records.conditioning import CUE_STEP, STEPS, TICK, ConditioningReplay, Recording
from ui.kit import paint
from ui.kit.motion import ease
from ui.kit.sketch import placed
from ui.kit.theme import look
from ui.labs.conditioning import monkey, trace
from ui.labs.stage import ButtonStage, Key

WITHHOLD = "Withhold the juice"
LINGER = 3  # for how many steps the lamp stays lit, and the monkey's face shows an error


@dataclass
class ConditioningViewState:
    plain: bool = False  # whether to show only the animal, as Pavlov saw it, without the TD error


class ConditioningStage(ButtonStage[ConditioningReplay]):
    """If the view state is `plain`, it shows only the monkey and what the monkey expects."""

    wide = False

    @property
    def plain(self) -> bool:
        return self.run.view_state(ConditioningViewState).plain

    def elapsed(self) -> float:
        """How many of the trial's steps have been shown."""
        return min(self.run.time / TICK, len(self.replay.trial.errors))

    def expected(self) -> float:
        """The juice that is expected at this moment, worked back from the trial's errors.

        The learner's weights cannot give it, because the trial has already changed them.
        """
        prediction, trial = self.shown.insight, self.replay.trial
        assert isinstance(prediction, Prediction)
        values, steps = np.zeros(STEPS), len(trial.errors)
        if CUE_STEP < steps < STEPS:
            values[steps - 1] = prediction.weights[steps - 1 - CUE_STEP]
        for step in range(steps - 1, CUE_STEP, -1):
            reward = trial.juice if step == self.replay.due else 0
            values[step - 1] = reward + prediction.gamma * values[step] - trial.errors[step]
        return float(values[max(0, int(np.ceil(self.elapsed())) - 1)])

    def still_time(self) -> float:
        """A plain stage has no chart of the trial, so choose a moment when the lamp is lit."""
        return (CUE_STEP + 1.5) * TICK if self.plain else super().still_time()

    def headline(self) -> list[tuple[str, str]]:
        moment, errors = self.shown.moment, self.replay.trial.errors
        trial = "Trial", f"{max(1, moment.round + bool(moment.step)):,}"
        if self.plain:
            return [trial, ("Juice expected", decimals(self.expected()))]

        def at(step: int) -> str:
            return decimals(errors[step]) if self.elapsed() > step else "–"

        return [trial, ("Error at cue", at(CUE_STEP)), ("Error at juice", at(self.replay.due))]

    def shortcuts(self) -> dict[str, Key]:
        return {} if self.race_banner else {"W": Key(WITHHOLD, self.withhold)}

    def withhold(self) -> None:
        """Leave out the next drop, and show that trial at once."""
        self.run.command("world", "withhold", True)
        if self.run.pace == "hand":
            self.run.said.emit("The next drop will be withheld.")
        else:
            self.run.step()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        session, free, gap = self.replay, self.below_headline(area), look.px(8)
        free.setTop(free.top() + look.px(4))
        tests = {
            "Unexpected": session.unexpected,
            "Predicted": session.predicted,
            "Omitted": session.omitted,
        }
        recordings = *tests.values(), session.trial
        largest = max(abs(recording.errors).max(initial=1) for recording in recordings)
        if self.plain:
            self._draw_monkey(painter, free, largest)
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
        self._draw_monkey(painter, QRectF(upper.left(), upper.top(), side, upper.height()), largest)
        upper.setLeft(upper.left() + side + gap)
        if upper.width() > look.px(90):
            seed, now = 3 + self.shown.moment.round, self.elapsed()
            trace.draw(painter, upper, "This trial", session.trial, session.due, largest, seed, now)
        key = largest, session.due, session.predicted.errors.tobytes(), session.predicted.juice
        if lower.width() > 0:
            draw = partial(self._draw_tests, tests, lower, largest)
            self.cached["tests"].show(painter, lower, key, draw)

    def _draw_tests(
        self, tests: dict[str, Recording], area: QRectF, largest: float, painter: QPainter
    ) -> None:
        gap = look.px(8)
        width = (area.width() + gap) / len(tests)
        for number, (title, recording) in enumerate(tests.items()):
            box = QRectF(area.left() + number * width, area.top(), width - gap, area.height())
            if paint.text_width("Test: unexpected juice", "small", True) + 2 * gap < box.width():
                title = f"Test: {title.lower()} juice"
            trace.draw(painter, box, title, recording, self.replay.due, largest, number)

    def _draw_monkey(self, painter: QPainter, box: QRectF, largest: float) -> None:
        width = paint.text_width(WITHHOLD, "body", True) + look.px(20)
        corner = QPointF(box.center().x() + width / 2, box.bottom())
        if not (self.race_banner or self.plain):
            box.setBottom(self.button(painter, corner, WITHHOLD, self.withhold).top() - look.px(4))

        now, trial = self.elapsed(), self.replay.trial

        def lingering(step: int) -> float:
            return ease(LINGER - (now - step)) if now > step else 0.0

        felt = [error * lingering(step) for step, error in enumerate(trial.errors.tolist())]
        mood = min(1.0, max(-1.0, sum(felt) / largest)) if now < STEPS else 0.0
        drop = (now - self.replay.due + 0.6) / 2
        frame = monkey.WITH_THOUGHT if self.plain else monkey.ALONE
        scale = min(box.width() / frame.width(), box.height() / frame.height())
        x, y = box.center().x() - frame.center().x() * scale, box.bottom() - frame.bottom() * scale
        with placed(painter, x, y, scale):
            coming = trial.juice and 0 < drop < 1
            monkey.draw(painter, lingering(CUE_STEP), drop if coming else None, mood)
            if self.plain:
                monkey.draw_thought(painter, self.expected() / self.replay.predicted.juice)


STAGE = ConditioningStage
