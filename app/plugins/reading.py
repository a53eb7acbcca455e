"""Imports a student's file and describes it as plain data. This runs only in a worker."""

import ast
import inspect
from dataclasses import replace
from itertools import chain
from typing import Any

from algorithms.api import Declaration, Optimiser, declarations
from app import catalog
from app.catalog.labs import labs
from app.plugins.repeating import why_unrepeatable
from app.student_code import Plugin, PluginError
from app.student_code.algorithms import starts_again
from app.student_code.student import StudentFile
from app.text.validation import validate

PLAIN = (bool, int, float, str)
NO_RESCORE = "It has no `rescore` method, so it starts again whenever the world changes."


def read(name: str, path: str, source: str) -> Plugin:
    """Describe a file, or raise a `PluginError` that says why it is not a plug-in."""
    student = StudentFile(path, source)
    about = inspect.cleandoc(str(student.module.__doc__ or ""))
    first_line, _, rest = about.partition("\n")
    title = first_line.partition(":")[0].strip(" .")
    if not 0 < len(title) <= 24:
        title = name.replace("_", " ").capitalize()[:24]
    elif ":" not in first_line:  # the title is the whole line
        about = rest
    settings = student.call(_declarations, student)
    kind = student.algorithm
    caution = why_unrepeatable(student.file, source, is_fitness=kind is None)
    about = f"{about.strip()}\n\n{caution}".strip()
    found = Plugin(name, path, source, "fitness", title, about, settings, unrepeatable=caution)
    if kind is None:
        nodes = ast.walk(ast.parse(source))
        reads = any(isinstance(node, ast.Attribute) and node.attr == "fitness" for node in nodes)
        return replace(found, world=_world(student, settings), reads_fitness=reads)
    if inspect.isabstract(kind):
        lacking = " and ".join(sorted(kind.__abstractmethods__))
        raise student.error(f"{kind.__name__} must define {lacking}.")
    if getattr(kind, "sees_features", False):
        raise student.error("a learner must be tabular, seeing numbered states.")
    is_optimiser = issubclass(kind, Optimiser)
    if is_optimiser and starts_again(kind):
        about = f"{about}\n\n{NO_RESCORE}".strip()
    found = replace(found, about=about, commands=tuple(map(str, kind.COMMANDS)))
    return replace(found, kind="optimiser" if is_optimiser else "learner")


def _world(student: StudentFile, settings: dict[str, Declaration]) -> str:
    function = getattr(student.module, "fitness", None)
    if not inspect.isfunction(function):
        lacks = "no subclass of Optimiser or Learner, and no function called fitness"
        raise PluginError(f"{student.file} has {lacks}. Start from a template.")
    if len(inspect.signature(function).parameters) != 2:
        raise student.error("fitness takes two arguments: the trial and the settings.", function)
    valid = [world for world, lab in labs().items() if "random" in lab.offered()]
    world = getattr(student.module, "WORLD", None)
    if world not in valid:
        raise student.error(f"set WORLD to one of {', '.join(map(repr, valid))}.")
    for key in settings.keys() & declarations(catalog.world_type(world).settings_type).keys():
        raise student.error(f"{world} already has a setting {key}. Rename yours.")
    return str(world)


def _declarations(student: StudentFile) -> dict[str, Declaration]:
    model = student.settings_type
    found = {}
    for key, info in model.model_fields.items():
        declared = next((item for item in info.metadata if isinstance(item, Declaration)), None)
        if declared is None:
            wanted = "setting(default, title, help, ...)"
            raise student.error(f"the setting {key} must be declared with {wanted}.")
        if fault := _fault(declared):
            raise student.error(f"the setting {key} {fault}.")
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
    if isinstance(declared.default, bool):
        return ""
    low, high = declared.low, declared.high
    if low is None or high is None or not -1e15 < low < high < 1e15:
        return "needs a range: low=..., high=..."
    return "needs a low above 0 for log=True" if declared.log and low <= 0 else ""
