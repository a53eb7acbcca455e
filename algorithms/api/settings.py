"""Declaring settings. The form, the command line, files and the manual all use the declarations."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, TypeVar, cast

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic_core import PydanticCustomError

T = TypeVar("T")


class InputError(ValueError):
    """The user's input is invalid. The message says what is wrong, and what would be valid."""


class Settings(BaseModel):
    """Base of every world's and algorithm's settings. Declare each field with `setting`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


@dataclass(frozen=True)
class Declaration:
    """What was declared about one setting. The docstring of `setting` explains the fields."""

    default: Any
    title: str
    help: str
    low: float | None = None
    high: float | None = None
    unit: str = ""
    live: bool = False
    log: bool = False
    choices: Mapping[Any, str] = field(default_factory=dict)
    only_if: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    from_file: bool = False
    hidden: bool = False


def setting(
    default: T,
    title: str,
    help: str,
    *,
    low: float | None = None,
    high: float | None = None,
    unit: str = "",
    live: bool = False,
    log: bool = False,
    choices: Mapping[Any, str] | None = None,
    only_if: Mapping[str, tuple[Any, ...]] | None = None,
    from_file: bool = False,
    hidden: bool = False,
) -> T:
    """Declare a field of a `Settings` class.

    low, high: the valid range, ends included. A number needs either a range or choices.
    live: the setting may change during a run. Changing any other setting restarts the run.
    log: its slider is logarithmic.
    choices: each valid value and its plain name.
    only_if: it has an effect only while these other settings have one of these values.
    from_file: it may also hold the text of a file, which the `Settings` class must validate.
    hidden: the form leaves it out, because the stage edits it.
    """
    choices, only_if = choices or {}, only_if or {}
    declared = Declaration(
        default, title, help, low, high, unit, live, log, choices, only_if, from_file, hidden
    )
    info: Any = Field(default, ge=low, le=high)
    info.metadata.append(declared)
    if choices and not from_file:
        info.metadata.append(AfterValidator(partial(_require_choice, choices)))
    if isinstance(default, float):
        info.metadata.append(AfterValidator(_unsigned_zero))
    return cast(T, info)


def live_setting(default: T, title: str, help: str, **more: Any) -> T:
    """Declare a setting that may change during a run."""
    return setting(default, title, help, live=True, **more)


def live_number(default: T, title: str, help: str, limits: tuple[float, float], **more: Any) -> T:
    """Declare a number that may change during a run, between a lowest and a highest value."""
    return live_setting(default, title, help, low=limits[0], high=limits[1], **more)


def live_fraction(default: float, title: str, help: str, **more: Any) -> float:
    """Declare a number from 0 to 1 that may change during a run, such as α, γ or ε."""
    return live_number(default, title, help, (0, 1), **more)


def _unsigned_zero(value: float) -> float:
    """Turn -0.0 into 0.0, because NumPy refuses -0.0 as a standard deviation."""
    return value + 0.0


def _require_choice(choices: Mapping[Any, str], value: Any) -> Any:
    if value not in choices:
        raise PydanticCustomError("choice", "Not one of the choices")
    return value


@lru_cache(maxsize=256)  # limited, because each load of a plug-in makes a new class
def declarations(model: type[Settings]) -> dict[str, Declaration]:
    """The settings of a `Settings` class, by name, in the order in which they were declared."""
    return {
        name: next(item for item in info.metadata if isinstance(item, Declaration))
        for name, info in model.model_fields.items()
    }
