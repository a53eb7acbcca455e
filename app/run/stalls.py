"""Explains in a sentence why a run has stalled, if its history shows the reason."""

import numpy as np

from algorithms.api import Floats
from app import catalog
from app.run.frames import Frame
from app.run.history import History
from app.run.loops.base import ALL_ALIKE, FAIR_TRY
from app.spec import Spec
from sim.records import Generation
from sim.stalls import Progress, all_true

LASTING = 5  # a spread counts as small once it has stayed small for this many generations
SAME_GENES = 0.012  # genes that spread over less than this share of their range are copies
SMALL_STEP = 1e-3  # a step size below this share of a gene's range has collapsed

DIVERSITY_GONE = (
    "Diversity is gone: the population is near-copies of one genome. "
    "Try more mutation, or gentler selection."
)
STEP_COLLAPSED = (
    "The step size has collapsed, so the search can no longer leave this spot. "
    "Restart with a larger population."
)


def stall(frame: Frame, history: History, since: int = 0) -> str:
    """Why the run has stalled, or "". Only rounds after the last change, `since`, are used."""
    end = min(frame.moment.round, len(history))
    if frame.solved_at is not None or end <= since:
        return ""

    def last(name: str, rounds: int) -> Floats:
        enough = name in history.columns and end - since >= rounds
        return history.column(name, end - rounds)[:rounds] if enough else np.empty(0)

    scores = frame.request.everyone if isinstance(frame.request, Generation) else None
    progress = Progress(history.row(since), last, scores, _selects_for(frame.spec))
    world = catalog.world_type(frame.spec.world)
    if scores:
        return _of_optimiser(frame.spec, progress) or world.why_stalled(progress) or ""
    if (reason := world.why_stalled(progress)) is not None:
        return reason
    if end - since < FAIR_TRY or "epsilon" not in frame.row:
        return ""
    all_alike = all_true(last("return", end - since) == frame.row["greedy_return"])
    return ALL_ALIKE if all_alike else ""


def _selects_for(spec: Spec) -> str:
    rewards_novelty = spec.settings["algorithm"].get("reward") == "novelty"
    if rewards_novelty or spec.algorithm in ("novelty", "map-elites"):
        return "variety"
    return "nothing" if spec.algorithm == "random" else "fitness"


def _of_optimiser(spec: Spec, progress: Progress) -> str:
    """The reasons that can arise in any world."""
    assert progress.scores is not None
    poor = progress.first["lower_quartile"]
    no_better = all_true(progress.last("best_so_far", LASTING) == poor)
    if no_better and all_true(progress.scores.fitness == poor):
        return ALL_ALIKE
    if not progress.is_stuck():
        return ""
    if all_true(progress.last("sigma", LASTING) < SMALL_STEP):
        return STEP_COLLAPSED
    has_selection = "selection" in spec.settings["algorithm"]
    if has_selection and all_true(progress.last("diversity", LASTING) < SAME_GENES):
        return DIVERSITY_GONE
    return ""
