"""Autosaved runs. Every run that is put aside, or still under way, has a file here."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from app import storage
from app.catalog import algorithm_entry
from app.catalog.labs import lab
from app.folders import home
from app.run.record import Record
from app.spec import Spec
from app.storage.atomic import make_parent, write_elsewhere

MAX_FILES = 200
MAX_BYTES = 1_000_000_000


def title(specs: Sequence[Spec]) -> str:
    """A run or a race in a few words."""
    names = " against ".join(algorithm_entry(spec.algorithm).title for spec in specs)
    return f"{lab(specs[0].world).title}, {names}"


def new_path(specs: Sequence[Spec]) -> Path:
    """A fresh place on the shelf, named so that a person can find it."""
    words = "".join(c if c.isalnum() or c in " ,-" else " " for c in title(specs))[:90]
    name = f"{datetime.now():%Y-%m-%d %H.%M.%S} {words} {uuid.uuid4().hex[:4]}"
    return home("runs", name + storage.SUFFIX)


def describe(path: Path) -> str:
    """What `new_path` put in a file's name."""
    day, clock, words = path.stem.rpartition(" ")[0].split(" ", 2)
    return f"{words} ({day} {clock[:5].replace('.', ':')})"


def earlier() -> list[Path]:
    """The shelf, newest first."""
    found = home("runs").glob(f"????-??-?? ??.??.?? * ????{storage.SUFFIX}")
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)


def put(path: Path, records: Sequence[Record]) -> None:
    """Save, and move the oldest run on once the shelf is full. None is ever deleted."""
    make_parent(path)
    storage.save(path, records)
    with suppress(OSError):  # another window may be at work here too
        size = 0
        for count, kept in enumerate(earlier()):
            size += kept.stat().st_size
            if count and (count >= MAX_FILES or size > MAX_BYTES):
                _retire(kept)


def _retire(path: Path) -> None:
    """Move a run to `older`, without the checkpoints that can be computed again."""
    (older := home("runs", "older")).mkdir(exist_ok=True)
    path = path.replace(older / path.name)
    with suppress(*storage.DAMAGE):  # then it is kept as it is
        storage.slim(path)


def rescue(records: Sequence[Record]) -> Path:
    """Save runs that could not go where they should: on the shelf, or in a temporary folder."""
    spare = new_path([record.spec for record in records])
    return write_elsewhere(spare, lambda path: put(path, records))
