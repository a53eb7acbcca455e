"""Fixtures for every test: a home folder of its own, and the real window on warm workers."""

import multiprocessing
import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
for library in ("OPENBLAS", "OMP", "MKL"):
    os.environ[f"{library}_NUM_THREADS"] = "1"

import pytest  # noqa: E402
from hypothesis import HealthCheck, settings  # noqa: E402

from app import catalog  # noqa: E402
from app.cli import run_command_line  # noqa: E402
from app.plugins import loading  # noqa: E402

settings.register_profile(
    "quick",
    max_examples=30,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

PATIENCE = 120_000  # milliseconds; only a hang takes this long


def pytest_addoption(parser):
    parser.addoption(
        "--whole-manual", action="store_true", help="run the manual's commands to their end"
    )


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TWOCLOCKS_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_plugins_are_left():
    yield
    catalog.set_plugins([])


@pytest.fixture
def write(tmp_path):
    """Writes a template with some of its text replaced."""

    def write(kind, *edits, name="mine"):
        source = loading.template(kind)
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        path = tmp_path / f"{name}.py"
        path.write_text(source, encoding="utf-8")
        return path

    return write


@pytest.fixture
def plug(write):
    """Writes a plug-in as `write` does, and loads it in this process, which is quicker."""

    def plug(kind, *edits, name="mine"):
        plugin = loading.read(*loading.source_of(write(kind, *edits, name=name)))
        catalog.add_plugin(plugin)
        return plugin

    return plug


@pytest.fixture
def twoclocks(capsys):
    """Carries out a command line. Gives its status, output and errors."""

    def twoclocks(line, *more):
        status = run_command_line([*line.split(), *map(str, more)])
        return status, *capsys.readouterr()

    return twoclocks


@pytest.fixture(scope="session", autouse=True)
def no_process_is_left():
    yield
    assert multiprocessing.active_children() == []


@pytest.fixture(scope="session")
def channels(qapp, no_process_is_left):
    from ui.shell.start import application, open_channels

    application()
    with open_channels() as opened:
        yield opened


class Driver:
    """Drives the window as a user would, and waits for its workers."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.workspace, self.page = window.workspace, window.page
        self.failures = []
        """Refusals and worker errors. A test that expects one takes it out."""
        self.workspace.failed.connect(self.failures.append)

    @property
    def handle(self):
        return self.workspace.leader

    @property
    def stage(self):
        return self.page.stages[0]

    def open(self, world, algorithm, settings=None, evaluations=1, seed=0):
        """Open a pairing, paused, after so many evaluations."""
        from app.opening import fresh
        from app.spec import make_spec

        return self.begin(fresh([make_spec(world, algorithm, seed, settings)]), evaluations)

    def preset(self, name, evaluations=1):
        from app.opening import from_preset

        return self.begin(from_preset(name), evaluations)

    def begin(self, opening, evaluations=0):
        from app.run import Budget

        self.workspace.open(opening, playing=False)
        self.settle()
        if evaluations:
            self.handle.run_to(Budget(evaluations))
        return self.settle()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        """Wait until all that was asked for is on screen."""
        self.until(lambda: self.workspace.settled)
        for _ in range(2):  # a caption needs the layout that the first pass brings
            self.page.chart.refresh()
            self.page.insight.refresh()
            self.qtbot.wait(1)
        return self

    def press(self, keys):
        """Press a key such as `Space` or `Ctrl+Z` on whichever control has focus."""
        from PySide6.QtGui import QKeySequence

        self.qtbot.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))

    def click(self, widget, x=None, y=None):
        from PySide6.QtCore import QPoint, Qt

        at = widget.rect().center() if x is None else QPoint(round(x), round(y))
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at)

    def named(self, name):
        """The visible control with this accessible name."""
        from PySide6.QtWidgets import QWidget

        self.until(lambda: self.page.panel.settings.up_to_date)
        found = self.window.findChildren(QWidget)
        return next(w for w in found if w.accessibleName() == name and w.isVisible())

    def type_into(self, name, text):
        """Replace the text of the control with this name, and press Enter."""
        from PySide6.QtCore import Qt

        box = self.named(name)
        box.selectAll()
        self.qtbot.keyClicks(box, text)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)

    def open_experiments(self):
        self.click(self.window.sidebar.buttons["experiments"])
        self.qtbot.wait(1)
        self.window.experiments.workers = 1
        return self.window.experiments

    def view(self, name):
        self.page.insight.show_view(name)
        self.settle()
        assert self.page.insight.chosen == (0, name)
        return self.page.insight.view


@pytest.fixture
def lab(qtbot, channels, home):
    """The real window. Any exception, Qt warning, unexpected refusal or leaked widget fails."""
    from PySide6.QtCore import QEvent, Qt
    from PySide6.QtWidgets import QApplication

    from ui.kit.theme import THEMES, look
    from ui.shell.window import Window

    before = set(QApplication.topLevelWidgets())
    window = Window(channels)
    window.resize(1280, 800)
    window.appearance.apply()
    window.show()
    with qtbot.waitActive(window):
        window.activateWindow()
    driver = Driver(window, qtbot)
    yield driver
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)  # so closing asks nothing
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    look.update(THEMES["light"], 1.0, False)
    assert driver.failures == []
    assert [w for w in set(QApplication.topLevelWidgets()) - before if w.isVisible()] == []


@pytest.fixture
def questions(qtbot):
    """Answers each question box with the next of `answers`, and lists them in `asked`."""
    from types import SimpleNamespace

    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication, QMessageBox

    seen = SimpleNamespace(answers=[], asked=[])

    def answer():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            seen.asked.append(box.text())
            wanted = seen.answers.pop(0) if seen.answers else "Cancel"
            next(button for button in box.buttons() if button.text() == wanted).click()

    timer = QTimer(interval=5)
    timer.timeout.connect(answer)
    timer.start()
    yield seen
    timer.stop()
    assert seen.answers == []
