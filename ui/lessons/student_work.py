"""A student's work on the challenges: the attempt in the open run, and the stored answers."""

from contextlib import suppress
from functools import partial

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit

from algorithms.api import InputError
from app.lessons.answers import Answer, Answers
from app.lessons.challenges import Challenge, Submission, challenges, handed_in, own_settings
from app.run.record import Record
from ui.kit.preferences import preferences, remembered
from ui.kit.typed_numbers import read_number
from ui.kit.unsaved import Unsaved
from ui.page.lab_page import LabPage

PASSED = "challenges"  # the preference that lists the challenges passed


class StudentWork(QObject):
    """Collects the student's work: settings, the answer to a sum, or a genome designed on stage."""

    def __init__(self, page: LabPage, answer: QLineEdit) -> None:
        super().__init__(page)
        self._page, self._answer = page, answer
        self.workspace = page.workspace
        self.genome: tuple[float, ...] = ()
        self._restoring_genome = False
        # A `sum` challenge's run when its question was asked, or None once the run has moved on.
        self._posed: Record | None = None
        self.workspace.advanced.connect(self._advanced)
        self.workspace.leaving.connect(self._leaving)
        self.workspace.opened.connect(self._opened)

    def so_far(self, challenge: Challenge) -> Submission | None:
        """The work, even if it is not ready to mark. None if a sum's run has moved on."""
        if challenge.kind != "sum":
            return Submission(own_settings(challenge, self.workspace.specs[0]), genome=self.genome)
        if self._posed is None:
            return None
        with suppress(InputError):
            return Submission(seed=self._posed.spec.seed, answer=self._number())
        return Submission(seed=self._posed.spec.seed)

    def hand_in(self, challenge: Challenge) -> Submission:
        """The work to be marked. An `InputError` says why it cannot be marked yet."""
        record = self.workspace.leader.record
        if challenge.kind == "sum" and self._posed is None:
            raise InputError("The run has moved on. Press Start again for new numbers.")
        if any(session.remote.editing for session in self.workspace.sessions):
            raise InputError("Your last change is still on its way. Check again in a moment.")
        settings = handed_in(challenge, self.workspace.specs)
        if challenge.kind == "sum":
            return Submission(seed=record.spec.seed, answer=self._number())
        if challenge.kind == "design":
            spent = record.history.column("evaluations")
            helped = any(change.at.round < len(spent) for change in record.changes)
            if helped or spent.max(initial=0) > self.workspace.opening.budget().evaluations:
                raise InputError("Evolution has had another turn, so press Start again.")
            if not self.genome:
                raise InputError("There is no design yet. Move a slider to make one.")
        return Submission(settings, genome=self.genome)

    def begin_sum(self) -> None:
        """Remember the open run's state when a `sum` challenge's question is asked."""
        self._posed = self.workspace.leader.record.copy()
        self.workspace.leader.replay_changed.connect(self._show_example)

    def begin_design(self) -> None:
        """Open the stage's designer, put any earlier genome back in it, and follow its changes."""
        self._page.stages[0].open_designer()
        self._restoring_genome = bool(self.genome)
        self.workspace.leader.replay_changed.connect(self._read_genome)

    def _number(self) -> float:
        try:
            return read_number(self._answer.text())
        except InputError as error:
            cause = f" {error}" if self._answer.text() else ""
            raise InputError(f"Type your answer as a number.{cause}") from None

    def _show_example(self) -> None:
        """Reveal the previous step's result, which the student needs as a worked example."""
        if self._posed:
            self._page.stages[0].reveal_result()

    def _read_genome(self) -> None:
        genome = self._page.stages[0].design()
        if genome is not None:
            self.genome = tuple(genome.tolist())
            self._restoring_genome = False
        self._restore_genome()

    def _restore_genome(self) -> None:
        """Put the saved design on stage once evolution has finished and cannot replace it."""
        if self._restoring_genome and self.workspace.leader.replay and self.workspace.at_limit:
            self._restoring_genome = False
            self._page.stages[0].set_design(np.array(self.genome))

    def _advanced(self) -> None:
        record = self.workspace.leader.record
        if self._posed and (record.moment != self._posed.moment or record.changes):
            self._posed = None
        self._restore_genome()

    def _leaving(self) -> None:
        self._restoring_genome = False

    def _opened(self) -> None:
        self._posed = None


class Progress(Answers):
    """Stores each pass both as an answer and as a preference, in case one cannot be written."""

    def add_pass(self, challenge: Challenge, answer: Answer) -> None:
        self.put(challenge, "pass", answer)
        preferences().setValue(PASSED, list(dict.fromkeys([*remembered(PASSED), challenge.name])))

    def passed(self) -> set[str]:
        answered = (name for name, each in challenges().items() if self.has_passed(each))
        return {*remembered(PASSED), *answered}

    def first_unpassed(self, start: int) -> Challenge:
        """Search from index `start`, wrapping round. If all are passed, return that at `start`."""
        listed = list(challenges().values())
        listed = listed[start:] + listed[:start]
        passed = self.passed()
        return next((each for each in listed if each.name not in passed), listed[0])

    def unsaved(self) -> list[Unsaved]:
        found = []
        for (name, kind), cause in self.unwritten.items():
            what = f"Your {kind} in “{challenges()[name].title}”"
            words = f"{what} is not saved. {cause}"
            write = partial(self.write_copy, (name, kind))
            found.append(Unsaved(what, words, f"{name}.txt", "Text (*.txt)", write))
        return found
