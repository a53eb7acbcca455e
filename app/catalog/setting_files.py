"""Settings as users give them: typed after `--set`, or in a text file such as a map."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from algorithms.api import InputError, Settings, declarations
from app import catalog
from app.text.validation import match_choice, valid_values, validate

MAX_TEXT_FILE = 2_000_000  # bytes


def parse_assignments(world: str, assignments: Iterable[str]) -> dict[str, Any]:
    """Parse the `--set` arguments. Only here is a file's name replaced by the file's text."""
    model = catalog.world_type(world).settings_type
    by_file = {f"world.{key}": each for key, each in declarations(model).items() if each.from_file}
    typed: dict[str, Any] = {}
    brought: dict[str, dict[str, Any]] = {}  # for each assignment, the settings that its file gives
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f"--set takes world.KEY=VALUE or algorithm.KEY=VALUE, not {name!r}.")
        typed[name], brought[name] = value, {}
        declared = by_file.get(name)
        if declared and match_choice(declared, value) not in declared.choices:
            key = name.removeprefix("world.")
            brought[name] = settings_from_file(model, key, Path(value))
            typed[name] = brought[name][key]
    implied = {f"world.{key}": value for file in brought.values() for key, value in file.items()}
    return implied | typed


def settings_from_file(model: type[Settings], key: str, path: Path) -> dict[str, Any]:
    """The world's settings that a file gives. Usually that is one setting, with the file's text.

    A settings class may define `brought_by_file(text)` to set others that suit the file.
    """
    declared = declarations(model)[key]
    try:
        path = path.expanduser() if path.parts[:1] == ("~",) else path
        if not path.is_file():
            raise InputError(f"world.{key} must be {valid_values(declared)}; there is no {path}.")
        text = read_text(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    try:
        validate(model, {key: text}, "world")
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix(f'world.{key}: ')}") from None
    brought_by_file = getattr(model, "brought_by_file", None)
    return dict(brought_by_file(text)) if brought_by_file else {key: text}


def read_text(path: Path) -> str:
    """A user's text file."""
    if path.stat().st_size > MAX_TEXT_FILE:
        raise InputError(f"{path} is larger than {MAX_TEXT_FILE // 10**6} MB.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
