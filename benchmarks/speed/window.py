"""The window: frames, first paint, memory, answers to clicks, scenes and files.

Run it on a screen, or under `xvfb-run -s '-screen 0 1920x1080x24'`.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QObject

from app import storage
from app.catalog import labs
from app.lessons.scenes import tour
from app.opening import fresh, from_preset
from app.run import Budget, Run
from app.run.record import Record
from app.spec import make_spec
from benchmarks.speed import Figure
from benchmarks.speed.sizes import SEED, longest_wait, wait_figure, warm
from benchmarks.windows import megabytes, pass_time, real_window, until

FIRST_PAINT = """
import os, sys, time
import app.main, ui.run.canvas
def painted(*_):
    print(time.time(), flush=True)
    os._exit(0)
ui.run.canvas.Canvas.paintEvent = painted
app.main.main()
"""


class Paints(QObject):
    """When a stage was painted, and when the window's timer ticked."""

    def __init__(self, window):
        super().__init__(window)
        self.times, self.replays, self.ticks = [], [], []
        window.page.stages[0].installEventFilter(self)
        window.workspace.timer.timeout.connect(self.tick)

    def tick(self):
        self.ticks.append(time.perf_counter())

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            handle = watched.run
            self.times.append(time.perf_counter())
            self.replays.append(
                id(handle.replay) if handle.time < handle.replay.duration else np.nan
            )
        return False


def _play(window, opening, seconds):
    window.workspace.open(opening)
    window.show()
    until(lambda: all(session.replay for session in window.workspace.sessions))
    pass_time(0.5)
    paints = Paints(window)
    pass_time(seconds)
    window.workspace.timer.timeout.disconnect(paints.tick)
    return paints


def _rate(name, paints):
    gaps = np.diff(paints.times)[np.diff(paints.replays) == 0]  # between replays it stands still
    rate, worst = 1 / gaps.mean(), 1000 * np.percentile(gaps, 99)
    measured = f"{rate:.1f} frames a second, 99th percentile {worst:.0f} ms"
    measured += f", longest {1000 * gaps.max():.0f} ms"
    return Figure(name, measured, "60; 33 ms", rate >= 60 and worst < 33)


def measure_frames():
    with real_window() as window:
        opening = fresh([make_spec("walker", "ga", 0, {"algorithm.population": 64})])
        yield _rate("64 walkers at 1920x1080", _play(window, opening, 8))
    for name in ("walker-two-clocks", "maze-deception"):
        with real_window(present=True) as window:
            yield _rate(f"present mode, race {name}", _play(window, from_preset(name), 8))


def measure_labs():
    """Every pairing at its defaults. A lab's figure is that of its slowest."""
    with real_window() as window:
        for world, lab in labs.labs().items():
            frames = {}
            for algorithm in lab.offered():
                opening = fresh([make_spec(world, algorithm, SEED)], "live")
                ticks = np.diff(_play(window, opening, 3).ticks)
                frames[algorithm] = 1000 * np.percentile(ticks, 99)
            slowest = max(frames, key=frames.get)
            measured = f"{min(frames.values()):.0f} to {frames[slowest]:.0f} ms ({slowest})"
            yield Figure(f"{world}, 99th-percentile frame", measured, "33 ms", frames[slowest] < 33)


def measure_first_paint():
    taken = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as home:
            started, command = time.time(), [sys.executable, "-c", FIRST_PAINT]
            printed = subprocess.check_output(command, env=os.environ | {"TWOCLOCKS_HOME": home})
            taken.append(float(printed) - started)
    yield Figure("first paint", f"{np.median(taken):.2f} s", "1 s", np.median(taken) < 1)


def measure_memory():
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "app.main"]
        process = psutil.Popen(command, env=os.environ | {"TWOCLOCKS_HOME": home})
        time.sleep(15)
        size = megabytes(process)
        process.terminate()
        process.wait()
    yield Figure("memory of all processes", f"{size:.0f} MB", "500 MB", size < 500)


def measure_better_gait():
    with real_window() as window:
        started = time.perf_counter()
        window.begin(None)
        window.show()
        handle = window.workspace.leader
        until(lambda: handle.shown)
        first = handle.shown.row["best"]
        until(lambda: handle.shown.row["best"] > 2 * first, patience=40)
        taken = time.perf_counter() - started
        measured = f"{first:.1f} m, then {handle.shown.row['best']:.1f} m after {taken:.0f} s"
    yield Figure("a gait twice as good is on stage", measured, "20 s", taken < 20)


def measure_scenes():
    taken = {}
    with real_window(present=True) as window:
        window.lessons.player.start(tour())
        window.show()
        for place, scene in list(enumerate(tour().scenes))[1:]:
            until(lambda: window.workspace.settled and window.lessons.player.prepared)
            started = time.perf_counter()
            window.lessons.player.start(tour(), place)
            until(lambda: all(session.replay for session in window.workspace.sessions))
            window.repaint()
            taken[scene.name] = 1000 * (time.perf_counter() - started)
    slowest = max(taken, key=taken.get)
    measured = (
        f"median {np.median([*taken.values()]):.0f} ms, slowest {taken[slowest]:.0f} ms ({slowest})"
    )
    yield Figure("going to the next scene", measured, "300 ms", taken[slowest] < 300)


def measure_scene_lengths():
    taken = {}
    with real_window(present=True) as window:
        for place, scene in enumerate(tour().scenes):
            window.lessons.player.start(tour(), place)
            window.show()
            until(lambda: window.workspace.settled)
            started = time.perf_counter()
            window.lessons.player.forward()
            if window.workspace.leader.playing:
                until(lambda: window.workspace.at_limit)
            taken[scene.name] = time.perf_counter() - started
    slowest = max(taken, key=taken.get)
    measured = (
        f"median {np.median([*taken.values()]):.0f} s, slowest {taken[slowest]:.0f} s ({slowest})"
    )
    yield Figure("a scene from Start to its result", measured, "30 s", taken[slowest] < 30)


def measure_long_chart():
    run = Run(make_spec("grid", "q-learning", 0, {"world.map": "3x3"}))
    run.advance(Budget(rounds=1_000_000))
    run.checkpoint()
    with real_window() as window:
        opening = fresh([run.record.spec], "flat")
        opening.records[0] = run.record
        ticks = 1000 * np.diff(_play(window, opening, 12).ticks)
        warm(window)
        waits = longest_wait(window, opening)
    worst = np.percentile(ticks, 99)
    measured = f"99th-percentile frame {worst:.0f} ms, longest {ticks.max():.0f} ms"
    yield Figure(
        "a chart of a million rows", measured, "33 ms; 100 ms", worst < 33 and ticks.max() < 100
    )
    yield wait_figure("a million rows", waits)


def measure_files():
    run = Run(Record(make_spec("maze", "novelty")))
    run.advance(Budget(rounds=1000))
    run.checkpoint()  # as the window and the command line do
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.twoclocks")
        for name, job in (
            ("saving", lambda: storage.save(path, [run.record])),
            ("opening", lambda: Run(*storage.load(path))),
        ):
            started = time.perf_counter()
            job()
            taken = time.perf_counter() - started
            yield Figure(f"{name} 1,000 generations", f"{taken:.2f} s", "1 s", taken < 1)
