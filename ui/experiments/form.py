"""The form in which the user sets up an experiment."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from algorithms.api import Declaration
from app.catalog import algorithm_entry
from app.catalog.labs import lab, labs
from app.experiments.budgets import usual_evaluations
from app.experiments.design import MAX_RUNS, Question
from app.experiments.plan import BASELINE
from app.experiments.settings import settings_of
from app.run import MAX_ROUNDS
from app.spec import Spec, make_spec
from app.text.labels import show_value
from ui.experiments.sweep_field import SweepField, list_text
from ui.kit.form import Field
from ui.kit.layouts import Column, clear
from ui.kit.widgets import Choice, heading, label

SEEDS = Declaration(10, "Seeds", "How many runs of each.", 1, MAX_RUNS, log=True)
BUDGET = Declaration(
    1000, "Evaluations a run", "Episodes, or genomes scored.", 1, MAX_ROUNDS, log=True
)


class QuestionForm(QWidget):
    """A world, its algorithms, how many runs of what length, and up to two sweeps."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.world = Choice("World")
        self.world.chosen.connect(self.show_world)
        self.ticks: dict[str, QCheckBox] = {}
        self._algorithms = Column(gap=5)
        self.seeds, self.budget = Field(SEEDS), Field(BUDGET)
        self.sweeps = SweepField("First sweep"), SweepField("Second sweep")
        self.use_lab_settings = QCheckBox("Use the lab's settings")
        self.lab_settings = label(kind="muted", wrap=True)
        self.use_lab_settings.setAccessibleName("Use the lab's settings")
        self.use_lab_settings.setChecked(True)
        self._from_lab: tuple[str, dict[str, Any]] = "", {}
        self._world = ""
        self.use_lab_settings.clicked.connect(self._changed)
        for field in (self.seeds, self.budget, *self.sweeps):
            field.edited.connect(self._changed)
        world = heading("World"), self.world, self.use_lab_settings, self.lab_settings
        algorithms = heading("Algorithms"), self._algorithms
        runs = heading("Runs"), self.seeds, self.budget
        sweeps = heading("Sweep a setting"), *self.sweeps
        self.setLayout(Column(*world, *algorithms, *runs, *sweeps, None, margin=12, gap=7))
        self.show_world(next(iter(labs())))

    def question(self) -> Question:
        """What the controls now ask. Raises InputError if a sweep's values cannot be read."""
        return Question(
            world=self._world,
            algorithms=self._ticked(),
            seeds=self.seeds.value,
            settings=self._lab_settings() if self.use_lab_settings.isChecked() else {},
            sweeps={sweep.name: sweep.chosen() for sweep in self.sweeps if sweep.name},
            budget=self.budget.value,
            baseline=False,  # it has a tick box like the others
        )

    def put(self, question: Question) -> None:
        self._from_lab = question.world, question.settings
        self.use_lab_settings.setChecked(True)
        self._fill(question.world, question.algorithms)
        self.seeds.set_value(question.seeds)
        self.budget.set_value(question.budget)
        swept = [*question.sweeps.items(), ("", ()), ("", ())]
        for field, (name, values) in zip(self.sweeps, swept, strict=False):
            field.put(name, list_text(values))
        self._changed()

    def offer_settings(self, spec: Spec) -> None:
        """Offer the settings that the user has changed in the lab."""
        self._from_lab = spec.world, spec.overrides()
        self.refresh()

    def refresh(self) -> None:
        """List the worlds and algorithms again, since plug-ins may have been loaded."""
        self._fill(self._world, self._ticked())

    def show_world(self, world: str, algorithm: str = "") -> None:
        """Choose a world, and tick two algorithms of one family and random search."""
        offered = lab(world).offered()
        first = algorithm or offered[0]
        kin = [n for n in offered if algorithm_entry(n).family == algorithm_entry(first).family]
        ticked = (*list(dict.fromkeys([first, *kin]))[:2], BASELINE)
        self._fill(world, ticked)
        self.budget.set_value(usual_evaluations([make_spec(world, first)]))
        self._changed()

    def _fill(self, world: str, ticked: tuple[str, ...]) -> None:
        self._world = world
        self.world.offer({name: lab(name).title for name in (*labs(), world)})
        self.world.select(world)
        clear(self._algorithms)
        self.ticks = {}
        for name in lab(world).offered():
            title = algorithm_entry(name).title
            self.ticks[name] = tick = QCheckBox(title.replace("&", "&&"))
            tick.setAccessibleName(title)
            tick.setChecked(name in ticked)
            tick.clicked.connect(self._ticks_changed)
            self._algorithms.addWidget(tick)
        self._ticks_changed()

    def _ticked(self) -> tuple[str, ...]:
        return tuple(name for name, tick in self.ticks.items() if tick.isChecked())

    def _ticks_changed(self) -> None:
        known = settings_of(self._world, self._ticked())
        for sweep in self.sweeps:
            sweep.offer({name: each for name, each in known.items() if not each.hidden})
        self._changed()

    def _lab_settings(self) -> dict[str, Any]:
        world, settings = self._from_lab
        usable = settings_of(self._world, self._ticked()).keys() - {s.name for s in self.sweeps}
        return {k: v for k, v in settings.items() if world == self._world and k in usable}

    def _changed(self) -> None:
        first, second = self.sweeps
        if second.name == first.name:
            second.put("", "")
        second.setVisible(bool(first.name or second.name))
        known, settings = settings_of(self._world, self._ticked()), self._lab_settings()
        words = (f"{known[k].title}: {show_value(known[k], v)}" for k, v in settings.items())
        self.lab_settings.setText("\n".join(words))
        for part in (self.use_lab_settings, self.lab_settings):
            part.setVisible(bool(settings))
        self.edited.emit()
