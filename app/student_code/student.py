"""Runs a student's file, and turns what goes wrong in it into a message about their own line."""

import builtins
import inspect
import linecache
import sys
import traceback
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import PurePath
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from algorithms.api import InputError, Learner, Optimiser, Settings
from app.student_code import PluginError
from app.student_code.randomness import Generators, Imports
from app.student_code.sorted_set import SortedSet
from app.text.validation import validate

T = TypeVar("T")

_compiled = lru_cache(maxsize=32)(compile)


def describe(value: Any) -> str:
    """What a function returned, in a few words."""
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    return "nothing (is `return` missing?)" if value is None else f"{value!r:.60}"


class StudentFile:
    """A student's file, imported anew so that no two runs share its global variables.

    Creating one runs the student's code, so never do it in the window's process.
    """

    def __init__(self, path: str, source: str, seed: int | None = None) -> None:
        """`seed` is the run's seed, or None for a fitness function, which no seed may affect."""
        self.path, self.source = path, source
        self.file = PurePath(path).name
        self.module = ModuleType(f"twoclocks_plugin_{PurePath(path).stem}")
        self.imports = Imports(Generators(lambda: seed or 0), "" if seed is None else source)
        print_aside = partial(print, file=sys.stderr)  # standard output is for results
        given = {"__import__": self.imports, "print": print_aside, "set": SortedSet}
        vars(self.module).update(__file__=path, __builtins__=vars(builtins) | given)
        sys.modules[self.module.__name__] = self.module
        linecache.cache[path] = len(source), None, source.splitlines(keepends=True), path
        self.code = self.call(_compiled, source, path, "exec")
        self.call(exec, self.code, vars(self.module))

    def call(self, function: Callable[..., T], *args: Any) -> T:
        """Call the student's code, and turn any error into a `PluginError`."""
        try:
            return function(*args)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise self._explain(error) from None

    def error(self, message: str, function: Any = None) -> PluginError:
        """An error that names this file, and the first line of `function` if that is in it."""
        code = getattr(function, "__code__", None)
        line = f", line {code.co_firstlineno}" if code and code.co_filename == self.path else ""
        return PluginError(f"{self.file}{line}: {message}")

    def wrong_answer(self, function: Any, name: str, wanted: str, answer: Any) -> PluginError:
        """The error for a function that returned `answer` instead of what is `wanted`."""
        return self.error(f"{name} must return {wanted}. It gave {describe(answer)}.", function)

    def classes(self, *bases: type) -> list[Any]:
        """The file's own subclasses of `bases`, except any that another of them extends."""
        found = [
            value
            for value in dict.fromkeys(filter(inspect.isclass, vars(self.module).values()))
            if value.__module__ == self.module.__name__ and issubclass(value, bases)
        ]
        return [kind for kind in found if not any(kind in other.__mro__[1:] for other in found)]

    @property
    def algorithm(self) -> Any:
        """The file's optimiser or learner class; None if it has neither."""
        found = self.classes(Optimiser, Learner)
        if len(found) > 1:
            names = " and ".join(kind.__name__ for kind in found)
            raise PluginError(f"{self.file} defines {names}. Keep one algorithm to a file.")
        return found[0] if found else None

    @property
    def settings_type(self) -> type[Settings]:
        own = next(iter(self.classes(Settings)), Settings)
        found = getattr(self.algorithm, "settings_type", own)
        if not (inspect.isclass(found) and issubclass(found, Settings)):
            raise self.error("settings_type must be a subclass of Settings.")
        return found

    def settings(self, values: dict[str, Any], section: str) -> Settings:
        """Build the student's own settings class, which runs their validators."""
        return self.call(lambda: validate(self.settings_type, values, section))

    def _explain(self, error: BaseException) -> PluginError:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename == self.path]
        said = f"{type(error).__name__}: {error}".removesuffix(": ")
        line, where = None, ""
        if own:
            line = own[-1].lineno
            where = "" if own[-1].name == "<module>" else f", in {own[-1].name}"
        elif isinstance(error, SyntaxError):
            line, said = error.lineno, f"{type(error).__name__}: {error.msg}"
        if line is None:
            return self.error(said[:500])
        text = "".join(self.source.split("\n")[line - 1 : line]).strip()
        return PluginError(f"{self.file}, line {line}{where}:\n    {text}\n{said[:500]}")
