"""Protects the files that a command would write over."""

import shutil
import uuid
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from algorithms.api import InputError
from app.folders import home
from app.storage.atomic import WriteError, make_parent, replacing, write_elsewhere


def same_file(first: Path, second: Path) -> bool:
    """Whether two paths lead to one file, through links or in another letter case too."""
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()


def refuse_overwriting(inputs: Iterable[Path], outputs: Iterable[Path]) -> None:
    """Refuse to write over a file that the command reads, or to write one file twice."""
    uses = dict.fromkeys(inputs, "is one of this command's inputs")
    for output in outputs:
        for path, use in uses.items():
            if same_file(path, output):
                raise InputError(f"Cannot write {output}: it {use}. Choose another name.")
        uses[output] = "would be written twice"


def new_folder(kind: str = "replaced") -> Path:
    """A fresh folder for the files that one command keeps, named by the time."""
    return home(kind, f"{datetime.now():%Y-%m-%d %H.%M.%S} {uuid.uuid4().hex[:4]}")


def keep_copy(path: Path, folder: Path | None = None) -> Path | None:
    """Copy a file that is about to be replaced, and return the copy. None if there is no file.

    If `folder` is given, no other place is tried, since the caller tells the user to look there.
    """
    if not path.is_file() or not path.stat().st_size:
        return None
    if folder:
        return _copy(path, folder / path.name)
    try:
        return write_elsewhere(new_folder() / path.name, lambda copy: _copy(path, copy))
    except WriteError as error:
        raise WriteError(f"No copy of {path} could be kept, so it stays. {error}") from None


def _copy(path: Path, copy: Path) -> Path:
    make_parent(copy)
    with replacing(copy) as scratch:
        shutil.copyfile(path, scratch)
    return copy
