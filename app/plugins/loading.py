"""Loads a student's file when the user asks, and writes the templates that students start from."""

import re
from itertools import chain, count
from pathlib import Path

from algorithms.api import InputError
from app import catalog
from app.catalog.labs import lab, labs
from app.catalog.setting_files import read_text
from app.plugins.reading import read as read
from app.pool.worker import Worker, WorkerDied
from app.spec import Spec, make_spec, rival_spec
from app.storage.replaced import keep_copy, same_file
from app.student_code import KINDS, Plugin, PluginError
from app.text.validation import unknown
from resources import FOLDER

PATIENCE = 15.0  # seconds that importing a file may take


def load_plugin(path: Path | str) -> Plugin:
    """Have a worker read a file, then add it to this process's catalog."""
    path = Path(path)
    arguments = source_of(path)
    worker = Worker()
    try:
        worker.send(read, *arguments)
        if not worker.connection.poll(PATIENCE):
            raise too_slow(path)
        plugin: Plugin = worker.receive()
    except WorkerDied:
        raise died(path) from None
    finally:
        worker.kill()
    catalog.add_plugin(plugin)
    return plugin


def source_of(path: Path) -> tuple[str, str, str]:
    """A file's name in the catalog, its full path and its text."""
    path, name = path.expanduser().absolute(), re.sub(r"[^\w-]", "_", path.stem)
    if path.suffix != ".py" or not path.is_file():
        raise InputError(f"A plug-in is a Python file, ending in .py. There is none at {path}.")
    if name not in catalog.PLUGINS and (name in catalog.ALGORITHMS or name in labs()):
        raise InputError(f"The name {name} is taken by a built-in. Rename {path.name}.")
    try:
        return _free_name(name, path), str(path), read_text(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def _free_name(name: str, path: Path) -> str:
    """The name that this file already has, or else one that no other loaded file has."""
    for plugin in catalog.PLUGINS.values():
        if Path(plugin.path).stem == path.stem and same_file(Path(plugin.path), path):
            return plugin.name
    numbered = (f"{name}-{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in catalog.PLUGINS)


def died(path: Path) -> PluginError:
    """The error for a file that crashes its worker."""
    return PluginError(f"{path.name} ended its process while it was loading.")


def too_slow(path: Path) -> PluginError:
    """The error for a file whose import never ends."""
    fault = f"{path.name} was still loading after {PATIENCE:g} s, and was stopped."
    return PluginError(f"{fault} Is there an endless loop outside its functions?")


def first_spec(plugin: Plugin, current: Spec | None = None) -> Spec:
    """A first run for a plug-in. It keeps the current world and seed if it can."""
    seed = current.seed if current else 0
    if plugin.kind == "fitness":
        offered = lab(plugin.name).offered()
        algorithm = current.algorithm if current and current.algorithm in offered else offered[0]
        return make_spec(plugin.name, algorithm, seed)
    if current and plugin.name in lab(current.world).offered():
        return rival_spec(current, plugin.name)
    world = next(name for name, found in labs().items() if plugin.kind in found.shows_first)
    return make_spec(world, plugin.name, seed)


def template(kind: str) -> str:
    """The source of a working plug-in of one kind."""
    if kind not in KINDS:
        raise unknown("template", kind, KINDS)
    return (FOLDER / "templates" / f"{kind}.py.txt").read_text(encoding="utf-8")


def write_template(kind: str, path: Path, replace: bool = False) -> None:
    """Write a template. An existing file is overwritten only if `replace` is true."""
    text = template(kind)
    if path.suffix != ".py":
        raise InputError(f"The file's name must end in .py, unlike {path.name}.")
    if replace:
        keep_copy(path)
    try:
        with path.open("w" if replace else "x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
