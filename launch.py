#!/usr/bin/env python3
"""Sets Two Clocks up in an environment of its own, then runs it.

    python3 launch.py [ARGS]            twoclocks ARGS; with none, the window
    python3 launch.py test [ARGS]       the tests; ARGS go to pytest
    python3 launch.py setup [EXTRA...]  only set up, with extras such as gym or cluster
    python3 launch.py bundle            build the double-click bundle in dist/

Only the standard library is used, in syntax that an old Python can read far enough to say that
it is too old. Modules that only setting up needs are imported late, to keep later starts quick.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
OLDEST_PYTHON = (3, 11)
PACKAGES = ("algorithms", "app", "resources", "sim", "ui")
MAX_TEST_PROCESSES = 8
WINDOWS = os.name == "nt"

PAINTING = ("lib/libQt6Widgets.so.6", "lib/libQt6Svg.so.6", "plugins/platforms/libqoffscreen.so")
WINDOW = (*PAINTING, "plugins/platforms/libqxcb.so")
IRREGULAR_PACKAGES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libz.so.1": "zlib1g",
}


class SetupError(Exception):
    """Setting up failed. The message says what to do about it."""


def say(message: str) -> None:
    """Print on standard error, since standard output is for the program's own results."""
    print(f"Two Clocks: {message}", file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    """Run a step of setting up, with all its output on standard error."""
    import subprocess

    return subprocess.run([str(word) for word in command], stdout=2).returncode == 0


class VirtualEnvironment:
    """The project's virtual environment, and notes on what is installed in it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".venv"
        self.scripts = self.folder / ("Scripts" if WINDOWS else "bin")
        self.python = self.scripts / ("python.exe" if WINDOWS else "python")
        self.project = (root / "pyproject.toml").read_text(encoding="utf-8")

    def read_note(self, name: str) -> str:
        """The text of a note, which is empty if there is no such note."""
        try:
            return (self.folder / f"launch-{name}.txt").read_text(encoding="utf-8")
        except OSError:
            return ""

    def write_note(self, name: str, text: str) -> None:
        """Write a note that later starts can read."""
        (self.folder / f"launch-{name}.txt").write_text(text, encoding="utf-8")

    def usable(self) -> bool:
        """Whether the environment exists, and neither it nor its Python has moved."""
        return self.read_note("home") == str(self.root) and self.python.exists()

    def has(self, extras: set[str]) -> bool:
        """Whether some version of the project is installed with these extras."""
        installed = self.usable() and bool(self.read_note("project"))
        return installed and extras <= set(self.read_note("extras").split())

    def up_to_date(self, extras: set[str]) -> bool:
        """Whether there is nothing to install."""
        return self.has(extras) and self.read_note("project") == self.project

    def prepare(self, extras: set[str]) -> None:
        """Install whatever is lacking. A second launch waits for the first."""
        if self.up_to_date(extras):
            return
        self.folder.mkdir(exist_ok=True)
        with (self.folder / "launch.lock").open("w") as lock:
            wait_for_lock(lock.fileno())
            if not self.usable():
                self.create()
            if not self.up_to_date(extras):
                self.install(extras)

    def create(self) -> None:
        """Delete whatever is in the folder, and make a new environment."""
        import shutil

        package = f"python{sys.version_info[0]}.{sys.version_info[1]}-venv"
        if not has_venv():
            install_with_apt("Python's venv module", [package])
        if not has_venv():
            raise SetupError(
                "this Python lacks its venv module. "
                f"On Debian or Ubuntu: sudo apt install {package}"
            )
        say(f"setting up in {self.folder}. This needs the network, once, and about a minute.")
        for old in self.folder.iterdir():
            if old.is_dir() and not old.is_symlink():
                shutil.rmtree(old)
            elif old.name not in ("launch.lock", "launch-extras.txt"):
                old.unlink()
        base_python = getattr(sys, "_base_executable", sys.executable)
        if not succeeds(base_python, "-m", "venv", self.folder):
            raise SetupError(f"could not make an environment in {self.folder}.")
        self.write_note("home", str(self.root))

    def install(self, extras: set[str]) -> None:
        """Install the project, editable, with these extras and all earlier ones."""
        import tomllib

        offered = tomllib.loads(self.project)["project"].get("optional-dependencies", {})
        for extra in sorted(extras - set(offered)):
            raise SetupError(f"there is no extra {extra!r}. Valid: {', '.join(offered)}.")
        wanted = sorted((extras | set(self.read_note("extras").split())) & set(offered))
        target = f"{self.root}[{','.join(wanted)}]" if wanted else str(self.root)
        say("installing packages" + (f", with the extras {', '.join(wanted)}." if wanted else "."))
        pip = ("-m", "pip", "install", "--disable-pip-version-check", "--no-input", "--retries=2")
        if succeeds(self.python, *pip, *([] if sys.stderr.isatty() else ["-q"]), "-e", target):
            # pip compiles no editable project, and Python may be set never to keep its bytecode
            succeeds(self.python, "-m", "compileall", "-q", *(self.root / p for p in PACKAGES))
            self.write_note("extras", " ".join(wanted))
            self.write_note("project", self.project)
            self.write_note("qt", "")
        elif self.has(extras):
            say("could not update the packages, so the ones already installed are used.")
        else:
            raise SetupError("could not install the packages. Check the network, and try again.")

    def prepare_qt(self, parts: tuple[str, ...]) -> None:
        """Make sure that Linux has the system libraries that these parts of Qt load."""
        if sys.platform != "linux" or set(parts) <= set(self.read_note("qt").split()):
            return
        files = [
            file
            for part in parts
            for file in self.folder.glob(f"lib/python*/site-packages/PySide6/Qt/{part}")
        ]
        missing = missing_libraries(files)
        if missing and install_with_apt("the libraries that Qt needs", debian_packages(missing)):
            missing = missing_libraries(files)
        if not missing:
            self.write_note("qt", " ".join(parts))
            return
        message = (
            f"Qt needs system libraries that are missing: {', '.join(missing)}. Install them with "
            "your package manager. On Debian or Ubuntu: sudo apt install "
            + " ".join(debian_packages(missing))
        )
        if parts != WINDOW or not os.environ.get("WAYLAND_DISPLAY"):
            raise SetupError(message)
        say(message)  # Wayland may do without X11's libraries


def has_venv() -> bool:
    """Whether this Python can make environments. Debian's cannot, until a package is added."""
    from importlib import invalidate_caches
    from importlib.util import find_spec

    invalidate_caches()
    return bool(find_spec("venv") and find_spec("ensurepip"))


def wait_for_lock(descriptor: int) -> None:
    """Lock an open file until it is closed, or this process ends."""
    if sys.platform == "win32":
        import msvcrt

        try:
            msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
        except OSError:
            raise SetupError("another launch is still setting up. Try again shortly.") from None
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX)


def missing_libraries(files: list[Path]) -> list[str]:
    """What `ldd` cannot find. Qt's own message blames one library whichever is missing."""
    import shutil
    import subprocess

    if not files or not shutil.which("ldd"):
        return []
    english = {**os.environ, "LC_ALL": "C"}
    listing = subprocess.run(["ldd", *files], capture_output=True, text=True, env=english).stdout
    return sorted({line.split()[0] for line in listing.splitlines() if "=> not found" in line})


def debian_packages(libraries: list[str]) -> list[str]:
    """Debian names a library's package by rule: libxcb-cursor.so.0 is in libxcb-cursor0."""
    packages = set()
    for library in libraries:
        name, _, version = library.lower().partition(".so.")
        regular = name + ("-" if name[-1].isdigit() else "") + version
        packages.add(IRREGULAR_PACKAGES.get(library, regular))
    return sorted(packages)


def install_with_apt(what: str, packages: list[str]) -> bool:
    """Install system packages on Debian or Ubuntu, asking through sudo unless root."""
    import shutil

    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if not all(map(shutil.which, ["apt-get", "dpkg", *sudo])):
        return False
    say(f"installing {what}, with {' '.join([*sudo, 'apt-get'])}: {' '.join(packages)}")
    if sudo and not succeeds("sudo", "true"):
        return False
    apt = (*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q")
    succeeds(*apt, "update")  # one broken source need not stop the rest
    return succeeds(*apt, "install", "-y", "--no-install-recommends", *packages)


def qt_parts(arguments: list[str]) -> tuple[str, ...]:
    """The parts of Qt that a command loads. Most load none, and so run on a bare server."""
    command = arguments[0] if arguments else "open"
    if command.lower().endswith(".twoclocks"):
        command = "open"
    if command in ("render", "test"):
        return PAINTING
    if command == "open" and os.environ.get("QT_QPA_PLATFORM") == "offscreen":
        return PAINTING
    return WINDOW if command in ("open", "setup", "bundle", "install-shortcut") else ()


def plan(environment: VirtualEnvironment, arguments: list[str]) -> tuple[set[str], list[str]]:
    """The extras that a command needs, and the command line to run for it."""
    python, command, rest = str(environment.python), arguments[:1], arguments[1:]
    if command == ["setup"]:
        return set(rest), []
    if command == ["bundle"]:
        return {"bundle"}, [python, "-m", "bundle.build", *rest]
    if command == ["test"]:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        spread = ["-n", str(min(cores, MAX_TEST_PROCESSES))]
        return {"test"}, [python, "-m", "pytest", *spread, *rest]
    program = environment.scripts / ("twoclocks.exe" if WINDOWS else "twoclocks")
    return set(), [str(program), *arguments]


def main(arguments: list[str]) -> int:
    """Set up if necessary, and then replace this process with the program."""
    if sys.version_info < OLDEST_PYTHON:
        say(
            f"Python {OLDEST_PYTHON[0]}.{OLDEST_PYTHON[1]} or newer is needed, and this is "
            f"{sys.version.split()[0]}. Get one from https://www.python.org/downloads/"
        )
        return 1
    try:
        environment = VirtualEnvironment(ROOT)
        extras, command = plan(environment, arguments)
        environment.prepare(extras)
        environment.prepare_qt(qt_parts(arguments))
        if not command:
            say(f"ready in {environment.folder}.")
            return 0
        if extras:  # the tests and the bundle belong to the checkout
            os.chdir(ROOT)
        if WINDOWS:  # which has no true exec
            import signal
            import subprocess

            signal.signal(signal.SIGINT, lambda *_: None)
            return subprocess.call(command)
        os.execv(command[0], command)
    except (SetupError, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("stopped. The next start carries on setting up.")
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
