"""Makes one run of an experiment, and sums it up."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from algorithms.api import InputError
from app import catalog
from app.catalog.labs import Data, lab
from app.experiments.plan import Axis
from app.experiments.watchdog import watched
from app.pool.worker import Stuck
from app.run import Budget, Run, run_to
from app.run.loops.evolution import EvolutionLoop
from app.run.record import Moment
from app.spec import Spec

POINTS = 100  # a run's curve is sampled at this many evenly spaced points of the budget
LEEWAY = 1.1  # to finish its last round, a run may take this many times its budget


class Outcome(Data):
    """The summary of one run. A number that the run never produced is None."""

    measure: float | None  # the lab's shared measure, of the champion or of the greedy policy
    best_fitness: float | None
    solved_at: int | None
    solvable: bool  # whether the world says what success is
    evaluations: int
    steps: int
    seconds: float
    curve: tuple[float | None, ...]
    warning: str = ""  # the run's own warning, if it learned nothing
    error: str = ""  # why the run failed, if it did. It then has no result


Outcomes = Mapping[int, Outcome]  # by the numbers of their runs


def failed(reason: str) -> Outcome:
    """The outcome of a run that could not be finished."""
    results: Any = dict.fromkeys(["measure", "best_fitness", "solved_at"], None)
    costs: Any = dict.fromkeys(["evaluations", "steps", "seconds"], 0)
    error = reason.encode(errors="replace").decode() or "No reason was given."
    return Outcome(**results, **costs, solvable=False, curve=(None,) * POINTS, error=error)


def attempt_run(spec: Spec, axis: Axis, budget: int, patience: float) -> Outcome:
    """Make one run. An error becomes a failed outcome, so that other runs carry on."""
    plugins = [catalog.PLUGINS[name] for name in spec.plugins if name in catalog.PLUGINS]
    if {plugin.name: plugin.digest for plugin in plugins} != spec.plugins:
        return failed("Its plug-in is not the one with which the experiment was designed.")
    files = [plugin.path for plugin in plugins]
    try:
        if files:
            return watched(lambda: outcome_of(spec, axis, budget), files, patience)
        return outcome_of(spec, axis, budget)
    except Stuck:
        raise  # the pool must end this process
    except InputError as error:
        return failed(str(error))
    except Exception as error:
        return failed(f"{type(error).__name__}: {error}"[:500])


def outcome_of(spec: Spec, axis: Axis, budget: int) -> Outcome:
    """Make one run as `twoclocks run` would, but without going far past a budget of steps."""
    run = run_to(Run(spec), Budget(**{axis: budget}))
    history = run.record.history
    measures = history.column("measure")
    rounds_done = np.searchsorted(history.column(axis), curve_positions(budget)[:-1], side="right")
    curve = np.append(math.nan, measures)[rounds_done].tolist()
    last = float(measures[-1]) if len(measures) else math.nan
    if axis == "steps" and run.loop.steps > LEEWAY * budget:
        last = _cut_last_generation(run, budget).get("measure", last)
    loop, metrics = run.loop, run.loop.metrics()
    final = float(metrics.get(lab(spec.world).measure.key, last))
    return Outcome(
        measure=finite(final),
        best_fitness=finite(loop.best_so_far),
        solved_at=loop.solved_at,
        solvable="solved" in metrics or loop.solved_at is not None,
        evaluations=loop.evaluations,
        steps=loop.steps,
        seconds=run.seconds,
        curve=tuple(map(finite, [*curve, final])),
        warning=str(metrics.get("warning", "")),
    )


def _cut_last_generation(run: Run, steps: int) -> dict[str, float]:
    """Make the last generation again, with only the individuals that the budget pays for."""
    if not isinstance(run.loop, EvolutionLoop):
        return {}
    population, scores = run.loop.scored["newest"]
    costs = scores.details.get("steps", np.ones(len(population)))
    totals = run.loop.steps - costs.sum() + costs.cumsum()
    count = int(np.abs(totals - steps).argmin()) + 1
    if count == len(population):
        return {}
    run.seek(Moment(run.round - 1))
    # The run ends here, so the optimiser only has to hand these over. It learns nothing from them.
    optimiser: Any = run.loop.algorithm
    optimiser.ask = lambda: population[:count]
    optimiser.tell = lambda scores: None
    optimiser.readings = dict
    return run.loop.advance()


def curve_positions(budget: int) -> list[float]:
    """The points of the budget at which curves are sampled."""
    return [budget * point / POINTS for point in range(1, POINTS + 1)]


def finite(value: float) -> float | None:
    """The number, or None for infinity and NaN, which JSON cannot hold."""
    return float(value) if math.isfinite(value) else None
