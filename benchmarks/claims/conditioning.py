"""Dopamine: the three patterns of firing, and half a burst for an even chance."""

import numpy as np

from app.catalog.labs import preset
from benchmarks.claims import Verdict, at_least


def claim_three_patterns(tally):
    (run,) = tally.runs("conditioning", "td", [tally.first_seed])  # nothing in it is random
    keys = "error_at_cue", "error_at_juice", "error_if_omitted"
    found = [run["history"]["reward_error"][0], *(run["metrics"][key] for key in keys)]
    yield Verdict(
        "TD error: 1 at the first juice; after 100 trials 1 at the cue, 0 at the juice, "
        "and −1 if it is omitted",
        ", ".join(f"{error:.3f}" for error in found),
        np.allclose(found, [1, 1, 0, -1], atol=0.001),
    )


def claim_even_chance(tally):
    settings = preset("dopamine-gamble").set
    runs = tally.runs("conditioning", "td", tally.seeds(20), settings, evaluations=400)
    half = [abs(np.mean(run["history"]["cue_error"][100:]) - 0.5) < 0.1 for run in runs]
    yield at_least("With juice half the time, the cue's burst averages 0.4 to 0.6", half, 19, 20)
