"""The window, which makes the pages and the menus and connects them."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from algorithms.api import InputError
from app.catalog.labs import labs
from app.lessons.scenes import Lesson, Scene, tour
from app.opening import Opening, fresh
from app.pool.worker import WorkerDied
from app.storage import autosaves
from app.student_code import PluginError
from resources import FOLDER
from ui.kit.layouts import Column, Row, holding
from ui.kit.notice import Notice
from ui.kit.preferences import preferences
from ui.kit.theme import look
from ui.kit.unsaved import Unsaved, UnsavedLine, may_quit
from ui.labs.stage import Key
from ui.lessons.modes import LessonModes
from ui.page.lab_page import LabPage, PageStack
from ui.page.stall_line import StallLine
from ui.run.channel import Channels
from ui.run.workspace import Workspace
from ui.shell.appearance import Appearance
from ui.shell.errors import ErrorReporter
from ui.shell.export import Export
from ui.shell.files import Files
from ui.shell.keys import KeyRouter
from ui.shell.menus import Menus
from ui.shell.plugins import Plugins
from ui.shell.sidebar import PAGES, Sidebar

if TYPE_CHECKING:
    from ui.experiments.page import ExperimentsPage


class Window(QMainWindow):
    """No part of the UI imports the window: each is given the objects and callbacks it needs."""

    def __init__(self, channels: Channels) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(FOLDER / "icons" / "twoclocks.png")))
        self.setAcceptDrops(True)
        self.setMinimumSize(640, 480)
        self._closed = False
        self.workspace = Workspace(channels, self)
        self.page = LabPage(self.workspace, PAGES)
        self.pages = PageStack(self.page)
        self.sidebar = Sidebar(self.go)
        self.unsaved_line = UnsavedLine(self.unsaved)
        column = Column(self.unsaved_line, (self.pages, 1), gap=0)
        self.setCentralWidget(holding(Row(self.sidebar, (column, 1), gap=0)))
        self.notice = Notice(self)
        self.appearance = Appearance(self, self.notice)
        self.errors = ErrorReporter(self)
        self.files = Files(self.workspace, self)
        self.export = Export(self.page, self.files)
        self.lessons = LessonModes(self.pages, self.notice, self.unsaved_line.refresh)
        self.experiments: ExperimentsPage | None = None  # made when first needed
        self.stall = StallLine(self.page)
        self.plugins = Plugins(self.workspace, self, self.notice)
        self.menus = Menus(self, self.page)
        self.menus.add_file_menu(self.files, self.export)
        self.menus.add_run_menu()
        self.menus.add_go_menu(self.go)
        self.menus.add_view_menu(self.appearance, self.escape)
        self.menus.add_lesson_menu(self.lessons)
        self.menus.add_code_menu(self.plugins)
        self.menus.add_help_menu(self.stage_keys)
        KeyRouter(self, self.stage_keys)
        self.appearance.applied.connect(self._arrange)
        self.appearance.present_toggled.connect(self.page.reset_panel)
        self.files.changed.connect(self.unsaved_line.refresh)
        self.plugins.loaded.connect(self._list_labs)
        self.page.labs.chosen.connect(self.go)
        self.page.transport.present_wanted.connect(self.appearance.toggle_present)
        self.pages.shown.connect(self._page_shown)
        self.workspace.opened.connect(self.pages.show_lab)
        self.workspace.said.connect(self.notice.say)
        self.workspace.failed.connect(self.report)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()

    def begin(self, opening: Opening | None, lesson: Lesson | None = None) -> None:
        """Open a run, or else the first lab, and offer to restore a run lost in a crash."""
        if opening and isinstance(opening.plan, Scene):
            self.lessons.player.start(lesson or tour(), opening)
        elif opening:
            self.workspace.open(opening, playing=opening.path is None)
        else:
            self.workspace.switch_lab(next(iter(labs())))
        if path := self.files.autosave.crashed_run():
            run = autosaves.describe(path)
            words = f"Two Clocks did not close properly. It kept your run: {run}."
            self.notice.offer(words, "Restore", partial(self.files.open, path))
        elif not opening and not preferences().contains("welcomed"):
            preferences().setValue("welcomed", True)
            words = "New here? The lecture tour goes through the whole course, a scene at a time."
            self.notice.offer(words, "Start the tour", partial(self.go, "tour"), seconds=20)

    def go(self, name: str) -> None:
        """Show a lab, or one of `PAGES`."""
        if name == "tour":
            self.lessons.player.resume()
        elif name == "challenges":
            self.lessons.challenges.resume()
        elif name == "experiments":
            self.lessons.leave()
            self._show_experiments()
        else:
            self.lessons.leave()
            self.workspace.switch_lab(name)
            self.pages.show_lab()

    def unsaved(self) -> list[Unsaved]:
        """The work that could not be written to any safe place. Lessons and answers come first."""
        owners = self.lessons, self.experiments, self.files
        return [work for owner in owners if owner for work in owner.unsaved()]

    def stage_keys(self) -> Mapping[str, Key]:
        """The keys of the stage and the scene that are showing."""
        if self.pages.lab_in_front and self.page.stages:
            return {**self.page.stages[0].shortcuts(), **self.lessons.keys()}
        return {}

    def report(self, error: BaseException) -> None:
        """Show an error to the user, in the way that suits its type."""
        if isinstance(error, PluginError):
            self.plugins.offer_reload(str(error))
        elif isinstance(error, InputError):
            self.notice.say(str(error))
        elif isinstance(error, WorkerDied):
            self.notice.say("A worker process ended twice running. Your run is kept: press Play.")
        else:
            self.errors.report(error)

    def escape(self) -> None:
        """Close the first that is showing: blank screen, notice, spotlight, panel, present mode."""
        if self.lessons.unblank():
            return
        spotlit = [session for session in self.workspace.sessions if session.label]
        if self.notice.isVisible():
            self.notice.hide()
        elif spotlit:
            spotlit[0].spotlight(None)
        elif self.page.panel_wanted:
            self.page.toggle_panel()
        elif self.appearance.presenting:
            self.appearance.toggle_present()

    def _page_shown(self, name: str, title: str, notices_over: QWidget | None) -> None:
        self.notice.keep_over(notices_over)
        self.sidebar.select(name)
        # Qt treats [*] as a placeholder, so escape it.
        self.setWindowTitle(f"{title} – Two Clocks".replace("[*]", "[*][*]"))
        for action in self.menus.lab_actions:
            action.setEnabled(self.pages.lab_in_front)

    def _list_labs(self) -> None:
        self.sidebar.fill()
        self.page.labs.offer({})
        self.pages.show_lab()
        if self.experiments:
            try:
                self.experiments.form.refresh()
            except InputError:  # the form's world was a plug-in that is now an algorithm
                self.experiments.form.show_world(self.workspace.specs[0].world)

    def _show_experiments(self) -> None:
        if self.experiments is None:
            from ui.experiments.page import ExperimentsPage

            self.experiments = page = ExperimentsPage()
            page.watch.connect(lambda spec: self.workspace.open(fresh([spec])))
            page.left.connect(self.lessons.back_to_lab)
            page.changed.connect(self.unsaved_line.refresh)
            page.said.connect(self.notice.say)
            page.failed.connect(self.workspace.failed)
            self.pages.addWidget(page)
        self.workspace.play(False)
        if self.pages.currentWidget() is not self.experiments:
            self.experiments.start_from(self.workspace.specs[0])
        self.pages.show_page(self.experiments, "experiments", "Experiments", self.experiments.stack)

    def _arrange(self) -> None:
        roomy = self.width() >= look.px(1150) and self.height() >= look.px(740)
        self.menuBar().setVisible(not self.appearance.presenting)
        self.sidebar.setVisible(roomy and not self.appearance.presenting)
        self.sidebar.setFixedWidth(look.px(172))
        self.page.labs.setVisible(not roomy)
        self.page.arrange()
        self.notice.place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.appearance.apply()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        local = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if local and local[0].lower().endswith(".toml"):
            self.lessons.player.open_lesson(Path(local[0]))
        elif local:
            self.files.open(Path(local[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        if self.workspace.sessions:
            self.workspace.play(False)
        self.lessons.save_work()
        self.files.flush()
        # There is no user to answer a question in a hidden window.
        unseen = self.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        if not (unseen or may_quit(self, self.unsaved())):
            event.ignore()
            return
        self._closed = True
        self.lessons.close()
        self.workspace.timer.stop()
        self.plugins.close()
        if self.experiments:
            self.experiments.shut_down()
        self.workspace.close()
        self.files.autosave.close()
