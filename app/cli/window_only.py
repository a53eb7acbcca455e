"""Opens the window without importing Typer, which would slow the start."""

import gc
import os
import sys
from typing import TYPE_CHECKING

from algorithms.api import InputError

if TYPE_CHECKING:
    from app.lessons.scenes import Lesson
    from app.opening import Opening


def open_window(opening: "Opening | None", lesson: "Lesson | None" = None) -> int:
    """Show the window until it is closed."""
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in screens):
        raise InputError("There is no screen for the window. `run` and `render` work without one.")
    gc.disable()  # collecting would only slow the start. `show_window` switches it on again
    try:
        from ui.shell.start import show_window

        return show_window(opening, lesson)
    finally:
        gc.enable()
