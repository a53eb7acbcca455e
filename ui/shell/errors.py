"""Writes an unexpected error to a log and shows it in a dialog. The window keeps running."""

import traceback
from contextlib import suppress
from datetime import datetime

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from app import VERSION
from app.folders import home

MAX_LOG = 1_000_000  # bytes


class ErrorReporter(QObject):
    """Reports each error only once, as an error in painting would recur at every repaint."""

    _raised = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.window = window
        self.dialog: QMessageBox | None = None
        self._seen: set[str] = set()
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, error: BaseException) -> None:
        """Log an error and tell the user. Safe while painting, and from any thread."""
        trace = "".join(traceback.format_exception(error)).strip()
        place = trace.rpartition("\n")[0] or trace
        if place in self._seen:
            return
        self._seen.add(place)
        log = home("errors.log")
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            if log.exists() and log.stat().st_size > MAX_LOG:
                log.replace(log.with_suffix(".old"))
            with log.open("a", encoding="utf-8") as file:
                file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} Two Clocks {VERSION}\n{trace}\n\n")
        self._raised.emit(trace.splitlines()[-1][:200])

    def _show(self, cause: str) -> None:
        if self.dialog is None:
            self.dialog = QMessageBox(self.window, icon=QMessageBox.Icon.Warning)
            self.dialog.setWindowTitle("Two Clocks")
            self.dialog.setTextFormat(Qt.TextFormat.PlainText)
            self.dialog.setModal(False)
        self.dialog.setText(
            f"Something went wrong, but your run is kept.\n\n{cause}\n\n"
            f"The details are in {home('errors.log')}"
        )
        self.dialog.show()
