"""What every world offers to the loops and to the stage."""

import random
from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from algorithms.api import Array, Environment, Floats, Insight, Policy, Problem, State
from algorithms.api.settings import InputError, Settings
from sim.records import Generation, Replay, ReplayRequest
from sim.stalls import Progress
from sim.testing import CAREFUL, QUICK, Effort, Returns, exactly

S = TypeVar("S", bound=Settings)
N = TypeVar("N", int, float)


@dataclass(frozen=True)
class PolicyResult:
    """How a fixed policy did in a test."""

    metrics: dict[str, Any]  # `greedy_return`, the means of the readings, and perhaps `solved`
    tape: State  # the recording of one of its episodes
    steps: int  # how many decisions the test took
    returns: Returns = field(default_factory=Returns)

    def with_metrics(self, **more: Any) -> Self:
        return replace(self, metrics=self.metrics | more)


def play(environment: Environment[Any], policy: Policy, effort: Effort) -> PolicyResult:
    """Play episodes with a fixed policy, until `effort` says that there are enough."""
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


class StudentFitness(Protocol):
    """A student's fitness function. It can be the key of a cache."""

    @property
    def title(self) -> str: ...

    def __call__(self, genomes: Array) -> Floats: ...

    def __hash__(self) -> int: ...


class World(ABC, Generic[S]):
    """A world stores only its settings. Anything that changes is in its problem or environment.

    A world needs `settings_type` and `replay`, and `problem`, `environment` or both.
    Everything after those is optional.
    """

    settings_type: ClassVar[type[Settings]]
    random_episodes: ClassVar[bool] = False
    """Whether one policy's episodes differ by chance, so that a test needs many of them."""
    keeps_best_policy: ClassVar[bool] = False
    """Whether a learner's result is the best policy that it has had, rather than its latest."""
    is_only_its_fitness: ClassVar[bool] = False
    """Whether the world is just a function, so that a student's fitness replaces all of it."""

    graphs = False  # whether the genomes are NEAT's graphs, rather than rows of numbers
    features = False  # whether the learner sees features, rather than the number of a state

    def __init__(self, settings: S) -> None:
        self.settings = settings

    def problem(self) -> Problem:
        """The world as an optimiser sees it."""
        raise InputError("This world has no population to evolve: it defines no `problem`.")

    def environment(self, rng: random.Random) -> Environment[Any]:
        """The world as a learner sees it. It draws all its random numbers from `rng`."""
        raise InputError("This world has no episodes to learn from: it defines no `environment`.")

    @abstractmethod
    def replay(self, request: ReplayRequest) -> Replay:
        """Simulate a generation or an episode again, and record what the stage needs to draw it."""

    def for_optimiser(self, graphs: bool) -> Self:
        """A copy of the world with `graphs` set."""
        world = copy(self)
        world.graphs = graphs
        return world

    def for_learner(self, features: bool) -> Self:
        """A copy of the world with `features` set."""
        world = copy(self)
        world.features = features
        return world

    # Tests of a result. None of them counts as experience.

    def quick_test(self, policy: Policy, rng: random.Random) -> PolicyResult:
        """Test a policy briefly, for the learning curve."""
        if self.random_episodes:
            return self.test_policy(policy, rng, QUICK)
        return play(self.environment(rng), policy, exactly(1))

    def test_policy(self, policy: Policy, rng: random.Random, effort: Effort) -> PolicyResult:
        """Test a policy on as many new episodes as the effort calls for."""
        if not self.random_episodes:
            return self.quick_test(policy, rng)
        return play(self.environment(rng), policy, effort)

    def test_genome(self, genome: Array, rng: random.Random, effort: Effort) -> dict[str, Any]:
        """A genome's metrics on new episodes. Only a world with `random_episodes` needs this."""
        raise NotImplementedError

    def test_random_actions(self, rng: random.Random) -> PolicyResult:
        spaces = self.environment(rng).spaces
        return self.test_policy(lambda _: spaces.random_action(rng), rng, CAREFUL)

    def record_episode(self, policy: Policy, rng: random.Random) -> State:
        """The tape of one episode of a fixed policy."""
        return self.test_policy(policy, rng, exactly(1)).tape

    def insight_metrics(self, insight: Insight) -> dict[str, Any]:
        """Further metrics that come from the learner's values, such as their error."""
        return {}

    # Hooks through which the rest of the program asks about this world in particular.

    def answer(self, question: Any) -> Any:
        """Answer one of the `Question`s that this world's records define for its stage."""
        raise NotImplementedError

    def replay_with_fitness(self, request: Generation, fitness: StudentFitness) -> Replay:
        """The replay under a student's fitness. Override it if the stage shows fitness."""
        return self.replay(request)

    def why_hopeless(self) -> str:
        """A sentence on why nothing can succeed with these settings, if that is certain."""
        return ""

    @classmethod
    def why_stalled(cls, progress: Progress) -> str | None:
        """Why a run has stalled, or "" if it has not. None leaves it to the general checks."""
        return None

    @classmethod
    def upgrade_format_1(cls, run: dict[str, Any]) -> None:
        """Upgrade a run saved in format 1, in place, so that its meaning is preserved."""
