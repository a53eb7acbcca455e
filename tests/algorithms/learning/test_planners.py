"""The plans that planners end with, where the values alone do not show the way."""

import pytest

from app.run import Budget, Run
from app.spec import make_spec

PLANNERS = pytest.mark.parametrize("planner", ["value-iteration", "policy-iteration"])
CREEP = "H...C\nS.H.G"


def finished(algorithm, text, gamma=1, evaluations=20_000, **world):
    given = {f"world.{key}": value for key, value in (world | {"map": text}).items()}
    run = Run(make_spec("grid", algorithm, 0, given | {"algorithm.gamma": gamma}))
    run.advance(Budget(evaluations))
    return run


@PLANNERS
def test_with_free_steps_the_plan_takes_the_shortest_way(planner):
    metrics = finished(planner, "lock-in").loop.metrics()
    assert (metrics["greedy_return"], metrics["length"], metrics["converged"]) == (100, 8, True)
    assert metrics["correction"] < 1e-6
    assert "warning" not in metrics


@PLANNERS
def test_creeping_values_are_solved_and_a_slow_plan_is_explained(planner):
    run = finished(planner, CREEP, slip=0.0005)
    metrics = run.loop.metrics()
    assert metrics["converged"]
    assert metrics["values"][1][0] == pytest.approx(1, abs=1e-12)
    assert metrics["correction"] > 0.01
    assert "time limit" in metrics["warning"]

    halfway = finished(planner, CREEP, evaluations=500, slip=0.0005)
    assert not halfway.loop.metrics()["converged"]
    resumed = Run(halfway.record.copy())
    resumed.advance(Budget(20_000))
    assert resumed.record.history.as_lists() == run.record.history.as_lists()


@PLANNERS
@pytest.mark.parametrize(("gamma", "step_reward"), [(0.5, -1), (1e-5, 0)])
def test_a_goal_too_far_off_to_show_in_the_values_is_still_reached(planner, gamma, step_reward):
    run = finished(planner, "S" + "." * 98 + "G", gamma, step_reward=step_reward)
    assert run.loop.metrics()["length"] == 99


@PLANNERS
def test_of_a_goal_and_a_pit_that_pay_alike_the_goal_is_taken(planner):
    metrics = finished(planner, "HS..G", pit_reward=1).loop.metrics()
    assert (metrics["success_rate"], metrics["length"]) == (1, 3)


@PLANNERS
@pytest.mark.parametrize(("gamma", "earned", "steps"), [(0.95, 10, 3), (0.05, 1, 2)])
def test_the_discount_chooses_between_two_exits(planner, gamma, earned, steps):
    metrics = finished(planner, "1 . S . . 10", gamma).loop.metrics()
    assert (metrics["greedy_return"], metrics["length"]) == (earned, steps)
    assert metrics["values"][0][2] == pytest.approx(earned * gamma ** (steps - 1))
