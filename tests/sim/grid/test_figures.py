"""The textbooks' figures, and the grid against Gymnasium."""

import random
from collections import Counter

import gymnasium
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from algorithms.api import InputError
from app.catalog.labs import preset
from app.run import Budget, Run
from app.spec import make_spec, preset_specs
from sim.grid.settings import GridSettings
from sim.grid.world import GridWorld

PLANNERS = pytest.mark.parametrize("planner", ["value-iteration", "policy-iteration"])
UP, RIGHT, DOWN, LEFT = range(4)


def start(algorithm, name, seed=0, **chosen):
    ours = {"gamma", "epsilon", "alpha", "planning_steps"}
    given = {f"{'algorithm' if k in ours else 'world'}.{k}": v for k, v in chosen.items()}
    return Run(make_spec("grid", algorithm, seed, {"world.map": name, **given}))


def settle(run):
    run.advance(Budget(evaluations=20_000))
    assert run.finished
    return run.summary()["metrics"]


def values(metrics):
    return np.array(metrics["values"], dtype=float)


@PLANNERS
@pytest.mark.parametrize(
    ("chosen", "by_distance"),
    [
        ({}, [0, 100, 90, 81, 72.9]),
        ({"exits_pay": "leaving"}, [100, 90, 81, 72.9, 65.61]),
        ({"step_reward": -1}, [0, 100, 89, 79.1, 70.19]),
    ],
)
def test_three_by_three(planner, chosen, by_distance):
    distance = np.array([[2, 1, 0], [3, 2, 1], [4, 3, 2]])
    found = values(settle(start(planner, "3x3", **chosen)))
    assert found == pytest.approx(np.array(by_distance)[distance])


def test_value_spreads_one_cell_a_sweep_and_ties_are_kept():
    run = start("value-iteration", "3x3")
    run.advance(Budget(evaluations=2))
    assert run.summary()["metrics"]["values"] == [[90, 100, 0], [0, 90, 100], [0, 0, 90]]
    settle(run)
    assert run.loop.algorithm.insight().chosen()[6].tolist() == [True, True, False, False]


def test_the_preset_walks_through_the_hand_trace():
    run = Run(preset_specs(preset("grid-by-hand"))[0])
    changes = []
    for _ in range(8):
        run.step()
        step = run.loop.last_step
        if step.update[2]:
            changes.append((step.state + 1, step.next_state + 1, round(step.update[2], 9)))
    assert changes == [(2, 3, 20), (1, 2, 3.6), (2, 3, 36)]


@PLANNERS
@pytest.mark.parametrize(("exits_pay", "more"), [("leaving", 0), ("entering", 0.04)])
def test_russell_and_norvig(planner, exits_pay, more):
    metrics = settle(start(planner, "4x3", exits_pay=exits_pay))
    book = [0.812, 0.868, 0.918, 0.762, 0.660, 0.705, 0.655, 0.611, 0.388]
    found = values(metrics).ravel()[[0, 1, 2, 4, 6, 8, 9, 10, 11]]
    assert found - more == pytest.approx(book, abs=5e-4)
    assert metrics["values"][1][1] is None


@PLANNERS
def test_frozen_lake_cliff_and_dyna_maze(planner):
    assert values(settle(start(planner, "frozen-lake")))[0, 0] == pytest.approx(0.5420, abs=5e-5)
    cliff = settle(start(planner, "cliff"))
    assert (cliff["greedy_return"], values(cliff)[3, 0]) == (-13, pytest.approx(-13))
    assert settle(start(planner, "dyna"))["length"] == 14


@pytest.mark.parametrize(("slip", "first_move"), [(0.2, UP), (0, RIGHT)])
def test_slipping_makes_the_long_way_round_the_best(slip, first_move):
    world = start("value-iteration", "pits", slip=slip).loop.world
    q, origin = world.solution(0.95).q, world.rules.grid.start
    assert q[origin].argmax() == first_move
    assert (q[origin + 1].argmax() == RIGHT) == (not slip)


@pytest.mark.parametrize(
    ("name", "theirs", "actions"),
    [("frozen-lake", "FrozenLake-v1", (3, 2, 1, 0)), ("cliff", "CliffWalking-v1", (0, 1, 2, 3))],
)
def test_the_tables_are_gymnasiums(name, theirs, actions):
    rules = start("value-iteration", name).loop.world.rules
    table, model = gymnasium.make(theirs).unwrapped.P, rules.model
    for state in np.flatnonzero(rules.acting).tolist():
        for action, their_action in enumerate(actions):
            ours, expected = Counter(), Counter()
            for move in np.flatnonzero(model.chance[action]):
                at = move, state
                outcome = model.next_state[at], model.reward[at], model.ends[at]
                ours[outcome] += model.chance[action, move]
            for chance, *outcome in table[state][their_action]:
                expected[tuple(outcome)] += chance
            assert dict(ours) == pytest.approx(dict(expected))


def test_a_slip_goes_half_to_each_side():
    world = GridWorld(GridSettings(map="..G\n.S.\n...", slip=0.4))
    environment, landed = world.environment(random.Random(0)), Counter()
    for _ in range(10_000):
        environment.reset()
        landed[environment.step(UP)[0]] += 1e-4
    assert dict(landed) == pytest.approx({1: 0.6, 3: 0.2, 5: 0.2}, abs=0.015)


def test_the_time_limit_is_not_an_end():
    run = start("q-learning", "S..G", max_steps=1, step_reward=1, gamma=0.9)
    run.command("algorithm", "set_value", [1, DOWN, 10])
    run.command("loop", "move", RIGHT)
    run.step()
    step = run.loop.last_step
    assert (step.next_state, step.terminated, step.truncated) == (1, False, True)
    assert step.update[1] == 10


@pytest.mark.parametrize(("epsilon", "length"), [(0, 16), (0.9, 8)])
def test_lock_in_and_its_repair(epsilon, length):
    run = start("q-learning", "lock-in", epsilon=0)
    run.advance(Budget(evaluations=100))
    assert set(run.record.history.column("length")) == {16}
    run.change("algorithm", {"epsilon": epsilon})
    run.advance(Budget(evaluations=500))
    assert run.summary()["metrics"]["length"] == length


def test_credit_goes_back_one_cell_an_episode():
    run = start("q-learning", "corridor", epsilon=0)
    for episode in range(1, 23):
        run.advance(Budget(evaluations=episode))
        assert np.count_nonzero(run.loop.algorithm.insight().state_values()) == episode


def test_q_learning_reaches_the_exact_values():
    run = start("q-learning", "3x3", epsilon=1, alpha=1)
    run.advance(Budget(evaluations=200))
    summary = run.summary()
    assert values(summary["metrics"])[2] == pytest.approx([72.9, 81, 90])
    assert summary["history"]["error"][0] > 50
    assert summary["history"]["error"][-1] == pytest.approx(0, abs=1e-9)


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.sampled_from("....#HCG"), min_size=10, max_size=10),
    st.sampled_from([0, 0.2, 1]),
    st.sampled_from([(0, 0), (0.9, 0), (0.9, 0.5), (1, -0.3), (1, 0)]),
    st.sampled_from(["entering", "leaving"]),
)
def test_both_planners_agree_with_the_linear_solver(cells, slip, discounting, exits_pay):
    text, (gamma, step_reward) = "S{}{}{}\n{}{}{}{}\n{}{}{}G".format(*cells), discounting
    chosen = {"slip": slip, "gamma": gamma, "step_reward": step_reward, "exits_pay": exits_pay}
    try:
        runs = [start(name, text, **chosen) for name in ("value-iteration", "policy-iteration")]
    except InputError:
        assume(False)
    for run in runs:
        planner, world = run.loop.algorithm, run.loop.world
        for _ in range(20_000):
            planner.sweep()
            if planner.converged:
                break
        assert planner.values == pytest.approx(world.solution(gamma).values, abs=1e-4)


def test_the_largest_map_is_solved():
    metrics = settle(start("value-iteration", "rooms"))
    assert values(metrics).shape == (100, 100)
    assert metrics["error"] < 1e-6
    assert metrics["success_rate"] > 0.9


@pytest.mark.parametrize("algorithm", ["value-iteration", "policy-iteration", "q-learning"])
def test_endless_reward_is_explained(algorithm):
    with pytest.raises(InputError, match="endless reward"):
        start(algorithm, "3x3", gamma=1, step_reward=1)
    run = start(algorithm, "3x3", step_reward=1)
    run.advance(Budget(evaluations=3))
    with pytest.raises(InputError, match="endless reward"):
        run.change("algorithm", {"gamma": 1})
    assert run.loop.algorithm.settings.gamma == 0.9


def test_a_reward_that_must_end_is_allowed_without_discount():
    metrics = settle(start("value-iteration", "HHH\nHSG\nHHH", gamma=1, step_reward=1))
    assert metrics["values"][1][1] == 1


@PLANNERS
def test_a_walled_in_cell_has_no_value_without_discount(planner):
    metrics = settle(start(planner, "S.G#.", gamma=1, step_reward=-1))
    assert metrics["values"] == [[pytest.approx(0), pytest.approx(1), 0, None, None]]


@PLANNERS
def test_staying_for_ever_is_worth_nothing_without_discount(planner):
    metrics = settle(start(planner, "S.G", gamma=1, goal_reward=-1))
    assert values(metrics) == pytest.approx(np.zeros((1, 3)))
    assert metrics["success_rate"] == 0


@PLANNERS
def test_a_free_loop_keeps_no_old_value_without_discount(planner):
    run = start(planner, "S..G", gamma=1, goal_reward=5)
    settle(run)
    run.change("world", {"goal_reward": 2})
    metrics = settle(run)
    assert values(metrics)[0] == pytest.approx([2, 2, 2, 0])
    assert metrics["success_rate"] == 1


def test_tiny_values_are_waited_for_in_the_longest_corridor():
    rows = ["." * 100, "#" * 99 + ".", "." * 100, "." + "#" * 99] * 25
    rows[0], rows[-1] = "S" + rows[0][1:], "G" + rows[-1][1:]
    run = start("value-iteration", "\n".join(rows), slip=0.2)
    metrics = settle(run)
    exact = run.loop.world.solution(0.95).values[0]
    assert np.log10(values(metrics)[0, 0]) == pytest.approx(np.log10(exact), abs=1)  # about −140
    assert metrics["success_rate"] == 1


def test_a_planner_mends_its_values_after_an_edit():
    run = start("value-iteration", "3x3")
    settle(run)
    run.change("world", {"map": ".#G\n.#.\nS.."})
    assert not run.finished
    assert values(settle(run))[0, 0] == pytest.approx(100 * 0.9**5)


@pytest.mark.parametrize("algorithm", ["value-iteration", "dyna-q"])
def test_the_size_cannot_change_mid_run(algorithm):
    run = start(algorithm, "3x3")
    run.advance(Budget(evaluations=2))
    with pytest.raises(InputError, match="cannot change size"):
        run.change("world", {"map": "cliff"})
    run.advance(Budget(evaluations=3))
    assert values(run.summary()["metrics"]).shape == (3, 3)


@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa", "dyna-q"])
def test_stepping_back_undoes_a_move_by_hand(algorithm):
    run, tables = start(algorithm, "3x3", step_reward=-1), []
    for action in (UP, UP, RIGHT, RIGHT, LEFT):
        tables.append(run.loop.algorithm.insight().values)
        run.command("loop", "move", action)
        run.step()
    for table in reversed(tables):
        run.step_back()
        assert np.array_equal(run.loop.algorithm.insight().values, table)


def test_a_move_by_hand_leaves_the_guided_route():
    run = start("q-learning", "3x3", guided_episodes=1, epsilon=0)
    run.command("algorithm", "set_value", [7, RIGHT, 5])
    run.command("loop", "move", RIGHT)
    run.step()
    run.step()
    assert run.loop.last_step.next_state == 8
