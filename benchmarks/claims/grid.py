"""The grid world's demonstrations. The cliff and the Dyna maze are Sutton and Barto's."""

import numpy as np

from app.catalog.labs import preset
from app.run import Budget, Run
from app.spec import make_spec
from benchmarks.claims import Verdict, at_least
from sim.grid.exact import solve


def _mean_curve(runs, column):
    return np.mean([run["history"][column] for run in runs], axis=0)


def claim_cliff(tally):
    seeds = tally.seeds(100, quick=16)
    runs = {
        name: tally.runs("grid", name, seeds, {"world.map": "cliff"}, evaluations=500)
        for name in ("q-learning", "sarsa")
    }
    for name, expected, within in (("q-learning", -50, 8), ("sarsa", -28, 6)):
        late = _mean_curve(runs[name], "return")[-100:].mean()
        claim = f"Cliff: {name} earns {expected} ± {within} in episodes 401 to 500"
        yield Verdict(claim, f"{late:.1f}", abs(late - expected) <= within)
    optimal = (run["metrics"]["greedy_return"] == -13 for run in runs["q-learning"])
    yield at_least("Cliff: q-learning's greedy path earns the optimal -13", optimal, 95, 100)


def claim_dyna_maze(tally):
    for imagined, low, high in ((0, 20, 32), (5, 4, 7), (50, 2, 4)):
        settings = {"world.map": "dyna", "algorithm.planning_steps": imagined}
        runs = tally.runs("grid", "dyna-q", tally.seeds(50, quick=20), settings, evaluations=50)
        typical = np.median([run["history"]["length"] for run in runs], axis=0)
        episode = int(np.argmax(typical <= 20)) + 1
        yield Verdict(
            f"Dyna maze, {imagined} imagined steps: the median episode is down to 20 steps "
            f"by episode {low} to {high}",
            f"episode {episode}",
            low <= episode <= high,
        )


def claim_lock_in(tally):
    for epsilon, length, wanted in ((0.0, 16, 20), (0.9, 8, 19)):
        settings = {"world.map": "lock-in", "algorithm.epsilon": epsilon}
        runs = tally.runs("grid", "q-learning", tally.seeds(20, quick=5), settings)
        outcomes = (run["metrics"]["length"] == length for run in runs)
        claim = f"Lock-in: with ε from {epsilon}, the greedy path takes {length} steps"
        yield at_least(claim, outcomes, wanted, 20)


def claim_pits(tally):
    seeds = tally.seeds(20, quick=4)
    safe = (r["metrics"]["success_rate"] > 0.97 for r in tally.runs("grid", "q-learning", seeds))
    yield at_least("Pits: q-learning's greedy policy is safe 97% of the time", safe, 18, 20)
    race = preset("grid-settling")
    decaying, constant = (
        tally.runs("grid", "q-learning", seeds, race.set | own) for own in ({}, race.rival_set)
    )
    errors = [
        float(np.median([np.mean(run["history"]["error"][-2000:]) for run in runs]))
        for runs in (decaying, constant)
    ]
    yield Verdict(
        "Pits, exploring throughout: a decaying α ends with under half the error of a constant one",
        f"{errors[0]:.1f} against {errors[1]:.1f}",
        errors[0] < errors[1] / 2,
    )


def _wrong_arrows(seed):
    """Whether each cell's arrow loses value, for the cells visited least and most."""
    run = Run(make_spec("grid", "q-learning", seed, {"world.map": "pits"}))
    run.advance(Budget(evaluations=1000))
    table, rules = run.loop.algorithm.insight(), run.loop.world.rules
    truth = solve(rules, table.gamma)
    wrong = truth.values - truth.q[np.arange(len(truth.q)), table.values.argmax(axis=1)] > 1
    by_visits = wrong[rules.acting][np.argsort(table.visits.sum(axis=1)[rules.acting])]
    return by_visits[:9].mean(), by_visits[-9:].mean()


def claim_rare_cells(tally):
    shares = tally.map(_wrong_arrows, [(seed,) for seed in tally.seeds(20, quick=8)])
    rare, common = np.mean(shares, axis=0)
    yield Verdict(
        "Pits: after 1,000 episodes, the least visited cells have twice the wrong arrows "
        "of the most visited",
        f"{rare:.0%} against {common:.0%}",
        rare > 2 * common,
    )
