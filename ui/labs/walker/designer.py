"""A slider for every gene, so that a class can try to beat evolution."""

import json
import zlib
from contextlib import suppress

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from algorithms.api import Array, Declaration
from sim.records.walker import Gene, Walks
from ui.kit.form import Field
from ui.kit.layouts import Column, Row
from ui.kit.preferences import preferences, remembered
from ui.kit.widgets import button, label
from ui.labs.walker.wording import fate, score
from ui.run.handle import RunHandle

TITLE = "Your design"


class Designer(QWidget):
    """Each change is tried on stage at once. The run changes only when the design is added."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__()
        self.run = run
        self.genes: tuple[Gene, ...] = ()
        self.genome = np.empty(0)
        self.fields: list[Field] = []
        self.result = label("Move a slider, and your walker sets off.", wrap=True)
        self.result.setAccessibleName("Result of the design")
        self.result.setMinimumHeight(3 * self.result.fontMetrics().height())  # so sliders stay put
        self.sliders = Column()
        actions = Row(
            button("Try it", self.try_out, tip="Watch your design, until Esc"),
            button("Reset", self._reset, tip="Put every gene in the middle of its range"),
        )
        adopt = button("Add to the population", self._adopt, "primary")
        self.setLayout(Column(self.result, actions, adopt, self.sliders))
        run.replay_changed.connect(self._replay_changed)

    def showEvent(self, event: QShowEvent) -> None:
        self._make_sliders()

    def _make_sliders(self) -> None:
        if self.fields or not isinstance(self.run.replay, Walks):
            return
        self.genes = self.run.replay.genes
        self.genome = self._last_design()
        for gene, share in zip(self.genes, self.genome.tolist(), strict=True):
            value, about = _value(gene, share), "A gene of your design."
            scale = gene.low, gene.high, gene.unit
            field = Field(Declaration(value, gene.name, about, *scale, live=True))
            self.fields.append(field)
            field.edited.connect(self._edited)
            self.sliders.addWidget(field)

    def _key(self) -> str:
        """The preferences key of the design. Each set of world settings keeps its own design."""
        world = json.dumps(self.run.record.spec.settings["world"], sort_keys=True)
        return f"designs/{zlib.crc32(world.encode()):08x}"

    def _last_design(self) -> Array:
        with suppress(ValueError):  # the preferences can be edited by hand
            genome = np.array(remembered(self._key()), float)
            if len(genome) == len(self.genes) and np.isfinite(genome).all():
                return genome.clip(0, 1)
        return np.full(len(self.genes), 0.5)

    def start_from(self, genome: Array) -> None:
        """Put a genome on the sliders and try it. The sliders round it, but it is kept exactly."""
        self._make_sliders()
        self.genome = genome.copy()
        for field, gene, share in zip(self.fields, self.genes, genome.tolist(), strict=True):
            field.set_value(_value(gene, share))
        self.try_out()

    def try_out(self) -> None:
        if self.fields:
            self.run.spotlight(self.genome[None].copy(), TITLE)

    def _reset(self) -> None:
        self.start_from(np.full(len(self.genes), 0.5))

    def _edited(self, value: float) -> None:
        number = next(n for n, field in enumerate(self.fields) if field is self.sender())
        gene = self.genes[number]
        self.genome[number] = (value - gene.low) / (gene.high - gene.low)
        preferences().setValue(self._key(), [str(share) for share in self.genome.tolist()])
        self.try_out()

    def _adopt(self) -> None:
        if self.fields:
            self.run.command("algorithm", "adopt", self.genome.tolist())
            self.run.spotlight(None)
            self.result.setText("Your design takes part from the next generation.")

    def _replay_changed(self) -> None:
        replay, latest = self.run.replay, self.run.latest
        if self.isVisible():
            self._make_sliders()
        if self.run.label == TITLE and isinstance(replay, Walks) and latest:
            design, unit = replay.entrants[0], self.run.lab.unit
            fitness, best = score(design.fitness, unit), score(latest.best_so_far, unit)
            verdict = "ahead of" if design.fitness > latest.best_so_far else "behind"
            standing = "level with" if fitness == best else verdict
            words = f"Fitness {fitness}: {standing} the run's best of {best}. {fate(design)}"
            self.result.setText(words)


def _value(gene: Gene, share: float) -> float:
    return float(round(gene.low + share * (gene.high - gene.low), 0 if gene.unit == "°" else 2))
