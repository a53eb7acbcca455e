"""Work for a tab that waits until the tab is looked at."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from ui.kit.theme import look
from ui.run.workspace import Workspace


class WhenSeen(QObject):
    """Builds a widget's contents again after a new run or a new look, once it is visible."""

    def __init__(self, widget: QWidget, workspace: Workspace, build: Callable[[], None]) -> None:
        super().__init__(widget)
        self._widget, self._desk, self._build = widget, workspace, build
        self._stale = True
        widget.installEventFilter(self)
        workspace.opened.connect(self._outdated)
        look.changed.connect(self._outdated)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._catch_up()
        return False

    def _outdated(self) -> None:
        self._stale = True
        if self._widget.isVisible():
            self._catch_up()

    def _catch_up(self) -> None:
        if self._stale and self._desk.sessions:
            self._stale = False
            self._build()
