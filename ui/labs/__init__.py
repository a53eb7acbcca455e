"""A folder for each lab: its stage, its own views and its tools."""

from importlib import import_module
from importlib.util import find_spec

from ui.insights.base import InsightView
from ui.labs.stage import Stage


def stage_type(folder: str) -> type[Stage]:
    """The class that a lab's `stage.py` exports as `STAGE`."""
    found: type[Stage] = import_module(f"ui.labs.{folder}.stage").STAGE
    return found


def view_type(folder: str, name: str) -> type[InsightView]:
    """The class that a view's module exports as `VIEW`, from `ui.insights` or the lab's `views`."""
    shared = f"ui.insights.{name}"
    module = shared if find_spec(shared) else f"ui.labs.{folder}.views.{name}"
    found: type[InsightView] = import_module(module).VIEW
    return found
