"""Fits a saved run to the plug-ins that are loaded now, which may have been edited since."""

import re
from bisect import bisect_right
from typing import Any

import numpy as np

from algorithms.api import State
from algorithms.serialiser import SHARED
from app import catalog
from app.run.loops import new_loop, round_name
from app.run.record import EDITED, Change, Moment, Record
from app.spec import SECTIONS, Spec
from app.student_code import Plugin
from app.student_code.algorithms import Guarded
from app.student_code.memory import GENERATORS_KEY, as_text

NUMBERING = re.compile(r"-\d+$")


def match_plugins(spec: Spec) -> tuple[Spec, list[Plugin]]:
    """The spec with its plug-ins' current names, and the plug-ins that have been edited."""
    names, edited = {}, []
    for name, digest in spec.plugins.items():
        if plugin := _loaded(name, digest):
            names[name] = plugin.name
            if plugin.digest_as(name) != digest:
                edited.append(plugin)
    world, algorithm = names.get(spec.world, spec.world), names.get(spec.algorithm, spec.algorithm)
    plugins = {names.get(name, name): digest for name, digest in spec.plugins.items()}
    renamed = spec.model_copy(update={"world": world, "algorithm": algorithm, "plugins": plugins})
    return renamed, edited


def _loaded(name: str, digest: str) -> Plugin | None:
    """Find a run's plug-in. Files with the same name are numbered in whatever order they load."""
    stem = NUMBERING.sub("", name)
    alike = [each for each in catalog.PLUGINS.values() if NUMBERING.sub("", each.name) == stem]
    unedited = [each for each in alike if each.digest_as(name) == digest]
    return unedited[0] if unedited else catalog.PLUGINS.get(name)


def without_lost_settings(spec: Spec, changes: list[Change]) -> tuple[Spec, list[Change]]:
    """Leave out the settings that an edit has removed, and any changes to them."""
    known: dict[str, Any] = {section: spec.declared(section) for section in SECTIONS}
    settings = {
        section: {key: value for key, value in values.items() if key in known[section]}
        for section, values in spec.settings.items()
    }
    kept = [each for each in changes if each.command or each.name in known.get(each.target, ())]
    return spec.model_copy(update={"settings": settings}), kept


def log_edits(record: Record, edited: list[Plugin]) -> None:
    """Log the edits at the newest checkpoint. Earlier rounds can no longer be computed again."""
    newest = max(record.checkpoints, default=0)
    record.history.cut(newest)
    record.checkpoints = {newest: record.checkpoints[newest]} if newest else {}
    record.moment = Moment(newest)
    record.applied = bisect_right(record.changes, record.moment, key=lambda change: change.at)
    if newest:
        for plugin in edited:
            edit = {"name": plugin.name, "digest": plugin.digest}
            record.changes.insert(record.applied, Change(record.moment, "loop", EDITED, edit, True))
            record.applied += 1


def hand_over_state(record: Record) -> None:
    """Give an edited algorithm the saved state if it is compatible. Otherwise restart it."""
    edits = [change.value for change in reversed(record.changes) if change.is_edit]
    edit = next(each for each in edits if each["name"] == record.spec.algorithm)
    state = record.checkpoints[record.earliest]["algorithm"]
    new = new_loop(record.spec).algorithm
    assert isinstance(new, Guarded)
    fresh = new.memory.snapshot()
    try:
        new.memory.restore(_carried_over(state["student"], fresh))
        state["student"] = new.memory.snapshot()
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        state["student"] = fresh
        edit["restarted"] = True


def _carried_over(saved: State, fresh: State) -> State:
    """The saved values, except numbers that the edited `__init__` sets differently.

    This raises `ValueError` if `__init__` now builds anything else differently.
    """
    values = dict(saved["values"])
    for place in {*saved["start"], *fresh["start"]} - {"self.rng", GENERATORS_KEY}:
        if saved["start"].get(place) == fresh["start"].get(place):
            continue
        is_new = place not in saved["start"] and place != SHARED
        if is_new and '"shared"' not in as_text(fresh["values"][place]):
            continue
        if is_new or isinstance(values.pop(place, None), dict | list | np.ndarray):
            raise ValueError(f"{place} is built differently")
    return {"start": fresh["start"], "values": values}


def notice(record: Record) -> str:
    """What the user must know of any edits since the run's last round; empty if there are none."""
    if not (edits := record.latest_edits):
        return ""
    files = " and ".join(f"{edit['name']}.py" for edit in edits)
    moment = f"{round_name(record.spec)} {record.earliest:,}"
    if any(edit.get("restarted") for edit in edits):
        effect = "What it had learned does not fit the new code, so it starts again"
    else:
        effect = "The run goes on with the new code, and is scored afresh"
    return f"{files} edited since this run was saved. {effect} after {moment}."
