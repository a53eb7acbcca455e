"""Turns what the user typed into settings, or into a message that says what would be valid."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from algorithms.api import Declaration, InputError, Settings, declarations

S = TypeVar("S", bound=Settings)
M = TypeVar("M", bound=BaseModel)


def unknown(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """The error for a name that does not exist."""
    names = list(valid)
    close = get_close_matches(name[:80].lower(), names, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    return InputError(f"There is no {kind} {name[:80]!r}.{hint} Valid: {', '.join(names)}.")


def valid_values(declared: Declaration) -> str:
    """What a setting accepts, in words."""
    if declared.choices:
        names = ", ".join(map(str, declared.choices))
        return f"one of {names}" + (", or a file" if declared.from_file else "")
    if isinstance(declared.default, bool):
        return "true or false"
    if isinstance(declared.default, str):
        return "text"
    kind = "a whole number" if isinstance(declared.default, int) else "a number"
    if declared.low is None or declared.high is None:
        return kind
    return f"{kind} from {declared.low:,.10g} to {declared.high:,.10g} {declared.unit}".rstrip()


def match_choice(declared: Declaration, value: Any) -> Any:
    """The choice that matches a value, ignoring letter case. If none does, the value itself."""
    spelled = str(value).strip().lower()
    return next((choice for choice in declared.choices if str(choice).lower() == spelled), value)


def validate(model: type[S], values: Mapping[str, Any], section: str) -> S:
    """Build the settings of a `section`, which is `world` or `algorithm`."""
    known = declarations(model)
    for key in values:
        if key not in known:
            raise unknown("setting", f"{section}.{key}", (f"{section}.{name}" for name in known))
    matched = {key: match_choice(known[key], value) for key, value in values.items()}
    try:
        return model.model_validate(matched)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = ".".join([section, *map(str, error["loc"][:1])])
        if error["type"] == "value_error":
            raise InputError(f"{name}: {error['ctx']['error']}") from None
        accepted = valid_values(known[str(error["loc"][0])])
        raise InputError(f"{name} must be {accepted}, not {error['input']!r:.80}.") from None


def parse(model: type[M], data: Any, origin: str) -> M:
    """Build a model from a file's data, naming the file and the field if that fails."""
    try:
        return model.model_validate(data)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        place = ".".join(map(str, error["loc"])) or "contents"
        reason = error["msg"].removeprefix("Value error, ").rstrip(".")
        raise InputError(f"{origin}: {place:.200}: {reason}.") from None
