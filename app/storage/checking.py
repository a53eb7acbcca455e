"""Tests the state in a saved run, so that a bad file is refused before it replaces the open run."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.serialiser import Thawer
from app.pool.worker import stop_if_cancelled
from app.run import Run, change_log, frames
from app.run.record import Moment, Record

MAX_TRIED = 4  # the most checkpoints to test, at one round each; the rest are dropped
NUMBER = int | float | np.number | np.bool_ | None


def check_resumable(record: Record) -> None:
    """Check an unedited file, by restoring the checkpoint that the run continues from."""
    _run_at(record, record.checkpoint_before(record.moment)).loop.view()


def check_thoroughly(record: Record) -> None:
    """Check an edited file. Keep a few checkpoints, and try showing and continuing each."""
    record.changes = change_log.check_settings(record.spec, record.changes)
    change_log.check_commands(record.spec, record.changes)
    gap = 1 + max(0, len(record.checkpoints) - 1) // MAX_TRIED
    record.checkpoints = record.fewer_checkpoints(gap)
    record.checkpoints.pop(0, None)  # round 0 is made from the spec
    if not len(record.history):
        return
    new_run = Run(record.spec)
    built_in = not record.spec.plugins  # a student's state and columns may change as it goes
    at_first = Thawer().thaw(new_run.loop.snapshot()) if built_in else {}
    new_run.next_round()
    if built_in and not {*record.history.columns} <= {*new_run.record.history.columns}:
        raise ValueError("its history does not have the columns of such a run")
    usual = Thawer().thaw(new_run.loop.snapshot()) if built_in else {}
    for number, state in record.checkpoints.items():
        stop_if_cancelled()
        try:
            if built_in:
                _check_types(Thawer().thaw(state), usual, at_first, "state")
            run = _run_at(record, number)
            _show(run)
            run.next_round()
            _show(run)
        except Exception as error:  # any world's or algorithm's code may fail on it
            reason = f"{error} is missing" if isinstance(error, KeyError) else error
            raise ValueError(f"its state after round {number} is damaged: {reason}") from None


def _run_at(record: Record, number: int) -> Run:
    applied = record.changes_before(Moment(number))
    copy = replace(record.copy(), moment=Moment(number), applied=applied, origin="")
    del copy.changes[applied:]
    return Run(copy)


def _check_types(saved: Any, usual: Any, at_first: Any, name: str) -> None:
    """Refuse a value whose type differs from a new run's after one round, which is `usual`.

    An array must have the usual shape too, if it had that shape `at_first`.
    """
    if isinstance(usual, dict) and isinstance(saved, dict):
        firsts = at_first if isinstance(at_first, dict) else {}
        for key in saved:
            if key in usual:
                _check_types(saved[key], usual[key], firsts.get(key), key)
    elif isinstance(usual, np.ndarray | list) and type(saved) is type(usual):
        saved, usual = np.asarray(saved), np.asarray(usual)
        keeps_its_shape = usual.size and np.shape(at_first) == usual.shape
        if keeps_its_shape and saved.shape != usual.shape:
            raise ValueError(f"{name} should be an array of shape {usual.shape}")
        differs = (saved.dtype.kind, saved.ndim) != (usual.dtype.kind, usual.ndim)
        if differs and saved.size and usual.size:
            raise ValueError(f"{name} should be a {usual.ndim}-D array of {usual.dtype}")
    elif isinstance(usual, NUMBER):
        if not isinstance(saved, NUMBER):
            raise ValueError(f"{name} should be a number")
    elif type(saved) is not type(usual):
        raise ValueError(f"{name} should be of type {type(usual).__name__}")


def _show(run: Run) -> None:
    """Work out everything that the window or the command line would show of this moment."""
    run.loop.reproduces()
    run.loop.metrics()
    if request := run.loop.view()[0]:
        frames.replay(run.record.spec.world, request)
