"""Brings runs that an earlier release saved up to the present format."""

import pkgutil
from importlib import import_module
from typing import Any


def upgrade(run: dict[str, Any], saved_format: int) -> None:
    """Change one run of a file, as `docs/files.md` describes it, in place."""
    if saved_format == 1:
        for module in pkgutil.iter_modules(__path__):
            if module.name != "state":
                import_module(f"{__name__}.{module.name}").upgrade(run)
