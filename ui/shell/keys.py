"""Makes keys work whichever control has focus, and lists them."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QKeyCombination, QLocale, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from ui.kit.form import NumberBox
from ui.kit.layouts import Column, Row, holding
from ui.kit.theme import look
from ui.kit.widgets import Scroller, button, heading, label
from ui.labs.stage import Key

KeyLines = list[tuple[str, str]]  # lines of the key sheet: the keys, and what they do
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_EVENTS = (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)


class KeyRouter(QObject):
    """The focused control gets only the keys for typing. The stage and the menus get the rest."""

    def __init__(self, window: QWidget, stage_keys: Callable[[], Mapping[str, Key]]) -> None:
        super().__init__(window)
        self.window, self.stage_keys = window, stage_keys
        window.installEventFilter(self)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._focus_changed)

    def _focus_changed(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused is not None and focused.window() is self.window:
            focused.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _EVENTS or not isinstance(event, QKeyEvent):
            return False
        pressed = event.type() == QEvent.Type.KeyPress
        if _typing(self.window.focusWidget(), event):
            return False
        if event.key() in _ENTER and isinstance(watched, QAbstractButton | QComboBox):
            # Space plays and pauses, so Enter operates the focused control.
            if pressed and isinstance(watched, QComboBox):
                watched.showPopup()
            elif pressed and isinstance(watched, QAbstractButton):
                watched.click()
            return True
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        typed = QKeySequence(QKeyCombination(modifiers, event.keyCombination().key()))
        for name, key in self.stage_keys().items():
            if QKeySequence(name) == typed:
                event.accept()
                if pressed:
                    key.action()
                return True
        if not pressed:  # stop the control from overriding the window's shortcuts
            event.ignore()
        return not pressed


def _typing(focused: QWidget | None, event: QKeyEvent) -> bool:
    """Whether a key belongs to the text being typed."""
    if isinstance(focused, NumberBox):
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            return False
        control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        printable = event.text().isprintable() and bool(event.text()) and not control
        marks = ".,-−eE" + QLocale().decimalPoint()
        return event.text().isdecimal() or event.text() in marks or not printable
    return isinstance(focused, QLineEdit | QPlainTextEdit) and not focused.isReadOnly()


class KeySheet(QDialog):
    def __init__(
        self, parent: QWidget, stage_keys: Mapping[str, Key], menu_keys: dict[str, KeyLines]
    ) -> None:
        super().__init__(parent)
        groups = {"This lab": _key_lines(stage_keys)} | menu_keys if stage_keys else menu_keys
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        total = sum(len(keys) + 2 for keys in groups.values())
        grids, row = [QGridLayout()], 0
        for title, keys in groups.items():
            if row and row + len(keys) / 2 > total / 2 and len(grids) == 1:
                grids.append(QGridLayout())
                row = 0
            grids[-1].addWidget(heading(title), row, 0, 1, 2)
            for number, (key, words) in enumerate(keys, row + 1):
                grids[-1].addWidget(label(key, "strong"), number, 0)
                grids[-1].addWidget(label(words), number, 1)
            row += len(keys) + 1
        for grid in grids:
            grid.setHorizontalSpacing(look.px(12))
            grid.setVerticalSpacing(look.px(2))
        content = holding(Row(*(Column(grid, None) for grid in grids), gap=24))
        close = button("Close", self.accept)
        self.setLayout(Column(Scroller(content), Row(None, close), margin=12))
        for part in content.findChildren(QWidget):
            part.ensurePolished()
            part.show()
        wanted = content.sizeHint() + QSize(look.px(44), look.px(76))
        self.resize(wanted.boundedTo(parent.size()))


def _key_lines(keys: Mapping[str, Key]) -> KeyLines:
    """Keys with the same help share a line."""
    by_help: dict[str, list[str]] = {}
    for name, key in keys.items():
        by_help.setdefault(key.help, []).append(name)
    return [
        (f"{names[0]} to {names[-1]}" if len(names) > 4 else ", ".join(names), words)
        for words, names in by_help.items()
    ]
