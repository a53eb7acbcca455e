"""An experiment's figures and verdicts, as cards.

The figures are the report's, in the window's theme. A worker process draws them, because
matplotlib would stall the window.
"""

import time

from PySide6.QtCore import QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.experiments.figures import draw_figures, figure_names, import_matplotlib
from app.experiments.figures.drawing import Drawing, Style
from app.experiments.findings import Findings
from ui.kit.layouts import Column, Row, clear, holding
from ui.kit.theme import SERIES, look
from ui.kit.widgets import card, label, show_hand
from ui.run.channel import REPLAY_NICENESS, Channel, Job

GAP = 10
TWO_COLUMNS = 860  # the least width for figures side by side, at scale 1
MOST_VERDICTS = 15
MOST_FAILURES = 3
SECONDS_BETWEEN_UPDATES = 3  # while runs are being made, since drawing takes time from them


class FigureView(QWidget):
    """Shows one figure. A click on a run's mark, or on a cell, picks that run."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.drawing: Drawing | None = None
        self._renderer = QSvgRenderer(self)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def wanted_style(self, height: float) -> Style:
        """The window's colours and font, at this view's width."""
        theme, font_size = look.theme, look.font_size("small") + 1
        return Style(
            text=theme.text,
            muted=theme.muted,
            grid=theme.grid,
            paper=theme.card,
            series=tuple(getattr(theme, role) for role in SERIES),
            font=look.font().family(),
            font_size=font_size,
            width=max(self.width(), 26 * font_size),
            height=height,
        )

    def show_drawing(self, drawing: Drawing | None) -> None:
        """Show a drawing or, given None, say that one is on its way."""
        self.drawing = drawing
        if drawing:
            self._renderer.load(drawing.svg.encode())
            self.setAccessibleName(drawing.title)
        self.updateGeometry()
        self.update()

    def _zoom(self) -> float:
        """A drawing that is too wide for the view is shrunk to fit."""
        return min(1.0, max(1, self.width()) / self._renderer.viewBox().width())

    def _run_at(self, event: QMouseEvent) -> int | None:
        if not self.drawing:
            return None
        point = event.position() / self._zoom()
        return self.drawing.run_at(point.x(), point.y())

    def sizeHint(self) -> QSize:
        height = self._renderer.viewBox().height() if self.drawing else look.px(260)
        return QSize(look.px(240), height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.drawing:
                painter.scale(self._zoom(), self._zoom())
                self._renderer.render(painter, QRectF(self._renderer.viewBox()))
            else:
                painter.setPen(look.colour("muted"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing…")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        show_hand(self, self._run_at(event) is not None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        run = self._run_at(event)
        if event.button() == Qt.MouseButton.LeftButton and run is not None:
            self.picked.emit(run)


class Evidence(QWidget):
    """The cards, in one column or two."""

    picked = Signal(int)
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.findings: Findings | None = None
        self.channel: Channel | None = None
        self._job: Job | None = None
        self._drawn: tuple[Findings, dict[str, Style]] | None = None
        self._next_update = 0.0
        self._figure_height = 0
        self._timer = QTimer(self, singleShot=True, interval=80)
        self._timer.timeout.connect(self._draw)
        self.views = {name: FigureView() for name in ("curves", "results", "sweep", "success")}
        cards: dict[str, QWidget] = {}
        for name, view in self.views.items():
            view.picked.connect(self.picked)
            cards[name] = holding(Column(view, None, margin=14), card())
        self._cards = cards
        self.verdicts = Column(gap=5)
        words = holding(Column(self.verdicts, None, margin=14), card())
        self._rows = [
            Row((cards["curves"], 1), (cards["results"], 1), gap=GAP),
            Row((words, 1), (Column(cards["sweep"], cards["success"], gap=GAP), 1), gap=GAP),
        ]
        self.failures = label(kind="error", wrap=True)
        failed = Column(label("Some runs failed", "strong"), self.failures, margin=14, gap=5)
        self._failures_card = holding(failed, card())
        self.setLayout(Column(self._failures_card, *self._rows, None, gap=GAP))
        look.changed.connect(self._timer.start)

    def start_afresh(self) -> None:
        """Drop the last experiment's figures, and have the worker ready for the next one's."""
        self.findings = self._drawn = None
        for view in self.views.values():
            view.show_drawing(None)
        self._worker().cancel(self._job)
        self._job = self._worker().submit(Job(import_matplotlib, (), self._finished, self._fail))

    def shut_down(self) -> None:
        """End the worker. Another starts when there is something to draw."""
        self._timer.stop()
        if self.channel:
            self.channel.close()
            self.channel.deleteLater()
        self.channel = self._job = None

    def show_findings(self, findings: Findings) -> None:
        """Show the verdicts and failures now, and the figures once they are drawn."""
        self.findings, names = findings, figure_names(findings)
        for name, figure_card in self._cards.items():
            figure_card.setVisible(name in names)
        self._rows[1].setStretch(1, int(len(names) > 2))
        lines = [failure.words for failure in findings.failures[:MOST_FAILURES]]
        if more := findings.failures[MOST_FAILURES:]:
            lines.append(f"{len(more):,} more failed too. The report gives every reason.")
        self.failures.setText("\n".join(lines))
        self._failures_card.setVisible(bool(lines))
        clear(self.verdicts)
        for words, kind in _verdict_lines(findings):
            self.verdicts.addWidget(label(words, kind, wrap=True))
        self._timer.start()

    def _worker(self) -> Channel:
        self.channel = self.channel or Channel(REPLAY_NICENESS)
        return self.channel

    def _draw(self) -> None:
        """Ask for new figures if those on show are out of date. One request is sent at a time."""
        findings = self.findings
        if self._job or not findings or not self.isVisible():
            return
        height = self._figure_height
        styles = {name: self.views[name].wanted_style(height) for name in figure_names(findings)}
        if self._drawn and self._drawn[1] == styles:
            if self._drawn[0] is findings:
                return
            if not findings.complete and time.monotonic() < self._next_update:
                self._timer.start()
                return

        def show(drawings: dict[str, Drawing]) -> None:
            for name, drawing in drawings.items():
                self.views[name].show_drawing(drawing)
            self._drawn = findings, styles
            self._next_update = time.monotonic() + SECONDS_BETWEEN_UPDATES
            self._finished()

        self._job = self._worker().submit(Job(draw_figures, (findings, styles), show, self._fail))

    def _finished(self, _: object = None) -> None:
        self._job = None
        self._timer.start()

    def _fail(self, error: BaseException) -> None:
        self.shut_down()
        self.failed.emit(error)

    def fit_to(self, height: int) -> None:
        """Size the figures so that two, one above the other, fill a height."""
        self._figure_height = max(look.px(260), height // 2 - look.px(40))
        self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() >= look.px(TWO_COLUMNS)
        for row in self._rows:
            row.setDirection(Row.Direction.LeftToRight if wide else Row.Direction.TopToBottom)
        self._timer.start()


def _verdict_lines(findings: Findings) -> list[tuple[str, str]]:
    """The text of the card of verdicts, and the kind of label for each line."""
    lines = [("Could it be chance?", "strong")]
    lines += [(words, "warm") for words in findings.cautions[len(findings.failures) :]]
    verdicts = findings.comparisons
    lines += [(each.words, "strong" if each.clear else "") for each in verdicts[:MOST_VERDICTS]]
    if len(verdicts) > MOST_VERDICTS:
        lines.append((f"The report has {len(verdicts) - MOST_VERDICTS} more.", "muted"))
    if verdicts:
        note = "A rank test, corrected for the number of pairs. “Could be chance” does not mean"
        lines.append((f"{note} “equal”: more seeds may tell them apart.", "muted"))
    elif findings.failures and findings.complete:
        lines.append(("That leaves nothing to test.", ""))
    elif len(findings.design.conditions) > 1:
        lines.append(("The test waits for the last run: peeking would spoil its odds.", ""))
    else:
        lines.append(("There is nothing to test it against. Tick a second algorithm.", ""))
    return lines
