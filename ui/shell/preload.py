"""Loads, a little at a time, what a first click would otherwise have to wait for."""

import gc
import threading
import time
from functools import partial

from PySide6.QtCore import QTimer

from app.catalog import ALGORITHMS
from app.catalog.labs import explanation, labs
from ui.kit.formula import typeset
from ui.labs import stage_type
from ui.page.code_tab import colours


def preload() -> threading.Thread:
    """Import the stages between frames, as they need Qt's thread, and typeset in another thread."""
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
    gc.freeze()  # these objects last, so the garbage collector need not scan them mid-frame
