"""The files that a command writes: never over its inputs, and never at the cost of another."""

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


def set_aside(path: Path) -> Path | None:
    """Keep a copy of any file that is there, and say where."""
    if copy := keep_copy(path):
        say(f"The earlier {path} is kept as {copy}")
    return copy


def write_somewhere(path: Path, write: Callable[[Path], object]) -> bool:
    """Write a file where it was asked for (True) or, failing that, wherever it can go."""
    try:
        set_aside(path)
        write(path)
    except WriteError as error:
        say(f"twoclocks: {error}")
        with suppress(WriteError):
            spare = write_elsewhere(new_folder("rescued") / path.name, write)
            say(f"It is saved as {spare} instead.")
        return False
    return True
