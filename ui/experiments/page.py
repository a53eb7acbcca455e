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
from PySide6.QtWidgets import QApplication, QProgressBar, QSizePolicy, QStackedWidget, QWidget

from algorithms.api import InputError
from app.experiments import earlier, worker_calls
from app.experiments.design import Question
from app.experiments.findings import Findings
from app.experiments.outcomes import Outcome, Outcomes
from app.experiments.plan import AXIS_TITLES
from app.experiments.report import write_report
from app.pool import MAX_WORKERS, cores
from app.spec import Spec
from ui.experiments.figures import GAP, Evidence
from ui.experiments.form import QuestionForm
from ui.experiments.runs import RunTable
from ui.kit.dialogs import ask_folder, ask_what
from ui.kit.layouts import Column, Row, holding
from ui.kit.preferences import preferences
from ui.kit.theme import look
from ui.kit.unsaved import Unsaved
from ui.kit.widgets import Choice, Scroller, Segments, button, card, label
from ui.run.channel import SEARCH_NICENESS, Channel, Job

SAVE, DISCARD = "Save report…", "Discard them"
UNFINISHED = "experiment"
"""The preference in which a question is stored until its last run is made."""
WELCOME = (
    ("One run proves nothing", "title"),
    (
        "A run depends on its luck. To learn which algorithm is better, give each the same budget "
        "on many seeds, and look at the whole spread.",
        "",
    ),
    (
        "Choose a world and tick some algorithms, then press Run. Keep random search among them "
        "where you can: an algorithm that cannot beat it has learned nothing.",
        "",
    ),
    ("Results appear here as they finish. Click any run to watch it in its lab.", ""),
)


def duration(seconds: float) -> str:
    """A rough length of time."""
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class ExperimentsPage(QWidget):
    """One worker lives while runs are being made, and another draws while the page is shown."""

    watch = Signal(object)
    """The `Spec` of a run to watch."""
    left = Signal()
    changed = Signal()
    """Emitted when `unsaved()` may have changed."""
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
        self._expected_end: float | None = None
        self._new_findings = False
        self.trouble = ""
        """Why the results on show are not safe on the disk, if they are not."""

        self.earlier = Choice("Earlier experiments")
        self.earlier.chosen.connect(self.show_earlier)
        self.form = QuestionForm()
        self.form.edited.connect(self._show_state)
        self.cost = label(kind="muted", wrap=True)
        self.refusal = label(kind="error", wrap=True)
        self.run = button("Run", self.start_or_cancel, "primary")
        title = Row(label("Experiments", "title"), None, button("‹ Lab", self.left.emit, "plain"))
        self.panel = holding(
            Column(
                Column(title, self.earlier, margin=12),
                (Scroller(self.form), 1),
                Column(self.cost, self.refusal, self.run, margin=12),
                margin=1,
                gap=0,
            ),
            card(),
        )

        self.evidence, self.table = Evidence(), RunTable()
        for part in (self.evidence, self.table):
            part.picked.connect(self._pick)
        self.evidence.failed.connect(self.failed)
        self.tabs = Segments("Results", {1: "Figures", 2: "Every run"})
        self.tabs.chosen.connect(self._show_tab)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._tab = 1
        self.status, self.bar = label(wrap=True), QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Runs finished")
        self.save = button(SAVE, self.choose_folder, "plain", "Tables, figures and a page")
        progress = Column(self.status, self.bar, gap=4)
        self.top = holding(Row(self.tabs, (progress, 1), self.save, margin=8, gap=14), card())
        self._welcome = holding(Column(*(label(*line, wrap=True) for line in WELCOME), gap=12))
        self.stack = QStackedWidget()
        self.stack.addWidget(holding(Column(None, Row(None, self._welcome, None), None), card()))
        self.stack.addWidget(Scroller(self.evidence))
        self.stack.addWidget(holding(Column(self.table, margin=8), card()))
        results = Column(self.top, (self.stack, 1), gap=GAP)
        self.setLayout(Row(self.panel, (results, 1), margin=GAP, gap=GAP))

        self._timer = QTimer(self, interval=400)
        self._timer.timeout.connect(self._show_results)
        look.changed.connect(self._rescale)
        self._rescale()
        self._restore_unfinished()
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
        self.findings = self._expected_end = None
        self.outcomes, self.trouble = {}, ""
        self.running = True
        self.evidence.start_afresh()
        self._ask(worker_calls.start, (question, self.workers), self._arrived)
        self._timer.start()
        self._show_results()

    def show_earlier(self, folder: Path | None) -> None:
        """Show the results of an earlier experiment."""
        self.earlier.select(None)
        if folder and self._may_replace_results():
            self._ask(worker_calls.open_earlier, (folder,), self._recalled)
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
        """Write the tables, figures and report."""
        self._ask(write_report, (self.findings, self.outcomes, folder), self._saved)
        self._show_state()

    def _ask(
        self, function: Callable[..., Any], args: tuple[Any, ...], done: Callable[[Any], None]
    ) -> None:
        self.channel = self.channel or Channel(SEARCH_NICENESS)
        self.channel.submit(Job(function, args, done, self._fail))

    def _arrived(self, progress: worker_calls.Progress) -> None:
        self.outcomes |= progress.outcomes
        self.findings, self._new_findings = progress.findings, True
        self.trouble = progress.trouble
        if progress.seconds_left is not None:
            self._expected_end = time.monotonic() + progress.seconds_left
        if progress.finished:
            self._unfinished = None
            preferences().remove(UNFINISHED)
            self._end_worker()
        else:
            self._ask(worker_calls.next_progress, (), self._arrived)

    def _recalled(self, answer: tuple[Question, worker_calls.Progress]) -> None:
        question, progress = answer
        self.evidence.start_afresh()
        self.outcomes, self.findings = progress.outcomes, progress.findings
        self._new_findings, self.trouble = True, ""
        if self._put_in_form(question) and not progress.findings.complete:
            self._unfinished = self.form.question()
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

    def _restore_unfinished(self) -> None:
        """Put back a question that closing the window, or a crash, interrupted."""
        with suppress(ValueError):
            if self._put_in_form(
                Question.model_validate_json(str(preferences().value(UNFINISHED, "")))
            ):
                self._unfinished = self.form.question()

    def _put_in_form(self, question: Question) -> bool:
        """Put a question in the form, unless it needs a plug-in that is not loaded."""
        try:
            question.check()
        except InputError:
            return False
        self.form.put(question)
        return True

    def _show_tab(self, tab: int) -> None:
        self._tab = tab
        self._show_results()

    def _show_results(self) -> None:
        findings, done = self.findings, len(self.outcomes)
        if findings and self._new_findings:
            self._new_findings = False
            self.evidence.show_findings(findings)
            self.table.runs.follow(findings, self.outcomes)
        self.stack.setCurrentIndex(self._tab if done else 0)
        total = findings.design.runs if findings else 0
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self.bar.setVisible(self.running)
        self.tabs.setVisible(done > 0)
        self.top.setVisible(self.running or done > 0)
        words = f"{done:,} of {total:,} runs" if findings else "Starting…"
        if self.running and self._expected_end:
            words += f", about {duration(self._expected_end - time.monotonic())} left"
        elif findings and not self.running:
            words = findings.terms if done == total else f"Stopped after {words}"
            if failed := sum(len(each.seeds) for each in findings.failures):
                words += f". {failed:,} failed"
            words += ". Click a run to watch it."
        self.status.setText(words)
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
        resumes = question is not None and question == self._unfinished
        words = "Resume" if resumes else "Run"
        if self.running:
            words = "Cancel"
        self.run.setText(words)
        self.run.setAccessibleName(words)
        self.run.setEnabled(self.running or not (refusal or self.channel))
        self.earlier.setEnabled(self.channel is None)
        self.save.setEnabled(bool(self.outcomes) and self.channel is None)

    def _rescale(self) -> None:
        self.panel.setFixedWidth(look.px(280))
        self.tabs.setFixedWidth(look.px(180))
        self.bar.setFixedHeight(look.px(8))
        self._welcome.setFixedWidth(look.px(300 if self.width() < look.px(800) else 460))
        self.evidence.fit_to(self.height() - look.px(90))

    def hideEvent(self, event: QHideEvent) -> None:
        self.evidence.shut_down()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rescale()
