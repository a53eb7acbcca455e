"""The window's theme, its zoom and present mode."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from ui.kit.layouts import rescale
from ui.kit.notice import Notice
from ui.kit.preferences import preferences
from ui.kit.style import apply_style
from ui.kit.theme import THEMES, fitting_scale, look
from ui.page.cycling import cycle

ZOOMS = range(-2, 7)  # each step makes everything a tenth larger


class Appearance(QObject):
    """Remembers the user's choices, and keeps `look` and the style sheet in line with them."""

    present_toggled = Signal(bool)
    applied = Signal()

    def __init__(self, window: QWidget, notice: Notice) -> None:
        super().__init__(window)
        self._window, self._notice = window, notice
        saved = preferences()
        theme, zoom = str(saved.value("theme")), str(saved.value("zoom"))
        self.theme = theme if theme in THEMES else "light"
        self.zoom = next((step for step in ZOOMS if str(step) == zoom), 0)
        self.presenting = False
        self._state_before = Qt.WindowState.WindowNoState
        self._in_force: object = None

    def apply(self) -> None:
        """Apply the theme and the scale. Call this after the window's size or a choice changes."""
        wanted = THEMES[self.theme], self._scale(self.zoom), self.presenting
        if wanted != self._in_force:
            self._in_force = wanted
            look.update(*wanted)
            apply_style(self._window)
            rescale(self._window)
        self.applied.emit()

    def toggle_present(self) -> None:
        """Enter or leave present mode, which is full screen."""
        self.presenting = not self.presenting
        self.present_toggled.emit(self.presenting)
        if self.presenting:
            self._state_before = self._window.windowState()
        full = Qt.WindowState.WindowFullScreen
        self._window.setWindowState(full if self.presenting else self._state_before & ~full)
        self.apply()

    def set_theme(self, name: str) -> None:
        self.theme = name
        preferences().setValue("theme", name)
        self.apply()

    def next_theme(self) -> None:
        self.set_theme(cycle(THEMES, self.theme))

    def change_zoom(self, by: int) -> None:
        """Scale everything a step up or down, or with 0 back to normal."""
        wanted = min(ZOOMS[-1], max(ZOOMS[0], self.zoom + by)) if by else 0
        if by > 0 and self._scale(wanted) == self._scale(self.zoom):
            self._notice.say("That is as large as this window has room for.")
            return
        self.zoom = wanted
        preferences().setValue("zoom", wanted)
        self.apply()

    def _scale(self, zoom: int) -> float:
        width, height = self._window.width(), self._window.height()
        return fitting_scale(width, height, 1.1**zoom, self.presenting)
