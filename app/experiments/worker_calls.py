"""The calls that the window makes of the worker that holds its experiment."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from algorithms.api import InputError
from app import catalog
from app.experiments import kept
from app.experiments.design import Question
from app.experiments.findings import Findings, analyse
from app.experiments.outcomes import Outcome
from app.experiments.running import Experiment
from app.pool import make_pool
from app.student_code import Plugin

ANALYSIS_SHARE = 0.03
"""Reports are spaced so that making them takes about this share of a core."""


@dataclass(frozen=True)
class Progress:
    """What is new since the last call, and what all of it shows."""

    outcomes: dict[int, Outcome]
    findings: Findings
    seconds_left: float | None
    finished: bool
    trouble: str = ""
    """Why the results are not safe on the disk, if they are not."""


class _Held:
    progress: Iterator[Progress]
    plugins: list[Plugin]
    """As they were at the start. The user may reload one while its runs are being made."""


def begin(question: Question, workers: int) -> Progress:
    """Take up an experiment, with any runs that an interruption left."""
    _Held.plugins = list(catalog.PLUGINS.values())
    _Held.progress = _progress(question, workers)
    return more()


def recall(folder: Path) -> tuple[Question, Progress]:
    """An earlier experiment, as far as it got. Nothing is run."""
    found = kept.read(folder)
    experiment = Experiment(found.design, folder)
    experiment.recall_failures()
    findings = analyse(found.design, experiment.outcomes)
    return found.question, Progress(experiment.outcomes, findings, None, True)


def more() -> Progress:
    """Wait for further runs."""
    catalog.set_plugins(_Held.plugins)
    return next(_Held.progress)


def _progress(question: Question, workers: int) -> Iterator[Progress]:
    design = question.design()
    folder, refusal = kept.folder_for(design), ""
    try:
        kept.keep(kept.Kept(question=question, design=design), folder)
    except InputError as error:
        refusal = str(error)
    experiment = Experiment(design, None if refusal else folder)
    outcomes, due = experiment.outcomes, 0.0

    def trouble() -> str:
        return refusal or " ".join(experiment.troubles[-1:])

    yield Progress(dict(outcomes), analyse(design, outcomes), None, False, trouble())
    new = {}
    with make_pool(workers) as pool:
        for run in experiment.run(pool):
            new[run] = outcomes[run]
            if time.monotonic() > due and len(outcomes) < design.runs:
                started = time.process_time()
                findings = analyse(design, outcomes)
                due = time.monotonic() + min(0.05, time.process_time() - started) / ANALYSIS_SHARE
                yield Progress(new, findings, experiment.seconds_left, False, trouble())
                new = {}
    yield Progress(new, analyse(design, outcomes), 0.0, True, trouble())
