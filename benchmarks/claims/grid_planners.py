"""The planners without a discount, on random maps, against an oracle in exact fractions."""

import numpy as np

from app.run import Budget, Run
from app.spec import make_spec
from benchmarks.claims import Verdict
from benchmarks.grid_oracle import Oracle, random_grid

PLANNERS = "value-iteration", "policy-iteration"
WITHIN = 2e-8
"""Twice the default tolerance, as a share of the largest value if that is above 1."""


def faults(grid, gamma=1):
    """By planner, and for `exact`: what is wrong with its answer under the default budget."""
    oracle = Oracle(grid, gamma)
    truth = oracle.optimal()
    steps = None if grid.settings["slip"] else oracle.shortest_way(truth)
    within = WITHIN * max(1, *map(abs, truth.values()))

    def differ(values):
        return values is None or any(abs(values[s] - truth[s]) > within for s in truth)

    def judged(values, policy):
        plan = {state: np.flatnonzero(policy[state]).tolist() for state in truth}
        return {"values"} if differ(values) else {"plan"} if differ(oracle.worth(plan)) else set()

    found = {}
    for planner in PLANNERS:
        run = Run(make_spec("grid", planner, 0, grid.given | {"algorithm.gamma": gamma}))
        run.advance(Budget(evaluations=run.record.spec.tuning().evaluations))
        metrics = run.loop.metrics()
        values = [value for row in metrics["values"] for value in row]
        found[planner] = judged(values, run.loop.algorithm.insight().chosen())
        if not metrics["converged"]:
            found[planner].add("not converged")
        if steps and (metrics["success_rate"], metrics["length"]) != (1, steps):
            found[planner].add("way")
    exact = run.loop.world.solution(gamma)
    return found | {"exact": judged(exact.values, exact.policy)}


def _faults_of(seed, gamma):
    return faults(random_grid(seed), gamma)


def _verdicts(tally, seeds, gammas, where):
    found = tally.map(_faults_of, [(seed, gammas[seed // 2 % len(gammas)]) for seed in seeds])
    for name in (*PLANNERS, "exact"):
        wrong = {seed: each[name] for seed, each in zip(seeds, found, strict=True) if each[name]}
        yield Verdict(
            f"{where}: {name} has the optimal values, and a plan that earns them from every cell, "
            "by the shortest way where nothing slips, on every random map",
            f"{len(seeds) - len(wrong):,} of {len(seeds):,}" + f", but {wrong}" * bool(wrong),
            not wrong,
        )


def claim_no_discount(tally):
    yield from _verdicts(tally, tally.seeds(2000, quick=16), [1], "γ = 1")


def claim_hardly_any_discount(tally):
    gammas = [0.99, 0.9999, 0.999999, 1 - 1e-9]
    yield from _verdicts(tally, tally.seeds(200, quick=8), gammas, "γ from 0.99 to 1 − 10⁻⁹")
