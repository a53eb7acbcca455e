"""Makes keys work whichever control has focus, and lists them."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QEvent, QKeyCombination, QLocale, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from ui.kit.form import NumberBox
from ui.kit.layouts import Column, Row, holding
from ui.kit.theme import look
from ui.kit.widgets import Scroller, button, heading, label
from ui.labs.stage import Key

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_EVENTS = (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)


class KeyRouter(QObject):
    """Watches the focused control. It keeps what it needs for typing; the rest go past it."""

    def __init__(self, window: QWidget, stage_keys: Callable[[], Mapping[str, Key]]) -> None:
        super().__init__(window)
        self.window, self.stage_keys = window, stage_keys
        window.installEventFilter(self)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def _follow(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused is not None and focused.window() is self.window:
            focused.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _EVENTS or not isinstance(event, QKeyEvent):
            return False
        pressed = event.type() == QEvent.Type.KeyPress
        if _typing(self.window.focusWidget(), event):
            return False
        if event.key() in _ENTER and isinstance(watched, QAbstractButton | QComboBox):
            if pressed:  # Space is play and pause, so Enter works the focused control
                watched.showPopup() if isinstance(watched, QComboBox) else watched.click()
            return True
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        typed = QKeySequence(QKeyCombination(modifiers, event.keyCombination().key()))
        for name, key in self.stage_keys().items():
            if QKeySequence(name) == typed:
                event.accept()
                if pressed:
                    key.action()
                return True
        if not pressed:  # the control gets no say, so the window's shortcuts come first
            event.ignore()
        return not pressed


def _typing(focused: QWidget | None, event: QKeyEvent) -> bool:
    """Whether a key belongs to the text being typed."""
    if isinstance(focused, NumberBox | QAbstractSpinBox):
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            return False
        control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        printable = event.text().isprintable() and bool(event.text()) and not control
        marks = ".,-−eE" + QLocale().decimalPoint()
        return event.text().isdecimal() or event.text() in marks or not printable
    return isinstance(focused, QLineEdit | QPlainTextEdit | QTextEdit) and not focused.isReadOnly()


class KeySheet(QDialog):
    """Every key, in columns."""

    def __init__(self, parent: QWidget, groups: Mapping[str, Sequence[tuple[str, str]]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        total = sum(len(keys) + 2 for keys in groups.values())
        grids, row = [QGridLayout()], 0
        for title, keys in groups.items():
            if row and row + len(keys) / 2 > total / 2 and len(grids) == 1:
                grids, row = [*grids, QGridLayout()], 0
            grids[-1].addWidget(heading(title), row, 0, 1, 2)
            for number, (key, words) in enumerate(keys, row + 1):
                grids[-1].addWidget(label(key, "strong"), number, 0)
                grids[-1].addWidget(label(words), number, 1)
            row += len(keys) + 1
        for grid in grids:
            grid.setHorizontalSpacing(look.px(12))
            grid.setVerticalSpacing(look.px(2))
        columns = Row(*(Column(grid, None) for grid in grids), gap=24)
        content = holding(columns)
        self.setLayout(
            Column(Scroller(content), Row(None, button("Close", self.accept)), margin=12)
        )
        for part in content.findChildren(QWidget):
            part.ensurePolished()
            part.show()
        wanted = content.sizeHint()
        self.resize(
            min(wanted.width() + look.px(44), parent.width()),
            min(wanted.height() + look.px(76), parent.height()),
        )
