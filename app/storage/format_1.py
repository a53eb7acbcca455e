"""Upgrades runs that were saved in format 1: first `upgrade_run`, then `upgrade_checkpoints`.

Format 1 did not record the type of each saved attribute, so the types are taken from a new run.
Nor did it record which values were one shared object. If a new instance of a plug-in shares an
object between two places, and the saved values there are equal, they are made one object again.
"""

import json
import random
from collections import defaultdict, deque
from typing import Any

import numpy as np

from algorithms.api import Scores, State, Stateful
from algorithms.serialiser import Freezer, Unsavable, equal
from app import catalog
from app.run.loops import new_loop
from app.run.record import Record
from app.student_code.algorithms import Guarded

COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset}


def upgrade_run(run: dict[str, Any]) -> None:
    """Change one run of a file in place, before its settings are checked."""
    spec = run["spec"]
    if spec["algorithm"] == "ucb":  # its counts never faded, whatever the lab's default is now
        spec["settings"]["algorithm"].setdefault("forgetting", 0.0)
    if spec["world"] not in spec.get("plugins", {}):
        catalog.world_type(spec["world"]).upgrade_format_1(run)


def upgrade_checkpoints(record: Record) -> None:
    """Rewrite each checkpoint in the present format."""
    loop = None
    for state in record.checkpoints.values():
        if loop is None or record.spec.plugins:  # converting a plug-in's state changes it
            loop = new_loop(record.spec)
        _upgrade(state, loop)


def _upgrade(state: State, new: Stateful) -> None:
    """Convert each attribute. Any that format 1 did not save gets a new run's value."""
    for name in new.STATE:
        like = getattr(new, name)
        if not isinstance(like, Stateful):
            value = _attribute(state[name], like) if name in state else like
            state[name] = Freezer().freeze({name: value})[name]
        elif name in state:
            _upgrade(state[name], like)
        else:
            state[name] = like.snapshot()
    if isinstance(new, Guarded):
        saved = {f"self.{name}" for part in state["student"].values() for name in part}
        for place in new.memory.start.keys() - saved:
            if place.startswith("self.") and not callable(getattr(new.inner, place[5:])):
                del new.memory.start[place]  # an edit has added it
        _restore_plugin(state["student"], new.inner)
        state["student"] = new.memory.snapshot()


def _attribute(saved: Any, like: Any) -> Any:
    if isinstance(like, list):
        return saved.tolist()
    if isinstance(like, np.random.Generator):
        like.bit_generator.state = saved
        return like
    if isinstance(like, random.Random):
        like.setstate((3, tuple(saved["words"].tolist()), saved["spare"]))
        return like
    return saved


def _restore_plugin(state: State, algorithm: Stateful) -> None:
    """Put a plug-in's saved attributes into a new instance of it."""
    attributes = vars(algorithm)
    new = dict(attributes)
    _upgrade(state["declared"], algorithm)
    algorithm.restore(state["declared"])
    for name, saved in state["found"].items():
        if isinstance(saved, np.ndarray):
            attributes[name] = saved.copy()
        else:
            attributes[name] = _from_json(json.loads(saved), new.get(name))
    _joined(attributes, new, {})


def _from_json(saved: Any, like: Any = None) -> Any:
    """Decode a value. `like`, its initial value, gives a deque's limit or a dict's class."""
    if isinstance(saved, list):
        first = like[0] if isinstance(like, list) and like else None
        return [_from_json(item, first) for item in saved]
    if not isinstance(saved, dict):
        return saved
    ((kind, inside),) = saved.items()
    if kind == "array":
        numbers, number_type, shape = inside
        return np.array(numbers, number_type).reshape(shape)[()]
    if kind == "deque":
        return deque(_from_json(inside), getattr(like, "maxlen", None))
    if kind == "dict":
        made = like.copy() if isinstance(like, dict) else {}
        make = made.default_factory if isinstance(made, defaultdict) else None
        made.clear()
        for key, item in inside:
            made[_from_json(key)] = _from_json(item, make() if make else None)
        return made
    if kind == "generator":
        return _attribute(inside, np.random.default_rng(0))
    if kind == "random":
        return _attribute({"words": np.array(inside[1]), "spare": inside[2]}, random.Random(0))
    if kind == "scores":
        return Scores(**_from_json(inside))
    return COLLECTIONS[kind](_from_json(inside))


def _joined(value: Any, like: Any, met: dict[int, Any]) -> Any:
    """The value, with equal parts made one shared object wherever `like` shares those parts."""
    if type(value) is not type(like):
        return value
    if id(like) in met:
        twin = met[id(like)]
        return twin if _same(twin, value) else value
    met[id(like)] = value
    if isinstance(value, dict):
        value.update({key: _joined(value[key], like[key], met) for key in value if key in like})
    elif isinstance(value, list | tuple) and len(value) == len(like):
        items = [_joined(*pair, met) for pair in zip(value, like, strict=True)]
        if isinstance(value, list):
            value[:] = items
        elif type(value) is tuple:
            return tuple(items)
    return value


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, dict) and isinstance(second, dict):
        return _same([*first.items()], [*second.items()])
    if isinstance(first, list | tuple | deque) and type(first) is type(second):
        return len(first) == len(second) and all(map(_same, first, second))
    try:
        return equal(*(Freezer().freeze({"": value}) for value in (first, second)))
    except Unsavable:
        return False
