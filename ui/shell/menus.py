"""Every command of the window, with its key. The menus and the key sheet both come from here."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from app import VERSION
from app.catalog.labs import labs, presets
from app.lessons.scenes import tour
from app.student_code import KINDS
from ui.kit.theme import THEMES
from ui.kit.widgets import menu_text
from ui.lessons.asking import ask_for_lesson
from ui.run.workspace import SPEEDS
from ui.shell.keys import KeySheet

if TYPE_CHECKING:
    from ui.shell.window import Window

PAGE_KEYS = {"experiments": ("Ctrl+Shift+E",)}


class Menus:
    """Actions belong to the window too, so their keys work while the menu bar is hidden."""

    def __init__(self, window: "Window") -> None:
        self.window = window
        self.keys: dict[str, list[tuple[str, str]]] = {}
        self.actions: dict[str, QAction] = {}
        self.lab_actions: list[QAction] = []
        """Those that make sense only while the lab is showing."""
        self.menus: dict[str, QMenu] = {}
        self._file()
        self._run()
        self._go()
        self._view()
        self._lesson()
        self._own_code()
        self._help()

    def add(
        self, menu: QMenu, words: str, action: Callable[[], object], *keys: str, lab: bool = False
    ) -> None:
        """Add an item, with its keys if it has any."""
        self.actions[words] = item = menu.addAction(menu_text(words))
        item.triggered.connect(lambda: action())
        if lab:
            self.lab_actions.append(item)
        if keys:
            item.setShortcuts([QKeySequence(key) for key in keys])
            self.window.addAction(item)
            shown = item.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            group = self.keys.setdefault(menu.title().replace("&", ""), [])
            group.append((shown, words.rstrip("…")))

    def menu(self, title: str) -> QMenu:
        """A new menu of the bar."""
        self.menus[title.replace("&", "")] = made = self.window.menuBar().addMenu(title)
        return made

    def _file(self) -> None:
        menu, files, export = self.menu("&File"), self.window.files, self.window.export
        self.add(menu, "Open…", files.choose_and_open, "Ctrl+O")
        for title, fill in (
            ("Open recent", files.fill_recent),
            ("Earlier runs", files.fill_earlier),
        ):
            self.menus[title] = listing = menu.addMenu(title)
            listing.aboutToShow.connect(partial(fill, listing))
        self.add(menu, "Save", files.save, "Ctrl+S", lab=True)
        self.add(menu, "Save as…", files.save_as, "Ctrl+Shift+S", lab=True)
        menu.addSeparator()
        self.add(menu, "Export the history as CSV…", export.history, "Ctrl+E", lab=True)
        self.add(menu, "Export the episode as a GIF…", export.gif, "Ctrl+G", lab=True)
        for part in ("stage", "chart", "insight"):
            inner = menu.addMenu(f"Export the {part}")
            for suffix in (".png", ".svg"):
                words = f"{part.capitalize()} as {suffix[1:].upper()}…"
                self.add(inner, words, partial(export.picture, part, suffix), lab=True)
            self.add(inner, f"Copy the {part}", partial(export.copy, part), lab=True)
        menu.addSeparator()
        self.add(menu, "Add a desktop launcher", self._install_shortcut)
        self.add(menu, "Quit", self.window.close, "Ctrl+Q")

    def _run(self) -> None:
        menu, workspace, page = self.menu("&Run"), self.window.workspace, self.window.page
        add = partial(self.add, menu, lab=True)
        add("Play or pause", lambda: workspace.play(not workspace.leader.playing), "Space")
        add("Step", workspace.step, "S")
        add("Step back", workspace.step_back, "B")
        add("Restart", workspace.restart, "R")
        add("Restart with a new seed", workspace.reseed, "D")
        add("Reset all settings", workspace.reset_settings, "Shift+R")
        menu.addSeparator()
        add("Faster", partial(self._change_speed, 1), "+", "=")
        add("Slower", partial(self._change_speed, -1), "-")
        add("Next pace", self._next_pace, "P")
        menu.addSeparator()
        add("Race, or end the race", page.choose_rival, "V")

    def _go(self) -> None:
        menu, window = self.menu("&Go"), self.window
        self.add(menu, "Next algorithm", partial(window.page.next_algorithm, 1), "]", lab=True)
        self.add(menu, "Previous algorithm", partial(window.page.next_algorithm, -1), "[", lab=True)
        self.add(menu, "Next lab", partial(window.next_lab, 1), "Ctrl+Down")
        self.add(menu, "Previous lab", partial(window.next_lab, -1), "Ctrl+Up")
        menu.addSeparator()
        for name, lab in labs().items():
            inner = menu.addMenu(menu_text(lab.title))
            self.add(inner, f"{lab.title} lab", partial(window.go, name))
            inner.aboutToShow.connect(partial(self._fill_presets, inner, name))
        for name, title in window.PAGES.items():
            self.add(menu, title, partial(window.go, name), *PAGE_KEYS.get(name, ()))

    def _fill_presets(self, menu: QMenu, world: str) -> None:
        if len(menu.actions()) == 1:
            menu.addSeparator()
            for name, preset in presets().items():
                if preset.world == world:
                    self.add(menu, preset.title, partial(self.window.open_preset, name))

    def _view(self) -> None:
        menu, window, page = self.menu("&View"), self.window, self.window.page
        self.add(menu, "Present mode", window.toggle_present, "F11", "F5")
        self.add(menu, "Close or leave", window.escape, "Esc")
        self.add(menu, "Next chart", partial(page.next_card, False), "C", lab=True)
        self.add(menu, "Next insight", partial(page.next_card, True), "I", lab=True)
        for index, title in enumerate(("Settings", "Tools", "Explain", "Code")):
            self.add(
                menu, f"{title} tab", partial(page.show_tab, index), f"Ctrl+{index + 1}", lab=True
            )
        menu.addSeparator()
        self.add(menu, "Next theme", window.next_theme, "T")
        for name, theme in THEMES.items():
            self.add(menu, f"{theme.title} theme", partial(window.set_theme, name))
        menu.addSeparator()
        self.add(menu, "Larger", partial(window.change_zoom, 1), "Ctrl++", "Ctrl+=")
        self.add(menu, "Smaller", partial(window.change_zoom, -1), "Ctrl+-")
        self.add(menu, "Normal size", partial(window.change_zoom, 0), "Ctrl+0")

    def _lesson(self) -> None:
        menu, window = self.menu("&Lesson"), self.window
        self.add(menu, "The lecture tour", self._tour)
        self.add(menu, "Open a lesson…", self._open_lesson, "Ctrl+Shift+O")
        menu.addSeparator()
        self.add(
            menu, "Add this lab as a scene", lambda: window.editor.add_lab(), "Ctrl+K", lab=True
        )
        self.add(menu, "Edit the lesson", lambda: window.editor.bring_up(), "Ctrl+Shift+K")
        self.add(menu, "Save the lesson", lambda: window.editor.save())

    def _tour(self) -> None:
        guide = self.window.guide
        guide.resume() if guide.lesson is tour() else guide.start(tour())

    def _open_lesson(self) -> None:
        if path := ask_for_lesson(self.window):
            self.window.guide.open_lesson(path)

    def _own_code(self) -> None:
        menu, plugins = self.menu("&Your code"), self.window.plugins
        for kind, title in KINDS.items():
            self.add(menu, f"New {title.lower()}…", partial(plugins.new, kind))
        menu.addSeparator()
        self.add(menu, "Load a Python file…", plugins.choose, "Ctrl+L")
        self.add(menu, "Reload it", plugins.reload, "Ctrl+R")
        self.add(menu, "Stop it", plugins.stop, "Ctrl+.", lab=True)

    def _help(self) -> None:
        menu = self.menu("&Help")
        self.add(menu, "These keys", self._show_keys, "?", "F1")
        self.keys["Help"] += [("Tab", "Next control"), ("Enter", "Press the focused control")]
        self.add(menu, "About Two Clocks", self._about)

    def _show_keys(self) -> None:
        stage = [(name, key.help) for name, key in self.window.stage_keys().items()]
        own = {"This lab": _merged(stage)} if stage else {}
        KeySheet(self.window, own | self.keys).open()

    def _about(self) -> None:
        words = (
            f"Two Clocks {VERSION}\n\nEvolution across generations, and learning within a lifetime."
        )
        box = QMessageBox(QMessageBox.Icon.NoIcon, "About Two Clocks", words, parent=self.window)
        box.finished.connect(box.deleteLater)
        box.open()

    def _change_speed(self, by: int) -> None:
        workspace = self.window.workspace
        workspace.set_speed(
            SPEEDS[min(len(SPEEDS) - 1, max(0, SPEEDS.index(workspace.speed) + by))]
        )

    def _next_pace(self) -> None:
        workspace, paces = self.window.workspace, list(self.window.page.transport.paces())
        workspace.set_pace(paces[(paces.index(workspace.leader.pace) + 1) % len(paces)])

    def _install_shortcut(self) -> None:
        from algorithms.api import InputError
        from app.cli.launcher import install_shortcut

        try:
            self.window.notice.say(f"Added a launcher: {install_shortcut()}")
        except InputError as error:
            self.window.notice.say(str(error))


def _merged(keys: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Keys with the same words share a line."""
    lines: dict[str, list[str]] = {}
    for key, words in keys:
        lines.setdefault(words, []).append(key)
    return [
        (f"{k[0]} to {k[-1]}" if len(k) > 4 else ", ".join(k), words) for words, k in lines.items()
    ]
