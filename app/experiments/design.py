"""What an experiment compares, on which seeds, and for how long."""

import math
import shlex
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from algorithms.api import InputError
from app import catalog
from app.catalog.labs import Data, lab
from app.experiments import budgets
from app.experiments.conditions import ConditionMaker, distinct
from app.experiments.lists import joined
from app.experiments.plan import BASELINE, Axis, Condition, Design, Entrant, Sweep
from app.experiments.settings import is_file_text, matters, own_settings, settings_of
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
    settings: dict[str, Any] = Field(default_factory=dict)  # for every algorithm that has them
    sweeps: dict[str, tuple[Any, ...]] = Field(default_factory=dict)
    file_names: dict[str, str] = Field(default_factory=dict)  # of the swept files, by their text
    axis: Axis | None = None  # what `budget` counts; evaluations, if None. See also `equal_in`
    budget: int | None = None
    baseline: bool = True  # whether to add random search, where the world has it
    unloaded: dict[str, Unloaded] = Field(default_factory=dict)  # these algorithms' runs all fail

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
        if self.axis == "steps" and self.budget:
            return "steps"
        optimisers = self._optimisers()
        if not optimisers or optimisers == self._loaded():
            return "evaluations"
        as_asked = self.axis == "evaluations" and self.budget and not self.baseline
        return "evaluations" if as_asked and optimisers != [BASELINE] else "steps"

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
                allowed = f"1 to {MAX_SWEEP_VALUES} values"
                raise InputError(f"A sweep of {name} takes {allowed}, not {len(values)}.")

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
        sources = {name: each.source for name, each in (plugins | self.unloaded).items()}
        words, files = self._command(sources, maker.sweeps)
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
            command=shlex.join([*words, f"--{axis}", str(budget)]),
            files=files,
            repeatable=not unrepeatable,
            versions=versions_for(self.world),
        )

    def _loaded(self) -> list[str]:
        return [name for name in self.names() if name not in self.unloaded]

    def _optimisers(self) -> list[str]:
        return [name for name in self._loaded() if budgets.evolves(name)]

    def _unknown_settings(self) -> list[str]:
        known = settings_of(self.world, self._loaded())
        return [name for name in (*self.settings, *self.sweeps) if name not in known]

    def _label(self, algorithm: str) -> str:
        if algorithm in self.unloaded:
            return f"{algorithm}.py"
        entry = catalog.algorithm_entry(algorithm)
        return entry.title if algorithm == BASELINE else entry.short  # "Random" alone is unclear

    def _entrants(self, maker: ConditionMaker) -> tuple[dict[str, Entrant], list[Condition]]:
        labels = distinct([self._label(name) for name in self.names()])
        entrants, conditions = {}, []
        for name, label in zip(self.names(), labels, strict=True):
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
        if self.budget and self._optimisers() == [BASELINE]:
            return "evaluations", self.budget  # the learners' episodes; the baseline follows them
        evolving = [spec for spec in specs if budgets.evolves(spec.algorithm)]
        evaluations = self.budget or budgets.usual_evaluations(evolving)
        # The pilot is random search, so that no student's code can fail in it.
        worlds = [{f"world.{k}": v for k, v in each.settings["world"].items()} for each in evolving]
        pilots = (make_spec(self.world, BASELINE, self.first_seed, each) for each in worlds[::-1])
        return "steps", budgets.steps_for(evaluations, pilots)

    def _command(
        self, plugins: dict[str, str], sweeps: Sequence[Sweep]
    ) -> tuple[list[str], dict[str, str]]:
        """The command that repeats the experiment, up to its budget, and the files it reads."""
        words = ["twoclocks", "compare"]
        files = {f"{name}.py": source for name, source in plugins.items()}
        for name in files:
            words += ["--plugin", name]
        words += ["--world", self.world, "--algorithms", ",".join(self.names())]
        words += ["--seeds", str(self.seeds), "--seed", str(self.first_seed)]
        for name, value in self.settings.items():
            if is_file_text(settings_of(self.world, []).get(name), value):
                files[f"{name}.txt"] = value
                value = f"{name}.txt"
            words += ["--set", f"{name}={value}"]
        for sweep in sweeps:
            pairs = zip(sweep.typed, sweep.values, strict=True)
            files |= {typed: value for typed, value in pairs if typed != value}
            words += ["--sweep", f"{sweep.name}={joined(sweep.typed)}"]
        if not self.baseline and BASELINE in lab(self.world).offered():
            words.append("--no-baseline")
        return words, files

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
