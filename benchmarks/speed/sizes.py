"""Every lab at a size and at ten times that size, by the command line and in the window."""

import json
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from app.catalog import labs
from app.opening import fresh
from app.spec import make_spec
from benchmarks.speed import Figure
from benchmarks.windows import pass_time, real_window, until
from ui.shell.start import preload

SEED = 5151
NOISE = 1.25
"""How far a ratio of two short timings may be out."""
KEYS = "C I I I Ctrl+2 Ctrl+3 Ctrl+4 Ctrl+1 click Space B S Ctrl+S R"
WITH_USAGE = """
import time, app.main
try:
    app.main.main()
finally:
    print(time.process_time())
    print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""


def maze(walls):
    """Short walls scattered between a start and a goal."""
    rng, lines = random.Random(SEED), [f"{walls}", "20 20", "0", "980 980"]
    for _ in range(walls):
        x, y = rng.uniform(50, 950), rng.uniform(50, 950)
        lines.append(
            f"{x:.1f} {y:.1f} {x + rng.uniform(-15, 15):.1f} {y + rng.uniform(-15, 15):.1f}"
        )
    return "\n".join(lines)


def grid(side):
    """A square map with scattered walls and pits, and one sure way along its edge."""
    rng = random.Random(SEED)
    rows = ["".join(rng.choices(".#H", (88, 11, 1), k=side - 1)) + "." for _ in range(side - 1)]
    return "\n".join(["S" + "." * (side - 1), *rows])[:-1] + "G"


@dataclass(frozen=True)
class Case:
    """A setting's small and large values, and how many rounds are timed."""

    world: str
    algorithm: str
    what: str
    setting: str
    small: object
    large: object
    rounds: int
    fixed: dict = field(default_factory=dict)

    def settings(self, value):
        return self.fixed | {self.setting: value}

    def __str__(self):
        return f"{self.world} {self.algorithm}, {self.what}"


def population(world, algorithm, small, rounds):
    what = f"population {10 * small:,}"
    return Case(world, algorithm, what, "algorithm.population", small, 10 * small, rounds)


SENSORS = {"world.controller": "sensors"}
CASES = (
    population("walker", "ga", 48, 2),
    Case("walker", "ga", "steps", "world.seconds", 3, 30, 3),
    Case("walker", "map-elites", "cells", "algorithm.bins", 63, 200, 3),
    Case("walker", "q-learning", "steps", "world.seconds", 3, 30, 60),
    population("maze", "novelty", 100, 20),
    population("maze", "novelty", 1000, 4),
    Case("maze", "ga", "steps", "world.moves", 20, 200, 30),
    Case("maze", "novelty", "walls", "world.map", maze(200), maze(2000), 10),
    Case("maze", "novelty", "walls, sensors", "world.map", maze(200), maze(2000), 2, SENSORS),
    Case("maze", "q-learning", "cells", "world.squares", 9, 29, 200),
    population("maze", "neat", 100, 3),
    population("landscape", "ga", 1000, 50),
    population("landscape", "cma-es", 1000, 30),
    population("landscape", "map-elites", 1000, 50),
    Case("landscape", "cma-es", "genes", "world.dimensions", 10, 100, 200),
    Case(
        "broken-leg",
        "trial-and-error",
        "trials",
        "algorithm.trials",
        10,
        100,
        100,
        {"algorithm.strategy": "random"},
    ),
    population("xor", "neat", 100, 20),
    Case("bandit", "ucb", "runs", "world.runs", 500, 5000, 500),
    Case("grid", "q-learning", "cells", "world.map", grid(32), grid(100), 300),
    Case("grid", "value-iteration", "cells", "world.map", grid(32), grid(100), 50),
    Case("grid", "policy-iteration", "cells", "world.map", grid(32), grid(100), 50),
    Case("cart-pole", "q-learning", "cells", "world.bins", 9, 16, 1000),
    Case("cart-pole", "dqn", "memory", "algorithm.memory", 10_000, 100_000, 100),
    population("cart-pole", "es", 1000, 2),
    Case("market", "q-learning", "steps", "world.years", 2, 20, 100),
)


MOST = {"algorithm.population": 10_000, "world.dimensions": 100}
LARGEST = (
    ("landscape", "ga", MOST),
    ("landscape", "es", MOST),
    ("landscape", "map-elites", {"algorithm.population": 10_000, "algorithm.bins": 200}),
    (
        "landscape",
        "novelty",
        {
            "algorithm.population": 1000,
            "algorithm.admission": "threshold",
            "algorithm.threshold": 0,
            "algorithm.archive_limit": 100_000,
        },
    ),
    ("maze", "map-elites", {"algorithm.population": 10_000, "algorithm.bins": 200}),
    ("xor", "ga", {"algorithm.population": 10_000, "world.hidden": 8}),
)
"""Several settings at their limits at once, for the window."""


def _command(world, algorithm, settings, evaluations):
    """The CPU seconds, peak megabytes and summary of one `twoclocks run`, which also saves."""
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-c", WITH_USAGE, "run", "--json", "--workers=1"]
        command += [f"--world={world}", f"--algorithm={algorithm}", f"--seed={SEED}"]
        command += [f"--evaluations={evaluations}", f"--out={home}/run.twoclocks"]
        for key, value in settings.items():
            if "\n" in str(value):
                Path(home, "map.txt").write_text(value)
                value = Path(home, "map.txt")
            command.append(f"--set={key}={value}")
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    summary, seconds, kilobytes = printed.splitlines()
    return float(seconds), int(kilobytes) / 1000, json.loads(summary)


def _growth(name, small, large):
    """The loop's time may grow tenfold, or as its steps do if they grow more."""
    (_, memory, summary), (whole, more_memory, more) = small, large
    work = max(10, more["steps"] / max(1, summary["steps"]))
    longer = more["seconds"] / summary["seconds"]
    measured = (
        f"{longer:.1f}× the time ({summary['seconds']:.2f} s to {more['seconds']:.2f} s; the whole "
        f"command {whole:.1f} s), {memory:.0f} to {more_memory:.0f} MB"
    )
    return Figure(
        name, measured, f"{work:.0f}×", longer < work * NOISE and more_memory < work * memory
    )


def measure_command_line():
    for case in CASES:
        runs = []
        for value in (case.small, case.large):
            spec = make_spec(case.world, case.algorithm, SEED, settings := case.settings(value))
            each = spec.settings["algorithm"].get("population", 1)
            runs.append(_command(case.world, case.algorithm, settings, case.rounds * each))
        yield _growth(str(case), *runs)


def measure_histories():
    """Each lab's first pairing that does not end by itself, for ten times as many rounds."""
    budgets = {
        "walker": 240,
        "maze": 3000,
        "landscape": 30_000,
        "xor": 3000,
        "bandit": 3000,
        "grid": 10_000,
        "puzzle-box": 10_000,
        "conditioning": 3000,
        "market": 100,
    }
    pairings = [(world, labs.lab(world).offered()[0], count) for world, count in budgets.items()]
    for world, algorithm, count in (*pairings, ("cart-pole", "q-learning", 500)):
        runs = [_command(world, algorithm, {}, times * count) for times in (1, 10)]
        yield _growth(f"{world} {algorithm}, history", *runs)


def longest_wait(window, opening, clock=time.perf_counter):
    """The longest milliseconds that the window did not respond, after each action on a busy run."""
    ticks, waits = [], {}
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(clock()))
    timer.start()
    with tempfile.TemporaryDirectory() as folder:
        for key in ("open", "run", *KEYS.split()):
            ticks[:] = [clock()]
            if key == "open":
                window.workspace.open(opening)
                until(lambda: window.workspace.leader.replay)
            elif key == "run":
                pass_time(2)
            elif key == "click":
                QTest.mouseClick(window.page.stages[0], Qt.MouseButton.LeftButton)
            elif key == "Ctrl+S":
                window.files.save_to(Path(folder, "run.twoclocks"))
                until(window.files.autosave.writer.submit(int).done)
            else:
                QTest.keySequence(window, QKeySequence(key))
            pass_time(0.3)
            gaps = [
                after - before for before, after in zip(ticks, [*ticks[1:], clock()], strict=True)
            ]
            waits[key] = max(waits.get(key, 0), *gaps)
    timer.stop()
    return {key: 1000 * wait for key, wait in waits.items()}


def wait_figure(name, waits):
    worst = max(waits, key=waits.get)
    measured = f"{waits[worst]:.0f} ms (after {worst})"
    return Figure(f"{name}, longest wait for a click", measured, "100 ms", waits[worst] < 100)


def large_specs():
    """Every case at its large size, the largest, and the labs that have nothing to enlarge."""
    specs = {
        str(case): make_spec(case.world, case.algorithm, SEED, case.settings(case.large))
        for case in CASES
    }
    for world, algorithm, settings in LARGEST:
        specs[f"{world} {algorithm} at its limits"] = make_spec(world, algorithm, SEED, settings)
    return specs | {
        world: make_spec(world, lab.offered()[0], SEED)
        for world, lab in labs.labs().items()
        if all(case.world != world for case in CASES)
    }


def warm(window):
    """Bring a window to the state that it has a few seconds after starting."""
    window.workspace.switch_lab("walker")
    window.show()
    window.activateWindow()
    until(lambda: window.workspace.leader.replay)
    loading = preload()
    until(lambda: not loading.is_alive())


def measure_clicks():
    with real_window() as window:
        warm(window)
        for name, spec in large_specs().items():
            yield wait_figure(name, longest_wait(window, fresh([spec], "flat")))
