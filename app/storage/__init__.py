"""Saves runs as `.twoclocks` files, and opens them. `docs/files.md` describes the format."""

import csv
import hashlib
import json
import platform
import zipfile
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt

from algorithms.api import InputError, declarations
from app import VERSION
from app.catalog.labs import Data
from app.run.record import EDITED, Change, Moment, Record
from app.spec import SECTIONS, Spec, make_spec
from app.storage import checking, edited_plugins, zipped
from app.storage.atomic import replacing
from app.storage.spreadsheet import as_text, encoding_for
from app.text.validation import parse

SUFFIX = ".twoclocks"
CHECKPOINT_BYTES = 5_000_000
DAMAGE = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    EOFError,
    LookupError,
    MemoryError,
    RuntimeError,
    TypeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)


class _SavedRun(Data):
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


class _Saved(Data):
    format: int
    runs: list[_SavedRun] = Field(min_length=1, max_length=2, fail_fast=True)


@cache
def made_with() -> str:
    """What decides whether a run repeats bit for bit."""
    import pymunk

    return (
        f"Two Clocks {VERSION}, NumPy {np.__version__}, pymunk {pymunk.version}, "
        f"{platform.system()} {platform.machine()}"
    )


def save(path: Path, records: Sequence[Record]) -> None:
    """Write a run, or the two of a race. If that fails, an earlier file stays whole."""
    runs = [
        {
            "made_with": record.origin or made_with(),
            "spec": record.spec.model_dump(),
            "changes": [change._asdict() for change in record.changes],
            "moment": record.moment,
            "applied": record.applied,
            "stride": record.stride,
            "columns": record.history.columns,
            "history": record.history.table(),
            "checkpoints": record.fewer_checkpoints(CHECKPOINT_BYTES),
        }
        for record in records
    ]
    runs = [run | {"fingerprint": fingerprint(run)} for run in runs]
    zipped.write(path, {"format": zipped.FORMAT, "runs": runs})


def save_csv(path: Path, record: Record) -> None:
    """Write every row of a run's history."""
    encoding = encoding_for("".join(record.history.columns))
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_text, record.history.columns))
        writer.writerows(record.history.rows())


def load(path: Path) -> list[Record]:
    """Read a file's runs and check that each can go on. Nothing in the file is executed."""
    try:
        index, sealed = zipped.read(path)
        origin = f"{path} is inconsistent"
        parse(_Saved, index, origin)  # so that a migration can rely on the layout
        as_computed = all(run["fingerprint"] == fingerprint(run) for run in index["runs"])
        if index["format"] == 1:
            from app.storage.migrations import upgrade_run  # only old files pay for importing it

            for run in index["runs"]:
                upgrade_run(run)
        records = [_record(run, index["format"]) for run in parse(_Saved, index, origin).runs]
        if not as_computed:
            raise ValueError("its settings are not those that its state was computed with")
        if len({record.spec.world for record in records}) > 1:
            raise ValueError("its race is in two worlds")
        for record in records:
            (checking.try_briefly if sealed else checking.try_fully)(record)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except DAMAGE as error:
        if isinstance(error, InputError) and str(path) in str(error):
            raise
        reason = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(f"{path} cannot be opened: {_printable(reason[:600])}.") from None
    return records


def slim(path: Path) -> None:
    """Leave in a file only the checkpoints that its runs go on from. Nothing in it is run."""
    index, sealed = zipped.read(path)
    if not sealed:  # writing it again would vouch for it
        return
    for run in index["runs"]:
        rounds = sorted(map(int, run["checkpoints"]))
        edited_at = [each["at"][0] for each in run["changes"] if each["name"] == EDITED]
        needed = {*rounds[-1:], *[r for r in rounds if r <= run["moment"][0]][-1:], *edited_at}
        run["checkpoints"] = {r: run["checkpoints"][str(r)] for r in rounds if r in needed}
    zipped.write(path, index)


def fingerprint(run: dict[str, Any]) -> str:
    """A digest of a run's spec and changes, as its file holds them."""
    text = json.dumps([run["spec"], run["changes"]], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def _printable(words: str) -> str:
    return words.encode(errors="replace").decode()


def _record(saved: _SavedRun, saved_format: int) -> Record:
    (given, edited), changes = edited_plugins.match_plugins(saved.spec), saved.changes
    given.require_plugins()
    if edited:
        given, changes = edited_plugins.without_lost_settings(given, changes)
    settings = {f"{part}.{key}": v for part in SECTIONS for key, v in given.settings[part].items()}
    spec = make_spec(given.world, given.algorithm, given.seed, settings)
    origin = "" if saved.made_with == made_with() else saved.made_with
    record = Record(spec, changes, checkpoints=saved.checkpoints, origin=origin)
    record.moment, record.applied, record.stride = saved.moment, saved.applied, saved.stride
    history, columns = saved.history, saved.columns
    if history.dtype != float or history.shape[1:] != (len(columns),):
        raise ValueError("its history does not fit its columns")
    record.history.replace_from(0, columns, history)
    _check_states(record)
    if edited:
        edited_plugins.log_edits(record, edited)
    _check_log(record)
    if saved_format == 1:
        from app.storage.migrations import upgrade_checkpoints

        upgrade_checkpoints(record)
    if record.checkpoints and spec.algorithm in (plugin.name for plugin in edited):
        edited_plugins.hand_over_state(record)
    if spec.settings["world"].keys() != saved.spec.settings["world"].keys():
        _follow_settings(record)
    return record


def _follow_settings(record: Record) -> None:
    """The world has gained or lost settings. That alone is no reason to score anyone again."""
    now = record.spec.settings["world"]
    for state in record.checkpoints.values():
        if "scored_under" in state:
            state["scored_under"] = {key: state["scored_under"].get(key, now[key]) for key in now}


def _check_log(record: Record) -> None:
    rows, moments = len(record.history), [change.at for change in record.changes]
    if record.moment.round > rows or any(min(at) < 0 for at in [record.moment, *moments]):
        raise ValueError("it names a moment that is not in its history")
    due = record.changes_before(record.moment), sum(at <= record.moment for at in moments)
    if moments != sorted(moments) or not due[0] <= record.applied <= due[1]:
        raise ValueError("its changes are out of order")
    for change in record.changes:
        if not change.command:
            known = (
                {} if change.target == "loop" else declarations(record.spec.model(change.target))
            )
            if change.name not in known or not known[change.name].live:
                raise ValueError(f"{change.target}.{change.name} cannot change mid-run")
    for section in SECTIONS:
        record.spec_after(len(record.changes)).checked(section)


def _check_states(record: Record) -> None:
    evaluations = record.history.column("evaluations")
    for number, state in record.checkpoints.items():
        if number > len(evaluations) or (
            number and state["evaluations"] != evaluations[number - 1]
        ):
            raise ValueError("its state disagrees with its history")
