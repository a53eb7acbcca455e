"""Saves runs as `.twoclocks` files, and opens them. `docs/files.md` describes the format."""

import csv
import hashlib
import json
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from algorithms.api import InputError
from app.run.record import Record
from app.storage import checking, zipped
from app.storage.atomic import replacing
from app.storage.saved_run import SavedFile, from_record, to_record
from app.storage.spreadsheet import as_text, encoding_for
from app.text.validation import parse

SUFFIX = ".twoclocks"
_BAD_ZIP = (EOFError, MemoryError, RuntimeError, zipfile.BadZipFile, zlib.error)
_BAD_VALUES = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError)
DAMAGE = _BAD_ZIP + _BAD_VALUES  # what reading a damaged file may raise


def save(path: Path, records: Sequence[Record]) -> None:
    """Write a run, or the two of a race. If that fails, an earlier file stays whole."""
    runs = [run | {"fingerprint": fingerprint(run)} for run in map(from_record, records)]
    zipped.write(path, {"format": zipped.FORMAT, "runs": runs})


def save_csv(path: Path, record: Record) -> None:
    """Write every row of a run's history."""
    encoding = encoding_for("".join(record.history.columns))
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_text, record.history.columns))
        writer.writerows(record.history.rows())


def load(path: Path) -> list[Record]:
    """Read a file's runs and check that each can continue. Nothing in the file is executed."""
    try:
        index, sealed = zipped.read(path)
        origin = f"{path} is inconsistent"
        parse(SavedFile, index, origin)  # so that a migration can rely on the layout
        unedited = all(run["fingerprint"] == fingerprint(run) for run in index["runs"])
        if index["format"] == 1:
            from app.storage.format_1 import upgrade_run  # imported only for old files

            for run in index["runs"]:
                upgrade_run(run)
        records = [to_record(run, index["format"]) for run in parse(SavedFile, index, origin).runs]
        if not unedited:
            raise ValueError("its settings are not those that its state was computed with")
        if len({record.spec.world for record in records}) > 1:
            raise ValueError("its race is in two worlds")
        for record in records:
            check = checking.check_resumable if sealed else checking.check_thoroughly
            check(record)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except DAMAGE as error:
        if isinstance(error, InputError) and str(path) in str(error):
            raise
        reason = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        printable = reason[:600].encode(errors="replace").decode()
        raise InputError(f"{path} cannot be opened: {printable}.") from None
    return records


def fingerprint(run: dict[str, Any]) -> str:
    """A digest of a run's spec and changes, as its file holds them."""
    text = json.dumps([run["spec"], run["changes"]], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()
