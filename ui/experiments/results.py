"""The right side of the Experiments page: progress, over the figures or the table of runs."""

import time

from PySide6.QtWidgets import QProgressBar, QPushButton, QSizePolicy, QStackedWidget, QWidget

from app.experiments.findings import Findings
from ui.experiments.figures import GAP, Evidence
from ui.experiments.runs import RunTable
from ui.kit.layouts import Column, Row, holding
from ui.kit.theme import look
from ui.kit.widgets import Scroller, Segments, card, label

WELCOME = (
    "A run depends on its luck. To learn which algorithm is better, give each the same budget "
    "on many seeds, and look at the whole spread.",
    "Choose a world and tick some algorithms, then press Run. Keep random search among them "
    "where you can: an algorithm that cannot beat it has learned nothing.",
    "Results appear here as they finish. Click any run to watch it in its lab.",
)


class Results(QWidget):
    """Shows a welcome until the first run has ended."""

    def __init__(self, save: QPushButton) -> None:
        super().__init__()
        self.expected_end: float | None = None  # on the clock of `time.monotonic`
        self.evidence, self.table = Evidence(), RunTable()
        self.tabs = Segments("Results", {1: "Figures", 2: "Every run"})
        self.tabs.chosen.connect(self._show_tab)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._tab = 1
        self.status, self.bar = label(wrap=True), QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Runs finished")
        progress = Column(self.status, self.bar, gap=4)
        self.top = holding(Row(self.tabs, (progress, 1), save, margin=8, gap=14), card())
        title = label("One run proves nothing", "title", wrap=True)
        self._welcome = holding(Column(title, *(label(p, wrap=True) for p in WELCOME), gap=12))
        self.stack = QStackedWidget()
        self.stack.addWidget(holding(Column(None, Row(None, self._welcome, None), None), card()))
        self.stack.addWidget(Scroller(self.evidence))
        self.stack.addWidget(holding(Column(self.table, margin=8), card()))
        self.setLayout(Column(self.top, (self.stack, 1), gap=GAP))

    def show_progress(self, findings: Findings | None, done: int, running: bool) -> None:
        self.stack.setCurrentIndex(self._tab if done else 0)
        total = findings.design.runs if findings else 0
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self.bar.setVisible(running)
        self.tabs.setVisible(done > 0)
        self.top.setVisible(running or done > 0)
        words = f"{done:,} of {total:,} runs" if findings else "Starting…"
        if running and self.expected_end:
            words += f", about {_duration(self.expected_end - time.monotonic())} left"
        elif findings and not running:
            words = findings.terms if done == total else f"Stopped after {words}"
            if failed := sum(len(each.seeds) for each in findings.failures):
                words += f". {failed:,} failed"
            words += ". Click a run to watch it."
        self.status.setText(words)

    def fit_to(self, page: QWidget) -> None:
        self.tabs.setFixedWidth(look.px(180))
        self.bar.setFixedHeight(look.px(8))
        self._welcome.setFixedWidth(look.px(300 if page.width() < look.px(800) else 460))
        self.evidence.fit_to(page.height() - look.px(90))

    def _show_tab(self, tab: int) -> None:
        self._tab = tab
        self.stack.setCurrentIndex(tab)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
