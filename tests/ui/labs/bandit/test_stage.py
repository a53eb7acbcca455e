"""The bandit lab in the real window, worked with the mouse and the keys."""

import numpy as np
import pytest

from sim.records.bandit import Pull
from ui.labs.bandit import sums
from ui.page.pictures import image_of


def test_the_class_pulls_by_hand_and_then_reveals_its_regret(lab, click_target):
    lab.preset("bandit-by-hand", evaluations=0)
    click_target("Arm 2")
    click_target("Arm 2")
    lab.press("4")
    bandit = lab.settle().stage.bandit
    assert bandit.choice.pulls.tolist() == [0, 2, 0, 1]
    assert dict(lab.stage.headline())["Regret"] == "?"
    assert "Regret" not in lab.page.chart.options

    click_target("Reveal the truth")
    regret = 3 * bandit.means.max() - bandit.means[[1, 1, 3]].sum()
    assert dict(lab.stage.headline())["Regret"] == f"{regret:.1f}"
    assert lab.page.chart.chosen == "Regret"
    lab.press("H")
    assert dict(lab.settle().stage.headline())["Regret"] == "?"


def test_the_hidden_means_leave_no_trace_on_the_stage(lab):
    lab.open("bandit", "ucb", evaluations=20)
    lab.workspace.timer.stop()
    before = image_of(lab.stage)
    lab.stage.bandit.means[:] = [9, -9, 3, 0, 1]
    lab.stage.bandit.regrets[:] = 1000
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
    assert np.mean(lab.stage.bandit.ranks == 0) == line.y[-1]
    assert lab.stage.shortcuts() == {}
