"""The real window, for benchmarks to drive."""

import os
import tempfile
import time
from contextlib import contextmanager

import psutil
from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from ui.shell.start import application, open_channels
from ui.shell.window import Window


@contextmanager
def real_window(width=1920, height=1080, present=False):
    """A window with its own workers and its own home folder."""
    before = dict(os.environ)
    application()
    with tempfile.TemporaryDirectory() as home, open_channels() as channels:
        os.environ["TWOCLOCKS_HOME"] = home
        window = Window(channels)
        window.appearance.presenting = present
        window.resize(width, height)
        window.appearance.apply()
        try:
            yield window
        finally:
            window.close()
            window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            os.environ.clear()
            os.environ.update(before)


def pass_time(seconds):
    """Let the window run."""
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def until(condition, patience=120):
    """Let the window run until something is true, and say whether it came to be."""
    deadline = time.monotonic() + patience
    while not condition() and time.monotonic() < deadline:
        pass_time(0.005)
    return bool(condition())


def megabytes(process=None):
    """The resident memory of a process and its workers, shared pages counted in each."""
    process = process or psutil.Process()
    return sum(each.memory_info().rss for each in (process, *process.children(True))) / 1e6
