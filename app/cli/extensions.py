"""The options that bring in students' files and other machines."""

from pathlib import Path
from typing import Annotated

from typer import Option

from app.plugins.loading import load_plugin
from app.student_code import Plugin

PluginFiles = Annotated[
    list[Path] | None,
    Option("--plugin", help="Run your own Python file, which is then known by its name less .py."),
]
Cluster = Annotated[
    str | None, Option("--cluster", help="Send the work to this Dask scheduler.", metavar="ADDRESS")
]


def load_plugins(paths: list[Path] | None) -> list[Plugin]:
    """Load the files that `--plugin` names."""
    return [load_plugin(path) for path in paths or []]
