"""What a walk is worth, and what kind of walk it was."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from algorithms.api import Array
from sim.records.walker import Walk
from sim.stalls import EPISODES, Progress, all_true
from sim.walker.physics import TICKS, TILT_LIMIT, Body
from sim.walker.settings import WalkerSettings

SUCCESS_SPEED = 0.8  # metres a second that a success averages over a whole trial, without falling
FLOOR = -2.0  # the fitness above which an elite adds to the QD score
LAST_MOMENT = 0.25  # the share of fitness lost by a fall at the very end, so diving never pays

STAKES = {2: 2.0, 4: 0.2, 6: 0.2}
"""By number of legs: the metres that a fall can cost before the walker has gone anywhere.
A biped must first learn to stay up. With more legs, a high cost would breed short, safe legs."""

ALL_FALLING = (
    "Every walker falls, so there is no steady walk to build on. "
    "Try smoother ground, more legs, or a fitness that pays for staying up."
)
ALWAYS_FALLING = "The walker falls in every episode. Try smoother ground, or less exploring."


def succeeded(body: Body) -> bool:
    """Whether a finished trial counts as walking, not counting any slide down the slope."""
    spare = body.torso.position.x - SUCCESS_SPEED * body.conditions.seconds
    return not body.fall and spare >= 0 and spare >= body.free_ride()  # free_ride is slow


def fitness_terms(walk: Walk, settings: WalkerSettings) -> dict[str, float]:
    """Fitness is the sum of these, in metres. Standing still earns none of them."""
    distance, lasted = walk.distance, (len(walk.tilt) - 1) / settings.frames
    if settings.fitness == "pace":  # how far it would have gone at this speed, had it not fallen
        return {"Distance": distance, "Credit for time left": distance / lasted - distance}
    gained = max(distance, 0.0)
    tilting = gained * settings.tilt_cost * min(1.0, float(np.abs(walk.tilt).mean()) / TILT_LIMIT)
    at_risk = gained - tilting + STAKES[len(walk.build.hips)]
    falling = at_risk * (1 - (1 - LAST_MOMENT) * lasted) if walk.fall else 0.0
    return {"Distance": distance, "Tilting": -tilting, "Falling": -falling}


def details(walks: list[Walk], metres: ArrayLike, solved: ArrayLike) -> dict[str, Array]:
    """The details of the `Scores` of some walks."""
    return {
        "distance": np.array(metres, float),
        "fell": np.array([bool(walk.fall) for walk in walks], bool),
        "solved": np.array(solved, bool),
        "steps": np.array([(len(walk.tilt) - 1) * TICKS for walk in walks], int),
    }


def _stride(walk: Walk) -> float:
    return float((walk.feet[..., 0] - walk.torso[:, :1]).std(axis=0).mean())


MEASURES: dict[str, tuple[Callable[[Walk], float], float, float]] = {
    "height": (lambda walk: walk.torso[:, 1].mean(), 0.35, 1.05),
    "contact": (lambda walk: walk.down.mean(), 0.1, 0.9),
    "bounce": (lambda walk: np.abs(np.diff(walk.torso[:, 1])).mean(), 0.0, 0.03),
    "lean": (lambda walk: walk.tilt.mean(), -0.35, 0.35),
    "stride": (_stride, 0.0, 0.45),
    "back-feet": (lambda walk: walk.down[:, : walk.down.shape[1] // 2].mean(), 0.0, 1.0),
    "front-feet": (lambda walk: walk.down[:, walk.down.shape[1] // 2 :].mean(), 0.0, 1.0),
}
"""Each behaviour: how it is measured, and the values that count as 0 and as 1."""


def behaviour(walk: Walk, name: str) -> float:
    """One measure of a gait, between 0 and 1."""
    measure, low, high = MEASURES[name]
    return min(1.0, max(0.0, (float(measure(walk)) - low) / (high - low)))


def why_stalled(progress: Progress) -> str:
    """Falling is the one cause of a stall that is particular to walkers."""
    if progress.scores is None:
        return ALWAYS_FALLING if all_true(progress.last("fell", EPISODES) > 0) else ""
    return ALL_FALLING if progress.is_stuck() and progress.scores.details["fell"].all() else ""
