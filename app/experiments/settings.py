"""Settings by their full names, such as `algorithm.sigma`."""

from collections.abc import Mapping, Sequence
from typing import Any

from algorithms.api import Declaration, declarations
from app import catalog
from app.spec import Spec
from app.text.validation import match_choice


def settings_of(world: str, algorithms: Sequence[str]) -> dict[str, Declaration]:
    """Every setting of some algorithms and of their world, by its full name."""
    owners = [("algorithm", catalog.algorithm_type(name).settings_type) for name in algorithms]
    found: dict[str, Declaration] = {}
    for section, model in [*owners, ("world", catalog.world_type(world).settings_type)]:
        for key, declared in declarations(model).items():
            found.setdefault(f"{section}.{key}", declared)
    return found


def own_settings(world: str, algorithm: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The given settings that belong to this algorithm or to the world."""
    known = settings_of(world, [algorithm])
    return {name: value for name, value in settings.items() if name in known}


def value_of(spec: Spec, name: str) -> Any:
    """A setting by its full name; None if the spec lacks it."""
    section, _, key = name.partition(".")
    return spec.settings["world" if section == "world" else "algorithm"].get(key)


def matters(spec: Spec, name: str) -> bool:
    """Whether a spec has a setting, and its other settings let that have an effect."""
    declared = settings_of(spec.world, [spec.algorithm]).get(name)
    section, _, key = name.partition(".")
    if declared is None or (section == "world" and key in spec.tuning().unused):
        return False
    return all(value_of(spec, f"{section}.{k}") in valid for k, valid in declared.only_if.items())


def is_file_text(declared: Declaration | None, value: Any) -> bool:
    """Whether a setting's value is the text of a file, such as a map."""
    if not (declared and declared.from_file):
        return False
    return match_choice(declared, value) not in declared.choices
