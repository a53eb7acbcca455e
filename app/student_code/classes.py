"""Makes a plug-in's classes from its plain data, without running any of its file."""

from dataclasses import fields
from typing import Any, Literal

from pydantic import create_model

from algorithms.api import Declaration, Settings, setting
from app import catalog
from app.student_code import Plugin
from app.student_code.algorithms import OwnLearner, OwnOptimiser
from app.student_code.fitness import OwnFitness

BASES = {"optimiser": OwnOptimiser, "learner": OwnLearner, "fitness": OwnFitness}


def class_of(plugin: Plugin) -> Any:
    """The algorithm or the world. It is kept in this module, where pickle looks for it."""
    name, settings_name = f"Own_{plugin.digest}", f"Settings_{plugin.digest}"
    if name not in globals():
        declared: Any = {key: _field(each) for key, each in plugin.settings.items()}
        model = create_model(settings_name, __base__=Settings, __module__=__name__, **declared)
        if plugin.world:  # in this order, the student's settings come first in the form
            bases = catalog.world_type(plugin.world).settings_type, model
            model = create_model(settings_name, __base__=bases, __module__=__name__)
        body = {"plugin": plugin, "settings_type": model, "COMMANDS": plugin.commands}
        kind = type(name, (BASES[plugin.kind],), {"__module__": __name__, **body})
        globals().update({name: kind, settings_name: model})
    return globals()[name]


def __getattr__(name: str) -> Any:
    """A class that another process has named, and this one has yet to make."""
    for plugin in catalog.PLUGINS.values():
        if name in (f"Own_{plugin.digest}", f"Settings_{plugin.digest}"):
            class_of(plugin)
            return globals()[name]
    raise AttributeError(name)


def _field(declared: Declaration) -> tuple[Any, Any]:
    kind: Any = Literal[tuple(declared.choices)] if declared.choices else type(declared.default)
    return kind, setting(**{each.name: getattr(declared, each.name) for each in fields(declared)})
