"""Finds every world and algorithm by its name. Each is imported when it is first used."""

from pkgutil import resolve_name
from typing import Any

import numpy as np

from algorithms.api import Algorithm, InputError, Optimiser, SearchSpace
from app.catalog.entries import ALGORITHMS, PLUGINS, add_plugin, algorithm_entry, set_plugins
from app.catalog.labs import built_in_world_type
from app.text.validation import unknown, validate
from sim.api import World

# These are defined in `entries`, and offered here with the functions below.
__all__ = ["ALGORITHMS", "PLUGINS", "add_plugin", "algorithm_entry", "set_plugins"]


def algorithm_type(name: str) -> type[Algorithm[Any]]:
    source = f"algorithms.{algorithm_entry(name).source}"
    found: type[Algorithm[Any]] = _plugin_class(name) if name in PLUGINS else resolve_name(source)
    return found


def world_type(name: str) -> type[World[Any]]:
    is_own = name in PLUGINS and PLUGINS[name].kind == "fitness"
    found: type[World[Any]] = _plugin_class(name) if is_own else built_in_world_type(name)
    return found


def _plugin_class(name: str) -> Any:
    from app.catalog.plugin_classes import class_of  # most runs never need to import this

    return class_of(PLUGINS[name])


def make_optimiser(name: str, genes: int, seed: int = 0, **settings: Any) -> Optimiser[Any]:
    """An optimiser for your own problem. `ask` returns `(n, genes)` numbers from 0 to 1."""
    kind = algorithm_type(name)
    if ALGORITHMS[name].family != "optimisers" or not issubclass(kind, Optimiser):
        valid = [key for key, entry in ALGORITHMS.items() if entry.family == "optimisers"]
        raise unknown("optimiser", name, valid)
    if not isinstance(genes, int | np.integer) or not 1 <= genes <= 10_000:
        raise InputError(f"genes must be a whole number from 1 to 10,000, not {genes!r}.")
    checked = validate(kind.settings_type, settings, "algorithm")
    return kind(checked, SearchSpace(int(genes)), np.random.default_rng(seed))
