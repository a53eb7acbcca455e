"""What a reader should know before trusting an experiment's results."""

import math
from collections import Counter

from app.experiments import statistics
from app.experiments.budgets import budget_of
from app.experiments.outcomes import LEEWAY, Outcomes
from app.experiments.plan import AXIS_TITLES, Design

ABOUT_FAILURES = (
    "Whatever has failed runs is listed last and is not tested: the runs that finished "
    "may be its lucky ones. Failed runs are tried again when the experiment is repeated."
)


def cautions_about(design: Design, finished: Outcomes) -> list[str]:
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
    if overrun := _worst_overrun(design, finished):
        found.append(
            f"Runs finish their last round, so one took {overrun}. "
            "A larger budget makes that matter less."
        )
    if lacking := sum(outcome.curve[-1] is None for outcome in finished.values()):
        found.append(f"{lacking} of the runs had no finite result. They count as the worst.")
    return found


def _worst_overrun(design: Design, finished: Outcomes) -> str:
    """Describe the run that went furthest past its budget, if any passed the leeway."""
    worst, words = LEEWAY, ""
    for run, outcome in finished.items():
        axis, budget = budget_of(design, finished, run)
        if (taken := getattr(outcome, axis)) > worst * budget:
            worst, words = taken / budget, f"{taken:,} {AXIS_TITLES[axis]} for {budget:,}"
    return words
