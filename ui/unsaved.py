"""Work that could not be written: the line that says so, and the question on quitting."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from algorithms.api import InputError
from app.atomic import explained
from ui.dialogs import ask_what, ask_where
from ui.layouts import Row
from ui.widgets import button, label, styled

SAVE, DISCARD = "Save as…", "Quit anyway"


class Unsaved(NamedTuple):
    """A run, an export or a lesson that is in no safe place."""

    words: str
    """What it is, and what went wrong."""
    name: str
    """A name for its file."""
    kinds: str
    write: Callable[[Path], object]
    """Writes it to another file. After that it is no longer listed."""


class UnsavedLine(QFrame):
    """Stays above every page for as long as any work is unsaved."""

    def __init__(self, listed: Callable[[], list[Unsaved]]) -> None:
        super().__init__()
        styled(self, "tip")
        self._listed = listed
        self.words = label(wrap=True)
        self.save = button(SAVE, self._save_first, "primary")
        self.setLayout(
            Row(label("Not saved", "warm"), (self.words, 1), self.save, margin=7, gap=10)
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.hide()

    def refresh(self) -> None:
        """Show the first piece of unsaved work, or go away if there is none."""
        unsaved = self._listed()
        if unsaved:
            self.words.setText(_summary(unsaved))
        self.setVisible(bool(unsaved))

    def _save_first(self) -> None:
        for work in self._listed()[:1]:
            _save_elsewhere(self.window(), work)
        self.refresh()


def may_quit(window: QWidget, unsaved: list[Unsaved]) -> bool:
    """Ask about each piece of work. Whether the user has saved it or given it up."""
    for number, work in enumerate(unsaved):
        words = f"{_summary(unsaved[number:])}\n\nSave it somewhere else first?"
        answer = ask_what(window, words, SAVE, DISCARD)
        if answer == DISCARD:
            return True
        if answer != SAVE or not _save_elsewhere(window, work):
            return False
    return True


def _summary(unsaved: list[Unsaved]) -> str:
    return unsaved[0].words + (f" ({len(unsaved) - 1} more to save)" if len(unsaved) > 1 else "")


def _save_elsewhere(window: QWidget, work: Unsaved) -> bool:
    while path := ask_where(window, "Save somewhere else", work.name, work.kinds):
        try:
            with explained(path):
                work.write(path)
        except InputError as error:
            if not ask_what(window, str(error), SAVE):
                return False
        else:
            return True
    return False
