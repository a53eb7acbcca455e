"""An experiment's figures and verdicts, as cards. The figures are the report's, in the theme."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.experiments.figures import Figure, figures
from app.experiments.findings import Findings
from app.experiments.svg import Drawing, Style
from ui.kit import paint
from ui.kit.layouts import Column, Row, clear, holding
from ui.kit.theme import SERIES, look
from ui.kit.widgets import card, label, show_hand

GAP = 10
TWO_COLUMNS = 860
"""The least width for figures side by side, at scale 1."""
MOST_VERDICTS = 15
MOST_FAILURES = 3


def themed(height: float) -> Style:
    """The window's colours and type."""
    theme, size = look.theme, look.font_size("small") + 1
    return Style(
        theme.text,
        theme.muted,
        theme.grid,
        theme.card,
        tuple(getattr(theme, role) for role in SERIES),
        look.font().family(),
        size,
        height,
        lambda words: paint.text_width(words, "body") / look.font_size("body"),
    )


class FigureView(QWidget):
    """One figure, drawn for its width. A click on a dot or a cell picks its run."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.drawing: Drawing | None = None
        self._draw: partial[Drawing] | None = None
        self._renderer = QSvgRenderer(self)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_figure(self, figure: Figure, findings: Findings, height: float) -> None:
        """Draw these findings."""
        self._draw = partial(figure, findings, themed(height))
        self._redraw()

    def _redraw(self) -> None:
        if self._draw:
            self.drawing = self._draw(max(self.width(), look.px(240)))
            self._renderer.load(self.drawing.svg().encode())
            self.setAccessibleName(self.drawing.title)
            self.updateGeometry()
            self.update()

    def _run_at(self, event: QMouseEvent) -> int | None:
        at = event.position()
        return self.drawing.run_at(at.x(), at.y()) if self.drawing else None

    def sizeHint(self) -> QSize:
        return QSize(look.px(240), round(self.drawing.height) if self.drawing else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.drawing:
            with QPainter(self) as painter:
                self._renderer.render(painter, QRectF(self._renderer.viewBox()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        show_hand(self, self._run_at(event) is not None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (run := self._run_at(event)) is not None:
            self.picked.emit(run)


class Evidence(QWidget):
    """The cards, in one column or two."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.findings: Findings | None = None
        self._figure_height = 0
        self.views = {name: FigureView() for name in ("curves", "results", "sweep", "success")}
        cards = {}
        for name, view in self.views.items():
            view.picked.connect(self.picked)
            cards[name] = holding(Column(view, None, margin=14), card())
        self.verdicts = Column(gap=5)
        words = holding(Column(self.verdicts, None, margin=14), card())
        self._cards = cards
        self._rows = [
            Row((cards["curves"], 1), (cards["results"], 1), gap=GAP),
            Row((words, 1), (Column(cards["sweep"], cards["success"], gap=GAP), 1), gap=GAP),
        ]
        self.failures = label(kind="error", wrap=True)
        failed = Column(label("Some runs failed", "strong"), self.failures, margin=14, gap=5)
        self._failed = holding(failed, card())
        self.setLayout(Column(self._failed, *self._rows, None, gap=GAP))
        look.changed.connect(self._restyle)

    def show_findings(self, findings: Findings) -> None:
        """Show how things stand."""
        self.findings, wanted = findings, figures(findings)
        for name, view in self.views.items():
            self._cards[name].setVisible(name in wanted)
            if name in wanted:
                view.show_figure(wanted[name], findings, self._figure_height)
        self._rows[1].setStretch(1, int(len(wanted) > 2))
        clear(self.verdicts)
        self._show_failures(findings)
        others = findings.cautions[len(findings.failures) :]
        lines = [("Could it be chance?", "strong"), *((words, "warm") for words in others)]
        verdicts = [(each.words, "strong" * each.clear) for each in findings.comparisons]
        lines += verdicts[:MOST_VERDICTS]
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
        for words, kind in lines:
            self.verdicts.addWidget(label(words, kind, wrap=True))

    def _show_failures(self, findings: Findings) -> None:
        lines = [failure.words for failure in findings.failures[:MOST_FAILURES]]
        if more := findings.failures[MOST_FAILURES:]:
            lines.append(f"{len(more):,} more failed too. The report gives every reason.")
        self.failures.setText("\n".join(lines))
        self._failed.setVisible(bool(lines))

    def fit_to(self, height: int) -> None:
        """Size the figures so that two, one above the other, fill a height."""
        wanted = max(look.px(260), height // 2 - look.px(40))
        if wanted != self._figure_height:
            self._figure_height = wanted
            self._restyle()

    def _restyle(self) -> None:
        if self.findings:
            self.show_findings(self.findings)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide, ways = self.width() >= look.px(TWO_COLUMNS), Row.Direction
        for row in self._rows:
            row.setDirection(ways.LeftToRight if wide else ways.TopToBottom)
