"""Shows one walker in detail: its fitness, its fall, its footfalls, its parents and its genes."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ui.kit import paint
from ui.kit.layouts import Column, Row
from ui.kit.notes import draw_note
from ui.kit.theme import look
from ui.kit.widgets import button, heading, label
from ui.labs.walker.profile import WalkerProfile, WalkerViewState, followed, pick
from ui.labs.walker.views.gait import paint_footfalls
from ui.labs.walker.wording import fate, score, shown_terms
from ui.run.canvas import Canvas
from ui.run.handle import RunHandle

GENE_PITCH = 1.85  # the height of each gene's row, in lines of text


class Picture(Canvas):
    """One of the inspector's pictures of a walker, which is painted by the function `draw`."""

    subject: WalkerProfile | None = None

    def __init__(
        self, run: RunHandle, name: str, draw: Callable[[QPainter, QRectF, WalkerProfile], None]
    ) -> None:
        super().__init__(run)
        self._draw = draw
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_walker(self, subject: WalkerProfile, lines: float) -> None:
        """Show a walker, and make the picture as high as `lines` lines of text."""
        self.subject = subject
        self.setFixedHeight(round(lines * paint.text_height()))
        self.update()

    def compose(self, painter: QPainter, area: QRectF) -> None:
        if self.subject:
            self._draw(painter, area, self.subject)


class Inspector(QWidget):
    """Shows the picked walker, even after its generation has passed, or else the champion."""

    copied = Signal(object)  # emitted with a genome that the user wants to redesign

    def __init__(self, run: RunHandle) -> None:
        super().__init__()
        self.run = run
        self.subject: WalkerProfile | None = None
        self.name, self.fate = label(kind="strong", wrap=True), label(wrap=True)
        self.descent, self.key = label(wrap=True), label(kind="muted", wrap=True)
        self.terms = Picture(run, "Fitness terms", self._draw_terms)
        self.genes = Picture(run, "Genes", self._draw_genes)
        self.footfalls = Picture(run, "Footfalls", self._draw_footfalls)
        actions = Row(
            button("Watch alone", self._watch, tip="Put it on the stage by itself, until Esc"),
            button("Redesign", self._copy, tip="Put its genes on the sliders"),
        )
        hint = "Click any walker, or press J and K. Click the grass to go back to the champion."
        summary = label(hint, "muted", wrap=True), self.name, self.fate, self.terms, actions
        feet = heading("Feet on the ground"), self.footfalls
        family = heading("Parents and genes"), self.descent, self.key, self.genes
        self.setLayout(Column(*summary, *feet, *family))
        for signal in (run.view_changed, run.replay_changed, look.changed):
            signal.connect(self.refresh)
        run.ticked.connect(self.footfalls.update)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self.run.replay is None or not self.isVisible():
            return
        self.subject = subject = self.run.view_state(WalkerViewState).picked or followed(self.run)
        of = f" of generation {subject.generation:,}" if subject.generation else ""
        self.name.setText(subject.name + of)
        self.fate.setText(fate(subject.entrant))
        self.descent.setText(subject.descent)
        self.descent.setVisible(bool(subject.descent))
        self.key.setText("Rings are its parents' genes, and arrows are mutations.")
        self.key.setVisible(bool(subject.parents))
        self.terms.show_walker(subject, 1.15 * (len(subject.entrant.terms) + 1))
        self.footfalls.show_walker(subject, 1.2 * len(subject.entrant.walk.build.hips) + 1)
        self.genes.show_walker(subject, GENE_PITCH * len(subject.replay.genes))

    def _watch(self) -> None:
        if self.subject:
            pick(self.run, self.subject)
            self.run.spotlight(np.array([self.subject.genome]), self.name.text())

    def _copy(self) -> None:
        if self.subject:
            self.copied.emit(self.subject.genome)

    def _draw_terms(self, painter: QPainter, area: QRectF, subject: WalkerProfile) -> None:
        """List the terms that add up to the walker's fitness."""
        rows = {**shown_terms(subject.entrant), "Fitness": subject.entrant.fitness}
        pitch = area.height() / len(rows)
        for place, (name, amount) in enumerate(rows.items()):
            y, total = (place + 0.5) * pitch, name == "Fitness"
            paint.text(painter, 0, y, name, bold=total)
            words = score(amount, self.run.lab.unit)
            paint.text(painter, area.right(), y, words, bold=total, anchor=(1, 0.5))
        painter.setPen(look.pen("border"))
        painter.drawLine(QLineF(0, area.bottom() - pitch, area.right(), area.bottom() - pitch))

    def _draw_footfalls(self, painter: QPainter, area: QRectF, subject: WalkerProfile) -> None:
        """Draw the footfalls, in time with the stage for as long as the walker is on stage."""
        walk = subject.entrant.walk
        time = self.run.time if subject.replay is self.run.replay else walk.seconds
        paint_footfalls(painter, area, walk, time)

    def _draw_genes(self, painter: QPainter, area: QRectF, subject: WalkerProfile) -> None:
        """Draw each gene on its range, with the parents' values and an arrow where it mutated."""
        assert subject.genome is not None
        left, width, line = look.px(6), area.width() - look.px(12), paint.text_height()
        before = subject.genome if subject.unmutated is None else subject.unmutated
        for number, gene in enumerate(subject.replay.genes):
            value = subject.genome[number]
            top, mutated = number * GENE_PITCH * line, bool(value != before[number])
            y, words = top + 1.25 * line, gene.text(value)
            words = f"{gene.text(before[number])} → {words}" if mutated else words
            colour = "rival" if mutated else "text"
            box = draw_note(painter, area.right(), top, words, "top right", colour)
            draw_note(painter, 0, top, gene.name, "top left", room=box.left() - look.px(6))
            painter.setPen(look.pen("border", 2))
            painter.drawLine(QLineF(left, y, left + width, y))
            for parent in subject.parents:
                at = QPointF(left + width * parent[number], y)
                paint.mark(painter, at, "ring", "crowd", look.px(8))
            own = QPointF(left + width * value, y)
            paint.mark(painter, own, "dot", "champion", look.px(7))
            if mutated:
                paint.arrow(painter, QPointF(left + width * before[number], y), own, "rival")
