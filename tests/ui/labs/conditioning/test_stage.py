"""The conditioning lab in the real window, worked with the mouse and the keys."""

import numpy as np
import pytest

from app.run import Budget
from sim.records.conditioning import CUE_STEP
from ui.labs.conditioning.stage import ConditioningViewState
from ui.labs.conditioning.trace import BURST_RATE, RESTING_RATE, spikes
from ui.labs.conditioning.views import prediction
from ui.page.pictures import image_of


def test_the_button_withholds_the_juice_and_shows_that_trial(lab, click_target):
    lab.open("conditioning", "td", evaluations=80)
    click_target("Withhold the juice")
    lab.workspace.timer.stop()
    assert lab.handle.replay.trial.juice == 0
    for time, cue, juice in ((0, "–", "–"), (2, "1.00", "–"), (5, "1.00", "−1.00")):
        lab.handle.time = time
        lab.stage.repaint()
        assert [value for _, value in lab.stage.headline()] == ["81", cue, juice]


def test_the_plain_stage_shows_what_was_expected_before_the_trial_taught_it(lab):
    lab.open("conditioning", "td", evaluations=2)
    lab.handle.view_state(ConditioningViewState).plain = True
    lab.workspace.timer.stop()
    for time, expected in ((0, "0.00"), (2.5, "0.00"), (2.7, "0.30"), (2.9, "0.00")):
        lab.handle.time = time
        lab.stage.repaint()
        assert lab.stage.headline() == [("Trial", "2"), ("Juice expected", expected)]


def test_a_step_of_td_is_written_with_its_numbers(lab):
    lab.open("conditioning", "td", evaluations=1)
    lab.workspace.set_pace("hand")
    for _ in range(CUE_STEP + 11):
        lab.handle.step()
    view = lab.settle().view("prediction")
    view.repaint()
    assert prediction.working(view.latest.last_step) == "δ = 1.00 + 0.00 − 0.30 = 0.70"


def test_the_map_keeps_up_with_a_long_run(lab):
    lab.open("conditioning", "td", evaluations=300)
    view = lab.view("error_map")
    before = image_of(view)
    lab.press("W")
    lab.settle().handle.run_to(Budget(302))
    assert image_of(lab.settle().page.insight.view) != before
    assert view.latest.insight.errors[-2].min() == pytest.approx(-1)


def test_the_neuron_fires_with_the_error_and_falls_silent_in_a_dip():
    times, _ = spikes(np.array([0.0, 1.0, -1.0]), rows=2000, seed=0)
    rates = np.histogram(times, bins=[0, 1, 2, 3])[0] / 2000 / 0.2
    assert rates == pytest.approx([RESTING_RATE, RESTING_RATE + BURST_RATE, 0], rel=0.05)
