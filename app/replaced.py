"""What a command does about the files that it would write over."""

import shutil
import uuid
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from algorithms.api import InputError
from app.folders import home


def same_file(first: Path, second: Path) -> bool:
    """Whether two paths lead to one file, through links or in another letter case too."""
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()


def refuse_overwriting(inputs: Iterable[Path], outputs: Iterable[Path]) -> None:
    """Refuse to write over a file that the command reads, or to write one file twice."""
    taken = dict.fromkeys(inputs, "which this command reads")
    for output in outputs:
        for path, use in taken.items():
            if same_file(path, output):
                raise InputError(
                    f"Cannot write {output}: it is {path}, {use}. Choose another name."
                )
        taken[output] = "which this command also writes"


def new_folder() -> Path:
    """A fresh folder for one command's replaced files, named by the time."""
    return home("replaced", f"{datetime.now():%Y-%m-%d %H.%M.%S} {uuid.uuid4().hex[:4]}")


def keep_copy(path: Path, folder: Path | None = None) -> Path | None:
    """Copy a file that is about to be replaced, and give the copy. None if there is no file."""
    if not path.is_file() or not path.stat().st_size:
        return None
    copy = (folder or new_folder()) / path.name
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: the file that is there could not be kept in {copy.parent} "
            f"({error.strerror})."
        ) from None
    return copy
