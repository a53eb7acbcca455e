"""Why a run has stalled, in a line, where its history can tell. Otherwise nothing is said."""

from collections.abc import Callable

import numpy as np

from algorithms.api import Array, Floats
from app.run.frames import Frame
from app.run.history import History
from app.run.loops.base import ALL_ALIKE, FAIR_TRY
from app.spec import Spec
from sim.records import Generation

Last = Callable[[str, int], Floats]
"""A column's last so many values; nothing if there have been fewer, or it has no such column."""

GENERATIONS = 20
"""How long a population must have gone without real progress."""
PROGRESS = 0.02
"""Real progress is more than this share of the way from the first median to the best."""
LASTING = 5
"""Generations for which a spread must have stayed small."""
SAME_GENES = 0.012
"""The spread of a gene, as a share of its range, below which a population is all copies."""
SMALL_STEP = 1e-3
"""A step size has collapsed once it is below this share of a gene's range."""
SEARCHING = 60
"""Generations after which robots are stuck, if they come no nearer or find no new ground."""
EPISODES = 200
"""A learner has had a fair chance after this many."""
GOALS = ("grid", "maze", "puzzle-box")
"""Worlds in which success is reaching something, and a learner has no other guide to it."""

DIVERSITY_GONE = (
    "Diversity is gone: the population is near-copies of one genome. "
    "Try more mutation, or gentler selection."
)
STEP_COLLAPSED = (
    "The step size has collapsed, so the search can no longer leave this spot. "
    "Restart with a larger population."
)
ALL_FALLING = (
    "Every walker falls, so there is no steady walk to build on. "
    "Try smoother ground, more legs, or a fitness that pays for staying up."
)
ALWAYS_FALLING = "The walker falls in every episode. Try smoother ground, or less exploring."
GOAL_UNSEEN = (
    "The goal has never been reached, so its reward has taught nothing yet. "
    "Try more exploring, or an easier way there."
)
GOAL_UNFOUND = (
    "No robot has reached the goal, and they are getting no nearer. "
    "Nearness may be leading them into a dead end: try novelty search."
)
GOAL_OUT_OF_REACH = (
    "No robot has reached the goal, and they have stopped finding new places. "
    "Check that there is a way, and enough moves or time for it."
)


def stall(frame: Frame, history: History, since: int = 0) -> str:
    """The reason, judged on the rounds from `since`, when a setting last changed, to the frame."""
    end = min(frame.moment.round, len(history))
    if frame.solved_at is not None or end <= since:
        return ""

    def last(name: str, rounds: int) -> Floats:
        enough = name in history.columns and end - since >= rounds
        return history.column(name, end - rounds)[:rounds] if enough else np.empty(0)

    if isinstance(frame.request, Generation):
        return _of_population(frame.spec, frame.request, history.row(since), last)
    if _all(last("fell", EPISODES) > 0):
        return ALWAYS_FALLING
    if frame.spec.world in GOALS:
        return GOAL_UNSEEN if len(last("epsilon", EPISODES)) else ""
    if end - since < FAIR_TRY or "epsilon" not in frame.row or "fell" in frame.row:
        return ""
    return ALL_ALIKE if _all(last("return", end - since) == frame.row["greedy_return"]) else ""


def _of_population(spec: Spec, request: Generation, first: dict[str, float], last: Last) -> str:
    def stuck(rounds: int) -> bool:
        best = last("best_so_far", rounds)
        if not (len(best) and np.isfinite(best).all()):
            return False
        return bool(best[-1] - best[0] <= PROGRESS * (best[-1] - first["median"]))

    unimproved = _all(last("best_so_far", LASTING) == first["lower_quartile"])
    if unimproved and _all(request.everyone.fitness == first["lower_quartile"]):
        return ALL_ALIKE
    if not stuck(GENERATIONS):
        return ""
    details, settings = request.everyone.details, spec.settings["algorithm"]
    if _all(last("sigma", LASTING) < SMALL_STEP):
        return STEP_COLLAPSED
    if "selection" in settings and _all(last("diversity", LASTING) < SAME_GENES):
        return DIVERSITY_GONE
    if "fell" in details and details["fell"].all():
        return ALL_FALLING
    if "reached" not in details or spec.algorithm == "random":
        return ""
    if spec.algorithm in ("novelty", "map-elites") or settings.get("reward") == "novelty":
        return GOAL_OUT_OF_REACH if _all(np.diff(last("coverage", SEARCHING)) == 0) else ""
    return GOAL_UNFOUND if stuck(SEARCHING) else ""


def _all(tests: Array) -> bool:
    return bool(len(tests) and tests.all())
