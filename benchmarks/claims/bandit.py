"""Bandits: Sutton and Barto's testbed, and what each way of exploring buys."""

import math

import numpy as np

from benchmarks.claims import Verdict, at_least

TESTBED = {"world.arms": 10, "world.runs": 2000}
PUBLISHED = {0: (1.03, 36), 0.01: (1.32, 61), 0.1: (1.36, 79)}
"""For each ε, the reward and the percentage of best pulls, recomputed with 2,000 runs."""
STANDARD_ERRORS = 0.014, 1.1


def late(runs, column):
    """Each seed's mean over the last 100 pulls."""
    return np.array([np.mean(run["history"][column][-100:]) for run in runs])


def claim_testbed(tally):
    for epsilon, expected in PUBLISHED.items():
        settings = {**TESTBED, "algorithm.epsilon": epsilon}
        runs = tally.runs("bandit", "epsilon-greedy", tally.seeds(10), settings)
        found = late(runs, "return").mean(), 100 * late(runs, "on_best_arm").mean()
        allowed = 3 * math.sqrt(1 + 1 / len(runs)) * np.array(STANDARD_ERRORS)
        yield Verdict(
            f"Testbed, ε = {epsilon}, pulls 901 to 1,000: reward {expected[0]} and best arm "
            f"{expected[1]}%, within three standard errors",
            f"{found[0]:.3f} and {found[1]:.1f}%",
            bool(np.all(np.abs(np.subtract(found, expected)) <= allowed)),
        )


def claim_directed_exploration(tally):
    usual = tally.runs(
        "bandit", "epsilon-greedy", tally.seeds(10), {**TESTBED, "algorithm.epsilon": 0.1}
    )
    for name, title in (("softmax", "softmax"), ("ucb", "UCB")):
        runs = tally.runs("bandit", name, tally.seeds(10), TESTBED)
        better = late(runs, "regret") < late(usual, "regret")
        yield at_least(f"Testbed: {title} has less regret than ε-greedy", better, 10, 10)


def claim_drift(tally):
    drifting = {"world.kind": "drifting", "world.runs": 500, "algorithm.alpha": 0.2}
    constant, average = (
        tally.runs(
            "bandit", "epsilon-greedy", tally.seeds(10), {**drifting, "algorithm.rate": rate}
        )
        for rate in ("constant", "average")
    )
    better = late(constant, "return") > late(average, "return") + 0.2
    yield at_least("Drifting arms: a constant rate earns 0.2 a pull more", better, 10, 10)


def claim_ucb_keeps_up_with_drift(tally):
    drifting = {"world.kind": "drifting", "world.runs": 200, "algorithm.rate": "constant"}
    never_forgetting = {"algorithm.forgetting": 0, "algorithm.confidence": 2}

    def rewards(settings):
        runs = tally.runs("bandit", "ucb", tally.seeds(10), settings, evaluations=3000)
        return np.array([run["metrics"]["average_reward"] for run in runs])

    fading, lasting = rewards(drifting), rewards(drifting | never_forgetting)
    claim = "Drifting arms: UCB earns more when its counts fade"
    verdict = at_least(claim, fading > lasting, 10, 10)
    means = f"{fading.mean():.2f} against {lasting.mean():.2f} a pull"
    yield Verdict(verdict.claim, f"{verdict.measured}; {means}", verdict.holds)
