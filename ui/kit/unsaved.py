"""Work that could not be written: a warning line, and the question asked on quitting."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from algorithms.api import InputError
from app.storage.atomic import explained
from ui.kit.dialogs import ask_what, ask_where
from ui.kit.layouts import Row
from ui.kit.theme import look
from ui.kit.widgets import button, label, styled

SAVE, DISCARD = "Save as…", "Quit anyway"


class Unsaved(NamedTuple):
    """A run, an export or a lesson that could not be written to disk."""

    what: str  # a short description, for a list
    words: str  # a sentence that says what the work is and what went wrong
    name: str  # a suggested file name
    kinds: str  # the file dialog's filter
    write: Callable[[Path], object]  # writes the work to another file, and takes it off the list


class UnsavedLine(QFrame):
    """A warning that is shown above every page for as long as any work is unsaved."""

    def __init__(self, listed: Callable[[], list[Unsaved]]) -> None:
        super().__init__()
        styled(self, "tip")
        self._listed = listed
        self.words = label(wrap=True)
        self.save = button(SAVE, self._save_first, "primary")
        title = label("Not saved", "warm")
        self.setLayout(Row(title, (self.words, 1), self.save, margin=7, gap=10))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.hide()
        look.changed.connect(self.refresh)

    def refresh(self) -> None:
        """Describe the first piece of unsaved work, or hide. Present mode has no button."""
        unsaved = self._listed()
        if unsaved and look.presenting:
            self.words.setText("Leave present mode to save your work.")
        elif unsaved:
            more = f" ({len(unsaved) - 1} more to save)" if len(unsaved) > 1 else ""
            self.words.setText(unsaved[0].words + more)
        self.save.setVisible(not look.presenting)
        self.setVisible(bool(unsaved))

    def _save_first(self) -> None:
        for work in self._listed()[:1]:
            _save_elsewhere(self.window(), work)
        self.refresh()


def may_quit(window: QWidget, unsaved: list[Unsaved]) -> bool:
    """Ask about each piece of unsaved work. Return whether the user saved or discarded them all."""
    for number, work in enumerate(unsaved):
        answer = ask_what(window, _question(unsaved[number:]), SAVE, DISCARD)
        if answer == DISCARD:
            return True
        if answer != SAVE or not _save_elsewhere(window, work):
            return False
    return True


def _question(unsaved: list[Unsaved]) -> str:
    question = f"{unsaved[0].words}\n\nSave it somewhere else first?"
    if len(unsaved) == 1:
        return question
    counts = Counter(work.what for work in unsaved)
    lines = [f"• {what} ({n} of them)" if n > 1 else f"• {what}" for what, n in counts.items()]
    return "\n".join(["These are not saved:", *lines, "", question])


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
