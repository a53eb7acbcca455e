"""Finds the folder that holds the user's autosaves, drafts and other data."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home(*parts: str) -> Path:
    """A path within the product's folder, which `TWOCLOCKS_HOME` overrides."""
    chosen = os.environ.get("TWOCLOCKS_HOME")
    return (Path(chosen) if chosen else user_data_path("twoclocks", False)).joinpath(*parts)
