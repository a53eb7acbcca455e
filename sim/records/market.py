"""The market, as the window sees it."""

from dataclasses import dataclass

from algorithms.api import Array, Floats
from sim.records import Replay

YEAR = 250  # trading days
DAY_SECONDS = 0.016  # how long a day lasts on the stage
FUTURES = 40
"""One year is a small sample, so a policy is tested on this many futures. The first is shown."""
ZONES = (
    "Below the bands",
    "Low",
    "Just below average",
    "Just above average",
    "High",
    "Above the bands",
)
"""Where the price stands in its Bollinger bands. A state is `2 * zone + holding`."""
ACTIONS = ("cash", "shares")  # what to hold until tomorrow


@dataclass(frozen=True)
class Bands:
    """A price and its Bollinger bands, with an entry for each day."""

    prices: Floats
    average: Floats
    lower: Floats
    upper: Floats
    zones: Array


@dataclass(frozen=True)
class Account:
    """A year's trading, or as much of it as has happened."""

    year: int  # the year's row in `Trades.timeline`
    chart: Bands
    holding: Array  # for each day traded, whether the trader had shares until the next close
    wealth: Floats  # what an investment of 1 has become, with one entry more than `holding`
    buy_and_hold: Floats  # the same for someone who buys on the first day and never sells


@dataclass(frozen=True)
class Trades(Replay):
    """The newest training year, and the greedy policy in the year that it has never seen."""

    timeline: Floats  # prices, with a row for each past year and one for the future that is shown
    training: Account
    test: Account
    edge: float  # the greedy policy's mean lead over buy-and-hold in all the futures
    past_edge: float  # the same in the past years

    def days(self, time: float) -> int:
        """How many days have gone by at this time in the replay."""
        return min(YEAR, int(time / DAY_SECONDS + 1e-6))
