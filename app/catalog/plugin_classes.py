"""Makes a plug-in's classes from its plain data, without running any of its file."""

from dataclasses import fields
from typing import Any, Literal

from pydantic import create_model

from algorithms.api import Declaration, Settings, setting
from app.catalog.entries import PLUGINS
from app.catalog.labs import built_in_world_type
from app.student_code import Plugin
from app.student_code.algorithms import OwnLearner, OwnOptimiser
from app.student_code.fitness import OwnFitness

BASES = {"optimiser": OwnOptimiser, "learner": OwnLearner, "fitness": OwnFitness}


def class_of(plugin: Plugin) -> Any:
    """A plug-in's algorithm or world class. It is stored in this module, so pickle finds it."""
    name, settings_name = f"Own_{plugin.digest}", f"Settings_{plugin.digest}"
    if name not in globals():
        declared: Any = {key: _field(each) for key, each in plugin.settings.items()}
        model = create_model(settings_name, __base__=Settings, __module__=__name__, **declared)
        body: dict[str, Any] = {"plugin": plugin, "COMMANDS": plugin.commands}
        if plugin.world:
            body["base_type"] = world = built_in_world_type(plugin.world)
            bases = world.settings_type, model  # this order puts the student's first in the form
            model = create_model(settings_name, __base__=bases, __module__=__name__)
        body["settings_type"] = model
        kind = type(name, (BASES[plugin.kind],), {"__module__": __name__, **body})
        globals().update({name: kind, settings_name: model})
    return globals()[name]


def __getattr__(name: str) -> Any:
    """Pickle calls this for a class that another process has made and this one has not."""
    for plugin in PLUGINS.values():
        if name in (f"Own_{plugin.digest}", f"Settings_{plugin.digest}"):
            class_of(plugin)
            return globals()[name]
    raise AttributeError(name)


def _field(declared: Declaration) -> tuple[Any, Any]:
    kind: Any = Literal[tuple(declared.choices)] if declared.choices else type(declared.default)
    return kind, setting(**{each.name: getattr(declared, each.name) for each in fields(declared)})
