"""Finds unknown names in a scene's check, while the teacher writes it."""

from PySide6.QtCore import QObject, QTimer, Signal

from algorithms.api import InputError
from app.lessons import conditions
from app.lessons.scenes import Scene
from app.spec import Spec, preset_specs
from ui.run.channel import Job
from ui.run.workspace import Workspace

PAUSE = 400  # milliseconds without typing before a worker is asked


class NameCheck(QObject):
    """Has a worker run one round, which is the only way to learn a run's metrics and columns."""

    answered = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._channel = workspace.channels.replay
        self._asked: tuple[str, list[Spec]] | None = None
        self._mistake = ""
        self._job: Job | None = None
        self._pause = QTimer(self, singleShot=True, interval=PAUSE)
        self._pause.timeout.connect(self._ask)

    def mistake(self, scene: Scene) -> str:
        """What is wrong with the scene's check. It is empty until a worker has `answered`."""
        specs = preset_specs(scene, scene.seed)
        if (scene.check, specs) != self._asked:
            self.cancel()
            self._asked = scene.check, specs
            self._mistake = ""
            if scene.check:
                self._pause.start()
        return self._mistake

    def cancel(self) -> None:
        self._pause.stop()
        self._channel.cancel(self._job)

    def _ask(self) -> None:
        assert self._asked is not None
        job = Job(conditions.try_names, self._asked, failed=self._refused)
        self._job = self._channel.submit(job)

    def _refused(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self._mistake = f"check: after one round, {error}"
            self.answered.emit()
