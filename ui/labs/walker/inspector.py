"""Shows one walker in detail: its fitness, its fall, its footfalls, its parents and its genes."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ui.kit import paint
from ui.kit.layouts import Column, Row
from ui.kit.notes import draw_note
from ui.kit.theme import look
from ui.kit.widgets import button, heading, label
from ui.labs.walker.footfalls import paint_footfalls
from ui.labs.walker.profile import WalkerProfile, WalkerViewState, followed, pick
from ui.labs.walker.wording import fate, score, shown_terms
from ui.run.canvas import Canvas
from ui.run.handle import RunHandle


class InspectorPanel(Canvas):
    """One of the inspector's pictures. Its height depends on the walker shown."""

    subject: WalkerProfile | None = None

    def __init__(self, run: RunHandle, name: str) -> None:
        super().__init__(run)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def lines(self, subject: WalkerProfile) -> float:
        """The panel's height, in lines of text."""
        raise NotImplementedError

    def show_walker(self, subject: WalkerProfile) -> None:
        self.subject = subject
        self.setFixedHeight(round(self.lines(subject) * paint.text_height()))
        self.update()

    def compose(self, painter: QPainter, area: QRectF) -> None:
        if self.subject:
            self.draw(painter, area)


class FitnessPanel(InspectorPanel):
    """The terms that add up to the walker's fitness."""

    def lines(self, subject: WalkerProfile) -> float:
        return 1.15 * (len(subject.entrant.terms) + 1)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        assert self.subject
        rows = {**shown_terms(self.subject.entrant), "Fitness": self.subject.entrant.fitness}
        pitch = area.height() / len(rows)
        for place, (name, amount) in enumerate(rows.items()):
            y, total = (place + 0.5) * pitch, name == "Fitness"
            paint.text(painter, 0, y, name, bold=total)
            words = score(amount, self.run.lab.unit)
            paint.text(painter, area.right(), y, words, bold=total, anchor=(1, 0.5))
        painter.setPen(look.pen("border"))
        painter.drawLine(QLineF(0, area.bottom() - pitch, area.right(), area.bottom() - pitch))


class FootfallPanel(InspectorPanel):
    """Keeps time with the stage for as long as the walker is on stage."""

    def lines(self, subject: WalkerProfile) -> float:
        return 1.2 * len(subject.entrant.walk.build.hips) + 1

    def draw(self, painter: QPainter, area: QRectF) -> None:
        assert self.subject
        walk = self.subject.entrant.walk
        time = self.run.time if self.subject.replay is self.run.replay else walk.seconds
        paint_footfalls(painter, area, walk, time)


class GenePanel(InspectorPanel):
    """Each gene on its range, with the parents' values, and an arrow where it mutated."""

    PITCH = 1.85

    def lines(self, subject: WalkerProfile) -> float:
        return self.PITCH * len(subject.replay.genes)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        subject, line = self.subject, paint.text_height()
        assert subject and subject.genome is not None
        left, width = look.px(6), area.width() - look.px(12)
        before = subject.genome if subject.unmutated is None else subject.unmutated
        for number, gene in enumerate(subject.replay.genes):
            value = subject.genome[number]
            top, mutated = number * self.PITCH * line, bool(value != before[number])
            y, words = top + 1.25 * line, gene.text(value)
            words = f"{gene.text(before[number])} → {words}" if mutated else words
            colour = "rival" if mutated else "text"
            box = draw_note(painter, area.right(), top, words, "top right", colour)
            room = box.left() - look.px(6)
            draw_note(painter, 0, top, gene.name, "top left", room=room)
            painter.setPen(look.pen("border", 2))
            painter.drawLine(QLineF(left, y, left + width, y))
            for parent in subject.parents:
                at = QPointF(left + width * parent[number], y)
                paint.mark(painter, at, "ring", "crowd", look.px(8))
            own = QPointF(left + width * value, y)
            paint.mark(painter, own, "dot", "champion", look.px(7))
            if mutated:
                paint.arrow(painter, QPointF(left + width * before[number], y), own, "rival")


class Inspector(QWidget):
    """Shows the picked walker, even after its generation has passed, or else the champion."""

    copied = Signal(object)
    """The user wants this genome on the sliders."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__()
        self.run = run
        self.subject: WalkerProfile | None = None
        self.name, self.fate = label(kind="strong", wrap=True), label(wrap=True)
        self.descent, self.key = label(wrap=True), label(kind="muted", wrap=True)
        terms, genes = FitnessPanel(run, "Fitness terms"), GenePanel(run, "Genes")
        footfalls = FootfallPanel(run, "Footfalls")
        self.panels = terms, footfalls, genes
        actions = Row(
            button("Watch alone", self._watch, tip="Put it on the stage by itself, until Esc"),
            button("Redesign", self._copy, tip="Put its genes on the sliders"),
        )
        hint = "Click any walker, or press J and K. Click the grass to go back to the champion."
        summary = label(hint, "muted", wrap=True), self.name, self.fate, terms, actions
        feet = heading("Feet on the ground"), footfalls
        family = heading("Parents and genes"), self.descent, self.key, genes
        self.setLayout(Column(*summary, *feet, *family))
        for signal in (run.view_changed, run.replay_changed, look.changed):
            signal.connect(self.refresh)
        run.ticked.connect(footfalls.update)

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
        for panel in self.panels:
            panel.show_walker(subject)

    def _watch(self) -> None:
        if self.subject:
            pick(self.run, self.subject)
            self.run.spotlight(np.array([self.subject.genome]), self.name.text())

    def _copy(self) -> None:
        if self.subject:
            self.copied.emit(self.subject.genome)
