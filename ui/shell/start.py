"""Starts Qt and the workers, and shows the window."""

import gc
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from app.catalog import ALGORITHMS
from app.catalog.labs import explanation, labs
from app.lessons.scenes import Lesson
from app.opening import Opening
from app.pool import cores
from ui.kit.formula import typeset
from ui.labs import stage_type
from ui.page.code_tab import colours
from ui.run.channel import REPLAY_NICENESS, SEARCH_NICENESS, Channel, Channels
from ui.shell.window import Window

MAX_WORKERS = 3  # with more, the application would use over half a gigabyte of memory
SWITCH_INTERVAL = 0.0002  # the longest that another Python thread can block the window, in seconds


def application() -> QApplication:
    """The `QApplication`, which is made if there is none yet."""
    found = QApplication.instance()
    app = found if isinstance(found, QApplication) else QApplication(["twoclocks"])
    app.setApplicationName("Two Clocks")
    app.setDesktopFileName("twoclocks")
    app.setStyle("Fusion")
    sys.setswitchinterval(SWITCH_INTERVAL)
    return app


@contextmanager
def open_channels() -> Iterator[Channels]:
    """The window's workers. Two cores are left for the window and the replays."""
    workers = max(1, min(MAX_WORKERS, cores() - 2))
    with closing(Channel(REPLAY_NICENESS)) as replay, closing(Channel(SEARCH_NICENESS)) as search:
        yield Channels(search, replay, workers)


def show_window(opening: Opening | None, lesson: Lesson | None = None) -> int:
    app = application()
    with open_channels() as channels:
        window = Window(channels)
        sys.excepthook = lambda _, error, __: window.report(error)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: QTimer.singleShot(0, app.closeAllWindows))
        if sys.platform == "darwin":
            _open_files_from_finder(app, window)
        room = window.screen().availableGeometry()
        window.resize(min(room.width(), 1920), min(room.height(), 1080))
        window.appearance.apply()
        window.showMaximized()
        _let_it_paint(window)
        window.begin(opening, lesson)
        QTimer.singleShot(100, channels.replay.warm)  # any sooner would slow the first paint
        QTimer.singleShot(2000, preload)
        gc.freeze()  # long-lived objects, which the garbage collector need not scan again
        gc.enable()
        return app.exec()


def _let_it_paint(window: Window) -> None:
    """Show the empty window before building the lab in it. The user's input waits meanwhile."""
    deadline, painted = time.monotonic() + 0.3, False
    while not painted and time.monotonic() < deadline:
        painted = window.windowHandle().isExposed()
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


def _open_files_from_finder(app: QApplication, window: Window) -> None:
    class Opener(QObject):
        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            if isinstance(event, QFileOpenEvent):
                window.files.open(Path(event.file()))
            return False

    app.installEventFilter(Opener(app))


def preload() -> threading.Thread:
    """Import the stages on timers, and typeset formulas in a thread, so first clicks are quick."""
    for turn, lab in enumerate(labs().values()):
        QTimer.singleShot(300 * turn, partial(stage_type, lab.stage))
    thread = threading.Thread(target=_load_text, args=(list(ALGORITHMS),))
    thread.start()
    return thread


def _load_text(algorithms: list[str]) -> None:
    list(colours(""))
    for line in (line for name in algorithms for line in explanation(name).rule):
        if threading.main_thread().is_alive():
            typeset(line)
            time.sleep(0.05)  # leave most of the time to the stage
    gc.freeze()  # long-lived objects, which the garbage collector need not scan again
