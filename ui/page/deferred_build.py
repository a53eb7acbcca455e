"""Puts off building a tab's contents until the tab is visible."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from ui.kit.theme import look
from ui.run.workspace import Workspace


class DeferredBuild(QObject):
    """Calls `build` after a run opens or the look changes, as soon as the widget is visible."""

    def __init__(self, widget: QWidget, workspace: Workspace, build: Callable[[], None]) -> None:
        super().__init__(widget)
        self._widget, self._workspace, self._build = widget, workspace, build
        self._stale = True
        widget.installEventFilter(self)
        workspace.opened.connect(self._invalidate)
        look.changed.connect(self._invalidate)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._rebuild()
        return False

    def _invalidate(self) -> None:
        self._stale = True
        if self._widget.isVisible():
            self._rebuild()

    def _rebuild(self) -> None:
        if self._stale and self._workspace.sessions:
            self._stale = False
            self._build()
