"""DQN solves the cart-pole, and what its parts, the velocities and the bins are worth."""

import random
import statistics

from app.run import Budget, Run
from app.spec import make_spec
from benchmarks.claims import Verdict, at_least, median
from sim.records.cart_pole import MAX_STEPS, SOLVED
from sim.testing import exactly

STEPS = 100_000


def greedy_mean(run, episodes=100):
    """The present greedy policy's mean return over starts that the run has never tried."""
    rng = random.Random("examination")
    trial = run.loop.world.test_policy(run.loop.algorithm.greedy(rng), rng, exactly(episodes))
    return trial.metrics["greedy_return"]


def trained(seed):
    """DQN's greedy mean after the last episode that is sure to end within the budget."""
    run = Run(make_spec("cart-pole", "dqn", seed))
    run.advance(Budget(steps=STEPS - MAX_STEPS))
    return greedy_mean(run)


def claim_dqn(tally):
    means = tally.map(trained, [(seed,) for seed in tally.seeds(10)])
    claim = f"after at most {STEPS:,} steps, DQN averages {SOLVED} over 100 episodes"
    yield at_least(claim, (mean >= SOLVED for mean in means), 8, 10)


def results_reach(name, runs, metric, target):
    """Nine runs in ten end with a result of at least the target. Fewer than ten all must."""
    results = [run["metrics"][metric] for run in runs]
    passed = sum(result >= target for result in results)
    measured = f"{passed} of {len(results)}, from {min(results):.0f} to {max(results):.0f}"
    claim = f"{name} ends with {target} or more in at least 9 of 10"
    return Verdict(claim, measured, 10 * passed >= 9 * len(results))


def claim_result(tally):
    runs = tally.runs("cart-pole", "dqn", tally.seeds(10, quick=1))
    yield results_reach("DQN", runs, "greedy_return", SOLVED)


def _greedy_throughout(tally, seeds, settings):
    """The median over seeds of the greedy curve's mean over the first 30,000 steps."""
    means = []
    for run in tally.runs("cart-pole", "dqn", tally.seeds(seeds), settings, steps=30_000):
        history = run["history"]
        means.append(statistics.fmean(history["greedy_return"], weights=history["return"]))
    return statistics.median(means)


def claim_parts(tally):
    """Seeds differ almost as much as replay matters, so that part needs many."""
    if tally.quick:  # 55 runs
        return
    far_sighted = {"algorithm.gamma": 0.999}
    for part, seeds, setting, shared in (
        ("replay", 20, "algorithm.replay", {}),
        ("a target network, at γ = 0.999", 5, "algorithm.target_network", far_sighted),
        ("the velocities", 5, "world.velocities", {}),
    ):
        whole = _greedy_throughout(tally, seeds, shared)
        without = _greedy_throughout(tally, seeds, shared | {setting: False})
        measured = f"{without:.0f} against {whole:.0f} steps"
        yield Verdict(f"DQN's greedy curve is lower without {part}", measured, without < whole)


def claim_table(tally):
    seeds = tally.seeds(5, quick=1)
    usual = tally.runs("cart-pole", "q-learning", seeds)
    steps = median(usual, "greedy_return")
    yield Verdict(
        "the usual table balances for a median of 200 steps", f"{steps:.0f}", steps >= 200
    )
    fine = tally.runs("cart-pole", "q-learning", seeds, {"world.bins": 16})
    share = median(fine, "states_visited") / median(fine, "states")
    measured = f"{share:.1%}; it balances for {median(fine, 'greedy_return'):.0f} steps"
    yield Verdict("under a fifth of a 16-bin table is ever visited", measured, share < 0.2)


def claim_optimisers(tally):
    for name in ("ga", "es", "cma-es", "neat"):
        runs = tally.runs("cart-pole", name, tally.seeds(10), until_solved=True)
        solved = (run["solved_at"] is not None for run in runs)
        yield at_least(f"{name} evolves a network that balances", solved, 8, 10)
