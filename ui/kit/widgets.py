"""Basic controls. Their text is never read as markup, and each has an accessible name."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFrame,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QStyle,
    QWidget,
)

from ui.kit import paint
from ui.kit.layouts import Column, Row, clear, holding
from ui.kit.theme import look

W = TypeVar("W", bound=QWidget)


def styled(widget: W, kind: str) -> W:
    """Set the `kind` property, by which the style sheet chooses a widget's appearance."""
    widget.setProperty("kind", kind)
    return widget


def card(kind: str = "card") -> QFrame:
    return styled(QFrame(), kind)


def label(words: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    """A label of plain text. `kind` may be `muted`, `strong`, `title`, `warm` or `error`."""
    made = styled(QLabel(words), kind)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    return made


def heading(words: str) -> QLabel:
    return label(paint.capitals(words), "heading", wrap=True)


def menu_text(words: str) -> str:
    """Escape text for a menu, a button or a tick box, where `&` and tabs mean something to Qt."""
    return words.replace("&", "&&").replace("\t", " ")


def button(words: str, action: Callable[[], object], kind: str = "", tip: str = "") -> QPushButton:
    """A button. `kind` may be `primary` or `plain`."""
    made = styled(QPushButton(menu_text(words)), kind)
    made.setAccessibleName(words)
    made.setToolTip(tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: action())
    return made


def show_hand(widget: QWidget, clickable: bool) -> None:
    """Make the pointer a hand while it is over something that can be clicked."""
    widget.setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)


class Scroller(QScrollArea):
    def __init__(self, content: QWidget | None = None) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setStyleSheet("#qt_scrollarea_viewport { background: transparent; }")
        self._column = Column()  # never replaced, because that would restyle the whole page
        holder = styled(holding(self._column), "scrolled")
        self.setWidget(holder)
        holder.setAutoFillBackground(False)
        self.set_content(content or QWidget())

    def set_content(self, content: QWidget) -> None:
        clear(self._column)
        self.content = content
        self._column.addWidget(content)
        content.show()
        self.verticalScrollBar().setValue(0)


class Slider(QSlider):
    """A slider that jumps to a click, and leaves the mouse wheel to scroll the panel."""

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            knob = look.px(16)
            place, span = int(event.position().x()) - knob // 2, self.width() - knob
            self.setSliderDown(True)
            value = QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), place, span)
            self.setValue(value)
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.setSliderDown(False)


class Choice(QComboBox):
    """A drop-down list of values under their plain names."""

    chosen = Signal(object)  # emitted only when the user chooses

    def __init__(self, name: str, options: Mapping[Any, str] | None = None, kind: str = "") -> None:
        super().__init__()
        styled(self, kind)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(20)
        self.values: list[Any] = []
        self.offer(options or {})
        self.activated.connect(self._activated)

    def offer(self, options: Mapping[Any, str]) -> None:
        self.clear()
        self.values = list(options)
        self.addItems(list(options.values()))
        self.updateGeometry()

    def select(self, value: Any) -> None:
        self.setCurrentIndex(self.values.index(value) if value in self.values else -1)

    def _activated(self, index: int) -> None:
        self.chosen.emit(self.values[index])

    def sizeHint(self) -> QSize:
        widest = max((paint.text_width(self.itemText(i)) for i in range(self.count())), default=0)
        if self.property("kind") == "title":
            widest = paint.text_width(self.currentText(), bold=True)
        return QSize(int(widest) + look.px(38), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(min(look.px(60), self.sizeHint().width()), super().sizeHint().height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Segments(QWidget):
    """A choice shown as a row of buttons, or as a drop-down list if they would not fit."""

    chosen = Signal(object)  # emitted only when the user chooses

    def __init__(self, name: str, options: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.buttons: dict[Any, QPushButton] = {}
        self._group = QButtonGroup(self)
        self._row, self._list = Row(gap=2), Choice(name)
        self._list.chosen.connect(self.chosen)
        self._group.idClicked.connect(self._clicked)
        self._both = Row((self._row, 1), (self._list, 1), gap=0)
        self.setLayout(self._both)
        look.changed.connect(self._fit)
        self.offer(options or {})

    def offer(self, options: Mapping[Any, str]) -> None:
        clear(self._row)
        self._list.offer(options)
        self.buttons = {}
        for number, (value, words) in enumerate(options.items()):
            self.buttons[value] = made = button(words, lambda: None, "segment")
            made.setCheckable(True)
            self._group.addButton(made, number)
            self._row.addWidget(made, int(paint.text_width(words)) + look.px(20))
        self._row.addStretch()
        self._fit()
        if options:
            self.select(next(iter(options)))

    def select(self, value: Any) -> None:
        self._list.select(value)
        if value in self.buttons:
            self.buttons[value].setChecked(True)

    def _clicked(self, number: int) -> None:
        self._list.setCurrentIndex(number)
        self.chosen.emit(self._list.values[number])

    def _fit(self) -> None:
        needed = sum(paint.text_width(b.text()) + look.px(12) for b in self.buttons.values())
        fits = needed <= self.width()
        self._list.setVisible(not fits)
        self._both.setStretch(0, int(fits))
        for each in self.buttons.values():
            each.setVisible(fits)
            each.setMaximumWidth(int(paint.text_width(each.text())) + look.px(110))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
