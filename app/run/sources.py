"""The source code behind a run, for students to read."""

import ast
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from app import catalog
from app.run.loops import loop_type
from app.spec import Spec
from resources import FOLDER

ROOT = FOLDER.parent
NOT_MATHEMATICS = ("algorithms.api", "algorithms.serialiser")


class Source(NamedTuple):
    """A file's text, and the line to open it at, counted from 0."""

    text: str
    line: int = 0


def sources(spec: Spec) -> dict[str, Source]:
    """By file name: any plug-ins, the algorithm, the mathematics that it uses, and its loop."""
    plugins = [catalog.PLUGINS[name] for name in spec.plugins]
    found = {Path(plugin.path).name: Source(plugin.source) for plugin in plugins}
    if spec.algorithm in catalog.PLUGINS:
        text = catalog.PLUGINS[spec.algorithm].source
    else:
        kind = catalog.algorithm_type(spec.algorithm)
        file = _file(kind.__module__)
        text = _read(file)
        found[file] = Source(text, _update_line(text, kind.__name__))
    files = list(_imports(text))
    for file in files:  # the list grows as further imports are found
        if file not in found:
            found[file] = Source(_read(file))
            files += _imports(found[file].text)
    loop = _file(loop_type(spec.algorithm).__module__)
    return found | {loop: Source(_read(loop))}


@cache
def _update_line(text: str, class_name: str) -> int:
    """Where an algorithm's update begins. It is always the first method after `__init__`."""
    classes = {node.name: node for node in ast.parse(text).body if isinstance(node, ast.ClassDef)}
    methods = [node for node in classes[class_name].body if isinstance(node, ast.FunctionDef)]
    return next((method.lineno - 1 for method in methods if method.name != "__init__"), 0)


@lru_cache(maxsize=64)
def _imports(text: str) -> list[str]:
    """The files of `algorithms` that some source imports, apart from the interfaces."""
    named = []
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and node.module:
            named += [node.module, *(f"{node.module}.{each.name}" for each in node.names)]
    files = [_file(name) for name in named if not name.startswith(NOT_MATHEMATICS)]
    return [file for file in files if file.startswith("algorithms/") and (ROOT / file).is_file()]


def _file(module: str) -> str:
    return module.replace(".", "/") + ".py"


def _read(file: str) -> str:
    return (ROOT / file).read_text(encoding="utf-8")
