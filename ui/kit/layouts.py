"""Rows and columns whose margins and gaps follow the scale."""

from typing import Any

from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from ui.kit.theme import look


class _Box(QBoxLayout):
    """Widgets or layouts in a line. `(part, stretch)` stretches a part; None adds space."""

    DIRECTION: QBoxLayout.Direction

    def __init__(self, *parts: Any, margin: float = 0, gap: float = 6) -> None:
        super().__init__(self.DIRECTION)
        self._margin, self._gap = margin, gap
        for entry in parts:
            part, stretch = entry if isinstance(entry, tuple) else (entry, 0)
            if part is None:
                self.addStretch(1)
            elif isinstance(part, QLayout):
                self.addLayout(part, stretch)
            else:
                self.addWidget(part, stretch)
        self.rescale()

    def rescale(self) -> None:
        self.setContentsMargins(*[look.px(self._margin)] * 4)
        self.setSpacing(look.px(self._gap))


class Row(_Box):
    DIRECTION = QBoxLayout.Direction.LeftToRight


class Column(_Box):
    DIRECTION = QBoxLayout.Direction.TopToBottom


def rescale(window: QWidget) -> None:
    """Update the margins and gaps of a window's rows and columns for the current scale."""
    for layout in window.findChildren(_Box):
        layout.rescale()


def holding(layout: QLayout, widget: QWidget | None = None) -> QWidget:
    """Put a layout on a widget, or on a new widget, and return the widget."""
    widget = widget or QWidget()
    widget.setLayout(layout)
    return widget


def clear(layout: QLayout) -> None:
    """Take every widget out of a layout, and delete each once no event is using it."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            for part in (widget, *widget.findChildren(QWidget)):
                part.blockSignals(True)  # any later signal would refer to a closed run
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
