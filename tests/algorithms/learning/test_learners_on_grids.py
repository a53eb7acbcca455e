"""Tabular learners on small grids: free loops, and moves made by hand."""

import pytest

from app.run import Budget, Run
from app.spec import make_spec

UP, RIGHT, DOWN, LEFT = range(4)


def finished(algorithm, text, gamma=1, evaluations=20_000, **world):
    given = {f"world.{key}": value for key, value in (world | {"map": text}).items()}
    run = Run(make_spec("grid", algorithm, 0, given | {"algorithm.gamma": gamma}))
    run.advance(Budget(evaluations))
    return run


@pytest.mark.parametrize("learner", ["q-learning", "sarsa", "dyna-q"])
def test_a_learner_with_free_steps_does_not_wander(learner):
    run = finished(learner, "lock-in", evaluations=60 if learner == "dyna-q" else 400)
    metrics = Run(run.record.copy()).loop.metrics()
    assert (metrics["greedy_return"], metrics["length"]) == (100, 8)
    run.change("algorithm", {"epsilon": 0})
    run.advance(Budget(evaluations=run.loop.evaluations + 20))
    assert set(run.record.history.column("length")[-10:]) == {8}


def test_a_learner_leaves_a_loop_that_luck_has_put_ahead():
    run = finished("q-learning", "S.G", evaluations=0)
    for move in (UP, RIGHT, RIGHT):
        run.command("loop", "move", move)
        run.step()
    for entry in ([0, UP, 1.2], [0, RIGHT, 1], [1, RIGHT, 1]):
        run.command("algorithm", "set_value", entry)
    assert run.loop.metrics()["length"] == 2
    assert run.loop.algorithm.insight().chosen()[0].tolist() == [False, True, False, False]


def test_sarsa_learns_from_the_moves_that_were_really_made():
    given = {"world.map": "3x3", "algorithm.epsilon": 0, "algorithm.alpha": 0.5}
    run = Run(make_spec("grid", "sarsa", 0, given))
    for entry in ([3, UP, 40], [3, RIGHT, 10]):
        run.command("algorithm", "set_value", entry)
    table = run.loop.algorithm.q
    for move, expected in ((UP, 0.5 * 0.9 * 40), (RIGHT, 0.5 * 0.9 * 10)):
        run.command("loop", "move", move)
        run.step()
        assert table[6][UP] == pytest.approx(expected)
    assert run.loop.algorithm.visits[6][UP] == 1
