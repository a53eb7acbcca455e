"""Carries out the Your code menu: writing, loading, reloading and stopping students' files."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from algorithms.api import InputError
from app import catalog
from app.opening import fresh
from app.plugins import loading
from app.pool.worker import WorkerDied
from app.spec import SECTIONS, Spec, make_spec
from app.student_code import Plugin
from ui.kit.dialogs import ask_where, ask_which
from ui.kit.notice import Notice
from ui.run.channel import Channel, Job
from ui.run.workspace import Workspace

SILENCE = 5.0  # seconds without an answer from a student's code before Stop is offered
_PYTHON = "Python files (*.py)"


class Plugins(QObject):
    """Each file is read in a new worker, which is ended afterwards even if the file hangs."""

    loaded = Signal()

    def __init__(self, workspace: Workspace, window: QWidget, notice: Notice) -> None:
        super().__init__(window)
        self.workspace, self.window, self.notice = workspace, window, notice
        self.path: Path | None = None  # the file last tried, whether or not it loaded
        self.reader: Channel | None = None
        self._last_answer = time.monotonic()
        self._silence_notice = ""
        self._load_timeout = QTimer(self, singleShot=True)
        self._load_timeout.timeout.connect(self._give_up)
        self._silence_timer = QTimer(self, interval=500)
        self._silence_timer.timeout.connect(self._look_for_silence)
        self._silence_timer.start()
        workspace.advanced.connect(self._answered)
        workspace.opened.connect(self._opened)

    def new(self, kind: str) -> None:
        """Write a template where the user says, and load it."""
        if path := ask_where(self.window, "Save the new file", f"my_{kind}.py", _PYTHON):
            with self.workspace.reporting():
                loading.write_template(kind, path, replace=True)  # the dialog has confirmed this
                self.load(path)

    def choose(self) -> None:
        title = "Load a plug-in (it is a program: load only what you trust)"
        if path := ask_which(self.window, title, _PYTHON):
            self.load(path)

    def reload(self) -> None:
        """Load the latest file again, or ask for a file if there is none."""
        if self.path:
            self.load(self.path)
        else:
            self.choose()

    def load(self, path: Path) -> None:
        """Load a file, and show it running."""
        self.close()
        self.path = path = path.expanduser().absolute()
        with self.workspace.reporting():
            arguments = loading.source_of(path)
            self.notice.say(f"Loading {path.name}…")
            self.reader = Channel()
            self.reader.submit(Job(loading.read, arguments, self._take, partial(self._fail, path)))
            self._load_timeout.start(round(1000 * loading.PATIENCE))

    def stop(self) -> None:
        """End whatever a student's code is doing. The run stays at its last finished round."""
        self.close()
        self.workspace.play(False)
        for session in self.workspace.sessions:
            session.remote.stop()
        self.notice.say("Stopped.")

    def offer_reload(self, words: str) -> None:
        """Show a message that stays up while the student edits their file."""
        self.notice.offer(words, "Reload", self.reload)

    def close(self) -> None:
        """End the worker that is reading a file, if there is one."""
        self._load_timeout.stop()
        if self.reader:
            self.reader.close()
            self.reader.deleteLater()
        self.reader = None

    def _take(self, plugin: Plugin) -> None:
        self.close()
        workspace, before = self.workspace, catalog.PLUGINS.get(plugin.name)
        old_specs = workspace.specs
        # Read these now, while the old version of the plug-in is still loaded.
        overrides = [spec.overrides() for spec in old_specs]
        same_kind = before and (before.kind, before.world) == (plugin.kind, plugin.world)
        showing = any(plugin.name in spec.plugins for spec in old_specs)
        if showing and not same_kind:
            workspace.close()
        catalog.add_plugin(plugin)
        resets = []
        if showing and same_kind:
            specs = list(map(_carried_over, old_specs, overrides))
            for spec, wanted in zip(specs, overrides, strict=True):
                resets += _resets(spec, wanted)
            workspace.open(fresh(specs), keep_ghost=True)
        else:
            current = old_specs[0] if old_specs and not showing else None
            workspace.open(fresh([loading.first_spec(plugin, current)]))
        workspace.inactive.forget(plugin.name)
        self.loaded.emit()
        self.offer_reload(" ".join([*resets, f"Running {plugin.path}. Edit and save it, then:"]))

    def _fail(self, path: Path, error: BaseException) -> None:
        self.close()
        self.workspace.failed.emit(loading.died(path) if isinstance(error, WorkerDied) else error)

    def _give_up(self) -> None:
        if self.path:
            self._fail(self.path, loading.too_slow(self.path))

    def _files(self) -> list[Path]:
        names = (name for record in self.workspace.records for name in record.spec.plugins)
        return [Path(catalog.PLUGINS[name].path) for name in names]

    def _opened(self) -> None:
        if (files := self._files()) and self.path not in files:
            self.path = files[0]
        self._answered()

    def _answered(self) -> None:
        self._last_answer = time.monotonic()
        if self._silence_notice and self.notice.words.text() == self._silence_notice:
            self.notice.hide()
        self._silence_notice = ""

    def _look_for_silence(self) -> None:
        if not self._files() or not self.workspace.computing:
            self._answered()
        elif time.monotonic() - self._last_answer > SILENCE and not self._silence_notice:
            name = self._files()[0].name
            self._silence_notice = f"{name} is not answering. It may be in an endless loop."
            self.notice.offer(self._silence_notice, "Stop it", self.stop)


def _resets(spec: Spec, wanted: dict[str, Any]) -> list[str]:
    """A sentence for each of the user's `wanted` values that the new spec could not keep."""
    sentences = []
    for section in SECTIONS:
        for key, declared in spec.declared(section).items():
            value = spec.settings[section][key]
            old = wanted.get(f"{section}.{key}", value)
            if old != value:
                sentences.append(f"“{declared.title}” cannot be {old}, so it is reset to {value}.")
    return sentences


def _carried_over(spec: Spec, changed: dict[str, Any]) -> Spec:
    """The spec for an edited plug-in, with each of the user's changes that it still allows."""
    with suppress(InputError):
        return make_spec(spec.world, spec.algorithm, spec.seed, changed)
    kept: dict[str, Any] = {}
    for name, value in changed.items():
        with suppress(InputError):  # the setting has gone, or no longer takes this value
            make_spec(spec.world, spec.algorithm, spec.seed, kept | {name: value})
            kept[name] = value
    return make_spec(spec.world, spec.algorithm, spec.seed, kept)
