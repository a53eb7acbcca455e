"""The source files behind a run, for students to read."""

import re
from pathlib import Path

from app import catalog
from app.run.loops import loop_type
from app.spec import Spec
from resources import FOLDER


def sources(spec: Spec) -> dict[str, str]:
    """By name, the text of any plug-in, the algorithm, the neighbours it imports, and its loop."""
    plugins = [catalog.PLUGINS[name] for name in spec.plugins]
    own = {Path(plugin.path).name: plugin.source for plugin in plugins}
    if spec.algorithm in catalog.PLUGINS:
        found, text = [], catalog.PLUGINS[spec.algorithm].source
    else:
        found = [catalog.algorithm_type(spec.algorithm).__module__]
        text = _path(found[0]).read_text(encoding="utf-8")
    pattern = r"^from (algorithms\.(?:evolution|learning)[\w.]*) import (\w+)"
    for package, name in re.findall(pattern, text, re.MULTILINE):
        found.append(package if package.count(".") > 1 else f"{package}.{name}")
    found.append(loop_type(spec.algorithm).__module__)
    return own | {
        f"{name.replace('.', '/')}.py": _path(name).read_text(encoding="utf-8")
        for name in found
        if _path(name).is_file()
    }


def _path(module: str) -> Path:
    return FOLDER.parent.joinpath(*module.split(".")).with_suffix(".py")
