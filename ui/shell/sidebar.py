"""The list of labs and pages at the left."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton

from app.catalog.labs import labs
from ui.kit.layouts import Column, clear, holding
from ui.kit.widgets import Scroller, button, heading, label, styled


class Sidebar(QFrame):
    """A button a lab, under its chapter, between the pages that are no lab."""

    def __init__(
        self, go: Callable[[str], None], above: Mapping[str, str], below: Mapping[str, str]
    ) -> None:
        super().__init__()
        styled(self, "sidebar")
        self.buttons: dict[str, QPushButton] = {}
        self._parts = go, above, below
        self._column = Column(margin=10, gap=1)
        self.setLayout(Column(Scroller(holding(self._column))))
        self.fill()

    def fill(self) -> None:
        """List the labs, which a student's fitness function adds to."""
        (go, above, below), column, self.buttons = self._parts, self._column, {}
        clear(column)
        column.addWidget(label("Two Clocks", "title"))
        groups: dict[str, dict[str, str]] = {"": dict(above)}
        for name, lab in labs().items():
            groups.setdefault(lab.chapter, {})[name] = lab.title
        for chapter, entries in (groups | {"Evidence": dict(below)}).items():
            if chapter and entries:
                column.addWidget(heading(chapter))
            for name, title in entries.items():
                self.buttons[name] = button(title, partial(go, name))
                self.buttons[name].setCheckable(True)
                column.addWidget(self.buttons[name])
        column.addStretch(1)

    def select(self, name: str) -> None:
        """Mark where the user is."""
        for key, each in self.buttons.items():
            each.setChecked(key == name)
