import random

import gymnasium
import numpy as np
import pytest

from app.run import Budget, Run
from app.run.frames import frame_of, replay
from app.spec import make_spec, rival_spec
from sim.cart_pole.physics import CartPoleSettings, advance
from sim.cart_pole.problem import STARTS
from sim.cart_pole.world import CartPole
from sim.records.cart_pole import SPANS


def world(features=False, **settings):
    return CartPole(CartPoleSettings(**settings)).for_learner(features)


def steady(state):
    return int(np.dot(state, [0.1, 0.3, 3, 1]) > 0)


def ran(algorithm, evaluations, settings=None):
    run = Run(make_spec("cart-pole", algorithm, 0, settings))
    run.advance(Budget(evaluations=evaluations))
    return run


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ending", ["falls", "runs out", "lasts"])
def test_equals_gymnasium_step_for_step(ending, seed):
    rng, theirs = random.Random(seed), gymnasium.make("CartPole-v1")
    policy = {
        "falls": lambda state: rng.randrange(2),
        "runs out": lambda state: int(3 * state[2] + state[3] > 0.2),
        "lasts": steady,
    }[ending]
    ours, over = world(features=True).environment(rng), False
    ours.reset()
    theirs.reset(seed=seed)
    while not over:
        theirs.unwrapped.state = np.array(ours.state)  # or a last-digit difference would grow
        action = policy(ours.state)
        (seen, *outcome), (observed, *expected, _) = ours.step(action), theirs.step(action)
        assert outcome == expected
        assert ours.state == pytest.approx(theirs.unwrapped.state, rel=1e-12, abs=1e-15)
        assert seen * SPANS == pytest.approx(observed, rel=1e-6)
        over = any(outcome[1:])
    assert (len(ours.actions) == 500) == (ending == "lasts")
    assert (abs(ours.state[0]) > 2.4) == (ending == "runs out")


def test_from_rest_pushing_right_ends_on_step_nine():
    environment = world().environment(random.Random(0))
    environment.place((0.0, 0.0, 0.0, 0.0))
    assert [environment.step(1)[2] for _ in range(9)] == [False] * 8 + [True]


def test_many_carts_move_as_one_does():
    states = np.random.default_rng(0).normal(0, 0.2, (20, 4))
    together = np.array(advance(tuple(states.T), np.ones(20), 0.7, np)).T
    assert together == pytest.approx(np.array([advance(tuple(s), 1, 0.7) for s in states]))


def test_bins_number_the_states():
    environment = world(bins=4).environment(random.Random(0))
    assert environment.spaces.states == 256
    assert environment.cell((-9, -9, -9, -9)) == 0
    assert environment.cell((2.4, 9, 9, 9)) == 255
    assert environment.cell((-1.3, -0.1, 0.01, 1.1)) == 0 * 64 + 1 * 16 + 2 * 4 + 3


@pytest.mark.parametrize("features", [False, True])
def test_without_velocities_a_rising_pole_looks_like_a_falling_one(features):
    for velocities in (True, False):
        see = world(features, velocities=velocities).environment(random.Random(0)).see
        assert np.array_equal(see((0, 1, 0.1, -1)), see((0, -1, 0.1, 1))) != velocities


def test_success_is_a_mean_of_475():
    good = world(features=True).quick_test(lambda seen: steady(seen * SPANS), random.Random(0))
    bad = world().quick_test(lambda cell: 1, random.Random(0))
    assert good.metrics == {"greedy_return": 500, "solved": True}
    assert not bad.metrics["solved"] and 8 <= bad.metrics["greedy_return"] <= 11


def test_a_table_and_a_network_race_in_one_world_and_follow_a_live_change():
    spec = make_spec("cart-pole", "dqn", 0, {"world.bins": 4})
    network, table = Run(spec), Run(rival_spec(spec, "q-learning"))
    assert network.loop.spec.settings["world"] == table.loop.spec.settings["world"]
    for run in (network, table):
        run.advance(Budget(evaluations=3))
        run.change("world", {"pole_length": 0.5})
        run.advance(Budget(evaluations=6))
    assert network.loop.environment.spaces.features == 4
    metrics = table.summary()["metrics"]
    assert metrics["states"] == 256 and 1 < metrics["states_visited"] < 64


@pytest.mark.parametrize("algorithm", ["dqn", "q-learning"])
def test_a_learners_replay_ends_where_its_episode_did(algorithm):
    run = ran(algorithm, 12)
    frame = frame_of(run)
    shown = replay("cart-pole", frame.request)
    assert shown.lasted[1] == frame.row["return"] and shown.failed[1]
    assert tuple(shown.states[-1, 1]) == run.loop.environment.state


def test_the_policy_map_is_the_tables_greedy_choice():
    run = Run(make_spec("cart-pole", "q-learning", 0, {"world.bins": 2}))
    run.command("algorithm", "set_value", [0b1110, 1, 500])  # leaning right, spinning left
    choices = replay("cart-pole", frame_of(run).request).choices
    assert (choices[:24, 24:] == 1).all() and np.count_nonzero(choices) == 24 * 24


def test_a_linear_genome_scores_what_the_same_policy_earns_as_a_learner():
    problem, weights = world(neurons=0).problem(), np.array([0, 0, 1.0, 0.05, 0])
    environment, lasted = world(features=True).environment(random.Random(0)), []
    for start in STARTS:
        seen, over = environment.place(tuple(start)), False
        while not over:
            seen, _, *ends = environment.step(int(seen @ weights[:4] > 0))
            over = any(ends)
        lasted.append(len(environment.actions))
    scores = problem.evaluate(np.array([0.5 + weights / 6]))
    assert len(set(lasted)) > 1 and scores.fitness == pytest.approx([np.mean(lasted)])
    assert scores.details["steps"] == [sum(lasted)]


def test_a_score_depends_on_nothing_but_its_genome():
    problem = world().problem()
    population = problem.space.sample(np.random.default_rng(0), 12)
    together, alone = problem.evaluate(population), problem.evaluate(population[7:8])
    np.testing.assert_equal(vars(together.take(slice(7, 8))), vars(alone))


@pytest.mark.parametrize("algorithm", ["ga", "neat"])
def test_a_generations_replay_is_the_first_of_its_scored_episodes(algorithm):
    request = frame_of(ran(algorithm, 1)).request
    starts = np.tile(STARTS, (len(request.genomes), 1))
    ticks = (
        world()
        .for_optimiser(algorithm == "neat")
        .problem()
        .play(np.repeat(request.genomes, len(STARTS), axis=0), starts)
    )
    lasted = sum(pushes != 0 for _, pushes in ticks).reshape(-1, len(STARTS))
    assert np.array_equal(lasted.mean(axis=1), request.scores.fitness)
    assert np.array_equal(replay("cart-pole", request).lasted, lasted[:, 0])
