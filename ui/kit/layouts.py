"""Rows and columns whose margins and gaps follow the scale."""

from typing import Any

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

from ui.kit.theme import look


class _Spaced:
    """What `Row` and `Column` have in common."""

    def fill(self, parts: tuple[Any, ...], margin: float, gap: float) -> None:
        assert isinstance(self, QBoxLayout)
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
        assert isinstance(self, QBoxLayout)
        self.setContentsMargins(*[look.px(self._margin)] * 4)
        self.setSpacing(look.px(self._gap))


class Row(QHBoxLayout, _Spaced):
    """Widgets or layouts side by side. `(part, stretch)` stretches a part; None adds space."""

    def __init__(self, *parts: Any, margin: float = 0, gap: float = 6) -> None:
        super().__init__()
        self.fill(parts, margin, gap)


class Column(QVBoxLayout, _Spaced):
    """Parts one above another, as in `Row`."""

    def __init__(self, *parts: Any, margin: float = 0, gap: float = 6) -> None:
        super().__init__()
        self.fill(parts, margin, gap)


def rescale(window: QWidget) -> None:
    """Bring every row and column of a window to the present scale."""
    for layout in window.findChildren(QBoxLayout):
        if isinstance(layout, _Spaced):
            layout.rescale()


def holding(layout: QLayout, widget: QWidget | None = None) -> QWidget:
    """Put a layout on a widget, or on a new widget, and return the widget."""
    widget = widget or QWidget()
    widget.setLayout(layout)
    return widget


def discard(widget: QWidget) -> None:
    """Take a widget out of the window, and delete it once no event is using it."""
    for part in (widget, *widget.findChildren(QWidget)):
        part.blockSignals(True)  # any further signal would be about a run that has gone
    widget.hide()
    widget.deleteLater()


def clear(layout: QLayout) -> None:
    """Discard every widget in a layout."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)
        elif inner := item.layout():
            clear(inner)
