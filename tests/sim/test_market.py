import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.run import Budget, Run
from app.run.frames import frame_of, replay
from app.spec import make_spec
from sim.market import PULL, VOLATILITY, Market, MarketSettings, Trading, bollinger, make_prices
from sim.records.market import FUTURES, YEAR
from sim.testing import THOROUGH


def trained(years=15, **world):
    run = Run(make_spec("market", "q-learning", 0, {f"world.{k}": v for k, v in world.items()}))
    run.advance(Budget(evaluations=years))
    return run


def trading(prices, cost=0.0, window=5):
    return Trading([bollinger(np.array(prices, float), window, 2)], 1, cost, random.Random(0))


def test_bands_worked_by_hand():
    chart = bollinger(np.array([2, 4, 4, 4, 5, 5, 7, 9.0]), 8, 1.5)
    assert [*chart.prices, *chart.lower, *chart.average, *chart.upper] == [9, 2, 5, 8]
    assert chart.zones == [5]


@pytest.mark.parametrize(("close", "zone"), [(0, 0), (8, 1), (9.7, 2), (10.3, 3), (12, 4), (20, 5)])
def test_each_zone_of_the_bands(close, zone):
    assert bollinger(np.array([9, 11] * 10 + [close], float), 21, 2).zones == [zone]


def test_rewards_worked_by_hand():
    market = trading([100] * 5 + [110, 121, 50, 25], cost=1)
    rewards = [market.step(action)[1] for action in (1, 1, 0, 0)]  # buy, hold, sell, wait
    assert rewards == pytest.approx(100 * np.log([0.99 * 1.1, 1.1, 0.99, 1]))
    assert market.buy_and_hold(0) == pytest.approx([1, 1.089, 1.1979, 0.495, 0.2475])


def test_the_end_of_a_year_is_a_time_limit():
    market = Market(MarketSettings()).environment(random.Random(0))
    market.reset()
    ends = [market.step(1)[2:] for _ in range(YEAR)]
    assert ends == [(False, False)] * (YEAR - 1) + [(False, True)]


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, YEAR - 2), st.integers(0, 999), st.sampled_from([0.5, 2]))
def test_changing_later_prices_leaves_earlier_actions_alone(day, seed, factor):
    prices = make_prices(MarketSettings(years=1, price_seed=seed))[0][-YEAR - 20 :]
    changed = np.concatenate([prices[: 20 + day], factor * prices[20 + day :]])
    seen = []
    for series in (prices, changed):
        market, states = trading(series, window=20), []
        market.trade(0, lambda state, states=states: states.append(state) or int(state < 6))
        seen.append((states[: day + 1], market.actions[: day + 1], market.gains[day]))
    assert seen[0][:2] == seen[1][:2]
    assert seen[1][2] - seen[0][2] == pytest.approx(100 * math.log(factor))


def test_nothing_learned_depends_on_the_future():
    same, trend = trained(), trained(future="trend")
    np.testing.assert_equal(same.loop.algorithm.snapshot(), trend.loop.algorithm.snapshot())
    assert same.loop.greedy_return == trend.loop.greedy_return
    assert same.loop.greedy_measure != trend.loop.greedy_measure


@pytest.mark.parametrize(("prices", "pull"), [("range", PULL), ("walk", 0)])
def test_a_range_pulls_the_price_back_and_a_walk_does_not(prices, pull):
    levels = np.log(make_prices(MarketSettings(prices=prices, years=20))[0] / 100)
    assert np.polyfit(levels[:-1], np.diff(levels), 1)[0] == pytest.approx(-pull, abs=0.02)


def test_a_trend_has_its_stated_drift():
    past, futures = make_prices(MarketSettings(future="trend", trend=-0.2))
    drift = np.mean([math.log(future[-1] / past[-1]) / YEAR for future in futures])
    assert len(futures) == FUTURES and drift == pytest.approx(-0.002, abs=0.0004)


def test_always_holding_is_buy_and_hold():
    metrics = Market(MarketSettings(cost=1)).quick_test(lambda state: 1, random.Random(0)).metrics
    assert metrics["profit"] == pytest.approx(metrics["buy_and_hold"])
    assert (metrics["edge"], metrics["past_edge"], metrics["trades"]) == pytest.approx((0, 0, 1))


def test_a_runs_final_lead_is_steadier_than_its_curve():
    """Staying in cash on a random walk trails by what a share is expected to gain, less the fee."""
    market, rng = Market(MarketSettings(prices="walk")), random.Random(0)
    brief = market.quick_test(lambda state: 0, rng).metrics
    final = market.test_policy(lambda state: 0, rng, THOROUGH).metrics
    expected = 1 - 0.999 * math.exp(YEAR * VOLATILITY**2 / 2)
    assert final["edge_error"] == pytest.approx(VOLATILITY * math.sqrt(YEAR / 400), rel=0.15)
    assert abs(final["edge"] - expected) < 3 * final["edge_error"] < 1.5 * brief["edge_error"]


def test_the_replay_shows_what_was_scored():
    run = trained()
    frame, metrics = frame_of(run), run.summary()["metrics"]
    shown = replay("market", frame.request)
    assert 100 * math.log(shown.training.wealth[-1]) == pytest.approx(frame.row["return"])
    assert shown.test.wealth[-1] - 1 == pytest.approx(metrics["profit"])
    assert shown.test.buy_and_hold[-1] - 1 == pytest.approx(metrics["buy_and_hold"])
    assert np.array_equal(shown.timeline[1:, 0], shown.timeline[:-1, -1])
