"""The walker's tools: inspect a walker, design one, or test the champion on new ground."""

from PySide6.QtWidgets import QWidget

from algorithms.api import Array
from ui.kit.layouts import Column
from ui.kit.widgets import Segments
from ui.labs.walker.designer import Designer
from ui.labs.walker.inspector import Inspector
from ui.labs.walker.unseen_ground import UnseenGround
from ui.run.handle import RunHandle


class WalkerTools(QWidget):
    """Shows one tool at a time. Picking a walker brings up the inspector."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__()
        self.inspector, self.designer = Inspector(run), Designer(run)
        self.pages = {"Inspect": self.inspector, "Design": self.designer, "Test": UnseenGround(run)}
        self.chooser = Segments("Tool", {name: name for name in self.pages})
        self.chooser.chosen.connect(self.open)
        self.inspector.copied.connect(self._redesign)
        run.view_wanted.connect(self._picked)
        self.setLayout(Column(self.chooser, *self.pages.values(), gap=10))
        self.open("Inspect")

    def open(self, name: str) -> None:
        self.chooser.select(name)
        for title, page in self.pages.items():
            page.setVisible(title == name)

    def _picked(self, view: str) -> None:
        if view == "tools":
            self.open("Inspect")

    def _redesign(self, genome: Array) -> None:
        self.open("Design")
        self.designer.start_from(genome)
