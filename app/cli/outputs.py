"""The files that a command writes: never over its inputs, and never at the cost of another."""

from collections.abc import Callable, Iterable
from pathlib import Path

from app.cli.terminal import say
from app.storage.atomic import WriteError, check_writable, explained, temporary_path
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
        _write_elsewhere(path.name, write)
        return False
    return True


def _write_elsewhere(name: str, write: Callable[[Path], object]) -> None:
    for place in (_among_the_rescued, temporary_path):
        try:
            write(path := place(name))
        except WriteError:
            continue
        say(f"It is saved as {path} instead.")
        return


def _among_the_rescued(name: str) -> Path:
    with explained(folder := new_folder("rescued")):
        folder.mkdir(parents=True)
    return folder / name
