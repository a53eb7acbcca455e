"""Carries out an experiment's runs, and records each outcome so that none is computed twice."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from app.experiments import watchdog
from app.experiments.budgets import budget_of
from app.experiments.journal import Journal
from app.experiments.outcomes import Outcome, attempt_run, failed
from app.experiments.plan import Design
from app.folders import home
from app.pool import Pool
from app.pool.worker import Stuck, WorkerDied

JOURNAL = "journal.jsonl"


class Experiment:
    """A design and its outcomes so far. The journal is in `folder`, or the product's folder."""

    def __init__(self, design: Design, folder: Path | None = None) -> None:
        self.design = design
        self.outcomes: dict[int, Outcome] = {}  # by the run's number, failed runs included
        self._conditions = _condition_digests(design)
        self._spare = home("experiments", f"{digest(design)}.jsonl")
        places = [folder / JOURNAL, self._spare] if folder else [self._spare]
        self.journal = places[0]
        self._journal = Journal(places, set(self._conditions))
        self.troubles = self._journal.troubles  # messages about failures to write the journal
        for runs in self._stages():
            if len(list(self._recall(runs))) < len(runs):
                break  # the next stage's budgets are not yet known
        self.resumed = len(self.outcomes)

    def run(self, pool: Pool) -> Iterator[int]:
        """Make the runs that are lacking, and yield each one's number as it finishes or fails."""
        self._journal.begin()
        for runs in self._stages():
            yield from self._recall(runs)
            lacking = [run for run in runs if run not in self.outcomes]
            for run, outcome in self._make(lacking, pool):
                self._journal.add(self._key(run), outcome)
                self.outcomes[run] = outcome
                yield run

    def recall_failures(self) -> None:
        """Read the failed runs from the journal too, to show them instead of retrying them."""
        for runs in self._stages():
            list(self._recall(runs, failures=True))

    def tidy_up(self) -> None:
        """Delete the journal in the product's folder, unless there are failed runs to retry."""
        if not any(outcome.error for outcome in self.outcomes.values()):
            with suppress(OSError):
                self._spare.unlink()

    def _stages(self) -> tuple[list[int], list[int]]:
        """The runs whose budget is known, and then the runs whose budget depends on those."""
        every, follows = range(self.design.runs), self.design.follows
        return [run for run in every if not follows(run)], [run for run in every if follows(run)]

    def _make(self, runs: list[int], pool: Pool) -> Iterator[tuple[int, Outcome]]:
        design = self.design
        runnable = []
        for run in runs:
            if refusal := design.condition(run).refusal:
                yield run, failed(refusal)
            else:
                runnable.append(run)
        tasks = [
            (design.spec(run), *budget_of(design, self.outcomes, run), watchdog.PATIENCE)
            for run in runnable
        ]
        runs_plugins = any(spec.plugins for spec, *_ in tasks)
        answers = pool.attempts if runs_plugins else pool.results
        for number, answer in answers(attempt_run, tasks):
            if isinstance(answer, Stuck):
                answer = failed(str(answer))
            elif isinstance(answer, WorkerDied):
                answer = failed("The run ended its process, and did so again when tried once more.")
            yield runnable[number], answer

    def _recall(self, runs: list[int], failures: bool = False) -> Iterator[int]:
        for run in runs:
            found = None if run in self.outcomes else self._journal.outcomes.get(self._key(run))
            if found and (failures or not found.error):
                self.outcomes[run] = found
                yield run

    def _key(self, run: int) -> str:
        condition = self._conditions[run % len(self._conditions)]
        axis, budget = budget_of(self.design, self.outcomes, run)
        return f"{condition} {self.design.seed(run)} {budget} {axis}"


def digest(design: Design) -> str:
    """A hash that identifies an experiment, leaving out its seeds."""
    return _digest(f"{_condition_digests(design)} {design.budget} {design.axis}")


def _condition_digests(design: Design) -> list[str]:
    return [
        _digest(f"{design.versions} {each.refusal} {each.spec.model_dump_json(exclude={'seed'})}")
        for each in design.conditions
    ]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
