"""python -m bundle.check [wheel] [git] [bundle]

Installs the program in each of these ways in a temporary folder, and uses it there.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageGrab

from bundle.build import BUNDLE
from launch import ROOT

TIMEOUT = 600  # seconds; only a hang takes this long
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


class Installation:
    """An installed `twoclocks`, and a folder to work in."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "QT_"))}
        self.environment = kept | {"TWOCLOCKS_HOME": str(folder / "home")}

    def __call__(self, arguments: str, status: int = 0) -> str:
        """Carry out a command that should end with this status, and return what it printed."""
        done = subprocess.run(
            [self.program, *arguments.split()],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT,
        )
        require(done.returncode == status, f"twoclocks {arguments} failed:\n{done.stderr}")
        return done.stdout


def require(condition: bool, message: str) -> None:
    """Exit with the message unless the condition is true."""
    if not condition:
        sys.exit(message)


def train_a_walker(twoclocks: Installation) -> None:
    """Train a walker on two workers, save it, and draw it."""
    walker = "--world walker --algorithm ga --evaluations 400 --workers 2"
    run = json.loads(twoclocks(f"run {walker} --out walker.twoclocks --json"))
    best = run["history"]["best_so_far"]
    require(best[-1] > best[0], "The walker learned nothing.")
    twoclocks("render walker.twoclocks --size 1280x720 --out walker.png")
    with Image.open(twoclocks.folder / "walker.png") as picture:
        colours = picture.convert("RGB").getcolors(2**24) or []
    require(len(colours) > 200, "The picture of the walker is blank.")
    print(f"  trained a walker to {run['metrics']['distance']:.1f} m, saved it and drew it")


def use_late_imports(twoclocks: Installation) -> None:
    """Use the code that is imported by name or only when needed, which a bundle could miss."""
    pairings = json.loads(twoclocks("list --json"))["pairings"]
    for world, algorithm in dict(reversed(pairings)).items():
        run = f"--world {world} --algorithm {algorithm} --evaluations 1 --workers 1"
        twoclocks(f"render {run} --size 1024x768 --out lab.png")
    twoclocks("template optimiser mine.py")
    twoclocks(
        "compare --plugin mine.py --world maze --algorithms mine,novelty --seeds 2 "
        "--evaluations 200 --sweep algorithm.population=16,32 --workers 2 --out report"
    )
    page = (twoclocks.folder / "report/report.html").read_text(encoding="utf-8")
    require(page.count("<svg") == 4, "The report lacks some of its figures.")
    print("  drew every lab, and wrote a report on a student's optimiser")


def open_the_window(twoclocks: Installation) -> None:
    """Open the window on the real screen. It must appear, move, and log no error."""
    before, started = ImageGrab.grab().convert("RGB"), time.perf_counter()
    program = twoclocks.program.with_name("Two Clocks" if os.name == "nt" else "twoclocks")
    window = subprocess.Popen([program], cwd=twoclocks.folder, env=twoclocks.environment)
    try:
        moments = []
        for share in (0.3, *[0.001] * 10):
            now = before
            while (np.asarray(now) != np.asarray(before))[::4, ::4].any(axis=2).mean() < share:
                require(window.poll() is None, "The window ended by itself.")
                require(time.perf_counter() - started < 120, "The window stood still.")
                time.sleep(0.03)
                now = ImageGrab.grab().convert("RGB")
            before = now
            moments.append(time.perf_counter() - started)
    finally:
        window.terminate()
        window.wait(TIMEOUT)
    for log in (twoclocks.folder / "home").rglob("*.log"):
        require(not log.stat().st_size, f"The window logged an error:\n{log.read_text()}")
    print(f"  the window painted after {moments[0]:.2f} s, and kept moving")


def install(requirements: list[str], folder: Path) -> Installation:
    """Install in a new environment, within a folder."""
    scripts = folder / "environment" / SCRIPTS
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", scripts.parent], check=True)
    pip = [sys.executable, "-m", "pip", "--python", scripts.parent]
    subprocess.run([*pip, "install", "-q", "--no-compile", *requirements], check=True, cwd=folder)
    return Installation(scripts / "twoclocks", folder)


def check_wheel(folder: Path) -> None:
    """Install a wheel of the working tree."""
    build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT]
    subprocess.run(build, check=True)
    train_a_walker(install([str(next(folder.glob("*.whl")))], folder))


def check_git(folder: Path) -> None:
    """Install the last commit by its git URL."""
    train_a_walker(install([f"git+{ROOT.as_uri()}"], folder))


def check_bundle(folder: Path) -> None:
    """Use a copy of what `bundle.build` made. This needs a screen."""
    require(BUNDLE.exists(), "Build it first: python3 launch.py bundle")
    moved = shutil.copytree(BUNDLE, folder / "a folder" / BUNDLE.name, symlinks=True)
    program = "Contents/MacOS/twoclocks" if sys.platform == "darwin" else "twoclocks"
    twoclocks = Installation(moved / program, folder)
    require(any(moved.rglob("THIRD-PARTY-NOTICES.txt")), "The notices are missing.")
    train_a_walker(twoclocks)
    use_late_imports(twoclocks)
    open_the_window(twoclocks)


def main() -> None:
    checks = {"wheel": check_wheel, "git": check_git, "bundle": check_bundle}
    names = sys.argv[1:] or list(checks)
    require(set(names) <= set(checks), f"Valid: {', '.join(checks)}.")
    for name in names:
        print(f"{name}:", flush=True)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            checks[name](Path(folder))


if __name__ == "__main__":
    main()
