"""One walker taken apart: its fitness, its fall, its footfalls, its parents and its genes."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ui.kit import paint
from ui.kit.layouts import Column, Row
from ui.kit.theme import look
from ui.kit.widgets import button, heading, label
from ui.labs.walker.footfalls import paint_footfalls
from ui.labs.walker.portrait import (
    Portrait,
    WalkerViewState,
    fate,
    followed,
    pick,
    score,
    shown_terms,
)
from ui.run.canvas import Canvas
from ui.run.handle import RunHandle


class Part(Canvas):
    """A painted part of the inspector, as tall as so many lines of text."""

    subject: Portrait | None = None

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def lines(self, subject: Portrait) -> float:
        """How many lines tall it is."""
        raise NotImplementedError

    def present(self, subject: Portrait) -> None:
        """Show a walker."""
        self.subject = subject
        self.setFixedHeight(round(self.lines(subject) * paint.text_height()))
        self.update()

    def compose(self, painter: QPainter, area: QRectF) -> None:
        if self.subject:
            self.draw(painter, area)


class Terms(Part):
    """The sum that gives its fitness."""

    def lines(self, subject: Portrait) -> float:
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


class Footfalls(Part):
    """It keeps time with the stage for as long as its walker is there."""

    def lines(self, subject: Portrait) -> float:
        return 1.2 * len(subject.entrant.walk.build.hips) + 1

    def draw(self, painter: QPainter, area: QRectF) -> None:
        assert self.subject
        walk = self.subject.entrant.walk
        time = self.run.time if self.subject.replay is self.run.replay else walk.seconds
        paint_footfalls(painter, area, walk, time)


class Genes(Part):
    """Each gene on its range, with the parents' values, and an arrow where it mutated."""

    PITCH = 1.85

    def lines(self, subject: Portrait) -> float:
        return self.PITCH * len(subject.genes)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        subject, line = self.subject, paint.text_height()
        assert subject and subject.genome is not None
        left, width = look.px(6), area.width() - look.px(12)
        before = subject.genome if subject.unmutated is None else subject.unmutated
        for number, (gene, value) in enumerate(zip(subject.genes, subject.genome, strict=True)):
            top, mutated = number * self.PITCH * line, bool(value != before[number])
            y, words = top + 1.25 * line, gene.text(value)
            words = f"{gene.text(before[number])} → {words}" if mutated else words
            colour = "rival" if mutated else "text"
            box = paint.text(painter, area.right(), top, words, "small", colour, anchor=(1, 0))
            room = box.left() - look.px(6)
            paint.text(painter, 0, top, gene.name, "small", "muted", anchor=(0, 0), room=room)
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
    """Shows the walker that was picked, even after its generation; or else the champion."""

    copied = Signal(object)
    """The user wants this genome on the sliders."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__()
        self.run = run
        self.subject: Portrait | None = None
        self.name, self.fate = label(kind="strong", wrap=True), label(wrap=True)
        self.descent, self.key = label(wrap=True), label(kind="muted", wrap=True)
        self.terms, self.footfalls, self.genes = Terms(run), Footfalls(run), Genes(run)
        for part, name in zip(self._parts(), ("Fitness terms", "Footfalls", "Genes"), strict=True):
            part.setAccessibleName(name)
        actions = Row(
            button("Watch alone", self._watch, tip="Put it on the stage by itself, until Esc"),
            button("Redesign", self._copy, tip="Put its genes on the sliders"),
        )
        hint = label(
            "Click any walker, or press J and K. Click the grass to go back to the champion.",
            "muted",
            wrap=True,
        )
        self.setLayout(
            Column(
                hint,
                self.name,
                self.fate,
                self.terms,
                actions,
                heading("Feet on the ground"),
                self.footfalls,
                heading("Parents and genes"),
                self.descent,
                self.key,
                self.genes,
            )
        )
        for signal in (run.view_changed, run.replay_changed, look.changed):
            signal.connect(self.refresh)
        run.ticked.connect(self.footfalls.update)

    def _parts(self) -> tuple[Part, ...]:
        return self.terms, self.footfalls, self.genes

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        """Take up the walker that is to be shown."""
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
        for part in self._parts():
            part.present(subject)

    def _watch(self) -> None:
        if self.subject:
            pick(self.run, self.subject)
            self.run.spotlight(np.array([self.subject.genome]), self.name.text())

    def _copy(self) -> None:
        if self.subject:
            self.copied.emit(self.subject.genome)
