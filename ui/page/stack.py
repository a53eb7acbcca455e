"""The pages of the window, of which one is in front."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.storage import autosaves
from ui.page.lab_page import LabPage


class PageStack(QStackedWidget):
    """Lets a page come to the front without knowing the window around it."""

    shown = Signal(str, str, object)
    """Gives the front page's name in the sidebar, its title, and where notices should appear."""

    def __init__(self, lab: LabPage) -> None:
        super().__init__()
        self.lab = lab
        self.addWidget(lab)

    @property
    def lab_in_front(self) -> bool:
        return self.currentWidget() is self.lab

    def show_page(
        self, page: QWidget, name: str, title: str, notices_over: QWidget | None = None
    ) -> None:
        self.setCurrentWidget(page)
        self.shown.emit(name, title, notices_over)

    def show_lab(self) -> None:
        """Bring the open run to the front, under its own lab's name."""
        specs = self.lab.workspace.specs
        self.lab.select_lab(specs[0].world)
        self.show_page(self.lab, specs[0].world, autosaves.title(specs))
