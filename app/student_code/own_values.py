"""Extends the serialiser to the functions and classes that a student's state may hold.

A function is saved as the name of its code in the student's file, with the variables that it
closes over. So a saved run holds no code, and can point only at code that the user has loaded.
"""

import random
import sys
from abc import ABC
from ast import literal_eval
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from enum import Enum
from functools import partial
from inspect import isclass, isfunction, ismethod, isroutine
from itertools import count
from logging import Logger
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, Generic

import numpy as np
from pydantic import BaseModel

from algorithms.serialiser import KIND, Freezer, Names, Thawer, Unsavable
from algorithms.serialiser.kinds import GENERATORS
from app.student_code.sorted_set import SortedSet

EXTENDABLE = {
    *(object, ABC, Generic, BaseModel, SimpleNamespace),
    *(dict, OrderedDict, defaultdict, Counter, list, deque, set, SortedSet, tuple, frozenset),
}
"""An instance of a class that extends only these holds nothing but attributes and items."""
WITH_METHODS = (dict, list, set, deque, *GENERATORS, *random.Random.__bases__)
TREES = ("cKDTree", "KDTree")


class OwnNames(Names):
    """The classes and functions of one file, and the classes of `algorithms`."""

    def __init__(self, module: ModuleType, code: CodeType) -> None:
        super().__init__()
        self.module = module
        self.add("sorted set", SortedSet)
        for each in _codes_within(code):
            self.add(f"code of {each.co_qualname}", each)
        for name, value in vars(module).items():
            if not name.startswith("__") and (isclass(value) or self.is_fixed_function(value)):
                self.add_with_members(f"own {name}", value)
        for name in sorted(name for name in [*sys.modules] if name.startswith("algorithms.")):
            for value in vars(sys.modules[name]).values():
                if isclass(value) and value.__module__ == name:
                    self.add_with_members(f"built-in {value.__name__}", value)

    def add_with_members(self, name: str, thing: Any) -> str:
        """Name a thing and, if it is a class, the classes and enum members within it."""
        known = self.name_of(thing)
        name = self.add(name, thing)
        if not known and isclass(thing) and self.owns(thing):
            for key, member in vars(thing).items():
                if isinstance(member, Enum) or (isclass(member) and self.owns(member)):
                    self.add_with_members(f"{name} {key}", member)
        return name

    def owns(self, kind: type) -> bool:
        """Whether a class is the student's, or one of `algorithms`."""
        return kind.__module__ == self.module.__name__ or kind.__module__.startswith("algorithms.")

    def is_own_function(self, value: Any) -> bool:
        return isfunction(value) and bool(self.name_of(value.__code__))

    def is_fixed_function(self, value: Any) -> bool:
        """Whether it is a function that holds none of the student's state."""
        if isfunction(value):
            return not (value.__closure__ and self.name_of(value.__code__))
        if isinstance(value, BuiltinFunctionType):
            return isinstance(value.__self__, ModuleType | None)
        return isinstance(value, np.ufunc | type(np.mean))


class OwnFreezer(Freezer):
    """With `naming`, classes and functions that have no name yet are given one."""

    names: OwnNames

    def __init__(self, names: OwnNames, naming: bool = False) -> None:
        super().__init__(names)
        self.naming = naming

    def name_of(self, value: Any) -> str | None:
        name = super().name_of(value)
        if name or not self.naming or self.names.is_own_function(value):
            return name
        if isinstance(value, Logger):
            return self.names.add(f"logger {value.name}", value)
        if isclass(value) or self.names.is_fixed_function(value):
            return self.names.add_with_members(value.__name__, value)
        return None

    def describe(self, value: Any, depth: int) -> Any:
        kind, frozen = type(value), partial(self.value, depth=depth)
        if kind is CellType:
            return {KIND: "cell", "of": [frozen(each) for each in _contents(value)]}
        if self.names.is_own_function(value):
            return {
                KIND: "function",
                "code": self.names.name_of(value.__code__),
                "cells": [self.share(cell) for cell in value.__closure__ or ()],
                "defaults": frozen(value.__defaults__),
                "keywords": frozen(value.__kwdefaults__),
            }
        is_method = ismethod(value) or kind is BuiltinFunctionType
        if is_method and _method(value.__self__, value.__name__, self.names) == value:
            return {KIND: "method", "name": value.__name__, "of": frozen(value.__self__)}
        if kind is count:  # only its repr reveals its position
            return {KIND: "count", "of": list(literal_eval(repr(value)[len("count") : -1] + ",)"))}
        if kind is partial:
            of, args, keywords = map(frozen, (value.func, value.args, value.keywords))
            return {KIND: "partial", "of": of, "args": args, "keywords": keywords}
        if kind is np.ufunc and value.__name__ in vars(np):
            return {KIND: "ufunc", "name": value.__name__}
        if kind.__name__ in TREES and kind.__module__.startswith("scipy.spatial"):
            return {KIND: "tree", "class": kind.__name__, "of": np.array(value.data)}
        return super().describe(value, depth)

    def class_name(self, kind: type) -> str:
        if not all(self.names.owns(base) or base in EXTENDABLE for base in kind.__mro__):
            raise Unsavable(f"a {kind.__name__}")
        return super().class_name(kind)


class OwnThawer(Thawer):
    """Undoes `OwnFreezer`."""

    names: OwnNames

    def make(self, saved: Any) -> Any:
        match saved.get(KIND) if isinstance(saved, dict) else None:
            case "cell":
                return CellType()
            case "function":
                code, cells = self.names.things[saved["code"]], map(self.value, saved["cells"])
                return FunctionType(code, vars(self.names.module), closure=tuple(cells))
            case "method":
                if method := _method(self.value(saved["of"]), saved["name"], self.names):
                    return method
                raise ValueError(f"it holds an unknown method, {saved['name']!r:.40}")
            case "partial":
                return partial(print)  # a placeholder: `fill` sets the real function
            case "count":
                return count(*saved["of"])
            case "ufunc":
                if not isinstance(ufunc := getattr(np, saved["name"]), np.ufunc):
                    raise ValueError("it holds an unknown function of NumPy's")
                return ufunc
            case "tree":
                from scipy.spatial import KDTree, cKDTree

                return (KDTree if saved["class"] == "KDTree" else cKDTree)(saved["of"].copy())
        return super().make(saved)

    def fill(self, value: Any, saved: Any) -> None:
        match saved.get(KIND) if isinstance(saved, dict) else None:
            case "cell":
                for contents in saved["of"]:
                    value.cell_contents = self.value(contents)
            case "function":
                value.__defaults__ = self.value(saved["defaults"])
                value.__kwdefaults__ = self.value(saved["keywords"])
            case "partial":
                parts = (self.value(saved[key]) for key in ("of", "args", "keywords"))
                value.__setstate__((*parts, None))
            case _:
                super().fill(value, saved)


def _codes_within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes_within(constant)


def _contents(cell: CellType) -> list[Any]:
    """The value of a closure's variable in a list, which is empty if the variable is not set."""
    try:
        return [cell.cell_contents]
    except ValueError:
        return []


def _method(owner: Any, name: str, names: OwnNames) -> Any:
    """Find a method of the student's code, `algorithms`, a container or a generator, or None.

    Methods from other libraries are refused, since a saved file could misuse them.
    """
    for kind in type(owner).__mro__:
        if name in vars(kind):
            is_safe = (names.owns(kind) or kind in WITH_METHODS) and not name.startswith("__")
            is_method = isroutine(vars(kind)[name])
            return vars(kind)[name].__get__(owner) if is_safe and is_method else None
    return None
