"""Loads an experiment's plug-ins. A broken file does not stop the others from loading."""

import re
from collections.abc import Iterable
from pathlib import Path

from algorithms.api import InputError
from app import catalog
from app.catalog.labs import labs
from app.catalog.setting_files import MAX_TEXT_FILE
from app.experiments.design import Unloaded
from app.plugins.loading import load_plugin
from app.pool.worker import WorkerError


class GivenPlugins:
    """The plug-in files that the user gave. A missing file, or a built-in's name, raises."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.paths: dict[str, Path] = {}  # each file, by the name under which it is known
        self.unloaded: dict[str, Unloaded] = {}
        broken = {}
        for path in map(Path.expanduser, paths):
            try:
                self.paths[load_plugin(path).name] = path
            except (InputError, WorkerError) as error:
                built_in = {*catalog.ALGORITHMS, *labs()} - catalog.PLUGINS.keys()
                if path.suffix != ".py" or not path.is_file() or _stem(path) in built_in:
                    raise
                broken[path] = f"{path} could not be loaded. {error}"
        for path, reason in broken.items():
            name, number = _stem(path), 1
            while name in self.paths:
                number += 1
                name = f"{_stem(path)}-{number}"
            self.paths[name] = path
            self.unloaded[name] = Unloaded(reason=reason, source=_source(path))

    def expand_names(self, algorithms: Iterable[str]) -> tuple[str, ...]:
        """Replace each name that several files share by the names of all those files."""
        names = []
        for typed in algorithms:
            names += [name for name, path in self.paths.items() if _stem(path) == typed] or [typed]
        return tuple(dict.fromkeys(names))


def _stem(path: Path) -> str:
    return re.sub(r"[^\w-]", "_", path.stem)


def _source(path: Path) -> str:
    """As much of a broken file as can be shown."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(MAX_TEXT_FILE)
    except OSError:
        return ""
