"""Tries the state in a saved run, so that a bad one is refused before it replaces the open run."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.serialiser import Thawer
from app.pool.worker import stop_if_cancelled
from app.run import Run, change_log, frames
from app.run.record import Moment, Record

MAX_TRIED = 4
"""Each checkpoint costs a round to try. The others can be computed again."""
NUMBER = int | float | np.number | np.bool_ | None


def try_briefly(record: Record) -> None:
    """For a file as it was saved: the checkpoint that the run goes on from can be taken up."""
    _run_at(record, record.checkpoint_before(record.moment)).loop.view()


def try_fully(record: Record) -> None:
    """For any other file: keep a few checkpoints, and show each and go on from it."""
    record.changes = change_log.check_settings(record.spec, record.changes)
    change_log.check_commands(record.spec, record.changes)
    rounds = sorted(record.checkpoints)
    kept = {
        *rounds[:: -(1 + len(rounds[1:]) // MAX_TRIED)],
        record.checkpoint_before(record.moment),
        record.earliest,
    }
    record.checkpoints = {r: record.checkpoints[r] for r in rounds if r and r in kept}
    if not len(record.history):
        return
    model = Run(record.spec)
    built_in = not record.spec.plugins  # a student's state and columns may change as it goes
    at_first = Thawer().thaw(model.loop.snapshot()) if built_in else {}
    model.next_round()
    if built_in and not {*record.history.columns} <= {*model.record.history.columns}:
        raise ValueError("its history does not have the columns of such a run")
    usual = Thawer().thaw(model.loop.snapshot()) if built_in else {}
    for number, state in record.checkpoints.items():
        stop_if_cancelled()
        try:
            if built_in:
                _compare(Thawer().thaw(state), usual, at_first, "state")
            _use(_run_at(record, number))
        except Exception as error:  # any world's or algorithm's code may be what trips
            reason = f"{error} is missing" if isinstance(error, KeyError) else error
            raise ValueError(f"its state after round {number} is damaged: {reason}") from None


def _run_at(record: Record, number: int) -> Run:
    applied = record.changes_before(Moment(number))
    copy = replace(record.copy(), moment=Moment(number), applied=applied, origin="")
    del copy.changes[applied:]
    return Run(copy)


def _compare(saved: Any, usual: Any, at_first: Any, name: str) -> None:
    """Refuse a part that is another kind of thing than in a new run, after a round and at first."""
    if isinstance(usual, dict) and isinstance(saved, dict):
        firsts = at_first if isinstance(at_first, dict) else {}
        for key in filter(usual.__contains__, saved):
            _compare(saved[key], usual[key], firsts.get(key), key)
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


def _use(run: Run) -> None:
    def show() -> None:
        run.loop.reproduces()
        run.loop.metrics()
        if request := run.loop.view()[0]:
            frames.replay(run.record.spec.world, request)

    show()
    run.next_round()
    show()
