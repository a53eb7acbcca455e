"""Writes a command's files without overwriting its inputs or losing an earlier file."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from app.cli.terminal import say
from app.storage.atomic import WriteError, check_writable, write_elsewhere
from app.storage.replaced import keep_copy, new_folder, refuse_overwriting


def check_outputs(inputs: Iterable[Path], outputs: list[Path]) -> None:
    """Refuse, before any work is done, to write where that would fail or do harm."""
    for path in outputs:
        check_writable(path)
    refuse_overwriting(inputs, outputs)


def back_up(path: Path) -> Path | None:
    """Keep a copy of any file that is there, and say where."""
    if copy := keep_copy(path):
        say(f"The earlier {path} is kept as {copy}")
    return copy


def write_somewhere(path: Path, write: Callable[[Path], object]) -> bool:
    """Write a file at `path` and return True, or else write it elsewhere and return False."""
    try:
        back_up(path)
        write(path)
    except WriteError as error:
        say(f"twoclocks: {error}")
        with suppress(WriteError):
            spare = write_elsewhere(new_folder("rescued") / path.name, write)
            say(f"It is saved as {spare} instead.")
        return False
    return True
