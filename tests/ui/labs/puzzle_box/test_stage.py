"""The puzzle-box lab in the real window, worked with the mouse and the keys."""

import numpy as np
import pytest

from sim.records.puzzle_box import LOOP, Act
from ui.labs.puzzle_box.playhead import playhead
from ui.page.pictures import image_of


def test_the_cat_is_put_through_by_hand_and_the_last_action_is_stamped_in(lab, click_target):
    lab.open("puzzle-box", "q-learning", {"world.reliability": 1}, evaluations=0)
    click_target("Go left")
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
