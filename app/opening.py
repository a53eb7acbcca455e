"""What the user asked to see or run: a pairing, a preset, a scene or a saved file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from app import storage
from app.catalog.labs import Pace, Preset, Values, preset
from app.run import Budget, Run, change_log, run_to
from app.run.loops import loop_type
from app.run.record import Change, Moment, Record
from app.spec import Spec, preset_specs

_NO_PLAN = Preset(title="", about="", world="", algorithm="")


@dataclass(frozen=True)
class Opening:
    """A run, or the two of a race, and how to begin."""

    records: list[Record]
    plan: Preset = _NO_PLAN  # the preset or scene that it comes from; otherwise an empty preset
    pace: Pace | None = None
    path: Path | None = None  # the file that it comes from

    def budget(self) -> Budget:
        """The default budget of `twoclocks run`, which is also where a scene stops."""
        return Budget(self.plan.evaluations or self.records[0].current.tuning().evaluations)


def fresh(specs: Sequence[Spec], pace: Pace | None = None) -> Opening:
    return Opening([Record(spec) for spec in specs], pace=pace)


def scripted(specs: Sequence[Spec], plan: Preset) -> list[Record]:
    """New records, whose logs already hold the changes that a preset or scene plans."""
    planned = sorted(plan.changes, key=lambda each: (each.round, each.step))
    records = [Record(spec) for spec in specs]
    for lane, record in enumerate(records):
        changes = [
            Change(Moment(each.round, each.step), each.target, each.name, each.value, each.command)
            for each in planned
            if each.lane in (None, lane)
        ]
        record.changes = change_log.check_settings(record.spec, changes)
    return records


def from_plan(plan: Preset, seed: int = 0, settings: Values | None = None) -> Opening:
    """The runs of a preset or a scene."""
    return Opening(scripted(preset_specs(plan, seed, settings), plan), plan, plan.pace)


def from_preset(name: str, seed: int = 0, settings: Values | None = None) -> Opening:
    return from_plan(preset(name), seed, settings)


def from_file(path: Path) -> Opening:
    return Opening(storage.load(path), path=path)


def race_axis(specs: Sequence[Spec]) -> str:
    """What a race keeps equal: evaluations, or steps if the two runs use different loops."""
    return "evaluations" if len({loop_type(spec.algorithm) for spec in specs}) == 1 else "steps"


def rival_budget(leader: Run, specs: Sequence[Spec], budget: Budget) -> Budget:
    """The rival's budget: what the leader used, or all of `budget` if the leader finished early."""
    axis = race_axis(specs)
    if leader.finished and axis == "evaluations":
        return budget
    return Budget(**{axis: max(1, getattr(leader.loop, axis))})


def run_to_budget(opening: Opening) -> list[Run]:
    """Run an opening's runs to its budget."""
    runs = [Run(record) for record in opening.records]
    leader, *rivals = runs
    run_to(leader, opening.budget())
    for rival in rivals:
        run_to(rival, rival_budget(leader, [run.record.spec for run in runs], opening.budget()))
    return runs
