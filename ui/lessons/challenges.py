"""Challenges in the window: the lab page under a task, with a hint and a check."""

import secrets
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from algorithms.api import InputError
from app.lessons.answers import Answer
from app.lessons.challenges import Challenge, Grade, Submission, challenges, mark, pose, titles
from app.opening import Opening
from app.run import Budget
from app.run.record import Record
from ui.kit.notice import Notice
from ui.kit.preferences import preferences
from ui.kit.theme import look
from ui.kit.typed_numbers import box_text
from ui.lessons.student_work import Progress, StudentWork
from ui.lessons.widgets import CheckBar, Header, TaskTab
from ui.page.lab_page import LessonLayout, PageStack
from ui.page.side_panel import SETTINGS_TAB, TOOLS_TAB
from ui.run.channel import Job

LATEST = "challenge"  # the preference that names the challenge last opened
SAVE_EVERY = 1000  # milliseconds
RESTART_AFTER = 300  # milliseconds from a change of setting until the run restarts with it


class ChallengePlayer(QObject):
    """Opens a challenge on the lab page, and has a worker mark the student's attempt."""

    unsaved_changed = Signal()

    def __init__(self, pages: PageStack, notice: Notice) -> None:
        super().__init__(pages)
        self.pages, self.notice = pages, notice
        self.page, self.workspace = pages.lab, pages.lab.workspace
        self.progress = Progress()
        self.challenge = self.progress.first_unpassed(_place(str(preferences().value(LATEST))))
        self.showing = False
        self.result: Grade | None = None
        # Connect this before the task tab is made, so the tab is removed before it can update.
        self.workspace.advanced.connect(self._advanced)
        self.header, self.task = Header(), TaskTab(self.workspace, self.start)
        self.bar = CheckBar(self.check, self._hint, self._start_again, self._recall, self._next)
        for widget in (self.header, self.task, self.bar):
            widget.setParent(pages.window())
            widget.hide()
        self.work = StudentWork(self.page, self.bar.answer)
        self._job: Job | None = None
        self._saved_work: Submission | None = None
        self._save_timer = QTimer(self, interval=SAVE_EVERY)
        self._save_timer.timeout.connect(self.save_work)
        self._save_timer.start()
        self._restart_timer = QTimer(self, singleShot=True, interval=RESTART_AFTER)
        self._restart_timer.timeout.connect(self._restart_with_changes)
        self.workspace.leaving.connect(self.save_work)
        self.workspace.opened.connect(self._opened)

    @property
    def busy(self) -> bool:
        """Whether a worker is preparing or marking a challenge."""
        return self._job is not None

    @property
    def owns_run(self) -> bool:
        return self.workspace.opening.plan is self.challenge

    @property
    def _map_is_drawn(self) -> bool:
        """Whether the student's part is a map, which is drawn with the stage's tools."""
        return "world.map" in self.challenge.controls

    def resume(self) -> None:
        """Show the challenge as it was left."""
        if self.owns_run:
            self._show()
        else:
            self.start(self.challenge.name)

    def start(self, name: str) -> None:
        """Open a challenge with the student's saved work, or else with the answer that passed."""
        self.save_work()
        challenge = challenges()[name]
        work = self.progress.get(challenge, "work").attempt
        self._begin(challenge, work or self.progress.get(challenge, "pass").attempt)

    def save_work(self) -> None:
        """Write the student's work to the disk, if it has changed."""
        if self.owns_run and self.workspace.sessions:
            work = self.work.so_far(self.challenge)
            if work != self._saved_work:
                self._saved_work = work
                self.progress.put(self.challenge, "work", Answer(attempt=work))
        self.progress.write()
        self.unsaved_changed.emit()

    def leave(self) -> None:
        """Take the challenge's widgets off the page. The run stays open."""
        self._cancel()
        if self.showing:
            self.showing = False
            self.page.panel.replace_settings(None)
            if self.page.lesson and self.page.lesson.header is self.header:
                self.page.set_lesson(None)
                self.workspace.stop_at(Budget())
                self.pages.show_lab()

    def check(self) -> None:
        """Have a worker run and mark what the student hands in."""
        challenge = self.challenge
        self.result = None
        if refused := self.task.controls.commit_typing():
            self._cancel()
            self.bar.say(f"**Not checked.** What you typed for **{refused}** was refused.")
            return
        try:
            attempt = self.work.hand_in(challenge)
        except InputError as error:
            self._show_mark(Grade(False, str(error)))
            return
        self._submit(Job(mark, (challenge, attempt), partial(self._checked, attempt), self._failed))
        seeds = f" on {challenge.seeds} seeds" if challenge.seeds > 1 else ""
        self.bar.say(f"Running it from the start{seeds}…")

    def _checked(self, attempt: Submission, result: Grade) -> None:
        self._job = None
        if self.challenge.kind == "settings":  # so that the stage shows the run that was marked
            self.workspace.reseed(self.challenge.seed)
            self.workspace.play()
        if result.passed:
            self.progress.add_pass(self.challenge, Answer(attempt=attempt, words=result.words))
            self.bar.passed_before = True
        self._show_mark(result)

    def _show_mark(self, result: Grade) -> None:
        self.result = result
        verdict = "Passed" if result.passed else "Not yet"
        self.bar.say(f"**{verdict}.** {result.words}", result.passed)
        self.task.show_progress(self.challenge.name, self.progress.passed())

    def _show_rules(self) -> None:
        if self.challenge.kind == "sum":
            words = "The panel shows the step before, as an example. Answer before you press Step."
        else:
            names = " and ".join(f"**{title}**" for title in titles(self.challenge))
            words = f"Yours to change: {names or '**your design**'}. All else must stay as it is."
        self.bar.say(words)

    def _hint(self) -> None:
        self.bar.say(f"**Hint.** {self.challenge.hint}")

    def _start_again(self) -> None:
        self._begin(self.challenge, None)

    def _recall(self) -> None:
        self._begin(self.challenge, self.progress.get(self.challenge, "pass").attempt)

    def _next(self) -> None:
        self.start(self.progress.first_unpassed(_place(self.challenge.name) + 1).name)

    def _begin(self, challenge: Challenge, attempt: Submission | None) -> None:
        """Open a challenge with an earlier attempt filled in, or from scratch if that is None."""
        if challenge.kind == "sum":
            attempt = attempt or Submission(seed=secrets.randbelow(10**6))
            done = partial(self._posed, challenge, attempt)
            self._submit(Job(pose, (challenge, attempt.seed), done, self._failed))
        else:
            attempt = attempt or Submission()
            opening = challenge.opening(settings=attempt.settings)
            self._open(challenge, attempt, opening, challenge.question)

    def _posed(self, challenge: Challenge, attempt: Submission, posed: tuple[Record, str]) -> None:
        self._job = None
        record, question = posed
        self._open(challenge, attempt, Opening([record], challenge, challenge.pace), question)
        self.work.begin_sum()
        self.bar.answer.setFocus()
        self.save_work()

    def _open(
        self, challenge: Challenge, attempt: Submission, opening: Opening, question: str
    ) -> None:
        reopening = self.owns_run and challenge is self.challenge
        self.workspace.close()  # saves the old work while `self.challenge` is still the old one
        self.challenge = challenge
        self.result = None
        self.work.genome = attempt.genome
        self.task.controls.offer(())
        self.workspace.open(opening, playing=challenge.kind != "sum")
        if not reopening:  # merely viewing a challenge must not overwrite another window's work
            self._saved_work = self.work.so_far(challenge)
        preferences().setValue(LATEST, challenge.name)
        passed = self.progress.get(challenge, "pass")
        self.bar.passed_before = passed.attempt is not None
        self.header.title.setText(challenge.title)
        self.header.place.setText(f"Challenge {_place(challenge.name) + 1} / {len(challenges())}")
        self.header.say(question)
        self.bar.answer.setText("" if attempt.answer is None else box_text(attempt.answer))
        self.bar.answer.setVisible(challenge.kind == "sum")
        self._show_rules()
        self._show()
        if attempt == passed.attempt:
            self._show_mark(Grade(True, passed.words))
        if challenge.kind == "design":
            self.workspace.skip_to_limit()

    def _show(self) -> None:
        self.showing = True
        page, kind = self.page, self.challenge.kind
        layout = LessonLayout(self.header, self.bar, full_lab=True, stage_alone=kind == "sum")
        page.set_lesson(layout)
        self.task.offer(() if self._map_is_drawn else self.challenge.controls)
        self.task.show_progress(self.challenge.name, self.progress.passed())
        page.panel.replace_settings(self.task, "Task")
        uses_tools = self._map_is_drawn or kind == "design"
        page.panel.tabs.setCurrentIndex(TOOLS_TAB if uses_tools else SETTINGS_TAB)
        page.reset_panel(look.presenting)
        page.arrange()
        self.pages.show_page(page, "challenges", "Challenges")
        self.notice.hide()
        page.window().setFocus()
        if kind == "design":
            self.work.begin_design()
        self._advanced()

    def _opened(self) -> None:
        self._cancel()
        if not self.owns_run:
            self.leave()
        elif self.showing:
            self.pages.show_page(self.page, "challenges", "Challenges")
            self._show_rules()
            if self.challenge.kind == "design":
                self.work.begin_design()

    def _advanced(self) -> None:
        if self.showing and not self.owns_run:
            self.leave()
        elif self.showing:  # a run on a drawn map has no limit, so each edit is tried at once
            endless = self.challenge.kind == "sum" or self._map_is_drawn
            limit = Budget() if endless else self.workspace.opening.budget()
            if self.workspace.leader.pacer.limit != limit:
                self.workspace.stop_at(limit)
            if self.task.controls.fields and not self._restart_timer.isActive():
                self._restart_timer.start()

    def _restart_with_changes(self) -> None:
        """Restart with the student's settings, because marking applies them from the start."""
        if not self.showing or self.busy:
            return
        leader = self.workspace.leader
        if all(change.command for change in leader.record.changes):
            return
        if self.task.dragging or leader.remote.editing:
            self._restart_timer.start()
        else:
            self.workspace.restart()
            self.workspace.play()

    def _submit(self, job: Job) -> None:
        self._cancel()
        self._job = self.workspace.channels.search.submit(job)

    def _failed(self, error: BaseException) -> None:
        self._job = None
        if isinstance(error, InputError) and self.showing:
            self._show_mark(Grade(False, str(error)))
        else:
            self._show_rules()
            self.workspace.failed.emit(error)

    def _cancel(self) -> None:
        if self._job:
            self.workspace.channels.search.cancel(self._job)
            self._job = None
            self._show_rules()


def _place(name: str) -> int:
    """A challenge's index in the list. An unknown name gives 0."""
    return list(challenges()).index(name) if name in challenges() else 0
