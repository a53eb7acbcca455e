"""Challenges in the window: the lab page under a task, with a hint and a check."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer

from algorithms.api import InputError
from app.lessons.answers import Answer, Answers
from app.lessons.challenges import (
    Attempt,
    Challenge,
    Mark,
    challenges,
    handed_in,
    mark,
    own_settings,
    pose,
    titles,
)
from app.opening import Opening
from app.run import Budget
from app.run.record import Record
from ui.kit.preferences import preferences, remembered
from ui.kit.typed_numbers import read_number
from ui.kit.unsaved import Unsaved
from ui.lessons.bars import Header
from ui.lessons.design import Design
from ui.lessons.marking import CheckBar, Sheet
from ui.page.lab_page import Guidance
from ui.run.channel import Job

if TYPE_CHECKING:
    from ui.shell.window import Window

PASSED = "challenges"
"""The preference that lists the challenges passed."""
LATEST = "challenge"
"""The preference that names the challenge last opened."""
KEEP_EVERY = 1000  # milliseconds
SETTLING = 300
"""Milliseconds after a setting's last change at which the run starts again with it."""


class Homework(QObject):
    """It is showing while the open run is its challenge's."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.workspace, self.page = window, window.workspace, window.page
        self.answers = Answers()
        self.challenge = self._first_open(str(preferences().value(LATEST)))
        self.showing = False
        self.result: Mark | None = None
        self.workspace.advanced.connect(self._advanced)  # first, to take the sheet away in time
        self.header, self.sheet = Header(), Sheet(self.workspace, self.start)
        self.bar = CheckBar(self.check, self._hint, self._again, self._recall, self._next)
        for part in (self.header, self.sheet, self.bar):
            part.setParent(window)
            part.hide()
        self._job: Job | None = None
        self._posed: Record | None = None
        """A sum's run as it was when asked; None once the answer may have been on screen."""
        self.design = Design(self.page)
        self._noted: Attempt | None = None
        """The work in hand, as it was when last opened or kept."""
        self._keeping = QTimer(self, interval=KEEP_EVERY)
        self._keeping.timeout.connect(self.keep)
        self._keeping.start()
        self.workspace.leaving.connect(self.keep)
        self._changing = QTimer(self, singleShot=True, interval=SETTLING)
        self._changing.timeout.connect(self._run_afresh)
        self.workspace.opened.connect(self._opened)

    @property
    def busy(self) -> bool:
        """Whether a worker is setting or marking a challenge."""
        return self._job is not None

    @property
    def on_desk(self) -> bool:
        """Whether the open run is the challenge's."""
        return self.workspace.opening.plan is self.challenge

    @property
    def _drawn(self) -> bool:
        """Whether the student's part is a map, which is drawn with the stage's tools."""
        return "world.map" in self.challenge.controls

    def resume(self) -> None:
        """Show the challenge as it was left."""
        if self.on_desk:
            self._show()
        else:
            self.start(self.challenge.name)

    def start(self, name: str) -> None:
        """Open a challenge: with the work in hand, or else the answer that passed, or afresh."""
        self.keep()
        challenge = challenges()[name]
        work, passed = (self.answers.get(challenge, kind).attempt for kind in ("work", "pass"))
        self._begin(challenge, work or passed)

    def keep(self) -> None:
        """Write the work in hand, if it has changed."""
        if self.on_desk and self.workspace.sessions and (work := self._work()) != self._noted:
            self._noted = work
            self.answers.put(self.challenge, "work", Answer(attempt=work))
        self.answers.write()
        self.window.unsaved_line.refresh()

    def unsaved(self) -> list[Unsaved]:
        """The answers that could not be written."""
        return [
            Unsaved(
                f"Your {kind} in “{challenges()[name].title}”",
                f"Your {kind} in “{challenges()[name].title}” is not saved. {cause}",
                f"{name}.txt",
                "Text (*.txt)",
                partial(self.answers.write_copy, (name, kind)),
            )
            for (name, kind), cause in self.answers.unwritten.items()
        ]

    def leave(self) -> None:
        """Put the challenge's parts away. The run stays open."""
        self._cancel()
        if self.showing:
            self.showing = False
            self.page.panel.stand_in(None)
            if self.page.guidance and self.page.guidance.header is self.header:
                self.page.guide(None)
                self.workspace.stop_at(None)
                self.window.show_lab()

    def check(self) -> None:
        """Have a worker run what the student has handed in."""
        challenge = self.challenge
        if refused := self.sheet.controls.refused():
            self._cancel()
            self.result = None
            self.bar.say(f"**Not checked.** What you typed for **{refused}** was refused.")
            return
        try:
            attempt = self._attempt()
        except InputError as error:
            self._marked(Mark(False, str(error)))
            return
        self.result = None
        self._submit(partial(self._checked, attempt), mark, challenge, attempt)
        runs = f" on {challenge.seeds} seeds" * (challenge.seeds > 1)
        self.bar.say(f"Running it from the start{runs}…")

    def _attempt(self) -> Attempt:
        challenge, record = self.challenge, self.workspace.leader.record
        if challenge.kind == "sum" and self._posed is None:
            raise InputError("The run has moved on. Press Start again for new numbers.")
        if any(session.search.editing for session in self.workspace.sessions):
            raise InputError("Your last change is still on its way. Check again in a moment.")
        settings = handed_in(challenge, self.workspace.specs)
        if challenge.kind == "sum":
            return Attempt(seed=record.spec.seed, answer=self._number())
        if challenge.kind == "design":
            spent = record.history.column("evaluations")
            helped = any(change.at.round < len(spent) for change in record.changes)
            if helped or spent.max(initial=0) > self.workspace.opening.budget().evaluations:
                raise InputError("Evolution has had another turn, so press Start again.")
            if not self.design.genome:
                raise InputError("There is no design yet. Move a slider to make one.")
        return Attempt(settings, genome=self.design.genome)

    def _number(self) -> float:
        try:
            return read_number(self.bar.answer.text())
        except InputError as error:
            cause = f" {error}" if self.bar.answer.text() else ""
            raise InputError(f"Type your answer as a number.{cause}") from None

    def _work(self) -> Attempt | None:
        """What the student has so far, fit to mark or not. None for a sum that is spent."""
        if self.challenge.kind != "sum":
            return Attempt(
                own_settings(self.challenge, self.workspace.specs[0]), genome=self.design.genome
            )
        if self._posed is None:
            return None
        with suppress(InputError):
            return Attempt(seed=self._posed.spec.seed, answer=self._number())
        return Attempt(seed=self._posed.spec.seed)

    def _checked(self, attempt: Attempt, result: Mark) -> None:
        challenge = self.challenge
        if challenge.kind == "settings":  # so that the stage shows the run that was marked
            self.workspace.reseed(challenge.seed)
            self.workspace.play()
        if result.passed:
            self.answers.put(challenge, "pass", Answer(attempt=attempt, words=result.words))
            self.bar.passed_before = True
            preferences().setValue(
                PASSED, list(dict.fromkeys([*remembered(PASSED), challenge.name]))
            )
        self._marked(result)

    def _marked(self, result: Mark) -> None:
        self.result = result
        self.bar.say(f"**{'Passed' if result.passed else 'Not yet'}.** {result.words}")
        self.bar.show_passed(result.passed)
        self.sheet.show_progress(self.challenge.name, self._passed())

    def _hint(self) -> None:
        self.bar.say(f"**Hint.** {self.challenge.hint}")

    def _again(self) -> None:
        self._begin(self.challenge, None)

    def _recall(self) -> None:
        self._begin(self.challenge, self.answers.get(self.challenge, "pass").attempt)

    def _next(self) -> None:
        names = list(challenges())
        following = names[(names.index(self.challenge.name) + 1) % len(names)]
        self.start(self._first_open(following).name)

    def _passed(self) -> set[str]:
        """Either record of a pass will do, since a full disk may have refused the other."""
        answered = (name for name, each in challenges().items() if self.answers.has_passed(each))
        return {*remembered(PASSED), *answered}

    def _first_open(self, start: str) -> Challenge:
        """The first challenge not yet passed, going round from one of this name."""
        names = list(challenges())
        place = names.index(start) if start in names else 0
        names = names[place:] + names[:place]
        passed = self._passed()
        return challenges()[next((name for name in names if name not in passed), names[0])]

    def _begin(self, challenge: Challenge, attempt: Attempt | None) -> None:
        """Open a challenge with an earlier attempt in place, or with None afresh."""
        if challenge.kind == "sum":
            attempt = attempt or Attempt(seed=secrets.randbelow(10**6))
            self._submit(partial(self._asked, challenge, attempt), pose, challenge, attempt.seed)
        else:
            attempt = attempt or Attempt()
            opening = challenge.opening(settings=attempt.settings)
            self._open(challenge, attempt, opening, challenge.question)

    def _asked(self, challenge: Challenge, attempt: Attempt, posed: tuple[Record, str]) -> None:
        record, question = posed
        self._open(challenge, attempt, Opening([record], challenge, challenge.pace), question)
        self._posed = record.copy()
        self.workspace.leader.replay_changed.connect(self._show_example)
        self.bar.answer.setFocus()
        self.keep()

    def _show_example(self) -> None:
        """The stage hides the result of the step before, which is not the one asked about."""
        if self._posed and (reveal := self.page.stages[0].shortcuts().get("Return")):
            reveal.action()

    def _open(
        self, challenge: Challenge, attempt: Attempt, opening: Opening, question: str
    ) -> None:
        again = self.on_desk and challenge is self.challenge
        self.workspace.close()  # while the run that is leaving can still be told from this one
        self.challenge, self.result, self.design.genome = challenge, None, attempt.genome
        self.sheet.controls.offer(())
        self.workspace.open(opening, playing=challenge.kind != "sum")
        if not again:  # only looking at a challenge must not overwrite another window's work
            self._noted = self._work()
        preferences().setValue(LATEST, challenge.name)
        passed = self.answers.get(challenge, "pass")
        self.bar.passed_before = passed.attempt is not None
        place = f"Challenge {list(challenges()).index(challenge.name) + 1} / {len(challenges())}"
        self.header.say(challenge.title, place, question)
        self.bar.begin(challenge.kind == "sum", attempt.answer)
        self.bar.say(_rules(challenge))
        self._show()
        if attempt == passed.attempt:
            self._marked(Mark(True, passed.words))
        if challenge.kind == "design":
            self.workspace.skip()

    def _show(self) -> None:
        self.showing = True
        self.window.put_guides_away(but=self)
        sum_asked = self.challenge.kind == "sum"
        self.page.guide(Guidance(self.header, self.bar, panel=True, stage_alone=sum_asked))
        self.sheet.offer(() if self._drawn else self.challenge.controls)
        self.sheet.show_progress(self.challenge.name, self._passed())
        self.page.panel.stand_in(self.sheet, "Task")
        self.page.panel.tabs.setCurrentIndex(int(self._drawn or self.challenge.kind == "design"))
        self.page.reset_panel(self.window.presenting)
        self.page.arrange()
        self.window.show_page(self.page, "challenges", "Challenges")
        self.window.notice.hide()
        self.window.setFocus()
        self._prepare_design()
        self._advanced()

    def _opened(self) -> None:
        self._cancel()
        self._posed = None
        if not self.on_desk:
            self.leave()
        elif self.showing:
            self.window.show_page(self.page, "challenges", "Challenges")
            self.bar.say(_rules(self.challenge))
            self._prepare_design()

    def _prepare_design(self) -> None:
        if self.challenge.kind == "design":
            self.design.follow()

    def _advanced(self) -> None:
        leader = self.workspace.leader
        if self._posed and (leader.record.moment != self._posed.moment or leader.record.changes):
            self._posed = None
        if self.showing and not self.on_desk:
            self.leave()
        elif self.showing:  # a maze's search goes on, so that each new wall is tried at once
            endless = self.challenge.kind == "sum" or self._drawn
            limit = Budget() if endless else self.workspace.opening.budget()
            if leader.limit != limit:
                self.workspace.stop_at(limit)
            if self.sheet.controls.fields and not self._changing.isActive():
                self._changing.start()

    def _run_afresh(self) -> None:
        """Settings are marked as if they had held from the start, so that is what is shown."""
        if (
            not self.showing
            or self.busy
            or all(c.command for c in self.workspace.leader.record.changes)
        ):
            return
        if self.sheet.dragging or self.workspace.leader.search.editing:
            self._changing.start()
        else:
            self.workspace.restart()
            self.workspace.play()

    def _submit(self, then: Callable[[Any], None], *call: Any) -> None:
        def done(answer: Any) -> None:
            self._job = None
            then(answer)

        def failed(error: BaseException) -> None:
            self._job = None
            if isinstance(error, InputError) and self.showing:
                self._marked(Mark(False, str(error)))
            else:
                self.bar.say(_rules(self.challenge))
                self.workspace.failed.emit(error)

        self._cancel()
        self._job = self.workspace.channels.search.submit(Job(call[0], call[1:], done, failed))

    def _cancel(self) -> None:
        if self._job:
            self.workspace.channels.search.cancel(self._job)
            self._job = None
            self.bar.say(_rules(self.challenge))


def _rules(challenge: Challenge) -> str:
    if challenge.kind == "sum":
        return "The panel shows the step before, as an example. Answer before you press Step."
    names = " and ".join(f"**{title}**" for title in titles(challenge)) or "**your design**"
    return f"Yours to change: {names}. All else must stay as it is."
