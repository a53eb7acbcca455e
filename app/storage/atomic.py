"""Atomic writes: a file is either written completely or left as it was."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from algorithms.api import InputError


class WriteError(InputError):
    """A file could not be written at this path. Another path may work."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file to write. Once it is safely on the disk, it replaces `path`."""
    with explained(path):
        target = path.resolve()
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            yield path
            return
        scratch = _scratch_beside(target)
        try:
            scratch.touch()
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            with suppress(OSError):
                scratch.unlink()


def write_whole(path: Path, contents: str | bytes) -> None:
    """Write bytes, or text as UTF-8."""
    with replacing(path) as scratch:
        scratch.write_bytes(contents.encode() if isinstance(contents, str) else contents)


def check_writable(path: Path) -> None:
    """Check before a long job that a path is writable. Only trying finds a bad name or a lock."""
    with explained(path):
        if path.is_dir():
            raise WriteError(f"Cannot write {path}: it is a folder.")
        target = path.resolve()
        if path.exists() and not path.is_file():  # a device or a pipe
            return
        if not target.parent.is_dir():
            raise WriteError(f"Cannot write {path}: there is no folder {path.parent}.")
        if target.exists():
            target.open("r+b").close()
            target = _scratch_beside(target)
        target.touch(exist_ok=False)
        target.unlink()


def write_elsewhere(spare: Path, write: Callable[[Path], object]) -> Path:
    """Write a file that could not be written at its intended path, and return where it went.

    `write` is called with `spare`, a path in the product's folder. That folder may be on a full
    disk too, so the last resort is a temporary folder. If both fail, this raises `WriteError`.
    """
    try:
        make_parent(spare)
        write(spare)
    except WriteError:
        spare = temporary_path(spare.name)
        write(spare)
    return spare


def make_parent(path: Path) -> None:
    """Create the folder that `path` lies in, if it is missing."""
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)


def temporary_path(name: str) -> Path:
    """A path in a new temporary folder, which only this user can read."""
    with explained(Path(name)):
        return Path(tempfile.mkdtemp(prefix="twoclocks-"), name)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn an `OSError` into a `WriteError` that names the file."""
    try:
        yield
    except OSError as error:
        raise WriteError(f"Cannot write {path}: {error.strerror or error}.") from None


def _scratch_beside(target: Path) -> Path:
    return target.with_name(f".{uuid.uuid4().hex[:12]}.part")
