"""A line that explains why the run has stalled."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QSizePolicy

from app.run.stalls import stall
from ui.kit.layouts import Row
from ui.kit.widgets import label, styled
from ui.page.lab_page import LabPage

EVERY = 1000  # milliseconds between checks for a stall


class StallLine(QFrame):
    """Appears above the transport bar, except in a scene or a challenge."""

    def __init__(self, page: LabPage) -> None:
        super().__init__()
        styled(self, "tip")
        self.page, self.workspace = page, page.workspace
        self.title, self.words = label(kind="warm"), label(wrap=True)
        self.setLayout(Row(self.title, (self.words, 1), margin=7, gap=10))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        page.column.insertWidget(page.column.indexOf(page.transport), self)
        self.hide()
        self._timer = QTimer(self, singleShot=True, interval=EVERY)
        self._timer.timeout.connect(self.refresh)
        self.workspace.advanced.connect(self._refresh_soon)
        self.workspace.opened.connect(self.hide)

    def refresh(self) -> None:
        sessions = [] if self.page.lesson else self.workspace.sessions
        titles = ("Left has stalled", "Right has stalled") if len(sessions) > 1 else ("Stalled",)
        for session, title in zip(sessions, titles, strict=False):
            record = session.record
            since = max((change.at.round for change in record.changes[: record.applied]), default=0)
            if session.latest and (words := stall(session.latest, record.history, since)):
                self.title.setText(title)
                self.words.setText(words)
                self.show()
                return
        self.hide()

    def _refresh_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()
