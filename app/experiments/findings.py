"""What the finished runs show, as plain records for the window, the terminal and the report."""

import itertools
import math
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.api import Floats
from app.experiments import statistics
from app.experiments.budgets import budget_of
from app.experiments.outcomes import LEEWAY, Outcomes
from app.experiments.plan import AXIS_TITLES, Condition, Design
from app.text.numbers import number

ALL_PAIRS_UP_TO = 6  # with more conditions, only the best is compared with each of the others
MAX_COMPARISONS = 24
HEAD_START = 1.5  # a verdict says so if the winner had over this many times the loser's steps
MAX_SEEDS_NAMED = 8
QUARTILES = 0.25, 0.5, 0.75
ABOUT_FAILURES = (
    "Whatever has failed runs is listed last and is not tested: the runs that finished "
    "may be its lucky ones. Failed runs are tried again when the experiment is repeated."
)


class Group:
    """A condition's finished runs. `failed` says how many more of its runs failed."""

    def __init__(self, condition: Condition, runs: Outcomes, yes_or_no: bool, failed: int) -> None:
        self.condition = condition
        self.runs = tuple(runs)
        self.failed = failed
        self.label = condition.label + (f" ({failed:,} failed)" if failed else "")
        self.steps = float(np.median([outcome.steps for outcome in runs.values()]))
        self.successes = sum(outcome.solved_at is not None for outcome in runs.values())
        self.interval = statistics.wilson(self.successes, len(runs))
        table = np.array([outcome.curve for outcome in runs.values()], dtype=float)
        self.finals = np.where(np.isnan(table[:, -1]), -math.inf, table[:, -1])  # no result is last
        self.curves = _curves(table, yes_or_no)
        lower, middle, upper = self.curves[:, -1].tolist()
        if yes_or_no:
            lower, upper = statistics.wilson(int(np.count_nonzero(self.finals == 1)), len(runs))
        elif not np.isfinite(self.finals).all():  # leaving those runs out would flatter the rest
            lower, middle, upper = np.quantile(self.finals, QUARTILES, method="lower").tolist()
        self.summary = lower, middle, upper  # the median in quartiles, or a rate in its interval

    @property
    def typical(self) -> int:
        """The run with the median result."""
        return self.runs[int(np.argsort(self.finals, kind="stable")[len(self.runs) // 2])]

    def sort_key(self) -> tuple[bool, float]:
        """Sorts the best first, and groups with failed runs after all the others."""
        median = self.summary[1]
        return self.failed > 0, -median if math.isfinite(median) else math.inf


@dataclass(frozen=True)
class Comparison:
    """A test of two conditions. `better` is the one whose runs won more often."""

    better: str
    worse: str
    win_share: float
    p: float
    p_corrected: float
    head_start: float = 1.0  # between a learner and an optimiser, the ratio of their steps

    @property
    def clear(self) -> bool:
        """Whether chance is an unlikely explanation."""
        return self.p_corrected < statistics.LEVEL

    @property
    def words(self) -> str:
        """The verdict, for someone who has had no statistics."""
        p = "p < 0.001" if self.p_corrected < 0.001 else f"p = {self.p_corrected:.2g}"
        p = p.replace(" ", "\N{NO-BREAK SPACE}")
        better, worse = self.better, self.worse
        if not self.clear:
            return f"{better} against {worse}: any difference could be chance ({p})."
        if self.head_start > HEAD_START:
            times = f"{number(self.head_start, digits=2)} times"
            return f"{better} ends ahead of {worse} ({p}), but had {times} the simulator steps."
        return f"{better} beats {worse}: unlikely to be chance ({p})."


@dataclass(frozen=True)
class Failure:
    """The runs of one condition that failed."""

    condition: Condition
    seeds: tuple[int, ...]
    reason: str  # why the first of these runs failed

    @property
    def words(self) -> str:
        named = ", ".join(map(str, self.seeds[:MAX_SEEDS_NAMED]))
        if more := self.seeds[MAX_SEEDS_NAMED:]:
            named += f" and {len(more):,} more"
        seeds = "seeds" if len(self.seeds) > 1 else "seed"
        return f"{self.condition.label} failed with {seeds} {named}. {self.reason}"


@dataclass(frozen=True)
class Findings:
    """An experiment's results so far."""

    design: Design
    yes_or_no: bool  # whether every measure was 0 or 1, so that a rate says more than a median
    solvable: bool
    groups: tuple[Group, ...]  # in the design's order
    failures: tuple[Failure, ...]
    comparisons: tuple[Comparison, ...]
    cautions: tuple[str, ...]  # these begin with the `words` of the failures, in order
    complete: bool  # whether every run has finished or failed

    def ranked(self) -> list[Group]:
        return sorted(self.groups, key=Group.sort_key)

    def without_results(self) -> list[Failure]:
        """The failures of the conditions that have no finished run."""
        shown = {group.condition.label for group in self.groups}
        return [each for each in self.failures if each.condition.label not in shown]

    @property
    def unit(self) -> str:
        return "%" if self.yes_or_no else self.design.measure.unit

    def show(self, value: float) -> str:
        return number(value, self.unit)

    @property
    def terms(self) -> str:
        """The number of seeds and the budget, as text."""
        design = self.design
        seeds = f"{design.seeds:,} seed{'s' if design.seeds > 1 else ''}"
        note = " (random search gets as many simulator steps)" if design.baseline_follows else ""
        return f"{seeds}, {design.budget:,} {AXIS_TITLES[design.axis]} a run{note}"


def analyse(design: Design, outcomes: Outcomes) -> Findings:
    """Summarise the runs so far. Tests wait for the last run, as early looks distort p-values."""
    finished = {run: outcomes[run] for run in sorted(outcomes) if not outcomes[run].error}
    only_0_or_1 = all(each.solvable and {*each.curve} <= {0, 1, None} for each in finished.values())
    yes_or_no = bool(finished) and only_0_or_1 and not design.measure.unit
    groups, failures = [], []
    for first, condition in enumerate(design.conditions):
        runs = [run for run in range(first, design.runs, len(design.conditions)) if run in outcomes]
        if failed := [run for run in runs if run not in finished]:
            seeds = tuple(map(design.seed, failed))
            failures.append(Failure(condition, seeds, outcomes[failed[0]].error))
        if own := {run: finished[run] for run in runs if run in finished}:
            groups.append(Group(condition, own, yes_or_no, len(failed)))
    complete = len(outcomes) == design.runs
    testable = [group for group in groups if not group.failed]
    cautions = [*(failure.words for failure in failures), ABOUT_FAILURES] if failures else []
    return Findings(
        design=design,
        yes_or_no=yes_or_no,
        solvable=any(outcome.solvable for outcome in finished.values()),
        groups=tuple(groups),
        failures=tuple(failures),
        comparisons=_compare(design, testable) if complete and testable else (),
        cautions=(*cautions, *_cautions(design, finished)),
        complete=complete,
    )


def _curves(table: Floats, yes_or_no: bool) -> Floats:
    """Each column's quartiles, in three rows. For yes or no, the middle row is the rate."""
    begun = np.isfinite(table).any(axis=0)
    curves = np.full((3, table.shape[1]), math.nan)
    if yes_or_no:
        curves[1, begun] = (table == 1).mean(axis=0)[begun]
        return curves
    curves[:] = np.quantile(table, QUARTILES, axis=0)
    ragged = begun & np.isnan(curves[1])  # where only some of the runs have a value
    if ragged.any():
        with warnings.catch_warnings(action="ignore"):
            curves[:, ragged] = np.nanquantile(table[:, ragged], QUARTILES, axis=0)
    return curves


def _compare(design: Design, groups: Sequence[Group]) -> tuple[Comparison, ...]:
    """Test pairs of groups. Picking the best compares every pair, so the correction counts all."""
    best, *others = ranked = sorted(groups, key=Group.sort_key)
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


def _cautions(design: Design, finished: Outcomes) -> list[str]:
    """A sentence or two on each weakness of the design, or of the runs that finished."""
    found = []
    pairs = math.comb(sum(not each.refusal for each in design.conditions), 2)
    if pairs and design.seeds < (needed := statistics.seeds_needed(pairs)):
        found.append(f"Too few seeds for any difference to show. Use at least {needed}.")
    found += design.cautions
    if design.axis == "evaluations" and design.mixed and not design.baseline_follows:
        found.append(
            "Learners met optimisers on equal evaluations, as asked, and so on unequal experience. "
            "Equal simulator steps are fairer."
        )
    warned: dict[str, Counter[str]] = {}
    for run, outcome in finished.items():
        if outcome.warning:
            warned.setdefault(outcome.warning, Counter())[design.condition(run).label] += 1
    for words, counts in warned.items():
        names = "; ".join([*counts][:3]) + (" and others" if len(counts) > 3 else "")
        found.append(f"In {counts.total():,} of the runs ({names}): {words}")
    worst, overrun = LEEWAY, ""
    for run, outcome in finished.items():
        axis, budget = budget_of(design, finished, run)
        if (taken := getattr(outcome, axis)) > worst * budget:
            worst, overrun = taken / budget, f"{taken:,} {AXIS_TITLES[axis]} for {budget:,}"
    if overrun:
        advice = "A larger budget makes that matter less."
        found.append(f"Runs finish their last round, so one took {overrun}. {advice}")
    if lacking := sum(outcome.curve[-1] is None for outcome in finished.values()):
        found.append(f"{lacking} of the runs had no finite result. They count as the worst.")
    return found
