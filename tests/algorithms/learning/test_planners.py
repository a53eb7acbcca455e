"""Without a discount: planners against exact fractions, and learners out of free loops."""

import random

import numpy as np
import pytest
from scipy.optimize import linprog

from algorithms.mdp import equations
from app.run import Budget, Run
from app.spec import make_spec
from benchmarks.claims.grid_planners import faults
from benchmarks.grid_oracle import END, Grid, Oracle, random_grid
from sim.grid.settings import GridSettings
from sim.grid.world import GridWorld
from sim.testing import THOROUGH

PLANNERS = pytest.mark.parametrize("planner", ["value-iteration", "policy-iteration"])
NONE = {"value-iteration": set(), "policy-iteration": set(), "exact": set()}
UP, RIGHT, DOWN, LEFT = range(4)
CREEP = "H...C\nS.H.G"


def finished(algorithm, text, gamma=1, evaluations=20_000, **world):
    given = {f"world.{key}": value for key, value in (world | {"map": text}).items()}
    run = Run(make_spec("grid", algorithm, 0, given | {"algorithm.gamma": gamma}))
    run.advance(Budget(evaluations))
    return run


def grid(text, **settings):
    usual = GridSettings(map=text, **settings).model_dump(exclude={"map"})
    return Grid([list(row) for row in text.split()], usual)


@pytest.mark.parametrize("seed", range(24))
def test_random_maps_have_their_exact_values_and_plans_that_earn_them(seed):
    assert faults(random_grid(seed, longest_side=6)) == NONE


@pytest.mark.parametrize(
    ("gamma", "slip"), [(1, 1e-9), (1, 0.0005), (0.9999, 0.0005), (1 - 1e-12, 0.0005)]
)
def test_gains_that_a_float_cannot_show_are_found(gamma, slip):
    assert faults(grid(CREEP, slip=slip), gamma) == NONE


@pytest.mark.parametrize("slip", [0.2, 1e-9])
def test_the_solver_for_large_maps_is_as_exact(monkeypatch, slip):
    monkeypatch.setattr(equations, "MAX_DENSE", 0)
    assert faults(grid("H...C.\nS.H.G.\n..#H..", slip=slip, pit_reward=-2.0)) == NONE


def test_a_loop_that_a_slip_must_leave_is_not_free():
    assert faults(grid("CHH..G\n.C..HS", slip=0.1, pit_reward=-100.0)) == NONE


def test_the_oracle_agrees_with_a_linear_program():
    """The optimal values are the least that no action's backup is above."""
    oracle = Oracle(grid("...G .#.H S.C.".replace(" ", "\n"), slip=0.2, step_reward=-0.04))
    states, rows, bounds = list(oracle.table), [], []
    for state, actions in oracle.table.items():
        for outcomes in actions:
            rows.append(-np.eye(len(states))[states.index(state)])
            bounds.append(-float(sum(chance * reward for chance, _, reward, _ in outcomes)))
            for chance, following, _, _ in outcomes:
                if following is not END:
                    rows[-1][states.index(following)] += float(chance)
    least = linprog(np.ones(len(states)), rows, bounds, bounds=(None, None)).x
    assert [float(value) for value in oracle.optimal().values()] == pytest.approx(least)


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


def test_measures_are_the_means_of_all_episodes():
    """Each try moves on with chance 1/2, and there is time for three."""
    world = GridWorld(GridSettings(map="SG", slip=0.5, step_reward=-1, max_steps=3))
    assert world.test_policy(lambda state: RIGHT, random.Random(0), THOROUGH).metrics == {
        "greedy_return": 0.875 - (0.5 + 0.25 + 0.125),
        "length": 1 + 0.5 + 0.25,
        "success_rate": 0.875,
        "out_of_time": 0.125,
        "solved": True,
    }


@pytest.mark.parametrize("side", [5, 18])
def test_measures_agree_with_episodes_that_are_played(side):
    rows = ["S" + "." * (side - 1), *["." * side] * (side - 2), "H" + "." * (side - 2) + "G"]
    settings = GridSettings(map="\n".join(rows), slip=0.4, step_reward=-0.1, max_steps=3 * side)
    world, rng = GridWorld(settings), random.Random(0)

    def policy(state):
        return rng.choice([RIGHT, DOWN])

    environment, played = world.environment(rng), []
    for _ in range(2000):
        state, earned, ends = environment.reset(), 0, [False]
        while not any(ends):
            state, reward, *ends = environment.step(policy(state))
            earned += reward
        played.append((earned, len(environment.taken), environment.solved))
    found = list(world.test_policy(policy, rng, THOROUGH).metrics.values())[:3]
    assert (abs(np.mean(played, axis=0) - found) < 4 * np.std(played, axis=0) / 2000**0.5).all()


def test_a_learners_result_on_a_large_map_is_exact():
    """A random walk crosses n columns in 2n(n + 1) steps, as half its moves are up or down."""
    text = "\n".join(["S" + "." * 19 + "G", *["." * 20 + "G"] * 8])
    assert finished("q-learning", text, 0.9, 0, max_steps=50_000).loop.metrics()["length"] == 840
