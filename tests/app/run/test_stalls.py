"""Stall messages, on real runs."""

import pytest

from app.run import Budget, Run, run_to, stalls
from app.run.frames import frame_of
from app.run.record import Moment
from app.spec import make_spec
from sim.maze.world import GOAL_OUT_OF_REACH, GOAL_UNFOUND
from sim.stalls import GOAL_UNSEEN
from sim.walker.judging import ALL_FALLING, ALWAYS_FALLING

COPIES = {"world.dimensions": 6, "algorithm.mutation_chance": 0.0}
SMALL = {"world.dimensions": 6, "algorithm.population": 6}
LIMP = {"world.legs": 2, "world.torque": 0.0, "world.slope": 20.0, "world.seconds": 4.0}
FEW = {"algorithm.population": 12, "algorithm.tournament": 3}
STALLED = [
    ("landscape", "ga", COPIES, 50, stalls.DIVERSITY_GONE),
    ("landscape", "cma-es", SMALL, 250, stalls.STEP_COLLAPSED),
    ("walker", "ga", LIMP | {"algorithm.population": 4}, 100, ALL_FALLING),
    ("walker", "q-learning", LIMP, 200, ALWAYS_FALLING),
    ("grid", "sarsa", {"world.map": "corridor", "world.max_steps": 20}, 200, GOAL_UNSEEN),
    ("maze", "ga", FEW | {"world.moves": 3}, 100, GOAL_UNFOUND),
    ("maze", "novelty", FEW | {"world.moves": 2}, 130, GOAL_OUT_OF_REACH),
]


def said(run, since=0):
    return stalls.stall(frame_of(run), run.record.history, since)


@pytest.mark.parametrize(("world", "algorithm", "settings", "rounds", "words"), STALLED)
def test_a_stalled_run_says_why(world, algorithm, settings, rounds, words):
    run = Run(make_spec(world, algorithm, 0, settings))
    assert said(run) == ""
    while not said(run) and run.round < rounds:
        run_to(run, Budget(rounds=run.round + 10))
    assert said(run) == words
    assert said(run, since=run.round - 3) == ""  # a change is given time to work
    run.seek(Moment(3))
    assert said(run) == ""


def test_a_step_size_that_shrinks_onto_the_summit_is_no_stall():
    run = Run(make_spec("landscape", "cma-es", 0, {"world.function": "sphere"}))
    for _ in range(80):
        run.next_round()
        assert said(run) == ""
    assert run.record.history.column("sigma")[-1] < stalls.SMALL_STEP


@pytest.mark.parametrize("algorithm", ["ga", "es", "cma-es", "novelty", "map-elites", "random"])
def test_a_default_run_raises_no_alarm(algorithm):
    run = Run(make_spec("landscape", algorithm))
    while run.loop.evaluations < run.record.spec.tuning().evaluations:
        run.next_round()
        assert said(run) == ""


def test_the_window_shows_the_line_in_present_mode_too_until_a_setting_changes(lab):
    lab.open("landscape", "ga", COPIES, evaluations=2500)
    line = lab.window.stall
    lab.until(line.isVisible)
    assert line.words.text() == stalls.DIVERSITY_GONE
    lab.press("F11")
    assert line.isVisible()
    lab.workspace.set(0, "algorithm", {"mutation_chance": 0.5})
    lab.until(line.isHidden)
