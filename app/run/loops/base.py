"""The base of the loops. A loop makes an algorithm and a world work together."""

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from algorithms.api import Algorithm, InputError, Insight, Stateful
from app import catalog
from app.catalog.labs import Chart, lab
from app.pool import Pool
from app.spec import Spec
from sim.api import World
from sim.records import ReplayRequest

Row = dict[str, float]  # a line of the history: the totals, `measure` and more

PROGRESS = ("evaluations", "steps", "best_so_far", "solved_at")
FAIR_TRY = 50  # after this many evaluations, a run that has learned nothing gets a warning
ALL_ALIKE = (
    "Nothing has been learned: every try has scored the same, so nothing tells good from bad. "
    "Try longer episodes, more exploring or an easier task."
)
NOT_A_NUMBER = "There is no result, because the environment gave a reward that is not a number."
NO_BETTER = (
    "Nothing seems to have been learned: the result is not clearly better than acting at random. "
    "Try a longer run or other settings."
)


class Loop(Stateful, ABC):
    """Runs an algorithm in a world, one round at a time."""

    STATE: ClassVar[tuple[str, ...]] = ("algorithm", *PROGRESS)
    round_name: ClassVar[str]  # what a round is called, such as `generation`
    by_hand: ClassVar[bool] = False  # whether `step` is a single action, less than a round

    algorithm: Algorithm[Any]

    def __init__(self, spec: Spec, pool: Pool) -> None:
        self.spec = spec
        self.pool = pool
        self.world = catalog.world_type(spec.world)(spec.checked("world"))
        self.algorithm_type: Any = catalog.algorithm_type(spec.algorithm)
        self.measure = lab(spec.world).measure.key
        self.evaluations = 0
        self.steps = 0
        self.best_so_far = -math.inf
        self.solved_at: int | None = None
        self.all_alike = False  # whether every score so far has been the same
        self.substep = 0  # steps taken so far in the current round
        self.last_step: Any = None  # what the latest `step` did; None after a whole round

    @classmethod
    @abstractmethod
    def charts(cls, unit: str) -> tuple[Chart, ...]:
        """The usual charts. The window leaves out any whose columns a run lacks."""

    @abstractmethod
    def advance(self) -> Row:
        """Finish a round."""

    def step(self) -> Row | None:
        """Take the smallest step there is. If that finishes a round, return its row."""
        return self.advance()

    def _totals(self) -> Row:
        """The columns that every row of the history begins with."""
        best = self.best_so_far
        return {"evaluations": self.evaluations, "steps": self.steps, "best_so_far": best}

    @property
    def finished(self) -> bool:
        """Whether further rounds would change nothing."""
        return False

    def change_algorithm(self, spec: Spec) -> None:
        self.spec = spec
        self.algorithm.settings = spec.checked("algorithm")

    def change_world(self, spec: Spec) -> None:
        self.world = type(self.world)(spec.checked("world"))
        self.spec = spec

    def score_afresh(self) -> None:
        """Forget the earlier scores, because a student's code has changed."""
        self.best_so_far, self.solved_at = -math.inf, None

    def send_command(self, target: str, name: str, value: Any) -> None:
        """Pass a command to the algorithm, or carry out one of the loop's own."""
        receiver = self.algorithm if target == "algorithm" else self
        receiver.command(name, value)

    @abstractmethod
    def view(self) -> tuple[ReplayRequest | None, Insight]:
        """What the stage should replay, and the algorithm's insight. This changes nothing."""

    @abstractmethod
    def metrics(self) -> dict[str, Any]:
        """How good the champion or the greedy policy is. This changes nothing."""

    def _measure_in(self, reported: Mapping[str, Any]) -> Any:
        """The lab's measure, from among what the world reports."""
        if self.measure not in reported:
            raise InputError(
                f"The lab {self.spec.world} measures {self.measure!r}, but its world reports only: "
                f"{', '.join(reported)}. Add it to the scores' details and to readings()."
            )
        return reported[self.measure]

    def _with_warning(self, metrics: dict[str, Any], world: World[Any]) -> dict[str, Any]:
        """The metrics, and a `warning` if they show that the run has learned nothing."""
        if self.solved_at is None and (reason := world.why_hopeless()):
            return metrics | {"warning": reason}
        if math.isnan(metrics.get("mean_return", 0.0)):
            return metrics | {"warning": NOT_A_NUMBER}
        if self.evaluations < FAIR_TRY or metrics.get("solved"):
            return metrics
        earned = metrics.get("greedy_return", metrics.get("mean_return", self.best_so_far))
        if self.all_alike and self.solved_at is None and math.isclose(earned, self.best_so_far):
            return metrics | {"warning": ALL_ALIKE}
        # A student's own fitness may not aim at the return, so it is not compared with chance.
        if world.random_episodes and self.spec.world not in catalog.PLUGINS:
            chance = world.test_random_actions(random.Random(f"chance {self.spec.seed}")).returns
            if earned <= chance.mean + 2 * math.hypot(chance.error, metrics["standard_error"]):
                return metrics | {"warning": NO_BETTER}
        return metrics

    def reproduces(self) -> bool:
        """Whether the champion gets the same score here as the one that was saved."""
        return True
