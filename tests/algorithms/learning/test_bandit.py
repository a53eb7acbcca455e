"""The bandit algorithms against hand-worked values, and the testbed against Sutton and Barto."""

import math
from pathlib import Path

import numpy as np
import pytest

from algorithms.learning.softmax import softmax
from app import catalog, storage
from app.catalog.labs import preset
from app.run import Budget, Run
from app.spec import preset_specs

ALGORITHMS = ("epsilon-greedy", "softmax", "ucb")


def gambler(name, runs=1, arms=3, **settings):
    kind = catalog.algorithm_type(name)
    return kind(kind.settings_type(**settings), runs, arms, np.random.default_rng(0))


def teach(player, *pulls):
    runs = len(player.estimates.q)
    return [player.learn(np.full(runs, arm), np.full(runs, reward)) for arm, reward in pulls]


def shares(player):
    chosen = player.act()
    return np.bincount(chosen, minlength=player.estimates.q.shape[1]) / len(chosen)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_sample_average_is_the_mean_whatever_the_first_estimate(name):
    player = gambler(name, initial_value=5)
    updates = np.array(teach(player, (1, 4.0), (1, 1.0), (1, 7.0)))[:, :, 0]
    assert updates == pytest.approx(np.array([[5, 1, 4], [4, 1 / 2, 2.5], [2.5, 1 / 3, 4]]))
    assert player.insight().estimates.tolist() == [5, 4, 5]


def test_a_constant_rate_weighs_recent_rewards_more():
    player = gambler("epsilon-greedy", rate="constant", alpha=0.5)
    teach(player, (0, 8.0), (0, 0.0), (0, 4.0))
    assert player.insight().estimates[0] == 8 / 8 + 0 / 4 + 4 / 2


@pytest.mark.parametrize(
    ("name", "settings"), [("epsilon-greedy", {"epsilon": 0}), ("ucb", {"confidence": 0})]
)
def test_ties_are_shared(name, settings):
    player = gambler(name, runs=20_000, **settings)
    teach(player, (0, 1.0), (1, 0.0), (2, 1.0))
    assert player.insight().chances.tolist() == [0.5, 0, 0.5]
    assert shares(player) == pytest.approx([0.5, 0, 0.5], abs=0.015)


def test_softmax_does_not_overflow():
    assert softmax(np.array([[1000.0, 1001.0]]), 1)[0] == pytest.approx([0.2689, 0.7311], abs=5e-5)
    assert softmax(np.array([[-1e6, 1e6]]), 0.01).tolist() == [[0, 1]]


@pytest.mark.parametrize(
    ("name", "settings", "chances"),
    [
        ("epsilon-greedy", {"epsilon": 0.3}, [0.1, 0.1, 0.8]),
        ("softmax", {"temperature": 1 / math.log(2)}, [1 / 7, 2 / 7, 4 / 7]),
        ("ucb", {}, [0, 0, 1]),
    ],
)
def test_arms_are_pulled_with_the_chances_shown(name, settings, chances):
    player = gambler(name, runs=20_000, **settings)
    teach(player, (0, 0.0), (1, 1.0), (2, 2.0))
    assert player.insight().chances == pytest.approx(chances)
    assert shares(player) == pytest.approx(chances, abs=0.015)


def test_ucb_tries_every_arm_and_then_favours_the_doubtful():
    player = gambler("ucb", confidence=2)
    teach(player, *[(0, 1.0)] * 4, (1, 0.0))
    assert player.act().tolist() == [2]
    teach(player, (2, -1.0))
    doubt = 2 * math.sqrt(math.log(7))
    assert player.insight().bonuses == pytest.approx([doubt / 2, doubt, doubt])
    assert player.act().tolist() == [1]  # 0 + 2.79 beats 1 + 1.39


@pytest.mark.parametrize(("rate", "counts"), [("constant", [0.9025, 1.95]), ("average", [1, 2])])
def test_ucb_forgets_pulls_only_when_it_forgets_rewards(rate, counts):
    player = gambler("ucb", arms=2, confidence=1, rate=rate, forgetting=0.05)
    teach(player, (0, 1.0), (1, 1.0), (1, 1.0))
    doubts = [math.sqrt(math.log(sum(counts) + 1) / count) for count in counts]
    assert player.insight().bonuses == pytest.approx(doubts)


def test_a_run_of_ucb_from_format_1_goes_on_as_it_would_have():
    (record,) = storage.load(Path(__file__).parents[2] / "app/fixtures/format-1-ucb.twoclocks")
    run = Run(record)
    run.advance(Budget(200))
    assert run.summary()["metrics"]["regret"] == pytest.approx(51.474177)


@pytest.mark.parametrize(
    ("epsilon", "reward", "best"), [(0, 1.03, 36), (0.01, 1.32, 61), (0.1, 1.36, 79)]
)
def test_the_testbed_gives_sutton_and_bartos_figures(epsilon, reward, best):
    (spec,) = preset_specs(preset("bandit-testbed"), 0, {"algorithm.epsilon": epsilon})
    run = Run(spec)
    run.advance(Budget(evaluations=1000))
    history, errors = run.record.history, 3 * math.sqrt(2)  # of a difference of two estimates
    assert run.loop.steps == 2_000_000
    assert history.column("return", 900).mean() == pytest.approx(reward, abs=errors * 0.014)
    assert 100 * history.column("on_best_arm", 900).mean() == pytest.approx(best, abs=errors * 1.1)
