"""No default run is said to have stalled, if it then goes on to succeed."""

from app.catalog.labs import pairings
from app.run import Budget, Run
from app.run.frames import frame_of
from app.run.stalls import stall
from app.spec import make_spec
from benchmarks.claims import Verdict

CHEAP = ("landscape", "xor", "grid", "puzzle-box")
"""The labs of the few-seed check."""
LOOKS = 100
"""How many times in a run the message is looked for, at most."""


def watch(world, algorithm, seed):
    """Whether a default run was ever said to have stalled, and whether it then succeeded."""
    run, warned = Run(make_spec(world, algorithm, seed)), False
    budget = run.record.spec.tuning().evaluations
    while run.loop.evaluations < budget and run.loop.solved_at is None and not run.finished:
        run.advance(Budget(run.loop.evaluations + budget / LOOKS))
        warned |= bool(stall(frame_of(run), run.record.history))
    return warned, run.loop.solved_at is not None


def claim_no_false_alarms(tally):
    wanted = [pair for pair in pairings() if pair[0] in CHEAP or not tally.quick]
    seeds = {world: tally.seeds(10 if world in CHEAP else 1, quick=1) for world, _ in wanted}
    tasks = [(world, algorithm, seed) for world, algorithm in wanted for seed in seeds[world]]
    results = dict(zip(tasks, tally.map(watch, tasks), strict=True))
    false = [task for task, (warned, solved) in results.items() if warned and solved]
    true = sorted({f"{w} {a}" for (w, a, _), result in results.items() if result == (True, False)})
    measured = f"{len(false)} of {len(tasks)} {false or ''}; warned and unsolved: {true}"
    yield Verdict("No default run is called stalled and then succeeds", measured, not false)
