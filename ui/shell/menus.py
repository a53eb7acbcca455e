"""Every command of the window, with its key. The menus and the key sheet both come from here."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from app import VERSION
from app.catalog.labs import labs, presets
from app.student_code import KINDS
from ui.kit.theme import THEMES
from ui.kit.widgets import menu_text
from ui.labs.stage import Key
from ui.lessons.modes import LessonModes
from ui.page.cycling import cycle
from ui.page.lab_page import LabPage
from ui.page.side_panel import TABS
from ui.run.workspace import SPEEDS
from ui.shell.appearance import Appearance
from ui.shell.export import Export
from ui.shell.files import Files
from ui.shell.keys import KeyLines, KeySheet
from ui.shell.plugins import Plugins
from ui.shell.sidebar import PAGES

PAGE_KEYS = {"experiments": ["Ctrl+Shift+E"]}
MOTTO = "Evolution across generations, and learning within a lifetime."


class Menus:
    """Actions are added to the window too, so their keys work while the menu bar is hidden."""

    def __init__(self, window: QMainWindow, page: LabPage) -> None:
        self._window, self._page = window, page
        self._workspace = page.workspace
        self.actions: dict[str, QAction] = {}
        self.lab_actions: list[QAction] = []  # enabled only while the lab page is in front
        self._keys: dict[str, KeyLines] = {}

    def add_file_menu(self, files: Files, export: Export) -> None:
        menu = self._window.menuBar().addMenu("&File")
        self._add(menu, "Open…", files.choose_and_open, "Ctrl+O")
        self.recent = menu.addMenu("Open recent")
        self.recent.aboutToShow.connect(partial(files.fill_recent, self.recent))
        earlier = menu.addMenu("Earlier runs")
        earlier.aboutToShow.connect(partial(files.fill_earlier, earlier))
        self._add(menu, "Save", files.save, "Ctrl+S", lab=True)
        self._add(menu, "Save as…", files.save_as, "Ctrl+Shift+S", lab=True)
        menu.addSeparator()
        self._add(menu, "Export the history as CSV…", export.history, "Ctrl+E", lab=True)
        self._add(menu, "Export the episode as a GIF…", export.gif, "Ctrl+G", lab=True)
        for part in ("stage", "chart", "insight"):
            inner = menu.addMenu(f"Export the {part}")
            for suffix in (".png", ".svg"):
                words = f"{part.capitalize()} as {suffix[1:].upper()}…"
                self._add(inner, words, partial(export.picture, part, suffix), lab=True)
            self._add(inner, f"Copy the {part}", partial(export.copy, part), lab=True)
        menu.addSeparator()
        self._add(menu, "Add a desktop launcher", self._install_shortcut)
        self._add(menu, "Quit", self._window.close, "Ctrl+Q")

    def add_run_menu(self) -> None:
        menu, workspace = self._window.menuBar().addMenu("&Run"), self._workspace
        add = partial(self._add, menu, lab=True)
        add("Play or pause", workspace.toggle_play, "Space")
        add("Step", workspace.step, "S")
        add("Step back", lambda: workspace.leader.step_back(), "B")
        add("Restart", workspace.restart, "R")
        add("Restart with a new seed", workspace.reseed, "D")
        add("Reset all settings", workspace.reset_settings, "Shift+R")
        menu.addSeparator()
        add("Faster", partial(self._change_speed, 1), "+", "=")
        add("Slower", partial(self._change_speed, -1), "-")
        add("Next pace", self._next_pace, "P")
        menu.addSeparator()
        add("Race, or end the race", self._page.choose_rival, "V")

    def add_go_menu(self, go: Callable[[str], None]) -> None:
        menu = self._window.menuBar().addMenu("&Go")
        add = partial(self._add, menu)
        add("Next algorithm", partial(self._page.next_algorithm, 1), "]", lab=True)
        add("Previous algorithm", partial(self._page.next_algorithm, -1), "[", lab=True)
        add("Next lab", lambda: go(self._neighbouring_lab(1)), "Ctrl+Down")
        add("Previous lab", lambda: go(self._neighbouring_lab(-1)), "Ctrl+Up")
        menu.addSeparator()
        for name, lab in labs().items():
            inner = menu.addMenu(menu_text(lab.title))
            self._add(inner, f"{lab.title} lab", partial(go, name))
            inner.aboutToShow.connect(partial(self._fill_presets, inner, name))
        for name, title in PAGES.items():
            add(title, partial(go, name), *PAGE_KEYS.get(name, ()))

    def add_view_menu(self, appearance: Appearance, escape: Callable[[], None]) -> None:
        menu, page = self._window.menuBar().addMenu("&View"), self._page
        add = partial(self._add, menu)
        add("Present mode", appearance.toggle_present, "F11", "F5")
        add("Close or leave", escape, "Esc")
        add("Next chart", partial(page.next_card, insight=False), "C", lab=True)
        add("Next insight", partial(page.next_card, insight=True), "I", lab=True)
        for index, title in enumerate(TABS):
            add(f"{title} tab", partial(page.show_tab, index), f"Ctrl+{index + 1}", lab=True)
        menu.addSeparator()
        add("Next theme", appearance.next_theme, "T")
        for name, theme in THEMES.items():
            add(f"{theme.title} theme", partial(appearance.set_theme, name))
        menu.addSeparator()
        add("Larger", partial(appearance.change_zoom, 1), "Ctrl++", "Ctrl+=")
        add("Smaller", partial(appearance.change_zoom, -1), "Ctrl+-")
        add("Normal size", partial(appearance.change_zoom, 0), "Ctrl+0")

    def add_lesson_menu(self, lessons: LessonModes) -> None:
        menu = self._window.menuBar().addMenu("&Lesson")
        add = partial(self._add, menu)
        add("The lecture tour", lambda: lessons.player.resume_tour())
        add("Open a lesson…", lambda: lessons.player.choose_lesson(), "Ctrl+Shift+O")
        menu.addSeparator()
        add("Add this lab as a scene", lambda: lessons.editor.add_lab(), "Ctrl+K", lab=True)
        add("Edit the lesson", lambda: lessons.editor.bring_up(), "Ctrl+Shift+K")
        add("Save the lesson", lambda: lessons.editor.save())

    def add_code_menu(self, plugins: Plugins) -> None:
        menu = self._window.menuBar().addMenu("&Your code")
        for kind, title in KINDS.items():
            self._add(menu, f"New {title.lower()}…", partial(plugins.new, kind))
        menu.addSeparator()
        self._add(menu, "Load a Python file…", plugins.choose, "Ctrl+L")
        self._add(menu, "Reload it", plugins.reload, "Ctrl+R")
        self._add(menu, "Stop it", plugins.stop, "Ctrl+.", lab=True)

    def add_help_menu(self, stage_keys: Callable[[], Mapping[str, Key]]) -> None:
        def show_keys() -> None:
            KeySheet(self._window, stage_keys(), self._keys).open()

        menu = self._window.menuBar().addMenu("&Help")
        self._add(menu, "These keys", show_keys, "?", "F1")
        self._keys["Help"] += [("Tab", "Next control"), ("Enter", "Press the focused control")]
        self._add(menu, "About Two Clocks", self._about)

    def _add(
        self, menu: QMenu, words: str, action: Callable[[], object], *keys: str, lab: bool = False
    ) -> None:
        self.actions[words] = item = menu.addAction(menu_text(words))
        item.triggered.connect(lambda: action())
        if lab:
            self.lab_actions.append(item)
        if keys:
            item.setShortcuts([QKeySequence(key) for key in keys])
            self._window.addAction(item)
            shown = item.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            group = self._keys.setdefault(menu.title().replace("&", ""), [])
            group.append((shown, words.rstrip("…")))

    def _fill_presets(self, menu: QMenu, world: str) -> None:
        if len(menu.actions()) == 1:
            menu.addSeparator()
            for name, preset in presets().items():
                if preset.world == world:
                    self._add(menu, preset.title, partial(self._workspace.open_preset, name))

    def _neighbouring_lab(self, by: int) -> str:
        world = self._workspace.specs[0].world
        return cycle(dict.fromkeys([*labs(), world]), world, by)

    def _change_speed(self, by: int) -> None:
        place = SPEEDS.index(self._workspace.speed) + by
        if 0 <= place < len(SPEEDS):
            self._workspace.set_speed(SPEEDS[place])

    def _next_pace(self) -> None:
        leader = self._workspace.leader
        self._workspace.set_pace(cycle(leader.paces(), leader.pace))

    def _about(self) -> None:
        words = f"Two Clocks {VERSION}\n\n{MOTTO}"
        box = QMessageBox(QMessageBox.Icon.NoIcon, "About Two Clocks", words, parent=self._window)
        box.finished.connect(box.deleteLater)
        box.open()

    def _install_shortcut(self) -> None:
        from app.launcher import install_shortcut

        with self._workspace.reporting():
            self._workspace.said.emit(f"Added a launcher: {install_shortcut()}")
