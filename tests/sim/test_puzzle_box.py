"""The puzzle box's rules, and what one escape stamps in."""

import random

import numpy as np
import pytest

from app.run import Budget, Run
from app.run.frames import frame_of, replay
from app.spec import make_spec
from sim.puzzle_box import LONGEST_SHOWN, MAX_ACTIONS, Box, PuzzleBoxSettings
from sim.records.puzzle_box import DOOR, ENDING_SECONDS, LOOP, PLACES, Act

TO_THE_LOOP = [Act.LEFT] * 3 + [Act.REACH]


def box(**settings):
    made = Box(PuzzleBoxSettings(**{"reliability": 1, **settings}), random.Random(0))
    made.reset()
    return made


@pytest.mark.parametrize(
    ("latch", "ways_out"),
    [
        ("loop", {("Loop", Act.REACH)}),
        ("treadle", {("Treadle", Act.PRESS)}),
        ("lick", {(place, Act.LICK) for place in PLACES}),
    ],
)
def test_only_the_latch_opens_the_door(latch, ways_out):
    found = set()
    for place, name in enumerate(PLACES):
        for act in Act:
            trial = box(latch=latch)
            for _ in range(DOOR - place):
                trial.step(Act.LEFT)
            if trial.step(act)[2]:
                found.add((name, act))
    assert found == ways_out


def test_the_cat_stays_within_the_walls_and_is_taken_out_unfed():
    trial = box()
    assert trial.step(Act.RIGHT) == (DOOR, -0.2, False, False)
    steps = [trial.step(Act.LEFT) for _ in range(MAX_ACTIONS - 1)]
    assert steps[-2:] == [(0, -0.2, False, False), (0, -0.2, False, True)]
    assert trial.readings() == {"escape_time": 300}


def test_a_clumsy_paw_works_as_often_as_it_says():
    trial, opened = box(latch="lick", reliability=0.3), 0
    for _ in range(3000):
        trial.reset()
        opened += trial.step(Act.LICK)[2]
    assert opened / 3000 == pytest.approx(0.3, abs=0.03)


def test_strength_passes_back_from_the_latch():
    settings = {"world.reliability": 1, "world.step_reward": 0}
    run = Run(make_spec("puzzle-box", "q-learning", 0, settings))
    for act in TO_THE_LOOP * 2:
        run.command("loop", "move", int(act))
        run.step()
    attempt = replay("puzzle-box", frame_of(run).request)
    expected = np.zeros((5, 7))
    expected[LOOP, Act.REACH], expected[LOOP + 1, Act.LEFT] = 3.6, 0.2 * 0.8 * 2
    assert attempt.strengths == pytest.approx(expected)
    assert (attempt.actions.tolist(), attempt.escaped) == (TO_THE_LOOP, True)
    assert run.record.history.column("escape_time").tolist() == [8, 8]


def test_a_long_trial_is_played_faster():
    settings = {"algorithm.alpha": 0, "world.reliability": 0.1}
    run = Run(make_spec("puzzle-box", "q-learning", 0, settings))
    while run.loop.environment.readings()["escape_time"] < 200:
        run.advance(Budget(rounds=run.round + 1))
    assert (
        replay("puzzle-box", frame_of(run).request).duration
        <= LONGEST_SHOWN + ENDING_SECONDS + 1e-9
    )
