"""`.twoclocks` files: a zip of JSON and arrays. `docs/files.md` describes the format."""

import hashlib
import json
import platform
import tokenize
import zipfile
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt

from algorithms.api import Array, InputError, declarations
from app import VERSION, migrations, trial
from app.atomic import replacing
from app.labs import Data
from app.packing import Packer, Unpacker
from app.record import Change, Moment, Record
from app.spec import SECTIONS, Spec, make_spec
from app.spreadsheet import encoding_for
from app.validation import parse

SUFFIX = ".twoclocks"
FORMAT = 2
MAX_BYTES = 500_000_000
MAX_JSON_BYTES = 40_000_000
CHECKPOINT_BYTES = 5_000_000
_INDEX = "run.json"
_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
_DAMAGE = (
    ArithmeticError, AssertionError, AttributeError, EOFError, LookupError, MemoryError,
    RuntimeError, TypeError, ValueError, zipfile.BadZipFile, zlib.error,
)  # fmt: skip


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
    packer = Packer()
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
    index = json.dumps(packer.pack({"format": FORMAT, "runs": runs}), allow_nan=False)
    arrays = packer.arrays()
    size = len(index) + sum(array.nbytes + 128 for array in arrays.values())
    if size > MAX_BYTES or len(index) > MAX_JSON_BYTES:
        raise InputError(
            f"Cannot write {path}: the run is too large to open again. Export it as CSV."
        )
    method = zipfile.ZIP_DEFLATED if size < 8_000_000 else zipfile.ZIP_STORED
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", method, compresslevel=1) as file:
        file.writestr(_INDEX, index)
        for kind, array in arrays.items():
            with file.open(f"arrays/{kind}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
        file.comment = _seal(file)


def save_csv(path: Path, record: Record) -> None:
    """Write every row of a run's history."""
    encoding = encoding_for("".join(record.history.columns))
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        record.history.write_csv(file)


def load(path: Path) -> list[Record]:
    """Read a file's runs and check that each can go on. Nothing in the file is executed."""
    try:
        index, sealed = _read(path)
        origin = f"{path} is inconsistent"
        parse(_Saved, index, origin)  # so that a migration can rely on the layout
        as_computed = all(run["fingerprint"] == fingerprint(run) for run in index["runs"])
        for run in index["runs"]:
            migrations.upgrade(run, index["format"])
        records = [_record(run) for run in parse(_Saved, index, origin).runs]
        if not as_computed:
            raise ValueError("its settings are not those that its state was computed with")
        if len({record.spec.world for record in records}) > 1:
            raise ValueError("its race is in two worlds")
        for record in records:
            (trial.try_briefly if sealed else trial.try_fully)(record)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except _DAMAGE as error:
        if isinstance(error, InputError) and str(path) in str(error):
            raise
        reason = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(f"{path} cannot be opened: {_printable(reason[:600])}.") from None
    return records


def fingerprint(run: dict[str, Any]) -> str:
    """A digest of a run's spec and changes, as its file holds them."""
    text = json.dumps([run["spec"], run["changes"]], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def _printable(words: str) -> str:
    return words.encode(errors="replace").decode()


def _seal(file: zipfile.ZipFile) -> bytes:
    """The zip's own checksums. Editing a file, or packing it again, breaks or drops this."""
    return " ".join(f"{member.CRC:08x}" for member in file.infolist()).encode()


def _read(path: Path) -> tuple[Any, bool]:
    """A file's contents, and whether they are as they were saved."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if not zipfile.is_zipfile(path):
        with path.open("rb") as start:
            cut_short = start.read(2) == b"PK"
        raise InputError(f"{path} is {'cut short' if cut_short else 'not a Two Clocks run'}.")
    with zipfile.ZipFile(path) as file:
        if _INDEX not in file.namelist():
            raise InputError(f"{path} is not a Two Clocks run.")
        if sum(member.file_size for member in file.infolist()) > MAX_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_BYTES // 10**6} MB.")
        if file.getinfo(_INDEX).file_size > MAX_JSON_BYTES:
            raise InputError(f"{path} holds more than {MAX_JSON_BYTES // 10**6} MB of JSON.")
        members = {member.filename: member for member in file.infolist()}
        if any(member.compress_type not in _METHODS for member in members.values()):
            raise ValueError("it is packed by another method than deflate")
        with file.open(_INDEX) as text:  # with no size, `read` unpacks past the size declared
            index = text.read(members[_INDEX].file_size + 1)
        _check_format(path, json.loads(index))
        arrays = {
            Path(name).stem: _array(file, name)
            for name in members
            if name.startswith("arrays/") and name.endswith(".npy")
        }
        sealed = file.comment == _seal(file)
    return json.loads(index, object_hook=Unpacker(arrays).unpack), sealed


def _array(file: zipfile.ZipFile, name: str) -> Array:
    with file.open(name) as member:
        try:
            array = np.lib.format.read_array(member, allow_pickle=False)
        except (MemoryError, SyntaxError, tokenize.TokenError):
            raise ValueError(f"the header of {name} is damaged") from None
        if member.read(1):  # only reaching the end tests the checksum
            raise ValueError(f"{name} is longer than its header says")
    if array.ndim != 1 or array.dtype.kind not in "biuf" or array.dtype != Path(name).stem:
        raise ValueError(f"{name} is not a flat array of such numbers")
    return array


def _check_format(path: Path, index: Any) -> None:
    found = index.get("format") if isinstance(index, dict) else None
    if not isinstance(found, int) or found < 1:
        raise InputError(f"{path} is not a Two Clocks run.")
    if found > FORMAT:
        raise InputError(
            f"{path} comes from a newer Two Clocks (format {found}; this one reads up to {FORMAT})."
        )


def _record(saved: _SavedRun) -> Record:
    given = saved.spec
    given.require_plugins()
    settings = {f"{part}.{key}": v for part in SECTIONS for key, v in given.settings[part].items()}
    spec = make_spec(given.world, given.algorithm, given.seed, settings)
    origin = "" if saved.made_with == made_with() else saved.made_with
    if edited := [name for name, was in given.plugins.items() if spec.plugins.get(name) != was]:
        origin = origin or f"another version of {edited[0]}.py"
    record = Record(spec, saved.changes, checkpoints=saved.checkpoints, origin=origin)
    record.moment, record.applied, record.stride = saved.moment, saved.applied, saved.stride
    history, columns = saved.history, saved.columns
    if history.dtype != float or history.shape[1:] != (len(columns),):
        raise ValueError("its history does not fit its columns")
    record.history.replace_from(0, columns, history)
    _check_log(record)
    _check_states(record)
    return record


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
