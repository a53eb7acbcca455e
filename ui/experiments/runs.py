"""The table of every run that has ended."""

import html
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from app.experiments.findings import Findings
from app.experiments.outcomes import Outcome, Outcomes
from ui.kit.theme import look

Index = QModelIndex | QPersistentModelIndex


class RunsModel(QAbstractTableModel):
    """A row for each run, in the order in which they finished."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.findings: Findings | None = None
        self.rows: list[tuple[int, Outcome]] = []

    def follow(self, findings: Findings, outcomes: Outcomes) -> None:
        """Add the runs that are new, or start again for another experiment."""
        same = self.findings and self.findings.design == findings.design
        self.findings, rows = findings, list(outcomes.items())
        if not same or rows[: len(self.rows)] != self.rows:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
        elif len(rows) > len(self.rows):
            self.beginInsertRows(QModelIndex(), len(self.rows), len(rows) - 1)
            self.rows = rows
            self.endInsertRows()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return 5

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Qt.ItemDataRole.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        measure = self.findings.design.measure.title if self.findings else ""
        return ("Algorithm", "Seed", measure, "Succeeded after", "Evaluations")[section]

    def data(self, index: Index, role: int = 0) -> Any:
        if not self.findings:
            return None
        run, outcome = self.rows[index.row()]
        design = self.findings.design
        if role == Qt.ItemDataRole.ToolTipRole and outcome.error:
            return f'<p style="white-space: pre-wrap">{html.escape(outcome.error)}</p>'
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        identity = design.condition(run).label, str(design.seed(run))
        if outcome.error:
            return (*identity, "failed", "–", "–")[index.column()]
        if outcome.measure is None:
            measure = "–"
        elif self.findings.yes_or_no:
            measure = "yes" if outcome.measure else "no"
        else:
            measure = self.findings.show(outcome.measure)
        solved_at = "–" if outcome.solved_at is None else f"{outcome.solved_at:,}"
        return (*identity, measure, solved_at, f"{outcome.evaluations:,}")[index.column()]


class RunTable(QTableView):
    """Clicking a row, or pressing Enter on it, picks its run."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.runs = RunsModel(self)
        self.setModel(self.runs)
        self.setAccessibleName("Finished runs")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setResizeContentsPrecision(20)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)
        look.changed.connect(self._rescale)
        self._rescale()

    def _rescale(self) -> None:
        self.verticalHeader().setDefaultSectionSize(look.px(28))

    def _pick(self, index: QModelIndex) -> None:
        if self.isVisible():  # some styles report one click twice
            self.picked.emit(self.runs.rows[index.row()][0])
