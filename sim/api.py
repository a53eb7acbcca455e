"""What every world offers. Its physics is written once and serves each loop that it suits."""

import random
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, ClassVar, Generic, TypeVar

from algorithms.api import Array, Environment, InputError, Insight, Policy, Problem, Settings, State
from sim.records import Replay, ReplayRequest
from sim.testing import CAREFUL, QUICK, Effort, Returns, exactly

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class PolicyResult:
    """How a fixed policy did."""

    metrics: dict[str, Any]
    """`greedy_return`, the episodes' mean readings and what the world adds. `solved` is success."""
    tape: State
    """One of its episodes."""
    steps: int
    """The decisions that it took to find out."""
    returns: Returns = field(default_factory=Returns)


def play(environment: Environment[Any], policy: Policy, effort: Effort) -> PolicyResult:
    """Play episodes of a fixed policy until there are enough."""
    returns, readings = Returns(), []
    while not effort.is_met(returns):
        state, terminated, truncated = environment.reset(), False, False
        earned, steps = 0.0, 0
        while not (terminated or truncated):
            state, reward, terminated, truncated = environment.step(policy(state))
            earned += reward
            steps += 1
        returns.add(earned, steps)
        readings.append(environment.readings())
    means = readings[0]
    if len(readings) > 1:
        means = {name: fmean(each[name] for each in readings) for name in means}
    metrics = {"greedy_return": returns.mean, **means}
    return PolicyResult(metrics, environment.tape(), returns.steps, returns)


class World(ABC, Generic[S]):
    """A world is its settings and nothing more: whatever changes lives in what it hands out."""

    settings_type: ClassVar[type[Settings]]
    random_episodes: ClassVar[bool] = False
    """Whether one policy's episodes differ by chance, so that results need `test_policy`."""
    keeps_best_policy: ClassVar[bool] = False
    """Whether a learner's result is the best policy that it has had, rather than its latest."""

    def __init__(self, settings: S) -> None:
        self.settings = settings

    def problem(self) -> Problem:
        """The world for an optimiser."""
        raise InputError("This world has no population to evolve.")

    def environment(self, rng: random.Random) -> Environment[Any]:
        """The world for a learner, with all its chance drawn from `rng`."""
        raise InputError("This world has no episodes to learn from.")

    def for_learner(self, features: bool) -> "World[S]":
        """The world for a learner that takes features, or else numbered states. Most offer one."""
        return self

    @abstractmethod
    def replay(self, request: ReplayRequest) -> Replay:
        """Simulate the cast again, this time keeping what the stage needs."""

    def answer(self, question: Any) -> Any:
        """Answer one of the `Question`s that this world's records define for its stage."""
        raise NotImplementedError

    def quick_test(self, policy: Policy, rng: random.Random) -> PolicyResult:
        """Try a policy briefly, without learning."""
        if self.random_episodes:
            return self.test_policy(policy, rng, QUICK)
        return play(self.environment(rng), policy, exactly(1))

    def test_policy(self, policy: Policy, rng: random.Random, effort: Effort) -> PolicyResult:
        """Try a policy on as many new episodes as the effort calls for."""
        if not self.random_episodes:
            return self.quick_test(policy, rng)
        return play(self.environment(rng), policy, effort)

    def test_genome(self, genome: Array, rng: random.Random, effort: Effort) -> dict[str, Any]:
        """With `random_episodes`: a genome's metrics on episodes that no fitness is from."""
        raise NotImplementedError

    def test_random_actions(self, rng: random.Random) -> PolicyResult:
        """How acting at random does."""
        actions = self.environment(rng).spaces.actions
        return self.test_policy(lambda _: rng.randrange(actions), rng, CAREFUL)

    def record_episode(self, policy: Policy, rng: random.Random) -> State:
        """The tape of one episode of a fixed policy."""
        return self.test_policy(policy, rng, exactly(1)).tape

    def why_hopeless(self) -> str:
        """A sentence on why nothing can succeed with these settings, if that is certain."""
        return ""

    def insight_metrics(self, insight: Insight) -> dict[str, Any]:
        """Further metrics that come from looking at what a learner holds."""
        return {}
