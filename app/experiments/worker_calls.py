"""The functions that the window calls in the worker process that runs its experiment."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from algorithms.api import InputError
from app import catalog
from app.experiments import earlier
from app.experiments.design import Question
from app.experiments.findings import Findings, analyse
from app.experiments.outcomes import Outcome
from app.experiments.running import Experiment
from app.pool import make_pool
from app.student_code import Plugin

ANALYSIS_SHARE = 0.03  # progress is sent so seldom that analysis takes this share of a core


@dataclass(frozen=True)
class Progress:
    """The outcomes that are new since the last call, and the findings from all so far."""

    outcomes: dict[int, Outcome]
    findings: Findings
    seconds_left: float | None
    finished: bool
    trouble: str = ""  # why the results are not safe on the disk, if they are not


class _Current:
    """The experiment that this process is running."""

    progress: Iterator[Progress]
    plugins: list[Plugin]  # as they were at the start, since the user may reload one meanwhile


def start(question: Question, workers: int) -> Progress:
    """Start an experiment, reusing any runs that finished before an interruption."""
    _Current.plugins = list(catalog.PLUGINS.values())
    _Current.progress = _progress(question, workers)
    return next_progress()


def open_earlier(folder: Path) -> tuple[Question, Progress]:
    """An earlier experiment, as far as it got. Nothing is run."""
    found = earlier.read(folder)
    experiment = Experiment(found.design, folder)
    experiment.recall_failures()
    findings = analyse(found.design, experiment.outcomes)
    return found.question, Progress(experiment.outcomes, findings, None, True)


def next_progress() -> Progress:
    """Wait until more runs have finished."""
    catalog.set_plugins(_Current.plugins)
    return next(_Current.progress)


def _progress(question: Question, workers: int) -> Iterator[Progress]:
    design = question.design()
    folder, refusal = earlier.folder_for(design), ""
    try:
        earlier.save(question, design, folder)
    except InputError as error:
        refusal = str(error)
    experiment = Experiment(design, None if refusal else folder)
    outcomes, due = experiment.outcomes, 0.0

    def trouble() -> str:
        return refusal or " ".join(experiment.troubles[-1:])

    yield Progress(dict(outcomes), analyse(design, outcomes), None, False, trouble())
    new, began = {}, time.monotonic()
    with make_pool(workers) as pool:
        for run in experiment.run(pool):
            new[run] = outcomes[run]
            if time.monotonic() > due and len(outcomes) < design.runs:
                started = time.process_time()
                findings = analyse(design, outcomes)
                due = time.monotonic() + min(0.05, time.process_time() - started) / ANALYSIS_SHARE
                seconds_each = (time.monotonic() - began) / (len(outcomes) - experiment.resumed)
                seconds_left = seconds_each * (design.runs - len(outcomes))
                yield Progress(new, findings, seconds_left, False, trouble())
                new = {}
    yield Progress(new, analyse(design, outcomes), 0.0, True, trouble())
