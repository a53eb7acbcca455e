"""The window without a screen, for `twoclocks render`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication

from app.lessons.scenes import Lesson, Scene, tour
from app.opening import Opening
from app.storage.atomic import write_whole
from ui.page import pictures
from ui.shell.export import part_of
from ui.shell.start import application, open_channels
from ui.shell.window import Window


def render(
    opening: Opening,
    lesson: Lesson | None,
    path: Path,
    size: tuple[int, int],
    theme: str,
    present: bool,
    part: str,
    progress: Callable[[float], object],
) -> None:
    """Write a picture of a part of the window. The runs are already at the moment to be shown."""
    if sys.platform == "linux":  # elsewhere the native platform needs no screen, and has the fonts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    with open_channels() as channels:
        window = Window(channels)
        failures: list[BaseException] = []
        window.workspace.failed.connect(failures.append)
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        window.appearance.theme = theme
        window.appearance.zoom = 0
        window.appearance.presenting = present
        window.resize(*size)
        window.appearance.apply()
        if isinstance(opening.plan, Scene):
            window.lessons.player.start(lesson or tour(), opening)
        else:
            window.workspace.open(opening, playing=False)
        if part in ("chart", "insight"):
            window.page.insight_wanted = part == "insight"
        window.show()
        try:
            _settle(window, failures)
            _take_last_step_again(window, failures)
            if window.page.lesson:
                window.lessons.player.reveal(skip=False)
                _settle(window, failures)
            freeze_stages(window)
            _write(window, path, part, progress)
        finally:
            window.close()


def _settle(window: Window, failures: list[BaseException]) -> None:
    while not (window.workspace.settled or failures):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    if failures:
        raise failures[0]


def _take_last_step_again(window: Window, failures: list[BaseException]) -> None:
    """Redo the last step at the pace `hand`, as a record does not keep that step's arithmetic."""
    leader = window.workspace.leader
    if leader.pace == "hand" and leader.latest and leader.latest.steps:
        for act in (leader.step_back, leader.step):
            act()
            _settle(window, failures)
        window.page.stages[0].reveal_result()


def freeze_stages(window: Window) -> None:
    """Stop the timer at each stage's `still_time`, and bring the cards up to date."""
    window.workspace.timer.stop()
    for session, stage in zip(window.workspace.sessions, window.page.stages, strict=True):
        session.time = stage.still_time()
        session.age = 2.0
    for _ in range(2):  # the first pass sets the layout, which the caption needs
        window.page.chart.refresh()
        window.page.insight.refresh()
        QApplication.processEvents()


def _write(window: Window, path: Path, part: str, progress: Callable[[float], object]) -> None:
    widget = part_of(window.page, part)
    if path.suffix.lower() == ".gif":
        frames = []
        for share, frame in pictures.film(widget, window.workspace.sessions):
            frames.append(frame)
            progress(0.8 * share)
        pictures.write_gif(path, frames)
    else:
        write_whole(path, pictures.encode(widget, path.suffix))
    progress(1.0)
