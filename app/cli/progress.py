"""Runs to a budget with a progress bar, saving along the way."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from algorithms.api import InputError
from app import catalog
from app.cli.saving import RunSaver
from app.cli.terminal import say, stop_at_interrupt
from app.opening import rival_budget
from app.pool import Pool, cores, make_pool
from app.run import MAX_ROUNDS, Budget, Run
from app.run.record import Moment, Record
from app.storage import edited_plugins

INTERRUPTED = 130  # the exit status after Ctrl-C
DEFAULT_WORKERS = 8  # the most workers used by default, since each needs memory


def exit_status(written: bool, interrupted: bool) -> int:
    """The command's exit status. It is 2 if a file could not be written where the user asked."""
    if not written:
        return 2
    return INTERRUPTED if interrupted else 0


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float, str], None]]:
    """Yield a function that shows the share done and a few words, on standard error."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
    from rich.progress import TimeRemainingColumn as TimeLeft

    words = TextColumn("{task.fields[words]}", markup=False)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    console = Console(stderr=True)
    with Progress(*columns, TimeLeft(), words, console=console, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=1.0, words="")
        yield lambda share, text: bar.update(task, completed=min(share, 1.0), words=text)


def run_with_progress(
    saver: RunSaver, budget: Budget, workers: int | None, cluster: str | None = None
) -> tuple[list[Run], bool]:
    """Advance the saver's runs, and return them with whether a signal stopped them.

    A rival gets the budget that the first run used.
    """
    records = saver.opening.records
    if workers is None:
        workers = min(cores(), DEFAULT_WORKERS)
    with make_pool(workers, cluster) as pool:
        runs = [_resume(record, pool) for record in records]
        if runs[0].loop.by_hand and MAX_ROUNDS < budget.evaluations < math.inf:
            raise InputError(f"--episodes must be at most {MAX_ROUNDS:,}.")
        with saver.saving_on_failure(), stop_at_interrupt() as signals:
            for run in runs:
                _advance(run, budget, saver, signals)
                budget = rival_budget(run, [record.spec for record in records], budget)
    return runs, bool(signals)


def _advance(run: Run, budget: Budget, saver: RunSaver, signals: list[int]) -> None:
    with progress_bar(f"{run.record.spec.world} {run.record.spec.algorithm}") as show:
        done = False
        while not (done or signals):
            done = run.advance(budget, seconds=0.1)
            saver.save_if_due(run)
            loop = run.loop
            words = f"{loop.evaluations:,} evaluations, best {loop.best_so_far:.4g}"
            show(1.0 if done else _share(run, budget), words)
    if run.round >= MAX_ROUNDS:
        say(f"A run ends at {MAX_ROUNDS:,} rounds.")
    run.checkpoint()


def _resume(record: Record, pool: Pool) -> Run:
    """Start a run at its newest moment, and warn of what has changed since it was saved."""
    run = Run(record, pool)
    if run.round < len(record.history):
        run.seek(Moment(len(record.history)))
    if record.origin and not run.loop.reproduces():
        say(f"Made with {record.origin}; its champion scores differently here.")
    if words := edited_plugins.notice(record):
        say(words)
    for name in record.spec.plugins:
        if caution := catalog.PLUGINS[name].unrepeatable:
            say(caution)
    return run


def _share(run: Run, budget: Budget) -> float:
    return max(run.loop.evaluations / budget.evaluations, run.loop.steps / budget.steps)
