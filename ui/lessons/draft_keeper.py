"""Keeps the lesson being edited on the disk, so that unsaved edits outlast the window."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from algorithms.api import InputError
from app.lessons.draft import Draft, kept_drafts
from ui.kit import locks

KEEP_AFTER = 500  # milliseconds from an edit until the draft is written
RETRY_AFTER = 10_000


class DraftKeeper(QObject):
    """Writes the draft after each edit, and locks its file so that no other window edits it."""

    tried = Signal()  # emitted after each attempt to write; `error` says why if it failed

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.draft = Draft.resume(in_use=locks.is_locked)
        self.error = ""
        self._lock = locks.acquire(self.draft.recovery_file)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep)

    def keep(self) -> None:
        """Write the draft now. If that fails, use a temporary file and try again later."""
        self._timer.stop()
        try:
            self.draft.keep()
            self.error = ""
        except InputError as error:
            cause = str(error).removeprefix(f"Cannot write {self.draft.recovery_file}: ")
            fate = "It will be lost when the window closes."
            if rescued := self.draft.rescue():
                fate = f"For now it is in {rescued}, a temporary file."
            self.error = f"No draft of “{self.draft.title}” can be kept: {cause} {fate}"
            self._timer.start(RETRY_AFTER)
        self.tried.emit()

    def keep_soon(self) -> None:
        already_due = 0 <= self._timer.remainingTime() <= KEEP_AFTER * 2
        if not already_due:
            self._timer.start(KEEP_AFTER)

    def switch_to(self, draft: Draft) -> None:
        self._lock.unlock()
        self.draft = draft
        self._lock = locks.acquire(draft.recovery_file)

    def release(self) -> None:
        """Leave the draft to the next window that opens the editor."""
        self._timer.stop()
        self._lock.unlock()


def free_drafts() -> dict[Path, str]:
    """The drafts that no window is editing, each with the time when it was last written."""
    left_open = {path: at for path, at in kept_drafts("open").items() if not locks.is_locked(path)}
    return left_open | kept_drafts()
