"""Works the real window with seeded random actions, and reports any error, hang or leak."""

import faulthandler
import multiprocessing
import random
import sys
import traceback
from collections import deque
from unittest.mock import patch

from PySide6.QtCore import QPoint, Qt, qInstallMessageHandler
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QSlider,
)
from shiboken6 import isValid

from algorithms.api import InputError
from app.catalog import labs
from app.folders import home
from benchmarks.claims import Verdict
from benchmarks.windows import pass_time, real_window, until
from ui.kit.theme import look
from ui.shell.sidebar import PAGES

KEYS = (
    "Space S S B R D Shift+R + - P C I T ] [ Ctrl+Down Ctrl+Up F11 Esc Ctrl+1 Ctrl+2 Ctrl+3 Ctrl+4"
)
MORE_KEYS = "Ctrl+= Ctrl+- Ctrl+0 Tab ? PgDown PgDown PgUp"
TYPED = ("0", "1", "2", "7", "30", "0.5", "-1", "1e9", "", "nan", "0,5")
SIZES = ((1024, 768), (1280, 720), (1920, 1080), (640, 480), (900, 1000))
HANG = 120
"""Seconds that one action may take before the check ends, and prints where it stood."""
NOT_THE_PRODUCT = ("This plugin does not support",)


class Monkey:
    """Does what users do, in no sensible order. Each kind of act has a weight."""

    def __init__(self, window, rng):
        self.window, self.rng = window, rng
        self.file = home("monkey.twoclocks")
        self.acts = {
            self.key: 22,
            self.stage_key: 8,
            self.button: 12,
            self.slider: 12,
            self.choice: 8,
            self.typing: 3,
            self.canvas: 16,
            self.lab: 2,
            self.preset: 2,
            self.scene: 1,
            self.race: 1,
            self.resize: 1,
            self.save: 1,
            self.open: 1,
            self.wait: 6,
            self.edit_map: 1,
        }

    def act(self):
        (action,) = self.rng.choices(list(self.acts), list(self.acts.values()))
        done = f"{action.__name__} {action()}"
        pass_time(0)
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in self.window.findChildren(QDialog):
            dialog.close()
        self.window.activateWindow()
        return done

    def some(self, kind):
        found = [w for w in self.window.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.rng.choice(found) if found else None

    def press(self, name):
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(name))
        return name

    def drag(self, widget, moves):
        def place():
            return QPoint(*(self.rng.randrange(max(1, side)) for side in widget.size().toTuple()))

        name, left, at = widget.accessibleName(), Qt.MouseButton.LeftButton, QPoint()
        for part in ("move", "press", *["move"] * moves, "release"):
            if not isValid(widget):  # a run that was on its way has replaced it
                break
            if part == "move":
                QTest.mouseMove(widget, at := place())
            else:
                (QTest.mousePress if part == "press" else QTest.mouseRelease)(widget, left, pos=at)
        return name

    def key(self):
        return self.press(self.rng.choice(f"{KEYS} {MORE_KEYS}".split()))

    def stage_key(self):
        return self.press(self.rng.choice(list(self.window.stage_keys()) or ["S"]))

    def button(self):
        if found := self.some(QAbstractButton):
            name = found.accessibleName()
            found.click()
            return name
        return None

    def slider(self):
        return (found := self.some(QSlider)) and self.drag(found, self.rng.randrange(4))

    def choice(self):
        if (found := self.some(QComboBox)) and found.count():
            found.setCurrentIndex(self.rng.randrange(found.count()))
            name = f"{found.accessibleName()} {found.currentText()}"
            found.activated.emit(found.currentIndex())
            return name
        return None

    def typing(self):
        if found := self.some(QLineEdit):
            found.selectAll()
            QTest.keyClicks(found, words := self.rng.choice(TYPED))
            QTest.keyClick(found, Qt.Key.Key_Return)
            return f"{found.accessibleName()} {words}"
        return None

    def canvas(self):
        page = self.window.page
        found = self.rng.choice([*page.stages, *page.stages, page.insight.view])
        return found and found.isVisible() and self.drag(found, self.rng.choice((0, 0, 3)))

    def edit_map(self):
        name = self.rng.choice(("grid", "maze"))
        self.window.go(name)
        self.wait()
        if self.window.workspace.specs[0].world != name:
            return None  # a file opened earlier has only now arrived
        self.window.page.bring_forward("tools")
        tools = self.window.page.panel.tools.content.findChildren(QAbstractButton)
        self.rng.choice([tool for tool in tools if tool.isCheckable()]).click()
        for _ in range(3):
            self.drag(self.window.page.stages[0], self.rng.randrange(4))
        return name

    def lab(self):
        self.window.go(name := self.rng.choice([*labs.labs(), *PAGES]))
        return name

    def preset(self):
        self.window.workspace.open_preset(name := self.rng.choice(list(labs.presets())))
        return name

    def scene(self):
        player = self.window.lessons.player
        player.start(player.lesson, self.rng.randrange(len(player.lesson.scenes)))
        return player.scene.name

    def race(self):
        name = self.rng.choice(self.window.workspace.leader.lab.offered())
        self.window.workspace.race(name)
        return name

    def resize(self):
        self.window.resize(*(size := self.rng.choice(SIZES)))
        return size, look.scale

    def save(self):
        self.window.files.save_to(self.file)

    def open(self):
        self.window.files.open(self.file)

    def wait(self):
        until(lambda: self.window.workspace.leader.replay, patience=0.5)


def check_monkey(scale, seed):
    count, faults, recent = round(20_000 * scale), {}, deque(maxlen=8)

    def note(words):
        if words not in faults and not words.startswith(NOT_THE_PRODUCT):
            faults[words] = True
            print(f"--- after {' | '.join(recent)}\n{words}", flush=True)

    def failed(error):
        if not isinstance(error, InputError):
            note("".join(traceback.format_exception(error, limit=-5)))

    qInstallMessageHandler(lambda _, __, words: note(words))
    no_file = patch.multiple(
        QFileDialog,
        exec=lambda _: 0,
        getOpenFileName=lambda *_, **__: ("", ""),
        getSaveFileName=lambda *_, **__: ("", ""),
        getExistingDirectory=lambda *_, **__: "",
    )
    with (
        no_file,
        patch.object(sys, "excepthook", lambda _, e, __: failed(e)),
        real_window(1280, 720) as window,
    ):
        window.workspace.failed.connect(failed)
        window.begin(None)
        window.show()
        monkey = Monkey(window, random.Random(seed))
        for _ in range(count):
            faulthandler.dump_traceback_later(HANG, exit=True)
            try:
                recent.append(f"{monkey.act()} ({window.windowTitle().partition(' – ')[0]})")
            except Exception as error:
                failed(error)
        window.workspace.open_preset("ga-listing")
        if not until(lambda: window.workspace.leader.replay, patience=60):
            note("The window no longer starts a run.")
    faulthandler.cancel_dump_traceback_later()
    qInstallMessageHandler(None)
    if multiprocessing.active_children():
        note("A process was left behind.")
    yield Verdict(
        "no error, hang, warning or leak", f"{len(faults)} in {count:,} actions", not faults
    )
