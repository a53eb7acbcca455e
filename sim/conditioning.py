"""Classical conditioning: a cue, a wait, and a drop of juice, whatever the animal does.

The learner has one feature for each moment since the cue, and none before it, so it can time the
juice but never foresee the cue. After Schultz, Dayan and Montague (1997).
"""

import random
from typing import Any

import numpy as np

from algorithms.api import Environment, Floats, Insight, Spaces, State
from algorithms.api.prediction import Prediction
from algorithms.api.settings import InputError, Settings, live_fraction, live_number, setting
from sim.api import World
from sim.records import Episodes, ReplayRequest
from sim.records.conditioning import (
    CUE_STEP,
    STEPS,
    TICK,
    ConditioningReplay,
    Recording,
    juice_step,
)

FEATURES = np.eye(STEPS + 1, STEPS - CUE_STEP - 1, k=-CUE_STEP - 1)
"""The features before each step and after the last: all 0 until the cue, then one-hot."""
SOLVED_ACCURACY = 0.95


class ConditioningSettings(Settings):
    delay: float = live_number(
        2.0,
        "Delay before the juice",
        f"From the cue, to the nearest {TICK} s.",
        (0.4, 3.4),
        unit="s",
    )
    juice: float = live_number(1.0, "Size of the drop", "The reward, when it comes.", (0.1, 2))
    chance: float = live_fraction(1.0, "Chance of juice", "How often the cue is followed by juice.")
    extinction: bool = setting(
        False, "Extinction", "The cue goes on coming, but the juice stops.", live=True
    )
    extinction_after: int = live_number(
        0,
        "Not until after trial",
        "Juice still comes up to this trial.",
        (0, 500),
        only_if={"extinction": (True,)},
    )

    def chance_in(self, trial: int) -> float:
        """The chance of juice in a trial, counted from 1."""
        return 0.0 if self.extinction and trial > self.extinction_after else self.chance


class ConditioningEnvironment(Environment[Floats]):
    """An episode is one trial. The animal's only action is to wait."""

    STATE = ("rng", "trials", "withholding")
    COMMANDS = ("withhold",)
    spaces = Spaces(actions=1, features=FEATURES.shape[1], action_names=("Wait",))

    def __init__(self, settings: ConditioningSettings, rng: random.Random) -> None:
        self.settings, self.rng = settings, rng
        self.due = juice_step(settings.delay)
        self.trials = self.steps = 0
        self.withholding = False
        self.juice = 0.0

    def withhold(self, wanted: bool) -> None:
        """Leave out the next drop that is due."""
        if not isinstance(wanted, bool):
            raise InputError(f"Withholding the juice is true or false, not {wanted!r}.")
        self.withholding = wanted

    def reset(self) -> Floats:
        self.steps, self.juice = 0, 0.0
        return np.asarray(FEATURES[0])

    def step(self, action: int) -> tuple[Floats, float, bool, bool]:
        reward = 0.0
        if self.steps == self.due:
            lucky = self.rng.random() < self.settings.chance_in(self.trials + 1)
            reward = self.juice = self.settings.juice if lucky and not self.withholding else 0.0
            self.withholding = False
        self.steps += 1
        ended = self.steps == STEPS
        if ended:
            self.trials += 1
        return FEATURES[self.steps], reward, ended, False

    def tape(self) -> State:
        return {"steps": self.steps, "juice": self.juice}


class Conditioning(World[ConditioningSettings]):
    settings_type = ConditioningSettings

    def environment(self, rng: random.Random) -> ConditioningEnvironment:
        return ConditioningEnvironment(self.settings, rng)

    def test(self, prediction: Prediction, cue: bool, juice: float) -> Recording:
        """The prediction errors in a test trial, from which nothing is learned."""
        features = FEATURES[:-1] if cue else np.zeros_like(FEATURES[:-1])
        rewards = np.where(np.arange(STEPS) == juice_step(self.settings.delay), juice, 0.0)
        return Recording(cue, juice, prediction.errors_on(features, rewards))

    def replay(self, request: ReplayRequest) -> ConditioningReplay:
        assert isinstance(request, Episodes) and isinstance(request.insight, Prediction)
        prediction, drop = request.insight, self.settings.juice
        tape = request.tapes.get("current", {"steps": 0, "juice": 0.0})
        return ConditioningReplay(
            duration=TICK * STEPS,
            due=juice_step(self.settings.delay),
            trial=Recording(True, tape["juice"], prediction.latest[: tape["steps"]]),
            unexpected=self.test(prediction, cue=False, juice=drop),
            predicted=self.test(prediction, cue=True, juice=drop),
            omitted=self.test(prediction, cue=True, juice=0.0),
        )

    def insight_metrics(self, insight: Insight) -> dict[str, Any]:
        """`accuracy` is 1 minus the largest error of any prediction, measured in drops of juice."""
        assert isinstance(insight, Prediction)
        settings, due = self.settings, juice_step(self.settings.delay)
        chance = settings.chance_in(insight.episodes + 1)
        waits = due - CUE_STEP - 1 - np.arange(len(insight.weights))  # steps until the juice
        ideal = np.where(waits >= 0, chance * settings.juice * insight.gamma ** abs(waits), 0.0)
        accuracy = 1 - float(abs(insight.weights - ideal).max()) / settings.juice
        predicted = self.test(insight, cue=True, juice=settings.juice).errors
        return {
            "greedy_return": chance * settings.juice,
            "accuracy": accuracy,
            "solved": accuracy >= SOLVED_ACCURACY,
            "error_at_cue": float(predicted[CUE_STEP]),
            "error_at_juice": float(predicted[due]),
            "error_if_omitted": float(self.test(insight, cue=True, juice=0.0).errors[due]),
        }
