"""The slot machines: what they pay, how they drift, and what stays hidden."""

import numpy as np
import pytest

from app.run import Budget, Run
from app.spec import make_spec

ALGORITHMS = ("epsilon-greedy", "softmax", "ucb")


def casino(algorithm="epsilon-greedy", **world):
    return Run(make_spec("bandit", algorithm, 3, {f"world.{k}": v for k, v in world.items()}))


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
