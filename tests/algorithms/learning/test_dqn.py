import random

import numpy as np
import pytest

from algorithms.api import Spaces
from algorithms.learning.dqn import TRAIN_EVERY, Dqn, DqnSettings

STATE = np.array([0.3, -0.2, 0.5], np.float32)


def learner(seed=0, **settings):
    return Dqn(DqnSettings(**{"neurons": 5} | settings), Spaces(3, features=3), random.Random(seed))


def set_values(network, values):
    network.weights[:] = 0
    network.layers[-1][1][:] = values


def feed(dqn, steps, seed=0):
    rng = np.random.default_rng(seed)
    for _ in range(steps):
        state, next_state = rng.normal(size=(2, 3)).astype(np.float32)
        dqn.learn(state, dqn.act(state), rng.normal(), next_state, rng.random() < 0.1)


@pytest.mark.parametrize("seed", range(4))
def test_gradient_matches_finite_differences(seed):
    dqn, rng = learner(), np.random.default_rng(seed)
    weights = rng.normal(0, 0.6, dqn.network.weights.size)
    dqn.network = dqn.network.with_weights(weights)
    states, actions = rng.normal(size=(16, 3)), rng.integers(3, size=16)
    targets = dqn.network(states)[np.arange(16), actions] + np.linspace(-2.1, 2.2, 16)

    def loss(shift):
        values = dqn.network.with_weights(weights + shift)(states)[np.arange(16), actions]
        errors = np.abs(values - targets)
        return np.where(errors < 1, errors**2 / 2, errors - 0.5).mean()

    slopes = [(loss(shift) - loss(-shift)) / 2e-6 for shift in 1e-6 * np.eye(len(weights))]
    assert np.count_nonzero(slopes) > len(weights) / 3
    assert dqn.loss_gradient(states, actions, targets) == pytest.approx(slopes, abs=1e-7)


@pytest.mark.parametrize(("terminated", "expected"), [(False, 10), (True, 1)])
def test_only_termination_cuts_off_the_future(terminated, expected):
    dqn = learner(gamma=0.9, value_scale=10)
    for network in (dqn.network, dqn.target):
        set_values(network, [0.2, 1.0, 0.5])
    assert dqn.learn_and_report(STATE, 0, 1.0, STATE, terminated) == pytest.approx((2, expected, 2))
    _, _, *outcomes = dqn.memory.recall(np.array([0]))
    assert 10 * dqn.compute_targets(*outcomes) == pytest.approx([expected])


@pytest.mark.parametrize(("target_network", "expected"), [(True, 4), (False, 2)])
def test_the_network_picks_and_the_target_network_values(target_network, expected):
    dqn = learner(gamma=1, value_scale=1, target_network=target_network)
    set_values(dqn.network, [0, 2, 1])
    set_values(dqn.target, [9, 4, 7])
    assert dqn.compute_targets(np.zeros(1), STATE[None], np.zeros(1)).tolist() == [expected]


def test_the_target_network_stands_still_between_copies():
    dqn = learner(target_every=20)
    first = dqn.target.weights.copy()
    feed(dqn, 19)
    assert np.array_equal(dqn.target.weights, first)
    assert not np.array_equal(dqn.network.weights, first)
    feed(dqn, 1)
    assert np.array_equal(dqn.target.weights, dqn.network.weights)


def test_replay_draws_on_old_steps_and_without_it_only_the_latest_count():
    with_replay, without = learner(), learner(replay=False)
    for dqn in (with_replay, without):
        feed(dqn, 200)
    assert with_replay.batch.min() < 50 and len(with_replay.batch) == 128
    assert without.batch.tolist() == list(range(200 - TRAIN_EVERY, 200))


def test_it_finds_the_exact_values_of_a_two_step_task():
    dqn = learner(gamma=0.5, value_scale=1, alpha=0.01, target_every=20, batch=32, neurons=32)
    first, second = np.eye(3, dtype=np.float32)[:2]
    for turn in range(900):
        action = turn % 3
        dqn.learn(first, action, 0.0, second, action != 0)
        dqn.learn(second, action, float(action), second, True)
    values = dqn.insight().values(np.array([first, second]))
    assert values == pytest.approx(np.array([[1, 0, 0], [0, 1, 2]]), abs=0.05)


def test_reporting_a_step_learns_exactly_what_learning_it_does():
    quiet, reporting = learner(), learner()
    changed = []
    for step in range(3 * TRAIN_EVERY):
        quiet.learn(STATE, step % 3, 1.0, -STATE, False)
        old, _, new = reporting.learn_and_report(STATE, step % 3, 1.0, -STATE, False)
        changed.append(new != old)
    assert changed == [False, False, False, True] * 3
    np.testing.assert_equal(reporting.snapshot(), quiet.snapshot())


def test_an_insight_keeps_the_network_that_it_was_given():
    dqn = learner()
    insight = dqn.insight()
    before = insight.values(STATE)
    feed(dqn, 20)
    assert np.array_equal(insight.values(STATE), before)
    assert not np.array_equal(dqn.insight().values(STATE), before)


def test_ties_are_broken_at_random():
    dqn = learner()
    set_values(dqn.network, [1, 0, 1])
    policy = dqn.greedy(random.Random(0))
    counts = np.bincount([policy(STATE) for _ in range(400)])
    assert counts[1] == 0 and abs(counts[0] - 200) < 40


@pytest.mark.parametrize("steps", [0, 50, 250])
def test_resume_is_exact_before_and_after_the_memory_wraps(steps):
    original, resumed = (
        learner(memory=100, target_every=30),
        learner(1, memory=100, target_every=30),
    )
    feed(original, steps)
    saved = original.snapshot()
    feed(original, 80, seed=1)
    resumed.restore(saved)
    feed(resumed, 80, seed=1)
    np.testing.assert_equal(resumed.snapshot(), original.snapshot())


def test_it_rests_only_once_the_rate_has_decayed_and_while_it_is_at_its_best():
    dqn = learner(rest=True, alpha_steps=1000)

    def learns():
        before = dqn.network.weights.copy()
        feed(dqn, TRAIN_EVERY)
        return not np.array_equal(dqn.network.weights, before)

    dqn.checked(500)
    assert learns()
    dqn.age = 3400  # 0.5 ** 3.4 is under a tenth
    assert not learns()
    dqn.checked(499)
    assert learns()
    dqn.checked(500)
    assert not learns()


def test_exploration_falls_in_a_line_and_a_new_rate_decays_afresh():
    dqn = learner(epsilon=0.2, epsilon_steps=40)
    feed(dqn, 20)
    assert dqn.epsilon == pytest.approx(0.6)
    feed(dqn, 40)
    dqn.retune(DqnSettings(neurons=5, epsilon=0.2, epsilon_steps=40, alpha=0.002))
    assert (dqn.epsilon, dqn.age) == (0.2, 0)
