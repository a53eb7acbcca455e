"""The lesson player, the challenge player and the lesson editor, and switching among them."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from app.lessons.scenes import Lesson
from ui.kit.notice import Notice
from ui.kit.unsaved import Unsaved
from ui.labs.stage import Key
from ui.lessons.player import LessonPlayer
from ui.page.lab_page import PageStack

if TYPE_CHECKING:
    from ui.lessons.challenges import ChallengePlayer
    from ui.lessons.editor import LessonEditor


class LessonModes:
    """Creates each player and the editor when first needed, so that the window starts sooner."""

    def __init__(
        self, pages: PageStack, notice: Notice, unsaved_changed: Callable[[], None]
    ) -> None:
        self._pages, self._notice = pages, notice
        self._unsaved_changed = unsaved_changed
        self._player: LessonPlayer | None = None
        self._challenges: ChallengePlayer | None = None
        self._editor: LessonEditor | None = None

    @property
    def player(self) -> LessonPlayer:
        self._player = self._player or LessonPlayer(self._pages, self._notice)
        return self._player

    @property
    def challenges(self) -> "ChallengePlayer":
        if self._challenges is None:
            from ui.lessons.challenges import ChallengePlayer

            self._challenges = ChallengePlayer(self._pages, self._notice)
            self._challenges.unsaved_changed.connect(self._unsaved_changed)
        return self._challenges

    @property
    def editor(self) -> "LessonEditor":
        if self._editor is None:
            from ui.lessons.editor import LessonEditor

            self._editor = LessonEditor(self._pages)
            self._editor.about_to_show.connect(self.leave)
            self._editor.left.connect(self.back_to_lab)
            self._editor.trial_wanted.connect(self._try_lesson)
            self._editor.keeper.tried.connect(self._unsaved_changed)
            self._editor.keeper.keep()  # takes over any draft that a closed window left
        return self._editor

    def leave(self) -> None:
        """Leave any scene or challenge for the full lab, with the same run."""
        for player in (self._player, self._challenges):
            if player:
                player.leave()

    def back_to_lab(self) -> None:
        """Return from another page. If a challenge's run is open, go back to the lab's own run."""
        if self._challenges and self._challenges.owns_run:
            self.leave()
            workspace = self._pages.lab.workspace
            workspace.switch_lab(workspace.specs[0].world)
        self._pages.show_lab()

    def keys(self) -> Mapping[str, Key]:
        return self._player.keys() if self._player else {}

    def unblank(self) -> bool:
        return self._player is not None and self._player.blank.end()

    def save_work(self) -> None:
        if self._editor:
            self._editor.keeper.keep()
        if self._challenges:
            self._challenges.save_work()

    def unsaved(self) -> list[Unsaved]:
        drafts = self._editor.unsaved() if self._editor else []
        answers = self._challenges.progress.unsaved() if self._challenges else []
        return drafts + answers

    def close(self) -> None:
        if self._editor:
            self._editor.names.cancel()
            self._editor.keeper.release()
        self.leave()

    def _try_lesson(self, lesson: Lesson, place: int) -> None:
        with self._pages.lab.workspace.reporting():
            self.player.start(lesson, place)
            words = "This is how the class will see it."
            self._notice.offer(words, "Back to the editor", self.editor.bring_up, seconds=10)
