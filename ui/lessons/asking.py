"""Asks which lesson file is wanted."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from ui.kit.dialogs import ask_which

LESSON_FILES = "Lessons (*.toml)"


def ask_for_lesson(parent: QWidget) -> Path | None:
    """The file that the user chose, if any."""
    return ask_which(parent, "Open a lesson", LESSON_FILES)
