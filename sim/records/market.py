"""What the window knows of the market."""

from dataclasses import dataclass

from algorithms.api import Array, Floats
from sim.records import Replay

YEAR = 250  # trading days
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
ACTIONS = ("cash", "shares")
"""What to hold until tomorrow."""


@dataclass(frozen=True)
class Chart:
    """A price and its Bollinger bands, an entry a day."""

    prices: Floats
    average: Floats
    lower: Floats
    upper: Floats
    zones: Array


@dataclass(frozen=True)
class Account:
    """A year's trading, or as much of it as has happened."""

    year: int
    """Its row of the timeline."""
    chart: Chart
    holding: Array
    """For each day traded, whether shares were held from its close to the next."""
    wealth: Floats
    """What 1 has become, with an entry more than `holding`."""
    buy_and_hold: Floats
    """The same for someone who buys on the first day."""


@dataclass(frozen=True)
class Trades(Replay):
    """The newest training year, and the greedy policy in the year that it has never seen."""

    timeline: Floats
    """Prices, a row a year: the past, then the future that is shown."""
    training: Account
    test: Account
    edge: float
    """The greedy policy's mean lead over buy-and-hold in all the futures."""
    past_edge: float
    day_length: float
    """Seconds of the replay."""

    def days(self, time: float) -> int:
        """How many days have gone by at a time."""
        return min(YEAR, int(time / self.day_length + 1e-6))
