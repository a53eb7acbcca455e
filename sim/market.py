"""A market with made-up prices: learn to trade on its past, then meet a year of its future.

Each day the trader sees where the closing price stands in its Bollinger bands and what it owns,
and chooses cash or shares until the next close. The reward is 100 times the change in the
logarithm of its wealth, costs included, so a year's rewards add up to the year's result.
"""

import math
import random
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from algorithms.api import Environment, Floats, Learner, Policy, Settings, Spaces, State, setting
from algorithms.api.settings import live_number
from sim.api import PolicyResult, World
from sim.records import Episodes, ReplayRequest
from sim.records.market import ACTIONS, DAY_SECONDS, FUTURES, YEAR, ZONES, Account, Bands, Trades
from sim.testing import QUICK, THOROUGH, Effort

VOLATILITY = 0.012  # the standard deviation of a day's shock to the log price
PULL = 0.1  # in a range, the log price moves this share of the way back to log 100 each day
FINAL_FUTURES = 400  # futures tested for a run's final figures; the curve uses fewer, for speed
LONGEST_WINDOW = 100
LINGER_SECONDS = 2.5  # how long the stage shows a finished year


class MarketSettings(Settings):
    prices: Literal["range", "walk"] = setting(
        "range",
        "Prices",
        "In a range, the price is drawn back to 100. A walk has no pattern.",
        choices={"range": "Keep to a range", "walk": "Pure random walk"},
    )
    future: Literal["same", "trend"] = setting(
        "same",
        "The future",
        "The test year alone. In a trend, nothing draws the price back.",
        choices={"same": "Like the past", "trend": "Starts to trend"},
        live=True,
    )
    trend: float = live_number(
        0.25,
        "Trend",
        "The mean change in the price once it trends.",
        (-0.5, 0.5),
        unit="% a day",
        only_if={"future": ("trend",)},
    )
    cost: float = live_number(
        0.1, "Trading cost", "Lost at each purchase and each sale.", (0, 3), unit="% a trade"
    )
    years: int = setting(
        6, "Years of past", "How much history there is to learn from.", low=1, high=20
    )
    window: int = live_number(
        20,
        "Moving average",
        "How many of the latest closing prices the bands are made from.",
        (5, LONGEST_WINDOW),
        unit="days",
    )
    width: float = live_number(
        2.0,
        "Band width",
        "How many standard deviations each band lies from the average.",
        (0.5, 3),
        unit="σ",
    )
    price_seed: int = setting(
        0, "Price seed", "Each number gives another history of prices.", low=0, high=999_999
    )


def make_prices(settings: MarketSettings, futures: int = FUTURES) -> tuple[Floats, list[Floats]]:
    """The closing prices of the past, with extra days for its first bands, and of each future."""

    def wander(level: float, days: int, stream: int, pull: float, drift: float) -> list[float]:
        shocks = np.random.default_rng([settings.price_seed, stream]).normal(0, VOLATILITY, days)
        levels = []
        for shock in shocks.tolist():
            level = (1 - pull) * level + drift + shock
            levels.append(level)
        return levels

    pull = PULL if settings.prices == "range" else 0.0
    drift = 0.0
    past = wander(0.0, LONGEST_WINDOW + settings.years * YEAR, 0, pull, drift)
    if settings.future == "trend":
        pull, drift = 0.0, settings.trend / 100
    years = [wander(past[-1], YEAR, 1 + number, pull, drift) for number in range(futures)]
    return 100 * np.exp(past), list(100 * np.exp(years))


def bollinger(prices: Floats, window: int, width: float) -> Bands:
    """Each day's bands, from the latest `window` prices. Days with fewer prices are left out."""
    recent = sliding_window_view(prices, window)
    closes, average, reach = recent[:, -1], recent.mean(axis=1), width * recent.std(axis=1)
    edges = average + np.array([[-1], [-0.5], [0], [0.5], [1]]) * reach
    return Bands(closes, average, average - reach, average + reach, (closes > edges).sum(axis=0))


@lru_cache(maxsize=4)
def _charts(settings: MarketSettings, count: int) -> tuple[Bands, ...]:
    """Each past year, then each future. A year starts on the day that the one before it ended."""
    past, futures = make_prices(settings, count)
    known = [past[: LONGEST_WINDOW + (1 + year) * YEAR] for year in range(settings.years)]
    known += [np.concatenate([past, future]) for future in futures]
    window, width = settings.window, settings.width
    return tuple(bollinger(prices[-YEAR - window :], window, width) for prices in known)


class Trading(Environment[int]):
    """An episode is one of the past years, drawn at random. It starts in cash."""

    STATE = ("rng",)

    def __init__(
        self, charts: Sequence[Bands], years: int, cost: float, rng: random.Random
    ) -> None:
        self.spaces = Spaces(len(ACTIONS), states=2 * len(ZONES), action_names=ACTIONS)
        self.charts, self.years, self.rng = charts, years, rng
        self.kept = 1 - cost / 100  # the share of wealth that is left after a trade
        self.fee = -100 * math.log(self.kept)
        self.start_year(0)

    def start_year(self, year: int) -> int:
        chart = self.charts[year]
        self.zones: list[int] = chart.zones.tolist()
        self.gains: list[float] = (100 * np.diff(np.log(chart.prices))).tolist()
        self.year, self.day, self.holding = year, 0, 0
        self.actions: list[int] = []
        return 2 * int(chart.zones[0])

    def reset(self) -> int:
        return self.start_year(self.rng.randrange(self.years))

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        reward = action * self.gains[self.day]  # the action is the number of shares: 0 or 1
        if action != self.holding:
            reward -= self.fee
        self.day += 1
        self.holding = action
        self.actions.append(action)
        return 2 * self.zones[self.day] + action, reward, False, self.day >= YEAR

    def tape(self) -> State:
        return {"year": self.year, "actions": np.array(self.actions, np.int8)}

    def trade(self, year: int, policy: Policy, days: int = YEAR) -> Floats:
        """Follow a policy through a year, and return the wealth on each day, starting from 1."""
        state, rewards = self.start_year(year), [0.0]
        for _ in range(days):
            state, reward, _, _ = self.step(policy(state))
            rewards.append(reward)
        wealth: Floats = np.exp(np.cumsum(rewards) / 100)
        return wealth

    def buy_and_hold(self, year: int) -> Floats:
        """The wealth on each day, starting from 1, of someone who buys on the first day."""
        prices = self.charts[year].prices
        return np.append(1.0, self.kept * prices[1:] / prices[0])

    def results(self, years: range, policy: Policy) -> tuple[Floats, Floats]:
        """A policy's final wealth in each year, and its lead over buy-and-hold."""
        twin = copy(self)  # a copy, so that the current episode is not disturbed
        wealth = np.array([twin.trade(year, policy)[-1] for year in years])
        return wealth, wealth - [self.buy_and_hold(year)[-1] for year in years]

    def learner_readings(self, learner: Learner[Any, int]) -> dict[str, float]:
        _, leads = self.results(range(self.years), learner.greedy(random.Random(0)))
        return {"past_edge": float(leads.mean())}


class Market(World[MarketSettings]):
    """Nothing counts as success: a year in which the trader wins may be luck."""

    settings_type = MarketSettings

    def environment(self, rng: random.Random) -> Trading:
        settings = self.settings
        return Trading(_charts(settings, FUTURES), settings.years, settings.cost, rng)

    def quick_test(self, policy: Policy, rng: random.Random) -> PolicyResult:
        return self.test_policy(policy, rng, QUICK)

    def test_policy(self, policy: Policy, rng: random.Random, effort: Effort) -> PolicyResult:
        """`greedy_return` uses only the past years, because the learner gets to see it."""
        futures = FINAL_FUTURES if effort == THOROUGH else FUTURES
        years = self.settings.years
        trading = Trading(_charts(self.settings, futures), years, self.settings.cost, rng)
        wealth = trading.trade(years, policy)[-1]
        past, past_leads = trading.results(range(years), policy)
        _, leads = trading.results(range(years, years + futures), policy)
        metrics = {
            "greedy_return": float(100 * np.log(past).mean()),
            "past_edge": float(past_leads.mean()),
            "edge": float(leads.mean()),
            "edge_error": float(leads.std(ddof=1) / math.sqrt(futures)),
            "ahead": float((leads > 0).mean()),
            "profit": float(wealth - 1),
            "buy_and_hold": float(trading.buy_and_hold(years)[-1] - 1),
            "trades": int(np.count_nonzero(np.diff(trading.actions, prepend=0))),
        }
        tape = trading.tape() | {name: metrics[name] for name in ("edge", "past_edge")}
        return PolicyResult(metrics, tape, (years + 1 + futures) * YEAR)

    def replay(self, request: ReplayRequest) -> Trades:
        assert isinstance(request, Episodes)
        years = self.settings.years
        untraded = {"year": years - 1, "actions": np.zeros(0, np.int8)}
        current, greedy = request.tapes.get("current", untraded), request.tapes["greedy"]
        training, test = self._account(current), self._account(greedy)
        charts = _charts(self.settings, FUTURES)[: years + 1]
        timeline = np.array([chart.prices for chart in charts])
        duration = YEAR * DAY_SECONDS + LINGER_SECONDS
        return Trades(duration, timeline, training, test, greedy["edge"], greedy["past_edge"])

    def _account(self, tape: State) -> Account:
        trading, year, actions = self.environment(random.Random(0)), tape["year"], tape["actions"]
        recorded = iter(actions.tolist())
        wealth = trading.trade(year, lambda _: next(recorded), len(actions))
        benchmark = trading.buy_and_hold(year)[: len(wealth)]
        return Account(year, trading.charts[year], actions.astype(bool), wealth, benchmark)
