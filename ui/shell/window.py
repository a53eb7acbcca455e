"""The window: the sidebar, the pages, and how large and in what colours they appear."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from algorithms.api import InputError
from app.catalog.labs import lab, labs
from app.lessons.scenes import Lesson, Scene, tour
from app.opening import Opening, fresh, from_preset
from app.pool.worker import WorkerDied
from app.spec import Spec
from app.storage import autosaves
from app.student_code import PluginError
from resources import FOLDER
from ui.kit.layouts import Column, Row, holding, rescale
from ui.kit.notice import Notice
from ui.kit.preferences import preferences
from ui.kit.style import dress
from ui.kit.theme import THEMES, fitting_scale, look
from ui.kit.unsaved import Unsaved, UnsavedLine, may_quit
from ui.labs.stage import Key
from ui.lessons.guide import Guide
from ui.page.lab_page import LabPage
from ui.page.stall_line import StallLine
from ui.run.channel import Channels
from ui.run.workspace import Workspace
from ui.shell.errors import ErrorReporter
from ui.shell.export import Export
from ui.shell.files import Files
from ui.shell.keys import KeyRouter
from ui.shell.menus import Menus
from ui.shell.plugins import Plugins
from ui.shell.sidebar import Sidebar

if TYPE_CHECKING:
    from ui.experiments.page import ExperimentsPage
    from ui.lessons.editor import LessonEditor
    from ui.lessons.homework import Homework

ZOOMS = range(-2, 7)
"""Steps of a tenth."""


class Window(QMainWindow):
    """Holds the parts together. What they do is in their own modules."""

    PAGES: ClassVar[dict[str, str]] = {
        "tour": "Lecture tour",
        "challenges": "Challenges",
        "experiments": "Experiments",
    }
    """The pages that are no lab. The last comes after the labs, the rest before."""

    def __init__(self, channels: Channels) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(FOLDER / "icons" / "twoclocks.png")))
        self.setAcceptDrops(True)
        self.setMinimumSize(640, 480)
        saved = preferences()
        theme, zoom = str(saved.value("theme")), str(saved.value("zoom"))
        self.theme = theme if theme in THEMES else "light"
        self.zoom = next((step for step in ZOOMS if str(step) == zoom), 0)
        self.presenting = False
        self._state_before = Qt.WindowState.WindowNoState
        self._dressed: object = None
        self._closed = False
        self.workspace = Workspace(channels, self)
        self.page = LabPage(self.workspace, self.toggle_present)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.page)
        self.sidebar = Sidebar(
            self.go, dict(list(self.PAGES.items())[:-1]), dict(list(self.PAGES.items())[-1:])
        )
        self.unsaved_line = UnsavedLine(self.unsaved)
        pages = Column(self.unsaved_line, (self.pages, 1), gap=0)
        self.setCentralWidget(holding(Row(self.sidebar, (pages, 1), gap=0)))
        self.notice, self.errors = Notice(self), ErrorReporter(self)
        self.files = Files(self.workspace, self)
        self.files.changed.connect(self.unsaved_line.refresh)
        self.export = Export(self.page, self.files)
        self.experiments: ExperimentsPage | None = None
        """Made when first wanted."""
        self._guide: Guide | None = None
        self._homework: Homework | None = None
        self._editor: LessonEditor | None = None
        self.stall = StallLine(self.page)
        self.plugins = Plugins(self.workspace, self, self.notice)
        self.plugins.loaded.connect(self._list_labs)
        self.page.labs.chosen.connect(self.go)
        self.menus = Menus(self)
        KeyRouter(self, self.stage_keys)
        self.workspace.opened.connect(self.show_lab)
        self.workspace.said.connect(self.notice.say)
        self.workspace.failed.connect(self.report)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()

    @property
    def guide(self) -> Guide:
        """What leads through lessons, made when first wanted."""
        self._guide = self._guide or Guide(self)
        return self._guide

    @property
    def homework(self) -> "Homework":
        """What sets and marks challenges, made when first wanted."""
        from ui.lessons.homework import Homework

        self._homework = self._homework or Homework(self)
        return self._homework

    @property
    def editor(self) -> "LessonEditor":
        """The page for writing lessons, made when first wanted."""
        from ui.lessons.editor import LessonEditor

        self._editor = self._editor or LessonEditor(self)
        return self._editor

    def begin(self, opening: Opening | None, lesson: Lesson | None = None) -> None:
        """Start on a run, or on the first lab, and offer back whatever a crash interrupted."""
        if opening and isinstance(opening.plan, Scene):
            self.guide.start(lesson or tour(), opening)
        elif opening:
            self.workspace.open(opening, playing=opening.path is None)
        else:
            self.workspace.switch_lab(next(iter(labs())))
        if path := self.files.autosave.crashed_run():
            words = (
                f"Two Clocks did not close properly. It kept your run: {autosaves.describe(path)}."
            )
            self.notice.offer(words, "Restore", partial(self.files.open, path))
        elif not opening and not preferences().contains("welcomed"):
            preferences().setValue("welcomed", True)
            words = "New here? The lecture tour goes through the whole course, a scene at a time."
            self.notice.offer(words, "Start the tour", partial(self.go, "tour"), seconds=20)

    def go(self, name: str) -> None:
        """Show a lab or another page."""
        if name == "tour":
            self.guide.resume()
            return
        if name == "challenges":
            self.homework.resume()
            return
        self.put_guides_away()
        if name == "experiments":
            self._show_experiments()
        else:
            self.workspace.switch_lab(name)
            self.show_lab()

    def put_guides_away(self, but: object = None) -> None:
        """Leave any lesson or challenge for the full lab, with the same run."""
        for guide in (self._guide, self._homework):
            if guide and guide is not but:
                guide.leave()

    def _list_labs(self) -> None:
        self.sidebar.fill()
        self.page.labs.offer({})
        self.show_lab()
        if self.experiments:
            try:
                self.experiments.form.refresh()
            except InputError:  # its world was a plug-in that has become an algorithm
                self.experiments.form.show_world(self.workspace.specs[0].world)

    def _show_experiments(self) -> None:
        if self.experiments is None:
            from ui.experiments.page import ExperimentsPage

            self.experiments = page = ExperimentsPage()
            page.watch.connect(self._watch)
            page.left.connect(self.back_to_lab)
            page.changed.connect(self.unsaved_line.refresh)
            page.said.connect(self.notice.say)
            page.failed.connect(self.workspace.failed)
            self.pages.addWidget(page)
        self.workspace.play(False)
        if self.pages.currentWidget() is not self.experiments:
            self.experiments.start_from(self.workspace.specs[0])
        self.show_page(self.experiments, "experiments", "Experiments", self.experiments.stack)

    def _watch(self, spec: Spec) -> None:
        self.workspace.open(fresh([spec]))

    def next_lab(self, by: int) -> None:
        """Go along the list of labs."""
        world = self.workspace.specs[0].world
        names = list(dict.fromkeys([*labs(), world]))
        self.go(names[(names.index(world) + by) % len(names)])

    def open_preset(self, name: str) -> None:
        """Start a preset."""
        self.workspace.open(from_preset(name))

    def show_page(
        self, page: QWidget, name: str, title: str, notices_over: QWidget | None = None
    ) -> None:
        """Bring a page to the front."""
        self.pages.setCurrentWidget(page)
        self.notice.keep_over(notices_over)
        self.sidebar.select(name)
        self.setWindowTitle(f"{title} – Two Clocks".replace("[*]", "[*][*]"))  # Qt's placeholder
        for action in self.menus.lab_actions:
            action.setEnabled(page is self.page)

    def show_lab(self) -> None:
        """Bring the open run to the front."""
        world = self.workspace.specs[0].world
        if world not in self.page.labs.values:
            self.page.labs.offer({name: lab(name).title for name in (*labs(), world)} | self.PAGES)
        self.page.labs.select(world)
        self.show_page(self.page, world, autosaves.title(self.workspace.specs))

    def back_to_lab(self) -> None:
        """Return from another page. A challenge's run is never passed off as the lab's."""
        if self._homework and self._homework.on_desk:
            self.go(self.workspace.specs[0].world)
        else:
            self.show_lab()

    def unsaved(self) -> list[Unsaved]:
        """The work that could not be written to any safe place. What was authored comes first."""
        pages = self._editor, self._homework, self.experiments, self.files
        return [work for page in pages if page for work in page.unsaved()]

    def stage_keys(self) -> Mapping[str, Key]:
        """The keys of the stage that is showing."""
        showing = self.pages.currentWidget() is self.page and self.page.stages
        if not showing:
            return {}
        return {**self.page.stages[0].shortcuts(), **(self._guide.keys() if self._guide else {})}

    def report(self, error: BaseException) -> None:
        """Tell the user of a refusal or a fault."""
        if isinstance(error, PluginError):
            self.plugins.show_error(error)
        elif isinstance(error, InputError):
            self.notice.say(str(error))
        elif isinstance(error, WorkerDied):
            self.notice.say("A worker process ended twice running. Your run is kept: press Play.")
        else:
            self.errors.report(error)

    def escape(self) -> None:
        """Leave the innermost thing: a notice, a spotlight, the side panel, present mode."""
        if self._guide and not self._guide.blank.isHidden():
            self._guide.toggle_blank()
        elif self.notice.isVisible():
            self.notice.hide()
        elif lit := [session for session in self.workspace.sessions if session.label]:
            lit[0].spotlight(None)
        elif self.page.panel_wanted:
            self.page.toggle_panel()
        elif self.presenting:
            self.toggle_present()

    def toggle_present(self) -> None:
        """Enter or leave present mode, full screen."""
        self.presenting = not self.presenting
        self.page.reset_panel(self.presenting)
        if self.presenting:
            self._state_before = self.windowState()
        full = Qt.WindowState.WindowFullScreen
        self.setWindowState(full if self.presenting else self._state_before & ~full)
        self.refit()

    def set_theme(self, name: str) -> None:
        """Change the colours, and remember them."""
        self.theme = name
        preferences().setValue("theme", name)
        self.refit()

    def next_theme(self) -> None:
        """Go along the themes."""
        names = list(THEMES)
        self.set_theme(names[(names.index(self.theme) + 1) % len(names)])

    def change_zoom(self, by: int) -> None:
        """Scale everything a step up or down; 0 goes back to normal."""
        wanted = min(ZOOMS[-1], max(ZOOMS[0], self.zoom + by)) if by else 0
        if by > 0 and self._scale(wanted) == self._scale(self.zoom):
            self.notice.say("That is as large as this window has room for.")
            return
        self.zoom = wanted
        preferences().setValue("zoom", wanted)
        self.refit()

    def _scale(self, zoom: int) -> float:
        return fitting_scale(self.width(), self.height(), 1.1**zoom, self.presenting)

    def refit(self) -> None:
        """Bring the look into line with the window's size, the mode and the user's choices."""
        wanted = THEMES[self.theme], self._scale(self.zoom), self.presenting
        if wanted != self._dressed:
            self._dressed = wanted
            look.update(*wanted)
            dress(self)
            rescale(self)
        roomy = self.width() >= look.px(1150) and self.height() >= look.px(740)
        self.menuBar().setVisible(not self.presenting)
        self.sidebar.setVisible(roomy and not self.presenting)
        self.sidebar.setFixedWidth(look.px(172))
        self.page.labs.setVisible(not roomy)
        self.page.arrange()
        self.notice.place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        local = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if local and local[0].lower().endswith(".toml"):
            self.guide.open_lesson(Path(local[0]))
        elif local:
            self.files.open(Path(local[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        if self.workspace.sessions:
            self.workspace.play(False)
        if self._editor:
            self._editor.keep()
        if self._homework:
            self._homework.keep()
        self.files.flush()
        unseen = self.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)  # nobody could answer
        if not (unseen or may_quit(self, self.unsaved())):
            event.ignore()
            return
        self._closed = True
        if self._editor:
            self._editor.release()
        self.put_guides_away()
        self.workspace.timer.stop()
        self.plugins.close()
        if self.experiments:
            self.experiments.shut_down()
        self.workspace.close()
        self.files.autosave.close()
        event.accept()
