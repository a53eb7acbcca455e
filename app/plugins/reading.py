"""Imports a student's file and describes it as plain data. This runs only in a worker."""

import ast
import inspect
from dataclasses import replace
from itertools import chain
from typing import Any

from algorithms.api import Declaration, Optimiser, Settings, declarations
from app import catalog
from app.catalog.labs import labs
from app.plugins.repeating import why_unrepeatable
from app.student_code import Plugin, PluginError
from app.student_code.algorithms import starts_again
from app.student_code.student import StudentFile
from app.text.validation import validate

PLAIN = (bool, int, float, str)
UNDECLARED = "must be declared with setting(default, title, help, ...)"
NO_RESCORE = "It has no `rescore` method, so it starts again whenever the world changes."


def read(name: str, path: str, source: str) -> Plugin:
    """Describe a file, or raise a `PluginError` that says why it is not a plug-in."""
    student = StudentFile(path, source)
    first, _, rest = inspect.cleandoc(str(student.module.__doc__ or "")).partition("\n")
    title = first.partition(":")[0].strip(" .")
    if not 0 < len(title) <= 24:
        title, rest = name.replace("_", " ").capitalize()[:24], f"{first}\n{rest}"
    elif ":" in first:
        rest = f"{first}\n{rest}"
    settings = student.call(_declarations, student)
    kind = student.algorithm
    caution = why_unrepeatable(student.file, source, is_fitness=kind is None)
    about = f"{rest.strip()}\n\n{caution}".strip()
    found = Plugin(name, path, source, "fitness", title, about, settings, unrepeatable=caution)
    if kind is None:
        attributes = [
            node.attr for node in ast.walk(ast.parse(source)) if type(node) is ast.Attribute
        ]
        return replace(
            found, world=_world(student, settings), reads_fitness="fitness" in attributes
        )
    if inspect.isabstract(kind):
        lacking = " and ".join(sorted(kind.__abstractmethods__))
        raise PluginError(f"{student.file}: {kind.__name__} must define {lacking}.")
    if getattr(kind, "sees_features", False):
        raise PluginError(f"{student.file}: a learner must be tabular, seeing numbered states.")
    if issubclass(kind, Optimiser) and starts_again(kind):
        found = replace(found, about=f"{about}\n\n{NO_RESCORE}".strip())
    return replace(
        found,
        kind="optimiser" if issubclass(kind, Optimiser) else "learner",
        commands=tuple(map(str, kind.COMMANDS)),
    )


def _world(student: StudentFile, settings: dict[str, Declaration]) -> str:
    function = getattr(student.module, "fitness", None)
    if not inspect.isfunction(function):
        raise PluginError(
            f"{student.file} has no subclass of Optimiser or Learner, and no function called "
            "fitness. Start from a template."
        )
    if len(inspect.signature(function).parameters) != 2:
        raise student.error_in(function, "fitness takes two arguments: the trial and the settings.")
    valid = [world for world, lab in labs().items() if "random" in lab.offered()]
    world = getattr(student.module, "WORLD", None)
    if world not in valid:
        raise PluginError(f"{student.file}: set WORLD to one of {', '.join(map(repr, valid))}.")
    for key in settings.keys() & declarations(catalog.world_type(world).settings_type).keys():
        raise PluginError(f"{student.file}: {world} already has a setting {key}. Rename yours.")
    return str(world)


def _declarations(student: StudentFile) -> dict[str, Declaration]:
    model: type[Settings] = student.settings_type
    found = {}
    for key, info in model.model_fields.items():
        declared = next((item for item in info.metadata if isinstance(item, Declaration)), None)
        fault = _fault(declared) if declared else UNDECLARED
        if declared is None or fault:
            raise PluginError(f"{student.file}: the setting {key} {fault}.")
        default = float(declared.default) if info.annotation is float else declared.default
        found[key] = replace(declared, default=default, from_file=False)
    validate(model, {key: each.default for key, each in found.items()}, student.file)
    return found


def _fault(declared: Declaration) -> str:
    """Why the window cannot make a control for a setting; empty if it can."""
    words: list[Any] = [declared.title, declared.help, declared.unit, *declared.choices.values()]
    values = [declared.default, *declared.choices, *chain(*declared.only_if.values())]
    if any(type(each) is not str for each in words) or not declared.title.strip():
        return "needs text for its title, help, unit and the names of its choices"
    if any(type(each) not in PLAIN for each in values):
        return "must be a number, True or False, or one of some choices"
    if declared.choices:
        return "" if declared.default in declared.choices else "must start as one of its choices"
    if isinstance(declared.default, str):
        return "needs choices={value: name, ...}"
    low, high = declared.low, declared.high
    if isinstance(declared.default, bool):
        return ""
    if low is None or high is None or not -1e15 < low < high < 1e15:
        return "needs a range: low=..., high=..."
    return "needs a low above 0 for log=True" if declared.log and low <= 0 else ""
