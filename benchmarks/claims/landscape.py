"""What the landscape's presets and tips say."""

import math

from app.catalog.labs import preset
from benchmarks.claims import Verdict, at_least, at_most

LISTING_RATE = 0.77
"""How often the lecture's own listing ends above -0.5: 77 of 100 seeds."""


def preset_runs(tally, name, seeds, **changes):
    chosen = preset(name)
    settings = chosen.set | {f"algorithm.{key}": value for key, value in changes.items()}
    return tally.runs(
        chosen.world, chosen.algorithm, seeds, settings, evaluations=chosen.evaluations
    )


def claim_the_ga_listing_succeeds_as_often_as_the_lectures(tally):
    runs = preset_runs(tally, "ga-listing", tally.seeds(400, quick=100))
    rate = sum(run["history"]["best"][-1] > -0.5 for run in runs) / len(runs)
    error = math.sqrt(LISTING_RATE * (1 - LISTING_RATE) * (1 / 100 + 1 / len(runs)))
    yield Verdict(
        "The GA listing ends above -0.5 within two standard errors of the lecture's 77%",
        f"{rate:.0%} of {len(runs)}",
        abs(rate - LISTING_RATE) <= 2 * error,
    )


def claim_a_super_individual_takes_over(tally):
    def collapsed(**changes):
        runs = preset_runs(tally, "super-individual", tally.seeds(20, quick=10), **changes)
        return [run["history"]["diversity"][5] < run["history"]["diversity"][0] / 3 for run in runs]

    claim = "diversity falls below a third within five generations"
    yield at_least(f"Under roulette, {claim}", collapsed(), 18, 20)
    gentle = collapsed(selection="tournament", tournament=2)
    yield at_most(f"Under tournaments of 2, {claim}", gentle, 2, 20)


def claim_two_peaks_deceive(tally):
    def solved(algorithm):
        settings = {"world.function": "two-peaks"}
        seeds = tally.seeds(20, quick=10)
        runs = tally.runs("landscape", algorithm, seeds, settings, evaluations=10_000)
        return [run["solved_at"] is not None for run in runs]

    claim = "finds the narrow peak within 10,000 evaluations"
    yield at_least(f"MAP-Elites {claim}", solved("map-elites"), 16, 20)
    yield at_most(f"The GA {claim}", solved("ga"), 8, 20)
