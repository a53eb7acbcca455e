"""What the finished runs show, as plain records for the window, the terminal and the report."""

import itertools
import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.api import Floats
from app.catalog.labs import Measure
from app.experiments import statistics
from app.experiments.cautions import ABOUT_FAILURES, cautions_about
from app.experiments.outcomes import Outcome, Outcomes
from app.experiments.plan import AXIS_TITLES, Condition, Design
from app.text.numbers import number

ALL_PAIRS_UP_TO = 6
"""With more conditions than this, only the best is compared with each of the others."""
MAX_COMPARISONS = 24
HEAD_START = 1.5
"""A verdict says so if the winner had more than this many times the loser's steps."""
MAX_SEEDS_NAMED = 8


@dataclass(frozen=True)
class Group:
    """A condition's finished runs."""

    condition: Condition
    runs: tuple[int, ...]
    finals: Floats
    """Each run's measure. A run that has none is at minus infinity, to rank last."""
    summary: tuple[float, float, float]
    """Lower quartile, median and upper quartile; for yes or no, the rate within its interval."""
    curves: Floats
    """The summary's three numbers along the budget, a row each. For yes or no, only the rate."""
    successes: int
    interval: tuple[float, float]
    steps: float
    """The median of the runs' simulator steps."""
    failed: int
    """How many more of its runs failed."""

    @property
    def label(self) -> str:
        """The condition's label, with the number of failed runs if there are any."""
        return self.condition.label + (f" ({self.failed:,} failed)" if self.failed else "")

    @property
    def typical(self) -> int:
        """The run with the median result."""
        return self.runs[int(np.argsort(self.finals, kind="stable")[len(self.runs) // 2])]

    @property
    def success(self) -> str:
        """The success rate and its interval, as text."""
        low, high = self.interval
        return f"{self.successes} of {len(self.runs)} ({100 * low:.0f}–{100 * high:.0f}%)"


@dataclass(frozen=True)
class Comparison:
    """A test of two conditions. `better` is the one whose runs won more often."""

    better: str
    worse: str
    win_share: float
    p: float
    p_corrected: float
    head_start: float = 1.0
    """Between a learner and an optimiser: the better one's steps over the other's."""

    @property
    def clear(self) -> bool:
        """Whether chance is an unlikely explanation."""
        return self.p_corrected < statistics.LEVEL

    @property
    def words(self) -> str:
        """The verdict, for someone who has had no statistics."""
        p = "p < 0.001" if self.p_corrected < 0.001 else f"p = {self.p_corrected:.2g}"
        p = p.replace(" ", "\N{NO-BREAK SPACE}")
        if self.clear and self.head_start > HEAD_START:
            return (
                f"{self.better} ends ahead of {self.worse} ({p}), but had "
                f"{number(self.head_start, digits=2)} times the simulator steps."
            )
        if self.clear:
            return f"{self.better} beats {self.worse}: unlikely to be chance ({p})."
        return f"{self.better} against {self.worse}: any difference could be chance ({p})."


@dataclass(frozen=True)
class Failure:
    """The runs of one condition that failed."""

    condition: Condition
    seeds: tuple[int, ...]
    reason: str
    """Why the first of these runs failed."""

    @property
    def words(self) -> str:
        """Which runs failed, and why."""
        named = ", ".join(map(str, self.seeds[:MAX_SEEDS_NAMED]))
        if more := self.seeds[MAX_SEEDS_NAMED:]:
            named += f" and {len(more):,} more"
        seeds = "seeds" if len(self.seeds) > 1 else "seed"
        return f"{self.condition.label} failed with {seeds} {named}. {self.reason}"


@dataclass(frozen=True)
class Findings:
    """An experiment's results so far."""

    design: Design
    measure: Measure
    yes_or_no: bool
    """Whether every measure was 0 or 1, so that a rate says more than a median."""
    solvable: bool
    groups: tuple[Group, ...]
    """In the design's order."""
    failures: tuple[Failure, ...]
    comparisons: tuple[Comparison, ...]
    cautions: tuple[str, ...]
    """The first of these are the `words` of the failures, in order."""
    complete: bool
    """Whether every run has finished or failed."""

    def ranked(self) -> list[Group]:
        """The groups, best first. Those with failed runs come after all the others."""
        return _ranked(self.groups)

    def without_results(self) -> list[tuple[Condition, int]]:
        """The conditions whose runs have all failed, each with how many those are."""
        shown = {group.condition.label for group in self.groups}
        lost = [each for each in self.failures if each.condition.label not in shown]
        return [(each.condition, len(each.seeds)) for each in lost]

    def show(self, value: float) -> str:
        """A value of the measure as text, with its unit."""
        return number(value, "%" if self.yes_or_no else self.measure.unit)

    @property
    def terms(self) -> str:
        """The number of seeds and the budget, as text."""
        design = self.design
        seeds = f"{design.seeds:,} seed{'s' if design.seeds > 1 else ''}"
        terms = f"{seeds}, {design.budget:,} {AXIS_TITLES[design.axis]} a run"
        if design.baseline_follows:
            terms += " (random search gets as many simulator steps)"
        return terms


def analyse(design: Design, outcomes: Outcomes) -> Findings:
    """Summarise the runs so far. Tests wait for the last run, as early looks distort p-values."""
    finished = {run: outcomes[run] for run in sorted(outcomes) if not outcomes[run].error}
    failed = {run: outcomes[run] for run in sorted(outcomes) if outcomes[run].error}
    only_0_or_1 = all(each.solvable and {*each.curve} <= {0, 1, None} for each in finished.values())
    yes_or_no = bool(finished) and only_0_or_1 and not design.measure.unit
    failed_runs = _by_condition(design, failed)
    failures = [
        Failure(design.conditions[n], tuple(map(design.seed, runs)), runs[min(runs)].error)
        for n, runs in failed_runs.items()
    ]
    groups = tuple(
        _group(design.conditions[n], runs, yes_or_no, len(failed_runs.get(n, ())))
        for n, runs in _by_condition(design, finished).items()
    )
    complete = len(outcomes) == design.runs
    testable = [group for group in groups if not group.failed]
    cautions = [*(failure.words for failure in failures), ABOUT_FAILURES] if failures else []
    return Findings(
        design=design,
        measure=design.measure,
        yes_or_no=yes_or_no,
        solvable=any(outcome.solvable for outcome in finished.values()),
        groups=groups,
        failures=tuple(failures),
        comparisons=_compare(design, testable) if complete and testable else (),
        cautions=(*cautions, *cautions_about(design, finished)),
        complete=complete,
    )


def _by_condition(design: Design, outcomes: Outcomes) -> dict[int, dict[int, Outcome]]:
    found: dict[int, dict[int, Outcome]] = {}
    for run, outcome in outcomes.items():
        found.setdefault(run % len(design.conditions), {})[run] = outcome
    return dict(sorted(found.items()))


def _group(condition: Condition, outcomes: Outcomes, yes_or_no: bool, failed: int) -> Group:
    table = np.array([outcome.curve for outcome in outcomes.values()], dtype=float)
    begun = np.isfinite(table).any(axis=0)
    if yes_or_no:
        curves = np.full((3, table.shape[1]), math.nan)
        curves[1, begun] = (table == 1).mean(axis=0)[begun]
    else:
        curves = np.quantile(table, [0.25, 0.5, 0.75], axis=0)
        ragged = begun & np.isnan(curves[1])  # where only some of the runs have a value
        if ragged.any():
            with warnings.catch_warnings(action="ignore"):
                curves[:, ragged] = np.nanquantile(table[:, ragged], [0.25, 0.5, 0.75], axis=0)
    finals = np.where(np.isnan(table[:, -1]), -math.inf, table[:, -1])
    lower, middle, upper = curves[:, -1].tolist()
    if yes_or_no:
        lower, upper = statistics.wilson(int(np.count_nonzero(table[:, -1] == 1)), len(table))
    elif not np.isfinite(finals).all():  # leaving those runs out would flatter the rest
        lower, middle, upper = np.quantile(finals, [0.25, 0.5, 0.75], method="lower").tolist()
    successes = sum(outcome.solved_at is not None for outcome in outcomes.values())
    return Group(
        condition=condition,
        runs=tuple(outcomes),
        finals=finals,
        summary=(lower, middle, upper),
        curves=curves,
        successes=successes,
        interval=statistics.wilson(successes, len(table)),
        steps=float(np.median([outcome.steps for outcome in outcomes.values()])),
        failed=failed,
    )


def _ranked(groups: Sequence[Group]) -> list[Group]:
    def place(group: Group) -> tuple[bool, float]:
        median = group.summary[1]
        return group.failed > 0, -median if math.isfinite(median) else math.inf

    return sorted(groups, key=place)


def _compare(design: Design, groups: Sequence[Group]) -> tuple[Comparison, ...]:
    """Test pairs of groups. Picking the best compares every pair, so the correction counts all."""
    best, *others = ranked = _ranked(groups)
    if len(groups) <= ALL_PAIRS_UP_TO:
        pairs = list(itertools.combinations(ranked, 2))
    else:
        leaders = {group.condition.spec.algorithm: group.label for group in reversed(ranked)}
        pairs = [
            (best, other)
            for place, other in enumerate(others)
            if place < MAX_COMPARISONS or other.label in leaders.values()
        ]
    raw = [statistics.rank_test(first.finals, second.finals) for first, second in pairs]
    corrected = statistics.holm(raw, math.comb(len(groups), 2))
    found = []
    for (first, second), p, p_corrected in zip(pairs, raw, corrected, strict=True):
        share = statistics.win_share(first.finals, second.finals)
        better, worse = (first, second) if share >= 0.5 else (second, first)
        alike = design.entrant(better.condition).evolves == design.entrant(worse.condition).evolves
        head_start = 1.0 if alike else better.steps / max(1, worse.steps)
        share = max(share, 1 - share)
        found.append(Comparison(better.label, worse.label, share, p, p_corrected, head_start))
    return tuple(found)
