"""Decides how many episodes a policy's test takes. Returns that vary a lot need more episodes."""

import math
from dataclasses import dataclass, field


@dataclass
class Returns:
    """The returns of a test's episodes so far."""

    episodes: int = 0
    steps: int = 0
    total: float = 0.0
    squares: float = 0.0
    different_returns: set[float] = field(default_factory=set)
    different_lengths: set[int] = field(default_factory=set)

    def add(self, earned: float, steps: int) -> None:
        self.episodes += 1
        self.steps += steps
        self.total += earned
        self.squares += earned * earned
        self.different_returns.add(earned)
        self.different_lengths.add(steps)

    @property
    def mean(self) -> float:
        return self.total / self.episodes

    @property
    def error(self) -> float:
        """The standard error of the mean; 0 if every return is the same."""
        if len(self.different_returns) < 2:
            return 0.0
        variance = (self.squares - self.total * self.mean) / (self.episodes - 1)
        return math.sqrt(max(variance, 0.0) / self.episodes)

    @property
    def precision(self) -> dict[str, float]:
        """How far the mean can be trusted, as metrics of a run."""
        return {"test_episodes": self.episodes, "standard_error": self.error}


@dataclass(frozen=True)
class Effort:
    """A rule for when a test has played enough episodes."""

    fewest: int  # play at least this many episodes before trusting their spread
    precision: float  # the standard error to reach, as a share of the mean
    most_episodes: int
    most_steps: float  # no episode begins after this many steps, even if the mean is not yet steady
    fewest_steps: int = 0  # short episodes continue until this many steps, to reveal rare outcomes

    def is_met(self, returns: Returns) -> bool:
        if returns.episodes >= self.most_episodes or returns.steps >= self.most_steps:
            return True
        if returns.episodes < self.fewest or returns.steps < self.fewest_steps:
            return False
        if len(returns.different_returns) == 1:
            # Equal returns from episodes of different lengths may hide a rare prize or penalty.
            return len(returns.different_lengths) == 1
        return returns.error <= self.precision * abs(returns.mean)


def exactly(episodes: int) -> Effort:
    """A test of a fixed number of episodes."""
    return Effort(episodes, 0.0, episodes, math.inf)


QUICK = Effort(fewest=10, precision=0.1, most_episodes=200, most_steps=5_000)
"""For the curve of a learner's current policy."""
CAREFUL = Effort(
    fewest=20, precision=0.03, most_episodes=1_000, most_steps=10_000, fewest_steps=500
)
"""To choose between two policies, and for the curve of a run's result."""
THOROUGH = Effort(
    fewest=100, precision=0.01, most_episodes=10_000, most_steps=100_000, fewest_steps=5_000
)
"""For a run's final figures, and before success is declared."""
