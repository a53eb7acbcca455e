"""What the user asked to see or run: a pairing, a preset, a scene or a saved file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from app import storage
from app.catalog.labs import Pace, Preset, preset
from app.run import Budget, Run, change_log, run_to
from app.run.loops import loop_type
from app.run.record import Change, Moment, Record
from app.spec import Spec, preset_specs


def _no_plan() -> Preset:
    return Preset(title="", about="", world="", algorithm="")


@dataclass(frozen=True)
class Opening:
    """A run, or the two of a race, and how to begin."""

    records: list[Record]
    plan: Preset = field(default_factory=_no_plan)
    """The preset or scene that it comes from; otherwise one that asks for nothing."""
    pace: Pace | None = None
    path: Path | None = None
    """The file that it comes from."""

    def budget(self) -> Budget:
        """How far `twoclocks run` goes unless told, and where a scene stops."""
        return Budget(self.plan.evaluations or self.records[0].current.tuning().evaluations)


def fresh(specs: Sequence[Spec], pace: Pace | None = None) -> Opening:
    """New runs."""
    return Opening([Record(spec) for spec in specs], pace=pace)


def scripted(specs: Sequence[Spec], plan: Preset) -> list[Record]:
    """New records, with the changes that a plan has in store already in their logs."""
    cues = sorted(plan.changes, key=lambda cue: (cue.round, cue.step))
    records = [Record(spec) for spec in specs]
    for lane, record in enumerate(records):
        changes = [
            Change(Moment(cue.round, cue.step), cue.target, cue.name, cue.value, cue.command)
            for cue in cues
            if cue.lane in (None, lane)
        ]
        record.changes = change_log.check_settings(record.spec, changes)
    return records


def from_plan(plan: Preset, seed: int = 0, settings: Mapping[str, Any] | None = None) -> Opening:
    """The runs of a preset or a scene."""
    return Opening(scripted(preset_specs(plan, seed, settings), plan), plan, plan.pace)


def from_preset(name: str, seed: int = 0, settings: Mapping[str, Any] | None = None) -> Opening:
    """A preset's runs."""
    return from_plan(preset(name), seed, settings)


def from_file(path: Path) -> Opening:
    """A saved file's runs."""
    return Opening(storage.load(path), path=path)


def race_axis(specs: Sequence[Spec]) -> str:
    """What rivals are given equal amounts of: evaluations, or steps if they learn differently."""
    return "evaluations" if len({loop_type(spec.algorithm) for spec in specs}) == 1 else "steps"


def rival_budget(leader: Run, specs: Sequence[Spec], budget: Budget) -> Budget:
    """As much as the leader took, or the whole budget if the leader ran out of things to do."""
    axis = race_axis(specs)
    if leader.finished and axis == "evaluations":
        return budget
    return Budget(**{axis: max(1, getattr(leader.loop, axis))})


def run_out(opening: Opening) -> list[Run]:
    """Carry an opening's runs to its budget."""
    leader, *rivals = runs = [Run(record) for record in opening.records]
    run_to(leader, opening.budget())
    for rival in rivals:
        run_to(rival, rival_budget(leader, [run.record.spec for run in runs], opening.budget()))
    return runs
