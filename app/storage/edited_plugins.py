"""A saved run meets the plug-ins that are loaded now, which may have been edited since."""

import re
from bisect import bisect_right
from typing import Any

import numpy as np

from algorithms.api import State, declarations
from algorithms.serialiser import SHARED
from app import catalog
from app.pool import Pool
from app.run.loops import loop_type, round_name
from app.run.record import EDITED, Change, Moment, Record
from app.spec import SECTIONS, Spec
from app.student_code import Plugin
from app.student_code.algorithms import Guarded
from app.student_code.memory import DICE, as_text


def match_plugins(spec: Spec) -> tuple[Spec, list[Plugin]]:
    """The spec with its plug-ins' present names, and those of them that have been edited."""
    found = {name: _loaded(name, digest) for name, digest in spec.plugins.items()}
    names = {name: plugin.name for name, plugin in found.items() if plugin}
    edited = [
        plugin
        for name, plugin in found.items()
        if plugin and plugin.digest_as(name) != spec.plugins[name]
    ]
    renamed: dict[str, Any] = {
        "world": names.get(spec.world, spec.world),
        "algorithm": names.get(spec.algorithm, spec.algorithm),
        "plugins": {names.get(name, name): digest for name, digest in spec.plugins.items()},
    }
    return spec.model_copy(update=renamed), edited


def _loaded(name: str, digest: str) -> Plugin | None:
    """The plug-in meant. Files of one name are numbered in the order of loading, which varies."""

    def unnumbered(name: str) -> str:
        return re.sub(r"-\d+$", "", name)

    alike = [each for each in catalog.PLUGINS.values() if unnumbered(each.name) == unnumbered(name)]
    unedited = [each for each in alike if each.digest_as(name) == digest]
    return next(iter(unedited), catalog.PLUGINS.get(name))


def without_lost_settings(spec: Spec, changes: list[Change]) -> tuple[Spec, list[Change]]:
    """Leave out the settings that an edit has removed, and any changes to them."""
    known: dict[str, Any] = {section: declarations(spec.model(section)) for section in SECTIONS}
    settings = {
        section: {key: value for key, value in values.items() if key in known[section]}
        for section, values in spec.settings.items()
    }
    kept = [each for each in changes if each.command or each.name in known.get(each.target, ())]
    return spec.model_copy(update={"settings": settings}), kept


def log_edits(record: Record, edited: list[Plugin]) -> None:
    """Mark the edits at the newest checkpoint. The code that led up to that is gone."""
    newest = max(record.checkpoints, default=0)
    record.history.cut(newest)
    record.checkpoints = {newest: record.checkpoints[newest]} if newest else {}
    record.moment = at = Moment(newest)
    record.applied = place = bisect_right(record.changes, at, key=lambda change: change.at)
    if newest:
        marks = [{"name": plugin.name, "digest": plugin.digest} for plugin in edited]
        record.changes[place:place] = [Change(at, "loop", EDITED, mark, True) for mark in marks]
        record.applied += len(marks)


def hand_over_state(record: Record) -> None:
    """Give an edited algorithm the saved state if that fits it. Otherwise it starts again."""
    mark = next(c.value for c in reversed(record.changes) if c.is_edit and _is_of(c, record.spec))
    state = record.checkpoints[record.earliest]["algorithm"]
    new = loop_type(record.spec.algorithm)(record.spec, Pool()).algorithm
    assert isinstance(new, Guarded)
    fresh = new.memory.snapshot()
    try:
        new.memory.restore(_carried_over(state["student"], fresh))
        state["student"] = new.memory.snapshot()
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        state["student"], mark["restarted"] = fresh, True


def _is_of(change: Change, spec: Spec) -> bool:
    return bool(change.value["name"] == spec.algorithm)


def _carried_over(saved: State, fresh: State) -> State:
    """The saved values, less the numbers that `__init__` now sets otherwise: there the edit wins.

    It is a `ValueError` if `__init__` now builds anything else differently.
    """
    values = dict(saved["values"])
    for place in {*saved["start"], *fresh["start"]} - {"self.rng", DICE}:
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
    if not (marks := record.latest_edits):
        return ""
    files = " and ".join(f"{mark['name']}.py" for mark in marks)
    moment = f"{round_name(record.spec)} {record.earliest:,}"
    if any(mark.get("restarted") for mark in marks):
        effect = "What it had learned does not fit the new code, so it starts again"
    else:
        effect = "The run goes on with the new code, and is scored afresh"
    return f"{files} edited since this run was saved. {effect} after {moment}."
