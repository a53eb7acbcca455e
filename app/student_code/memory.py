"""Saves whatever a student's algorithm keeps, so that it rewinds like a built-in.

That is every attribute of `self`, and every variable outside it that has changed since the file
was imported: global variables, class attributes and default arguments.
"""

import json
import zlib
from collections.abc import Iterator
from enum import Enum
from inspect import isclass, isfunction
from io import IOBase
from types import ModuleType
from typing import Any

from algorithms.api import Settings, State
from algorithms.serialiser import Unsavable, equal
from app.student_code.own_values import OwnFreezer, OwnNames, OwnThawer
from app.student_code.student import StudentFile

GIVEN = ("settings", "space", "spaces")  # attributes that the run provides
GLOBAL = "global"
GENERATORS_KEY = "dice"
SAVABLE = "numbers, text, arrays, lists, tuples, sets, dicts, and small classes of your own"


def as_text(frozen: Any) -> str:
    """A frozen value as JSON, with each array summed up by its shape and checksum."""
    return json.dumps(frozen, default=lambda array: [array.shape, zlib.crc32(array.tobytes())])


class StateKeeper:
    """Create this just after the file is imported, and call `watch` once the algorithm exists.

    Each value is saved under its *place*, such as `self.q`, `global.count` or `Node.made`.
    """

    def __init__(self, student: StudentFile) -> None:
        self.student = student
        self.names = OwnNames(student.module, student.code)
        for library in ("random", "numpy.random"):
            module = student.imports.modules[library]
            self.names.add(library, module)
            for name in module.__all__:
                self.names.add(f"{library} {name}", getattr(module, name))
        self.imported = self._outside_self()  # the variables just after the import
        self.as_imported = {  # a frozen copy of each; None if it cannot be frozen
            place: self._frozen_alone(value, naming=True) for place, value in self.imported.items()
        }

    def watch(self, algorithm: Any) -> None:
        """Register a new algorithm's classes and functions. Refuse state that cannot be saved."""
        self.algorithm = algorithm
        self.names.add("self", algorithm)
        frozen = self._freeze(naming=True)
        self.start = {place: zlib.crc32(as_text(value).encode()) for place, value in frozen.items()}
        """A digest of each place at the start of the run, for spotting edits to `__init__`."""

    def snapshot(self) -> State:
        return {"start": self.start, "values": self._freeze()}

    def _freeze(self, naming: bool = False) -> State:
        values = {f"self.{k}": v for k, v in vars(self.algorithm).items() if k not in GIVEN}
        values[GENERATORS_KEY] = self.student.imports.generators.made
        fixed = self._given()
        for place, value in self._outside_self().items():
            if self._is_as_imported(place, value):
                fixed[place] = value
            else:
                values[place] = value
        try:
            with self.names.including(fixed):
                return OwnFreezer(self.names, naming).freeze(values)
        except Unsavable as error:
            place = error.attribute.removeprefix(f"{GLOBAL}.")
            message = f"{place} holds {error}, which cannot be saved or rewound."
            raise self.student.error(f"{message} Keep to {SAVABLE}.") from None

    def restore(self, state: State) -> None:
        """Restore a snapshot into a newly made algorithm."""
        with self.names.including(self._given() | self.imported):
            values = OwnThawer(self.names).thaw(state["values"])
        self.start = state["start"]
        self.student.imports.generators.made = values.pop(GENERATORS_KEY)
        owners = self._owners()
        for place, value in values.items():
            owner, _, name = place.rpartition(".")
            if owner == "self":
                vars(self.algorithm)[name] = value
            elif owner in owners and (name == "__defaults__" or not name.startswith("__")):
                setattr(owners[owner], name, value)

    def _given(self) -> dict[str, Any]:
        return {f"self.{k}": v for k, v in vars(self.algorithm).items() if k in GIVEN}

    def _is_as_imported(self, place: str, value: Any) -> bool:
        if place not in self.imported or value is not self.imported[place]:
            return False
        if self.as_imported[place] is None:  # assume that only an iterator changes
            return isinstance(value, IOBase) or not isinstance(value, Iterator)
        return equal(self._frozen_alone(value), self.as_imported[place])

    def _frozen_alone(self, value: Any, naming: bool = False) -> State | None:
        try:
            return OwnFreezer(self.names, naming).freeze({"value": value})
        except Unsavable:
            return None

    def _outside_self(self) -> dict[str, Any]:
        """The variables that are not on `self`, by place."""
        found = {}
        for label, owner in self._owners().items():
            if isfunction(owner) and owner.__defaults__:
                found[f"{label}.__defaults__"] = owner.__defaults__
            for name, value in vars(owner).items():
                if not (name.startswith(("__", "_abc_")) or isinstance(value, type | ModuleType)):
                    found[f"{label}.{name}"] = value
        return found

    def _owners(self) -> dict[str, Any]:
        """The file itself, its own classes and functions, and those classes' methods."""
        module = self.student.module
        found: dict[str, Any] = {GLOBAL: module}
        for name, value in vars(module).items():
            is_plain_class = isclass(value) and not issubclass(value, Settings | Enum)
            if (is_plain_class or isfunction(value)) and value.__module__ == module.__name__:
                found[name] = value
                found |= {f"{name}.{k}": v for k, v in vars(value).items() if isfunction(v)}
        return found
