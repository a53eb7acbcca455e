"""The list of labs and pages at the left."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton

from app.catalog.labs import labs
from ui.kit.layouts import Column, clear, holding
from ui.kit.widgets import Scroller, button, heading, label, styled

PAGES = {"tour": "Lecture tour", "challenges": "Challenges", "experiments": "Experiments"}
"""The titles of the pages that are not labs."""


class Sidebar(QFrame):
    """Has a button for each lab, under its chapter, and for each of `PAGES`."""

    def __init__(self, go: Callable[[str], None]) -> None:
        super().__init__()
        styled(self, "sidebar")
        self.buttons: dict[str, QPushButton] = {}
        self._go = go
        self._column = Column(margin=10, gap=1)
        self.setLayout(Column(Scroller(holding(self._column))))
        self.fill()

    def fill(self) -> None:
        """Make the buttons. This is called again after a plug-in loads, as it may add a lab."""
        column = self._column
        self.buttons = {}
        clear(column)
        column.addWidget(label("Two Clocks", "title"))
        chapters = {"": {name: PAGES[name] for name in ("tour", "challenges")}}
        for name, lab in labs().items():
            chapters.setdefault(lab.chapter, {})[name] = lab.title
        chapters["Evidence"] = {"experiments": PAGES["experiments"]}
        for chapter, entries in chapters.items():
            if chapter:
                column.addWidget(heading(chapter))
            for name, title in entries.items():
                self.buttons[name] = button(title, partial(self._go, name))
                self.buttons[name].setCheckable(True)
                column.addWidget(self.buttons[name])
        column.addStretch(1)

    def select(self, name: str) -> None:
        for key, each in self.buttons.items():
            each.setChecked(key == name)
