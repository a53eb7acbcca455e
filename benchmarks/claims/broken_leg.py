"""Recovery from a damaged leg, over freshly grown maps (the shipped one in the few-seed check)."""

from itertools import product
from statistics import median

from app.run import Budget, Run, run_to
from app.spec import make_spec
from benchmarks.claims import Verdict
from sim.broken_leg.world import BrokenLegSettings, Gaits
from sim.records.broken_leg import LEGS, repertoire_text
from sim.records.walker import DAMAGES

STRATEGIES = ("bayesian", "best", "random")


def grow(seed):
    """A repertoire, as `twoclocks repertoire` makes it."""
    spec = make_spec("broken-leg", "map-elites", seed)
    return repertoire_text(run_to(Run(spec), Budget(spec.tuning().evaluations)).loop.view()[1])


def recover(seed, repertoire, leg, damage):
    """Metres before and after one damage, and after each strategy; None if it does little harm."""
    world = {"repertoire": repertoire, leg: damage}
    gaits = Gaits(BrokenLegSettings(**world))
    champion = gaits.repertoire.genomes[0]
    found = {  # the champion is credited with its whole distance, even if it then falls
        "intact": gaits.walk(champion, intact=True).distance,
        "damaged": gaits.walk(champion).distance,
    }
    if found["damaged"] > found["intact"] * 2 / 3:
        return None
    for strategy in STRATEGIES:
        settings = {f"world.{name}": value for name, value in world.items()}
        settings |= {"algorithm.strategy": strategy, "algorithm.trials": 12}
        run = run_to(Run(make_spec("broken-leg", "trial-and-error", seed, settings)), Budget())
        found[strategy], found[f"{strategy} trials"] = run.loop.best_so_far, run.loop.evaluations
    return found


def claim_trial_and_error_finds_a_limp(tally):
    maps = ["shipped"] if tally.quick else tally.map(grow, [(seed,) for seed in tally.seeds(3)])
    cases = enumerate(product(maps, LEGS, DAMAGES[1:]), tally.first_seed)
    results = [r for r in tally.map(recover, [(seed, *case) for seed, case in cases]) if r]
    yield Verdict(
        "At least six single-leg damages cost the champion a third of its distance",
        f"{len(results)} of {len(maps) * len(LEGS) * len(DAMAGES[1:])}",
        len(results) >= 6,
    )
    if not results:
        return
    metres = {name: median(result[name] for result in results) for name in results[0]}
    limp = metres["bayesian"]
    for claim, name, holds in (
        ("at least 1.5 times the damaged champion's", "damaged", limp >= 1.5 * metres["damaged"]),
        ("at least half the intact champion's", "intact", limp >= metres["intact"] / 2),
        ("above the best of 12 random elites", "random", limp > metres["random"]),
    ):
        yield Verdict(
            f"Within 12 trials, the median distance is {claim}",
            f"{limp:.1f} m against {metres[name]:.1f} m",
            holds,
        )
    yield Verdict(
        "It needs at most 12 trials (beside simply trying the 12 best elites)",
        f"{limp:.1f} m in a median of {metres['bayesian trials']:g} trials; "
        f"the 12 best give {metres['best']:.1f} m",
        max(result["bayesian trials"] for result in results) <= 12,
    )
