"""Every pairing does better than chance with its defaults, or its lab says that it does not.

A caveat is a claim too. It fails if the pairing does not stand as its `against_chance` says.

The measure is the lab's own, after the pairing's default budget. Chance is:

- for an optimiser, random search in the same world with the same budget;
- for trial and error, as many elites as it may try, drawn at random;
- for a learner, a planner or a bandit rule, actions drawn uniformly;
- for a predictor, which has no actions, its predictions before any learning.
"""

import math
import random
from typing import NamedTuple

import numpy as np
from scipy.stats import fisher_exact

from app.catalog import ALGORITHMS, algorithm_type
from app.catalog.labs import lab, pairings
from app.experiments.statistics import LEVEL, rank_test, win_share
from app.run import Budget, Run, run_to
from app.spec import make_spec
from benchmarks.claims import Verdict

CAPPED = ("maze", "xor", "cart-pole")
"""Labs whose measure stops at success, so a search is judged on how soon it gets there."""
SEEDS = {
    "walker": (3, 1),
    "walker novelty": (10, 1),
    "maze": (20, 10),
    "maze q-learning": (3, 1),
    "landscape": (100, 30),
    "broken-leg map-elites": (3, 1),
    "xor": (200, 200),
    "grid": (5, 1),
    "cart-pole": (100, 20),
    "cart-pole dqn": (3, 1),
    "cart-pole q-learning": (3, 1),
    "market": (5, 1),
}
"""Seeds in full and in the few-seed check, for a pairing or its lab, by what a run costs."""
USUAL_SEEDS = 10, 10
BLUNDERS = 20
"""A random policy costs little, so it has this many seeds however few the pairing has."""
SLOW = (
    "walker es",
    "walker cma-es",
    "walker map-elites",
    "walker novelty",
    "broken-leg map-elites",
)
"""Left out of the few-seed check."""
LONE_SHARE = 0.75
"""One run is too few for a rank test, so it must beat this share of chance's."""
LITTLE = 0.8
"""A pairing is more than a little better if it wins over this share of pairs of runs."""


def searches(algorithm):
    return algorithm_type(algorithm).loop == "evolution"


def raced(world, algorithm):
    return world in CAPPED and searches(algorithm)


def guessed(world, algorithm, seed):
    """The summary of random search in a pairing's world, where the lab does not offer it."""
    spec = make_spec(world, algorithm, seed)
    budget = Budget(spec.tuning().evaluations)
    settings = {**spec.settings, "algorithm": {}}
    spec = spec.model_copy(update={"algorithm": "random", "settings": settings})
    return run_to(Run(spec.changed("algorithm", {})), budget).summary(history=False)


def blundered(world, algorithm, seed):
    """The summary of a pairing that acts at random and uses nothing that it has learned."""
    spec, rng = make_spec(world, algorithm, seed), random.Random(f"chance {seed}")
    loop = Run(spec).loop
    if ALGORITHMS[algorithm].family == "predictors":
        return {"metrics": loop.metrics()}
    if ALGORITHMS[algorithm].family == "bandits":
        for _ in range(spec.tuning().evaluations):
            loop.move(rng.randrange(loop.arms))
            loop.advance()
        return {"metrics": loop.metrics()}
    return {"metrics": loop.world.test_random_actions(rng).metrics}


def chance_runs(tally, world, algorithm, seeds):
    """What chance does in a pairing's place."""
    if not searches(algorithm):
        seeds = tally.seeds(BLUNDERS, BLUNDERS)
        return tally.map(blundered, [(world, algorithm, seed) for seed in seeds])
    if ALGORITHMS[algorithm].family == "repertoires":
        return tally.runs(world, algorithm, seeds, {"algorithm.strategy": "random"})
    if "random" not in lab(world).offered():
        return tally.map(guessed, [(world, algorithm, seed) for seed in seeds])
    spec, usual = make_spec(world, algorithm), make_spec(world, "random").settings["world"]
    settings = {f"world.{k}": v for k, v in spec.settings["world"].items() if v != usual[k]}
    budget, early = spec.tuning().evaluations, raced(world, algorithm)
    return tally.runs(world, "random", seeds, settings, evaluations=budget, until_solved=early)


def scores(world, algorithm, runs):
    """A number for each run. Higher is better."""
    if not raced(world, algorithm):
        return np.array([run["metrics"][lab(world).measure.key] for run in runs], float)
    times = np.array([run["solved_at"] or math.inf for run in runs])
    return -np.where(times <= make_spec(world, algorithm).tuning().evaluations, times, math.inf)


def typical(world, algorithm, found):
    """Some scores in a few words."""
    if not raced(world, algorithm):
        return f"{np.median(found):.3g}"
    solved, middle = f"{np.isfinite(found).sum()} solved", -np.median(found)
    return f"{solved} in a median of {middle:,.0f}" if np.isfinite(middle) else solved


class Standing(NamedTuple):
    """How a pairing compares with chance. It may be neither better nor worse."""

    better: bool
    worse: bool
    share: float
    """Of pairs of runs, one from each side, the share that it wins."""
    measured: str


def against_chance(tally, world, algorithm):
    """A pairing beside chance, by a one-sided rank test each way."""
    seeds = tally.seeds(*SEEDS.get(f"{world} {algorithm}", SEEDS.get(world, USUAL_SEEDS)))
    runs = tally.runs(world, algorithm, seeds, until_solved=raced(world, algorithm))
    ours = scores(world, algorithm, runs)
    theirs = scores(world, algorithm, chance_runs(tally, world, algorithm, seeds))
    share = win_share(ours, theirs)
    measured = (
        f"{typical(world, algorithm, ours)} against {typical(world, algorithm, theirs)}; "
        f"wins {share:.0%} of {len(ours)} × {len(theirs)} pairs"
    )
    if len(ours) == 1:
        return Standing(share >= LONE_SHARE, share <= 1 - LONE_SHARE, share, measured)
    p = round(rank_test(ours, theirs) / 2, 6)  # a clean sweep of 3 × 3 is exactly the level
    better, worse = p <= LEVEL and share > 0.5, p <= LEVEL and share < 0.5
    if raced(world, algorithm) and solves_less_often(ours, theirs):
        worse = True
    return Standing(better, worse, share, f"{measured}, p = {p:.3f}")


def solves_less_often(ours, theirs):
    """By Fisher's exact test, one-sided."""
    table = [[np.isfinite(each).sum(), np.isinf(each).sum()] for each in (ours, theirs)]
    return fisher_exact(table, alternative="less").pvalue <= LEVEL


def verdict(tally, world, algorithm):
    """Whether what the lab says of a pairing is true."""
    name, tuning = f"{world} {algorithm}", make_spec(world, algorithm).tuning()
    found = against_chance(tally, world, algorithm)
    if not tuning.caveat:
        return Verdict(f"{name} beats chance", found.measured, found.better)
    holds = {
        "worse": found.worse and not found.better,
        "no better": not found.better,
        "little better": found.share <= LITTLE and not found.worse,
    }[tuning.against_chance]
    claim = f"{name} is {tuning.against_chance} than chance, as its caveat says"
    return Verdict(claim, found.measured, holds)


def claim_every_pairing_beats_chance_or_says_why_not(tally):
    for world, algorithm in pairings():
        if algorithm != "random" and not (tally.quick and f"{world} {algorithm}" in SLOW):
            yield verdict(tally, world, algorithm)
