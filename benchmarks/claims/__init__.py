"""What the product claims to learn, tallied over many seeds. A module a lab.

A claim is a function `claim_...(tally)` that yields `Verdict`s.
"""

import math
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from app.pool import Pool
from app.run import Budget, Run, run_to
from app.spec import make_spec


@dataclass(frozen=True)
class Verdict:
    """A claim, what was measured, and whether that meets it."""

    claim: str
    measured: str
    holds: bool

    def line(self, name: str) -> str:
        """As the commands print it."""
        return f"{'holds' if self.holds else 'FAILS'}  {name}: {self.claim}: {self.measured}"


def summarise(world, algorithm, seed, settings, evaluations, steps, until_solved):
    """One run's summary."""
    run = Run(make_spec(world, algorithm, seed, dict(settings)))
    budget = Budget(evaluations or math.inf, steps or math.inf)
    if until_solved:
        while not run.advance(budget, seconds=0) and run.loop.solved_at is None:
            pass
    else:
        run_to(run, budget)
    return run.summary()


class Tally:
    """Hands out seeds and runs. A run that two claims need is made once."""

    def __init__(self, pool: Pool, first_seed: int, quick: bool) -> None:
        self.pool, self.first_seed, self.quick = pool, first_seed, quick
        self._done: dict[Any, Any] = {}

    def seeds(self, count: int, quick: int = 2) -> range:
        """A claim's seeds: `count` of them, or `quick` in the few-seed check."""
        return range(self.first_seed, self.first_seed + (quick if self.quick else count))

    def map(self, function: Callable[..., Any], tasks: Iterable[tuple]) -> list[Any]:
        """Results of a module-level function for hashable tasks, on all workers."""
        tasks = list(tasks)
        new = [task for task in dict.fromkeys(tasks) if (function, task) not in self._done]
        for number, result in self.pool.results(function, new):
            self._done[function, new[number]] = result
        return [self._done[function, task] for task in tasks]

    def runs(
        self,
        world,
        algorithm,
        seeds,
        settings=None,
        *,
        evaluations=None,
        steps=None,
        until_solved=False,
    ):
        """A summary for each seed, as `twoclocks run --json` gives it."""
        if evaluations is None and steps is None:
            evaluations = make_spec(world, algorithm, 0, settings).tuning().evaluations
        rest = tuple(sorted((settings or {}).items())), evaluations, steps, until_solved
        return self.map(summarise, [(world, algorithm, seed, *rest) for seed in seeds])


def median(runs, metric):
    """The median of one metric."""
    return statistics.median(run["metrics"][metric] for run in runs)


def at_least(claim: str, outcomes: Iterable[bool], wanted: int, of: int) -> Verdict:
    """At least `wanted` in `of`. With fewer seeds, the allowed misses shrink, rounded up."""
    outcomes = list(outcomes)
    allowed = math.ceil((of - wanted) * len(outcomes) / of)
    measured = f"{sum(outcomes)} of {len(outcomes)}"
    holds = len(outcomes) - sum(outcomes) <= allowed
    return Verdict(f"{claim} in at least {wanted} of {of}", measured, holds)


def at_most(claim: str, outcomes: Iterable[bool], wanted: int, of: int) -> Verdict:
    """At most `wanted` in `of`. With fewer seeds, that shrinks, rounded up."""
    outcomes = list(outcomes)
    holds = sum(outcomes) <= math.ceil(wanted * len(outcomes) / of)
    return Verdict(
        f"{claim} in at most {wanted} of {of}", f"{sum(outcomes)} of {len(outcomes)}", holds
    )
