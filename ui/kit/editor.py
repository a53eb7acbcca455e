"""The base of every editor in which the user draws something for a run to use."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Generic, Literal, Protocol, TypeVar

from PySide6.QtCore import QObject, Signal, SignalInstance

from algorithms.api import InputError
from app.catalog.setting_files import read_text
from app.storage.atomic import write_whole
from app.storage.replaced import keep_copy
from ui.kit.dialogs import saved_words
from ui.kit.drawings import D, DrawingFiles, UndoHistory

K = TypeVar("K")


class EditedRun(Protocol):
    """The part of a run handle that an editor uses."""

    page_state: dict[type, Any]

    @property
    def said(self) -> SignalInstance: ...

    def set(self, section: Literal["world"], values: Mapping[str, Any]) -> None: ...


class DrawingEditor(QObject, Generic[D]):
    """Gives a drawing undo, redo and files, and hands each finished edit to the run.

    A subclass fills in `FILES` and `KEY_HELP`, and defines `settings_for`. It calls `follow` with
    the drawing that the run uses, at the start and whenever the run reports. It calls `drag_to`
    while the mouse is down, and `end_drag` on release; any other edit goes to `commit`.

    An editor lasts for one run. Its history belongs to the page (a lab, a scene or a challenge),
    so the user can still undo after a restart or a visit to another page.
    """

    changed = Signal()
    FILES: DrawingFiles[D]
    KEY_HELP: tuple[str, str]  # the help texts for the undo key and the redo key
    UNDO_CANCELS_DRAG = True  # if false, undo and redo do nothing until the drag is over

    def __init__(self, run: EditedRun, parent: QObject) -> None:
        super().__init__(parent)
        self.run = run
        if type(self) not in run.page_state:
            run.page_state[type(self)] = UndoHistory(self.FILES)
        self.history: UndoHistory[D] = run.page_state[type(self)]
        self.draft: D | None = None  # the unfinished drawing during a drag
        self.reported: D | None = None  # the drawing that the run last said it was using
        self._unconfirmed: list[D] = []  # sent to the run but not yet reported, oldest first

    @property
    def drawing(self) -> D:
        return self.history.present

    def settings_for(self, drawing: D) -> dict[str, Any]:
        """The world's settings that make a run use this drawing."""
        raise NotImplementedError

    def checked(self, drawing: D) -> D:
        """The drawing as the run will read it. Raise InputError, with the reason, to refuse it."""
        return drawing

    def send(self, settings: dict[str, Any]) -> None:
        """Ask the run to use `drawing`, which these settings describe."""
        self.run.set("world", settings)

    def follow(self, drawing: D) -> None:
        """Note the run's drawing, which the settings form or rewinding may have changed."""
        if drawing in self._unconfirmed:
            del self._unconfirmed[: self._unconfirmed.index(drawing) + 1]
            self.reported = drawing
        elif drawing != self.reported:
            self.reported = drawing
            self.history.arrive(drawing)
            self.cancel_drag()

    def drag_to(self, draft: D) -> None:
        """Show an unfinished drawing during a drag, without changing the history or the run."""
        self.draft = draft
        self.changed.emit()

    def end_drag(self) -> None:
        """Commit all that the drag has changed, as one step."""
        draft = self.draft
        self.cancel_drag()
        if draft is not None:
            self.commit(draft)

    def cancel_drag(self) -> None:
        """Discard the current drag. A subclass extends this to reset its own drag state."""
        self.draft = None
        self.changed.emit()

    def commit(
        self, drawing: D, step: str = "edit", settings: dict[str, Any] | None = None
    ) -> None:
        """Make a finished edit, or tell the user why not.

        `step` names the kind of edit, as in `UndoHistory.keep_as_file`. Any `settings` are sent in
        place of `settings_for` the drawing, even if the drawing has not changed.
        """
        if self.reported is None:  # the run has not started, so there is nothing to undo to
            return
        before = self.drawing
        try:
            drawing = self.checked(drawing)
        except InputError as error:
            self.say(str(error))
            self.changed.emit()
            return
        if drawing != before:
            self.history.edit(drawing)
            self._keep_as_file(before, step)
        if drawing != before or settings:
            self._hand_over(settings)

    def undo(self) -> None:
        if self.history.canUndo():
            self._move_in_history(self.history.undo)

    def redo(self) -> None:
        if self.history.canRedo():
            self._move_in_history(self.history.redo)

    def shortcuts(self, key: Callable[[str, Callable[[], None]], K]) -> dict[str, K]:
        """The keys for undo and redo. `key` builds each entry from a help text and an action."""
        undo_help, redo_help = self.KEY_HELP
        return {"Ctrl+Z": key(undo_help, self.undo), "Ctrl+Y": key(redo_help, self.redo)}

    def load(self, text: str, refusal: str) -> None:
        """Commit the drawing that a text describes. If it is invalid, show `refusal` and why."""
        try:
            drawing = self.FILES.read(text)
        except ValueError as error:
            self.say(f"{refusal}: {error}")
        else:
            self.commit(drawing, "open")

    def open(self, path: Path) -> None:
        try:
            self.commit_file(path)
        except InputError as error:
            self.say(str(error))
        except OSError as error:
            self.say(f"{path}: {error.strerror}.")

    def commit_file(self, path: Path) -> None:
        """Commit the drawing in a file. Override this if a file brings other settings too."""
        self.load(read_text(path), "Not opened")

    def save(self, path: Path) -> None:
        try:
            copy = keep_copy(path)
            write_whole(path, self.FILES.write(self.drawing))
        except InputError as error:
            self.say(str(error))
        else:
            self.say(saved_words(path, copy))

    def say(self, words: str) -> None:
        self.run.said.emit(words)

    def _move_in_history(self, move: Callable[[], None]) -> None:
        if self.draft is None or self.UNDO_CANCELS_DRAG:
            before = self.drawing
            move()
            self._keep_as_file(before, "undo")
            self._hand_over()

    def _keep_as_file(self, before: D, step: str) -> None:
        try:
            self.history.keep_as_file(before, step)
        except InputError as error:
            self.say(f"{error} Save this drawing yourself, or it may be lost.")

    def _hand_over(self, settings: dict[str, Any] | None = None) -> None:
        self._unconfirmed.append(self.drawing)
        self.cancel_drag()
        self.send(settings or self.settings_for(self.drawing))
