"""Every scene's claim: on its own seed in the few-seed check, and on ten others in the tallies."""

from scipy.stats import binom

from app.lessons import conditions
from app.lessons.scenes import tour
from app.opening import run_to_budget
from benchmarks.claims import Verdict


def scene_holds(name, seed):
    scene = tour().scenes[tour().place(name)]
    return conditions.holds(scene.check, conditions.facts(run_to_budget(scene.opening(seed))))


def _claim(name):
    def claim(tally):
        scene = tour().scenes[tour().place(name)]
        others = [seed for seed in tally.seeds(11, quick=0) if seed != scene.seed][:10]
        own, *rest = tally.map(scene_holds, [(name, seed) for seed in (scene.seed, *others)])
        yield Verdict("on its own seed", str(own), own)
        if rest:
            odds = scene.odds  # fewer than this would happen by chance under once in a hundred
            least = int(binom.ppf(0.01, len(rest), odds.held / odds.of)) if odds else len(rest)
            measured = f"{sum(rest)} of {len(rest)}"
            yield Verdict(f"on at least {least} other seeds", measured, sum(rest) >= least)

    return claim


globals().update({f"claim_{scene.name}": _claim(scene.name) for scene in tour().scenes})
