"""The bandit algorithms against hand-worked values, and the testbed against Sutton and Barto."""

import math
from pathlib import Path

import numpy as np
import pytest

from algorithms.api import InputError
from algorithms.learning.softmax import softmax
from app import catalog, storage
from app.catalog.labs import preset
from app.run import Budget, Run
from app.run.record import Moment
from app.spec import make_spec, preset_specs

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


def casino(algorithm="epsilon-greedy", **world):
    return Run(make_spec("bandit", algorithm, 3, {f"world.{k}": v for k, v in world.items()}))


def pull(run, arm):
    run.command("loop", "move", arm)
    run.step()
    return run.loop.view()[0]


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


def test_regret_is_what_the_best_arm_would_have_added():
    run = casino(noise=0)
    for arm in (0, 1, 1, 4):
        shown = pull(run, arm)
    means = shown.means
    assert shown.recent_rewards.tolist() == means[[0, 1, 1, 4]].tolist()
    assert shown.regrets == pytest.approx((means.max() - means) * [1, 2, 0, 0, 1])
    assert run.loop.metrics()["regret"] == pytest.approx(4 * means.max() - shown.winnings)


def test_step_back_undoes_a_pull_by_hand():
    run = casino()
    first = pull(run, 2)
    pull(run, 0)
    run.step_back()
    shown = run.loop.view()[0]
    assert (run.record.moment, shown.last) == (Moment(1), first.last)
    assert shown.choice.pulls.tolist() == [0, 0, 1, 0, 0]


@pytest.mark.parametrize("arm", [-1, 5, 1.0, True, "1", None])
def test_a_missing_arm_is_refused(arm):
    with pytest.raises(InputError, match="no arm"):
        casino().command("loop", "move", arm)


def test_revealing_changes_nothing_that_happens():
    hidden, revealed = casino(), casino()
    revealed.advance(Budget(evaluations=10))
    revealed.change("world", {"revealed": True})
    for run in (hidden, revealed):
        run.advance(Budget(evaluations=400))
    assert np.array_equal(hidden.record.history.table(), revealed.record.history.table())
    recent = hidden.loop.view()[0].recent_rewards
    assert np.array_equal(recent, hidden.record.history.column("return")[-len(recent) :])


def test_hidden_means_do_not_leak_through_the_charts():
    charts = casino().record.spec.tuning().charts
    assert {column for chart in charts for column in chart.lines} == {"return"}


def test_rivals_meet_the_same_drifting_arms():
    runs = [casino(name, kind="drifting") for name in ALGORITHMS]
    for run in runs:
        run.advance(Budget(evaluations=50))
    first, *others = (run.record.history.column("best_mean") for run in runs)
    assert len(set(first)) == 50
    assert all(np.array_equal(first, other) for other in others)


def test_drifting_arms_keep_their_spread():
    run = casino(kind="drifting", drift=0.3, runs=500)
    start = run.loop.machines.means
    run.advance(Budget(evaluations=200))
    end = run.loop.machines.means
    assert end.std() == pytest.approx(1, abs=0.05)
    assert abs(np.corrcoef(start.ravel(), end.ravel())[0, 1]) < 0.08


def test_a_win_or_lose_arm_wins_as_often_as_its_mean():
    machines = casino(kind="win-or-lose").loop.machines
    paid = [machines.pull(np.array([2]))[0][0] for _ in range(4000)]
    assert set(paid) == {0, 1}
    assert np.mean(paid) == pytest.approx(machines.means[0, 2], abs=0.03)
