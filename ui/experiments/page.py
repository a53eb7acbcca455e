"""The Experiments page, which runs the form's question in a worker and shows the results."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QTimer, Signal
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from algorithms.api import InputError
from app.experiments import earlier, worker_calls
from app.experiments.design import Question
from app.experiments.findings import Findings
from app.experiments.outcomes import Outcome, Outcomes
from app.experiments.plan import AXIS_TITLES
from app.experiments.report import write_report
from app.pool import MAX_WORKERS, cores
from app.spec import Spec
from ui.experiments.figures import GAP
from ui.experiments.form import QuestionForm
from ui.experiments.results import Results
from ui.kit.dialogs import ask_folder, ask_what
from ui.kit.layouts import Column, Row, holding
from ui.kit.preferences import preferences
from ui.kit.theme import look
from ui.kit.unsaved import Unsaved
from ui.kit.widgets import Choice, Scroller, button, card, label
from ui.run.channel import SEARCH_NICENESS, Channel, Job

SAVE, DISCARD = "Save report…", "Discard them"
UNFINISHED = "experiment"  # the preference that stores a question until its last run is made


class ExperimentsPage(QWidget):
    """One worker lives while runs are being made, and another draws while the page is shown."""

    watch = Signal(object)  # with the `Spec` of a run to watch
    left = Signal()
    changed = Signal()  # emitted when `unsaved()` may have changed
    said = Signal(str)
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.workers = min(cores(), MAX_WORKERS)
        self.findings: Findings | None = None
        self.outcomes: dict[int, Outcome] = {}
        self.channel: Channel | None = None
        self.running = False
        self._unfinished: Question | None = None
        self.trouble = ""  # why the results on show are not safe on the disk, if they are not

        self.earlier = Choice("Earlier experiments")
        self.earlier.chosen.connect(self.show_earlier)
        self.form = QuestionForm()
        self.form.edited.connect(self._show_state)
        self.cost = label(kind="muted", wrap=True)
        self.refusal = label(kind="error", wrap=True)
        self.run = button("Run", self.start_or_cancel, "primary")
        title = Row(label("Experiments", "title"), None, button("‹ Lab", self.left.emit, "plain"))
        above = Column(title, self.earlier, margin=12)
        below = Column(self.cost, self.refusal, self.run, margin=12)
        self.panel = holding(
            Column(above, (Scroller(self.form), 1), below, margin=1, gap=0), card()
        )

        self.save = button(SAVE, self.choose_folder, "plain", "Tables, figures and a page")
        self.results = Results(self.save)
        self.evidence, self.stack = self.results.evidence, self.results.stack
        self.results.table.picked.connect(self._pick)
        self.evidence.picked.connect(self._pick)
        self.evidence.failed.connect(self.failed)
        self.setLayout(Row(self.panel, (self.results, 1), margin=GAP, gap=GAP))

        self._timer = QTimer(self, interval=400)
        self._timer.timeout.connect(self._show_results)
        look.changed.connect(self._rescale)
        self._rescale()
        with suppress(ValueError):  # an interrupted question is put back, if there is one
            stored = str(preferences().value(UNFINISHED, ""))
            self._put_in_form(Question.model_validate_json(stored), unfinished=True)
        self._list_earlier()
        self._show_results()

    def start_from(self, spec: Spec) -> None:
        """Fill the form from the open lab, unless it shows an experiment that has begun."""
        if not (self.findings or self._unfinished):
            self.form.show_world(spec.world, spec.algorithm)
        if self.findings or not self._unfinished:
            self.form.offer_settings(spec)

    def start_or_cancel(self) -> None:
        """Cancel the experiment, or else run the form's question, reusing any finished runs."""
        if self.running:
            self._end_worker()
            return
        if not self._may_replace_results():
            return
        self._unfinished = question = self.form.question()
        preferences().setValue(UNFINISHED, question.model_dump_json())
        self._end_worker()
        self.findings = self.results.expected_end = None
        self.outcomes, self.trouble = {}, ""
        self.running = True
        self.evidence.start_afresh()
        self._ask(worker_calls.start, self._arrived, question, self.workers)
        self._timer.start()
        self._show_results()

    def show_earlier(self, folder: Path | None) -> None:
        self.earlier.select(None)
        if folder and self._may_replace_results():
            self._ask(worker_calls.open_earlier, self._recalled, folder)
            self._show_state()

    def unsaved(self) -> list[Unsaved]:
        """The results on show, if they could not be saved on the disk."""
        if not (self.trouble and self.findings and self.outcomes):
            return []
        words = f"The experiment's results are not saved. {self.trouble}"
        write = partial(self._write_and_wait, self.findings, dict(self.outcomes))
        return [Unsaved("The experiment's results", words, "experiment", "A new folder (*)", write)]

    def _write_and_wait(self, findings: Findings, outcomes: Outcomes, folder: Path) -> None:
        """Write a report before returning, since the window may be closing. It keeps painting."""
        with ThreadPoolExecutor(1) as thread:
            writing = thread.submit(write_report, findings, outcomes, folder)
            while not wait([writing], timeout=0.01).done:
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        writing.result()
        self.trouble = ""

    def _may_replace_results(self) -> bool:
        for work in self.unsaved():
            answer = ask_what(self, work.words, SAVE, DISCARD)
            if answer == SAVE:
                self.choose_folder()
            return answer == DISCARD
        return True

    def shut_down(self) -> None:
        """End all of the page's processes."""
        self._end_worker()
        self.evidence.shut_down()

    def _end_worker(self) -> None:
        """End the experiment's worker and its pool. Finished runs are safe in the journal."""
        if self.channel:
            self.channel.close()
            self.channel.deleteLater()
        self.channel, self.running = None, False
        self._timer.stop()
        self._list_earlier()
        self._show_results()

    def choose_folder(self) -> None:
        """Ask where the report goes. It gets a new folder there, so nothing is overwritten."""
        if self.findings and (chosen := ask_folder(self, "Save in")):
            world = self.findings.design.world.replace(":", "-").replace("/", "-")
            self.save_to(Path(chosen, f"{world} experiment {time.strftime('%Y-%m-%d %H.%M.%S')}"))

    def save_to(self, folder: Path) -> None:
        self._ask(write_report, self._saved, self.findings, self.outcomes, folder)
        self._show_state()

    def _ask(self, task: Callable[..., Any], done: Callable[[Any], None], *args: Any) -> None:
        self.channel = self.channel or Channel(SEARCH_NICENESS)
        self.channel.submit(Job(task, args, done, self._fail))

    def _arrived(self, progress: worker_calls.Progress) -> None:
        self.outcomes |= progress.outcomes
        self.findings, self.trouble = progress.findings, progress.trouble
        if progress.seconds_left is not None:
            self.results.expected_end = time.monotonic() + progress.seconds_left
        if progress.finished:
            self._unfinished = None
            preferences().remove(UNFINISHED)
            self._end_worker()
        else:
            self._ask(worker_calls.next_progress, self._arrived)

    def _recalled(self, answer: tuple[Question, worker_calls.Progress]) -> None:
        question, progress = answer
        self.evidence.start_afresh()
        self.outcomes, self.findings = progress.outcomes, progress.findings
        self.trouble = ""
        self._put_in_form(question, unfinished=not progress.findings.complete)
        self._end_worker()

    def _list_earlier(self) -> None:
        folders = {folder: earlier.describe(folder) for folder in earlier.folders()}
        self.earlier.offer({None: "Earlier experiments", **folders})
        self.earlier.setVisible(bool(folders))

    def _saved(self, page: Path) -> None:
        self.trouble = ""
        self._end_worker()
        self.said.emit(f"Saved {page}")

    def _fail(self, error: BaseException) -> None:
        self._end_worker()
        self.failed.emit(error)

    def _pick(self, run: int) -> None:
        if not self.findings:
            return
        design = self.findings.design
        try:
            if refusal := design.condition(run).refusal:
                raise InputError(refusal)
            design.spec(run).require_plugins()
        except InputError as error:
            self.failed.emit(error)
        else:
            self.watch.emit(design.spec(run))

    def _put_in_form(self, question: Question, unfinished: bool) -> None:
        """Put a question in the form, unless it needs a plug-in that is not loaded."""
        try:
            question.check()
        except InputError:
            return
        self.form.put(question)
        if unfinished:
            self._unfinished = self.form.question()

    def _show_results(self) -> None:
        if self.findings and self.findings is not self.evidence.findings:
            self.evidence.show_findings(self.findings)
            self.results.table.runs.follow(self.findings, self.outcomes)
        self.results.show_progress(self.findings, len(self.outcomes), self.running)
        self.changed.emit()
        self._show_state()

    def _show_state(self) -> None:
        question, refusal = None, ""
        try:
            question = self.form.question()
            question.check()
        except InputError as error:
            refusal = str(error)
        else:
            fair = AXIS_TITLES[question.equal_in()]
            self.cost.setText(f"{question.count():,} runs, on equal {fair}.")
        self.refusal.setText(refusal)
        self.refusal.setVisible(bool(refusal))
        self.cost.setVisible(not refusal)
        words = "Resume" if question and question == self._unfinished else "Run"
        if self.running:
            words = "Cancel"
        self.run.setText(words)
        self.run.setAccessibleName(words)
        self.run.setEnabled(self.running or not (refusal or self.channel))
        self.earlier.setEnabled(self.channel is None)
        self.save.setEnabled(bool(self.outcomes) and self.channel is None)

    def _rescale(self) -> None:
        self.panel.setFixedWidth(look.px(280))
        self.results.fit_to(self)

    def hideEvent(self, event: QHideEvent) -> None:
        self.evidence.shut_down()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rescale()
