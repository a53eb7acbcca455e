"""Settings as users give them: typed after `--set`, or in a text file such as a map."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from algorithms.api import Declaration, InputError, Settings, declarations
from app import catalog
from app.text.validation import match_choice, valid_values, validate

MAX_TEXT_FILE = 2_000_000  # bytes


def parse_assignments(world: str, assignments: Iterable[str]) -> dict[str, Any]:
    """Read what was typed after `--set`. A file's name is replaced by its text, here only."""
    model = catalog.world_type(world).settings_type
    typed: dict[str, Any] = {}
    brought: dict[str, dict[str, Any]] = {}
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f"--set takes world.KEY=VALUE or algorithm.KEY=VALUE, not {name!r}.")
        section, _, key = name.partition(".")
        declared = declarations(model).get(key) if section == "world" else None
        typed[name], brought[name] = value, {}
        if (
            declared
            and declared.from_file
            and match_choice(declared, value) not in declared.choices
        ):
            brought[name] = settings_from_file(model, key, Path(value))
            typed[name] = brought[name][key]
    implied = {f"world.{key}": value for file in brought.values() for key, value in file.items()}
    return implied | typed


def settings_from_file(model: type[Settings], key: str, path: Path) -> dict[str, Any]:
    """The world's settings that a file gives. Usually that is one setting, with the file's text.

    A settings class may define `brought_by_file(text)` to set others that suit the file.
    """
    text = read_setting_file(model, key, path)
    brought_by_file = getattr(model, "brought_by_file", None)
    return dict(brought_by_file(text)) if brought_by_file else {key: text}


def read_setting_file(model: type[Settings], key: str, path: Path) -> str:
    """The text of a file for a world's setting, such as a map, checked by the world."""
    declared: Declaration = declarations(model)[key]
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
    return text


def read_text(path: Path) -> str:
    """A user's text file."""
    if path.stat().st_size > MAX_TEXT_FILE:
        raise InputError(f"{path} is larger than {MAX_TEXT_FILE // 10**6} MB.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
