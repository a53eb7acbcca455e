"""The layout of a run in a file, and how it is checked and turned into a record."""

import platform
from functools import cache
from typing import Any

import numpy as np
from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt

from app import VERSION
from app.catalog.labs import Data
from app.run.record import Change, Moment, Record, state_size
from app.spec import SECTIONS, Spec, make_spec
from app.storage import edited_plugins

CHECKPOINT_BYTES = 5_000_000  # about this much of a run's checkpoints is saved


class SavedRun(Data):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    made_with: str
    fingerprint: str
    spec: Spec
    changes: list[Change] = Field(fail_fast=True)
    moment: Moment
    applied: NonNegativeInt
    stride: PositiveInt
    columns: list[str] = Field(fail_fast=True)
    history: np.ndarray[Any, Any]
    checkpoints: dict[NonNegativeInt, dict[str, Any]]


class SavedFile(Data):
    format: int
    runs: list[SavedRun] = Field(min_length=1, max_length=2, fail_fast=True)


@cache
def made_with() -> str:
    """The versions and the platform, which decide whether a run repeats bit for bit."""
    import pymunk

    libraries = f"NumPy {np.__version__}, pymunk {pymunk.version}"
    return f"Two Clocks {VERSION}, {libraries}, {platform.system()} {platform.machine()}"


def from_record(record: Record) -> dict[str, Any]:
    """The fields of a `SavedRun`, all but its fingerprint."""
    size = sum(map(state_size, record.checkpoints.values()))
    return {
        "made_with": record.origin or made_with(),
        "spec": record.spec.model_dump(),
        "changes": [change._asdict() for change in record.changes],
        "moment": record.moment,
        "applied": record.applied,
        "stride": record.stride,
        "columns": record.history.columns,
        "history": record.history.table(),
        "checkpoints": record.fewer_checkpoints(1 + size // CHECKPOINT_BYTES),
    }


def to_record(saved: SavedRun, saved_format: int) -> Record:
    """The record, fitted to today's settings and plug-ins. Inconsistency raises `ValueError`."""
    given, edited = edited_plugins.match_plugins(saved.spec)
    changes = saved.changes
    given.require_plugins()
    if edited:
        given, changes = edited_plugins.without_lost_settings(given, changes)
    settings = {f"{part}.{key}": v for part in SECTIONS for key, v in given.settings[part].items()}
    spec = make_spec(given.world, given.algorithm, given.seed, settings)
    origin = "" if saved.made_with == made_with() else saved.made_with
    record = Record(spec, changes, checkpoints=saved.checkpoints, origin=origin)
    record.moment, record.applied, record.stride = saved.moment, saved.applied, saved.stride
    _load_history(record, saved)
    if edited:
        edited_plugins.log_edits(record, edited)
    _check_log(record)
    if saved_format == 1:
        from app.storage.format_1 import upgrade_checkpoints

        upgrade_checkpoints(record)
    if record.checkpoints and spec.algorithm in (plugin.name for plugin in edited):
        edited_plugins.hand_over_state(record)
    if spec.settings["world"].keys() != saved.spec.settings["world"].keys():
        _update_scored_under(record)
    return record


def _update_scored_under(record: Record) -> None:
    """Match `scored_under` to the world's current set of settings, to avoid needless rescoring."""
    now = record.spec.settings["world"]
    for state in record.checkpoints.values():
        if "scored_under" in state:
            state["scored_under"] = {key: state["scored_under"].get(key, now[key]) for key in now}


def _check_log(record: Record) -> None:
    now, moments = record.moment, [change.at for change in record.changes]
    if now.round > len(record.history) or any(min(at) < 0 for at in [now, *moments]):
        raise ValueError("it names a moment that is not in its history")
    fewest, most = record.changes_before(now), sum(at <= now for at in moments)
    if moments != sorted(moments) or not fewest <= record.applied <= most:
        raise ValueError("its changes are out of order")
    for change in record.changes:
        if change.command:
            continue
        known = {} if change.target == "loop" else record.spec.declared(change.target)
        if change.name not in known or not known[change.name].live:
            raise ValueError(f"{change.target}.{change.name} cannot change mid-run")
    for section in SECTIONS:
        record.spec_after(len(record.changes)).checked(section)


def _load_history(record: Record, saved: SavedRun) -> None:
    if saved.history.dtype != float or saved.history.shape[1:] != (len(saved.columns),):
        raise ValueError("its history does not fit its columns")
    record.history.replace_from(0, saved.columns, saved.history)
    spent = record.history.column("evaluations")
    for number, state in record.checkpoints.items():
        if number > len(spent) or (number and state["evaluations"] != spent[number - 1]):
            raise ValueError("its state disagrees with its history")
