"""Autosaves. Every run that is open, or that the user has left, has a file here."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from app import storage
from app.catalog import algorithm_entry
from app.catalog.labs import lab
from app.folders import home
from app.run.record import EDITED, Record
from app.spec import Spec
from app.storage import zipped
from app.storage.atomic import make_parent, write_elsewhere

MAX_FILES = 200
MAX_BYTES = 1_000_000_000


def title(specs: Sequence[Spec]) -> str:
    """A run or a race in a few words."""
    names = " against ".join(algorithm_entry(spec.algorithm).title for spec in specs)
    return f"{lab(specs[0].world).title}, {names}"


def new_path(specs: Sequence[Spec]) -> Path:
    """A path for a new autosave, named so that a person can find it."""
    words = "".join(c if c.isalnum() or c in " ,-" else " " for c in title(specs))[:90]
    name = f"{datetime.now():%Y-%m-%d %H.%M.%S} {words} {uuid.uuid4().hex[:4]}"
    return home("runs", name + storage.SUFFIX)


def describe(path: Path) -> str:
    """An autosave's title and time, read from its name."""
    day, clock, words = path.stem.rpartition(" ")[0].split(" ", 2)
    return f"{words} ({day} {clock[:5].replace('.', ':')})"


def earlier() -> list[Path]:
    """The autosaves, newest first."""
    found = home("runs").glob(f"????-??-?? ??.??.?? * ????{storage.SUFFIX}")
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)


def put(path: Path, records: Sequence[Record]) -> None:
    """Autosave. If there are too many autosaves, move the oldest away. None is ever deleted."""
    make_parent(path)
    storage.save(path, records)
    with suppress(OSError):  # another window may be moving these files too
        size = 0
        for count, kept in enumerate(earlier()):
            size += kept.stat().st_size
            if count and (count >= MAX_FILES or size > MAX_BYTES):
                _move_to_older(kept)


def _move_to_older(path: Path) -> None:
    """Move a run to `older`, without the checkpoints that can be computed again."""
    older = home("runs", "older")
    older.mkdir(exist_ok=True)
    path = path.replace(older / path.name)
    with suppress(*storage.DAMAGE):  # a damaged file is kept as it is
        _drop_checkpoints(path)


def _drop_checkpoints(path: Path) -> None:
    """Keep only the checkpoints that a file's runs continue from. Nothing in the file is run."""
    index, sealed = zipped.read(path)
    if not sealed:  # writing an edited file again would seal it, and so skip its checks
        return
    for run in index["runs"]:
        rounds = sorted(map(int, run["checkpoints"]))
        edited_at = [each["at"][0] for each in run["changes"] if each["name"] == EDITED]
        passed = [r for r in rounds if r <= run["moment"][0]]
        needed = {*rounds[-1:], *passed[-1:], *edited_at}
        run["checkpoints"] = {r: run["checkpoints"][str(r)] for r in rounds if r in needed}
    zipped.write(path, index)


def rescue(records: Sequence[Record]) -> Path:
    """Save runs after a normal save has failed: as an autosave, or in a temporary folder."""
    spare = new_path([record.spec for record in records])
    return write_elsewhere(spare, lambda path: put(path, records))
