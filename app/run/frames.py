"""The calls that the window makes of its workers, and the frames that come back."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from algorithms.api import Array, Insight, State
from app import catalog
from app.catalog.labs import labs
from app.pool import make_pool
from app.run import Run
from app.run.record import Moment, Record, RecordUpdate
from app.spec import Spec
from app.text.validation import validate
from sim.api import World
from sim.records import Generation, Question, Replay, ReplayRequest

Call = tuple[Any, ...]  # a method of `Run` and its arguments


@dataclass(frozen=True)
class Frame:
    """One moment of a run, as plain records."""

    spec: Spec  # with the settings in force at this moment
    moment: Moment
    evaluations: int
    steps: int
    best_so_far: float
    solved_at: int | None
    row: dict[str, float]  # the history's row for the last finished round, if there is one
    request: ReplayRequest | None
    insight: Insight
    last_step: Any  # what the latest single step did; each loop has its own record for this
    finished: bool


class FirstLook(NamedTuple):
    """A new run, with its first frame and replay computed in advance."""

    record: Record
    frame: Frame
    replay: Replay


def frame_of(run: Run) -> Frame:
    loop, record = run.loop, run.record
    progress = loop.evaluations, loop.steps, loop.best_so_far, loop.solved_at
    row = record.history.row(run.round - 1) if run.round else {}
    shown = loop.view()
    return Frame(loop.spec, record.moment, *progress, row, *shown, loop.last_step, run.finished)


def _world(name: str, settings: State) -> World[Any]:
    kind = catalog.world_type(name)
    return kind(validate(kind.settings_type, settings, "world"))


def replay(world: str, request: ReplayRequest) -> Replay:
    """Simulate again whatever the stage is to show."""
    graphs = isinstance(request, Generation) and request.space.network is not None
    return _world(world, request.settings).for_optimiser(graphs).replay(request)


def ask_world(world: str, settings: State, question: Question[Any]) -> Any:
    """Ask a world a question for its stage. This does not affect the run."""
    return _world(world, settings).answer(question)


def score_and_replay(world: str, settings: State, genomes: Array) -> tuple[Generation, Replay]:
    """Score and replay genomes without affecting any run."""
    problem = _world(world, settings).problem()
    scores, count = problem.evaluate(genomes), len(genomes)
    best = int(scores.comparable.argmax())
    visitors = np.full(count, -1)
    request = Generation(settings, problem.space, genomes, scores, visitors, best, count, scores)
    return request, replay(world, request)


def first_looks(records: list[Record]) -> list[FirstLook]:
    looks = []
    for record in records:
        run = Run(record)
        ensure_something_to_show(run)
        frame = frame_of(run)
        assert frame.request is not None
        looks.append(FirstLook(record, frame, replay(record.spec.world, frame.request)))
    return looks


def ensure_something_to_show(run: Run) -> None:
    """Run the first generation if there is none yet, so that the stage is not empty."""
    if run.record.moment == Moment() and run.loop.view()[0] is None:
        run.next_round()


def warm_up() -> None:
    """Import what the first lab needs while the window is still starting."""
    catalog.world_type(next(iter(labs())))


_pool = cache(make_pool)
_open: dict[int, tuple[Run, dict[int, State]]] = {}
"""This worker's runs by lane, each with the checkpoints that the window already has."""


def load(lane: int, record: Record, workers: int) -> tuple[Frame, RecordUpdate]:
    """Open a run in this worker. Later calls refer to the run by its lane."""
    known = dict(record.checkpoints)
    _open[lane] = Run(record, _pool(workers)), known
    return work(lane, [])


def work(lane: int, calls: list[Call]) -> tuple[Frame, RecordUpdate]:
    """Call methods of an open run, and report what has changed."""
    run, known = _open[lane]
    for method, *args in calls:
        method(run, *args)
    run.checkpoint()
    answer = frame_of(run), run.record.update_since(run.first_changed_row, known)
    run.first_changed_row = len(run.record.history)
    _open[lane] = run, dict(run.record.checkpoints)
    return answer


def reproduces(lane: int) -> bool:
    """Whether an open run's champion scores the same here as where it was saved."""
    return _open[lane][0].loop.reproduces()


def open_runs(lanes: int) -> list[Run]:
    """The runs that this worker has for the window."""
    return [_open[lane][0] for lane in range(lanes)]
