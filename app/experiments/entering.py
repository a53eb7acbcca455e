"""Loads an experiment's plug-ins. A broken file does not stop the others from loading."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from algorithms.api import InputError
from app import catalog
from app.catalog.labs import labs
from app.catalog.setting_files import MAX_TEXT_FILE
from app.experiments.design import Unloaded
from app.plugins.loading import load_plugin
from app.pool.worker import WorkerError


@dataclass
class Entered:
    """The plug-in files that the user gave."""

    paths: dict[str, Path] = field(default_factory=dict)
    """Each file, by the name under which it was loaded."""
    unloaded: dict[str, Unloaded] = field(default_factory=dict)

    def meant_by(self, algorithms: Iterable[str]) -> tuple[str, ...]:
        """Expand the names that the user typed. A name shared by several files means them all."""
        names = []
        for typed in algorithms:
            names += [name for name, path in self.paths.items() if _stem(path) == typed] or [typed]
        return tuple(dict.fromkeys(names))


def enter_plugins(paths: Iterable[Path]) -> Entered:
    """Load each file. A file that is missing, or has a built-in's name, raises at once."""
    entered, broken = Entered(), {}
    for path in (each.expanduser() for each in paths):
        try:
            entered.paths[load_plugin(path).name] = path
        except (InputError, WorkerError) as error:
            built_in = {*catalog.ALGORITHMS, *labs()} - catalog.PLUGINS.keys()
            if path.suffix != ".py" or not path.is_file() or _stem(path) in built_in:
                raise
            broken[path] = f"{path} could not be loaded. {error}"
    for path, reason in broken.items():
        numbered = (f"{_stem(path)}-{number}" for number in itertools.count(2))
        candidates = itertools.chain([_stem(path)], numbered)
        name = next(each for each in candidates if each not in entered.paths)
        entered.paths[name] = path
        entered.unloaded[name] = Unloaded(reason=reason, source=_source(path))
    return entered


def _stem(path: Path) -> str:
    return re.sub(r"[^\w-]", "_", path.stem)


def _source(path: Path) -> str:
    """As much of a broken file as can be shown."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(MAX_TEXT_FILE)
    except OSError:
        return ""
