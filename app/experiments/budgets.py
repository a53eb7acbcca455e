"""How long each run of an experiment is, so that every algorithm gets the same experience."""

import statistics
from collections.abc import Iterable, Sequence

from algorithms.api import InputError
from app import catalog
from app.experiments.outcomes import Outcomes
from app.experiments.plan import Axis, Design
from app.run import Budget, Run
from app.spec import Spec


def evolves(algorithm: str) -> bool:
    """Whether an algorithm is an optimiser."""
    return catalog.algorithm_type(algorithm).loop == "evolution"


def usual_evaluations(specs: Sequence[Spec]) -> int:
    """The largest of the lab's budgets for these runs. Planners count only if they are alone."""
    others = [s for s in specs if catalog.algorithm_entry(s.algorithm).family != "planners"]
    return max(spec.tuning().evaluations for spec in others or specs)


def steps_for(evaluations: int, pilots: Iterable[Spec]) -> int:
    """Estimate the steps in some evaluations, from a generation of the first pilot that runs."""
    refusal = InputError("No optimiser can run with these settings.")
    for spec in pilots:
        try:
            pilot = Run(spec)
            pilot.advance(Budget(rounds=1))
        except InputError as error:
            refusal = error
        else:
            steps = evaluations * pilot.loop.steps / pilot.loop.evaluations
            return max(1, round(float(f"{steps:.2g}")))
    raise refusal


def budget_of(design: Design, outcomes: Outcomes, run: int) -> tuple[Axis, int]:
    """A run's budget. If random search follows learners, it gets the fewest steps of any."""
    if not design.follows(run):
        return design.axis, design.budget
    count, ours = len(design.conditions), design.condition(run)
    learners = [n for n in range(count) if not design.follows(n)]
    learners = [n for n in learners if design.condition(n).shares_point_with(ours)]

    def steps_taken(seed_number: int) -> list[int]:
        made = (outcomes.get(seed_number * count + number) for number in learners)
        return [outcome.steps for outcome in made if outcome and not outcome.error]

    if with_this_seed := steps_taken(run // count):
        return "steps", max(1, min(with_this_seed))
    if with_others := [min(steps) for steps in map(steps_taken, range(design.seeds)) if steps]:
        return "steps", max(1, statistics.median_low(with_others))
    return design.axis, design.budget  # every learner failed, so there is nothing to be equal to
