"""The three labs in the real window, worked with the mouse and the keys."""

import numpy as np
import pytest

from app.run import Budget
from sim.records.bandit import Pull
from sim.records.conditioning import CUE_STEP
from sim.records.puzzle_box import LOOP, Act
from ui.labs.bandit import sums
from ui.labs.conditioning.stage import ConditioningViewState
from ui.labs.conditioning.trace import BURST_RATE, RESTING_RATE, spikes
from ui.labs.conditioning.views import prediction
from ui.labs.puzzle_box.playhead import playhead
from ui.page.pictures import image_of


def click(lab, target):
    lab.stage.repaint()
    middle = lab.stage.targets[target][0].center()
    lab.click(lab.stage, middle.x(), middle.y())
    lab.settle()


def test_the_class_pulls_by_hand_and_then_reveals_its_regret(lab):
    lab.preset("bandit-by-hand", evaluations=0)
    click(lab, "Arm 2")
    click(lab, "Arm 2")
    lab.press("4")
    casino = lab.settle().stage.casino
    assert casino.choice.pulls.tolist() == [0, 2, 0, 1]
    assert dict(lab.stage.headline())["Regret"] == "?"
    assert "Regret" not in lab.page.chart.options

    click(lab, "Reveal the truth")
    regret = 3 * casino.means.max() - casino.means[[1, 1, 3]].sum()
    assert dict(lab.stage.headline())["Regret"] == f"{regret:.1f}"
    assert lab.page.chart.chosen == "Regret"
    lab.press("H")
    assert dict(lab.settle().stage.headline())["Regret"] == "?"


def test_the_hidden_means_leave_no_trace_on_the_stage(lab):
    lab.open("bandit", "ucb", evaluations=20)
    lab.workspace.timer.stop()
    before = image_of(lab.stage)
    lab.stage.casino.means[:] = [9, -9, 3, 0, 1]
    lab.stage.casino.regrets[:] = 1000
    assert image_of(lab.stage, zoom=2) != before  # so nothing is kept from the first drawing
    assert image_of(lab.stage) == before


def test_chances_follow_their_setting_without_a_pull(lab):
    lab.open("bandit", "epsilon-greedy", evaluations=20)
    view = lab.view("arm_choice")
    before = image_of(view)
    lab.handle.set("algorithm", {"epsilon": 0.5})
    latest = lab.settle().handle.latest
    assert sorted(latest.insight.chances) == pytest.approx([0.1] * 4 + [0.6])
    assert latest.evaluations == 20
    assert image_of(view) != before


@pytest.mark.parametrize(
    ("pull", "pulls", "written"),
    [
        (Pull(0, 1.0, 4.0, 1 / 2, 2.5), 2, "4.00 + 1/2 × (1.00 − 4.00) = 2.50"),
        (Pull(0, 2.0, -1.0, 0.1, -0.7), 3, "−1.00 + 0.1 × (2.00 − (−1.00)) = −0.70"),
        (Pull(0, 1.5, 1.0, 1 / 250, 1.002), 250, "1.000 + 1/250 × (1.500 − 1.000) = 1.002"),
    ],
)
def test_the_update_is_written_with_its_numbers(pull, pulls, written):
    assert "".join(words for words, _ in sums.working(pull, pulls)) == written


def test_the_testbed_shows_reward_and_best_arm_side_by_side(lab):
    lab.preset("bandit-testbed", evaluations=30)
    (line,) = lab.page.insight.view.chart.plot.lines
    assert lab.page.chart.chosen == "Reward"
    assert np.array_equal(line.y, lab.handle.record.history.column("on_best_arm"))
    assert np.mean(lab.stage.casino.ranks == 0) == line.y[-1]
    assert lab.stage.shortcuts() == {}


def test_the_cat_is_put_through_by_hand_and_the_last_action_is_stamped_in(lab):
    lab.open("puzzle-box", "q-learning", {"world.reliability": 1}, evaluations=0)
    click(lab, "Go left")
    for key in ("Left", "Left", "Up"):
        lab.press(key)
        lab.settle()
    assert lab.handle.replay.escaped
    for age, strength in ((0, 0), (2, 0.2 * 10)):
        lab.handle.age = age
        assert playhead(lab.handle).strengths[LOOP, Act.REACH] == strength
    assert lab.stage.headline()[:2] == [("Trial", "1"), ("Escaped in", "8 s")]


@pytest.mark.parametrize("latch", ["loop", "treadle", "lick"])
def test_the_cat_moves_all_through_a_trial(lab, latch):
    lab.open("puzzle-box", "q-learning", {"world.latch": latch})
    lab.workspace.timer.stop()
    pictures = set()
    for time in np.linspace(0, lab.handle.replay.duration, 24).tolist():
        lab.handle.time = time
        below_headline = image_of(lab.stage).copy(0, 90, lab.stage.width(), 250)
        pictures.add(bytes(below_headline.constBits()))
    assert len(pictures) > 20


def test_the_button_withholds_the_juice_and_shows_that_trial(lab):
    lab.open("conditioning", "td", evaluations=80)
    click(lab, "Withhold the juice")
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
