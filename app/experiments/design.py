"""What an experiment compares, on which seeds, and for how long."""

import math
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from algorithms.api import InputError
from app import catalog
from app.catalog.labs import Data, lab
from app.experiments import budgets
from app.experiments.command import Command
from app.experiments.conditions import ConditionMaker, distinct, label_of
from app.experiments.plan import BASELINE, Axis, Condition, Design, Entrant, Sweep
from app.experiments.settings import matters, own_settings, settings_of
from app.run import MAX_ROUNDS
from app.spec import MAX_SEED, Spec, make_spec
from app.text.validation import unknown
from app.versions import versions_for

MAX_RUNS = 10_000
MAX_SWEEPS = 2
MAX_SWEEP_VALUES = 25


class Unloaded(Data):
    """A plug-in that could not be loaded."""

    reason: str
    source: str


class Question(Data):
    """An experiment as the user asks for it."""

    world: str
    algorithms: tuple[str, ...]
    seeds: int = 10
    first_seed: int = 0
    settings: dict[str, Any] = Field(default_factory=dict)
    """Each setting goes to every algorithm that has it."""
    sweeps: dict[str, tuple[Any, ...]] = Field(default_factory=dict)
    file_names: dict[str, str] = Field(default_factory=dict)
    """For the text of each swept file, the name that the user gave."""
    axis: Axis | None = None
    """What `budget` counts; evaluations, if None. See `equal_in` for what is then held equal."""
    budget: int | None = None
    baseline: bool = True
    """Whether to add random search, where the world has it."""
    unloaded: dict[str, Unloaded] = Field(default_factory=dict)
    """The algorithms that could not be loaded. Their runs are marked as failed."""

    def names(self) -> tuple[str, ...]:
        """The names of the algorithms, including the baseline."""
        extra = [BASELINE] if self.baseline and BASELINE in lab(self.world).offered() else []
        return tuple(dict.fromkeys([*self.algorithms, *extra]))

    def count(self) -> int:
        """How many runs the experiment would take."""
        sizes = {name: len(values) for name, values in self.sweeps.items()}
        points = [own_settings(self.world, name, sizes).values() for name in self._loaded()]
        return self.seeds * (sum(map(math.prod, points)) + len(self.unloaded))

    def equal_in(self) -> Axis:
        """Whether the runs get equal evaluations or equal simulator steps.

        An episode and a genome's evaluation differ in cost, so learners and optimisers get equal
        steps, unless the user asks for a number of evaluations and for no baseline.
        """
        names = self._loaded()
        if self.axis == "steps" and self.budget:
            return "steps"
        as_asked = self.axis == "evaluations" and self.budget and not self.baseline
        if not budgets.mixed(names) or (as_asked and not budgets.learners_and_baseline(names)):
            return "evaluations"
        return "steps"

    def check(self) -> None:
        """Refuse what cannot be run, without running anything."""
        if not self.algorithms:
            raise InputError("Choose at least one algorithm.")
        if not self._loaded():
            raise InputError("\n".join(each.reason for each in self.unloaded.values()))
        for algorithm in self._loaded():
            make_spec(self.world, algorithm, self.first_seed)
        if self.seeds < 1:
            raise InputError(f"The number of seeds must be at least 1, not {self.seeds}.")
        if self.budget is not None and not 1 <= self.budget <= 10**15:
            raise InputError(f"The budget must be from 1 to 10^15, not {self.budget}.")
        if self.axis == "evaluations" and (self.budget or 0) > MAX_ROUNDS:
            raise InputError(f"A run of an experiment has at most {MAX_ROUNDS:,} evaluations.")
        for name in self._unknown_settings():
            if not (self.unloaded and name.startswith("algorithm.")):
                raise unknown("setting", name, settings_of(self.world, self._loaded()))
        for name in self.settings.keys() & self.sweeps.keys():
            raise InputError(f"{name} is both set and swept. Choose one.")
        if len(self.sweeps) > MAX_SWEEPS:
            raise InputError(f"At most two settings can be swept, not {len(self.sweeps)}.")
        if (count := self.count()) > MAX_RUNS:
            raise InputError(
                f"That would be {count:,} runs, and the limit is {MAX_RUNS:,}. "
                "Use fewer seeds, algorithms or values."
            )
        if self.first_seed + self.seeds - 1 > MAX_SEED:
            raise InputError(f"Seeds go up to {MAX_SEED:,}. Start from a lower one.")
        for name, values in self.sweeps.items():
            if not 1 <= len(values) <= MAX_SWEEP_VALUES:
                raise InputError(
                    f"A sweep of {name} takes 1 to {MAX_SWEEP_VALUES} values, not {len(values)}."
                )

    def design(self) -> Design:
        """Work out every condition and the budget. This may simulate one generation."""
        self.check()
        swept = {k: v for k, v in self.sweeps.items() if k not in self._unknown_settings()}
        maker = ConditionMaker(
            self.world, self._loaded(), self.first_seed, self.settings, swept, self.file_names
        )
        entrants, conditions = self._entrants(maker)
        specs = [each.spec for each in conditions if not each.refusal]
        axis, budget = self._budget(specs)
        plugins = {name: catalog.PLUGINS[name] for spec in specs for name in spec.plugins}
        unrepeatable = [each.unrepeatable for each in plugins.values() if each.unrepeatable]
        command = self._command(maker.sweeps, list(plugins), axis, budget)
        return Design(
            world=self.world,
            world_title=lab(self.world).title,
            measure=lab(self.world).measure,
            entrants=entrants,
            seeds=self.seeds,
            first_seed=self.first_seed,
            sweeps=maker.sweeps,
            conditions=tuple(conditions),
            axis=axis,
            budget=budget,
            baseline_follows=axis != self.equal_in(),
            cautions=(*self._cautions(maker, specs), *unrepeatable),
            command=str(command),
            files=command.files,
            repeatable=not unrepeatable,
            versions=versions_for(self.world),
        )

    def _loaded(self) -> list[str]:
        return [name for name in self.names() if name not in self.unloaded]

    def _unknown_settings(self) -> list[str]:
        known = settings_of(self.world, self._loaded())
        return [name for name in (*self.settings, *self.sweeps) if name not in known]

    def _entrants(self, maker: ConditionMaker) -> tuple[dict[str, Entrant], list[Condition]]:
        names = self.names()
        labels = distinct([f"{n}.py" if n in self.unloaded else label_of(n) for n in names])
        entrants, conditions = {}, []
        for name, label in zip(names, labels, strict=True):
            if name in self.unloaded:
                entrants[name] = Entrant(title=label, label=label, evolves=False, settings=())
                conditions.append(maker.refused(name, label, self.unloaded[name].reason))
            else:
                own = maker.conditions_of(name, label)
                entrants[name] = maker.entrant(name, label, own)
                conditions += own
        labels = distinct([each.label for each in conditions])
        pairs = zip(conditions, labels, strict=True)
        return entrants, [each.model_copy(update={"label": label}) for each, label in pairs]

    def _budget(self, specs: Sequence[Spec]) -> tuple[Axis, int]:
        if self.equal_in() == "evaluations":
            return "evaluations", self.budget or budgets.usual_evaluations(specs)
        if self.axis == "steps" and self.budget:
            return "steps", self.budget
        if self.budget and budgets.learners_and_baseline(self._loaded()):
            return "evaluations", self.budget  # the learners' episodes; the baseline follows them
        evolving = [spec for spec in specs if budgets.evolves(spec.algorithm)]
        evaluations = self.budget or budgets.usual_evaluations(evolving)
        # The pilot is random search, so that no student's code can fail in it.
        worlds = [{f"world.{k}": v for k, v in each.settings["world"].items()} for each in evolving]
        pilots = (make_spec(self.world, BASELINE, self.first_seed, each) for each in worlds[::-1])
        return "steps", budgets.steps_for(evaluations, pilots)

    def _command(
        self, sweeps: Sequence[Sweep], plugins: Sequence[str], axis: Axis, budget: int
    ) -> Command:
        command = Command()
        command.add_plugins({name: catalog.PLUGINS[name].source for name in plugins})
        command.add_plugins({name: each.source for name, each in self.unloaded.items()})
        command.add("--world", self.world, "--algorithms", ",".join(self.names()))
        command.add("--seeds", self.seeds, "--seed", self.first_seed)
        command.add_settings(self.settings, settings_of(self.world, []))
        command.add_sweeps(sweeps)
        if not self.baseline and BASELINE in lab(self.world).offered():
            command.add("--no-baseline")
        command.add(f"--{axis}", budget)
        return command

    def _cautions(self, maker: ConditionMaker, specs: Sequence[Spec]) -> list[str]:
        found = [
            f"{sweep.title} has no effect with these algorithms and settings."
            for sweep in maker.sweeps
            if not any(matters(spec, sweep.name) for spec in specs)
        ]
        for name in self._unknown_settings():
            found.append(f"{name} was left out: no algorithm that could be loaded has it.")
        if maker.shared:
            settings = "; ".join(sorted(maker.shared))
            found.append(f"All meet the world that the lab makes for one of them ({settings}).")
        if any(catalog.algorithm_entry(name).family == "planners" for name in self._loaded()):
            found.append("Planners are given the world's rules, and a whole sweep counts as one.")
        return found
