"""A run that was saved by a version which drew its random numbers differently."""

import pytest

from algorithms.serialiser import equal
from app import storage
from app.catalog import algorithm_type
from app.run import Budget, Run
from app.run.record import Moment
from app.spec import make_spec

END = 20
SAVED_ROUNDS = (5, 10, 15, END)


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """The file of a GA that drew one more number in each generation, with few checkpoints."""
    ga = algorithm_type("ga")
    ask = ga.ask

    def ask_after_a_draw(self):
        self.rng.random()
        return ask(self)

    with monkeypatch.context() as patch:
        patch.setattr(ga, "ask", ask_after_a_draw)
        run = Run(make_spec("landscape", "ga", 1, {"algorithm.population": 10}))
        run.advance(Budget(rounds=7))
        run.change("algorithm", {"sigma": 0.3})
        run.advance(Budget(rounds=END))
    run.record.origin = "Another version"
    run.record.checkpoints = {r: run.record.checkpoints[r] for r in SAVED_ROUNDS}
    storage.save(path := tmp_path / "old.twoclocks", [run.record])
    return path


def open_run(path):
    return Run(storage.load(path)[0])


def assert_same(run, other):
    assert equal(run.loop.snapshot(), other.loop.snapshot())
    assert run.loop.best_so_far == other.loop.best_so_far
    assert run.record.history.as_lists() == other.record.history.as_lists()


def test_such_a_run_does_not_repeat_here(saved):
    old = open_run(saved)
    new = Run(old.record.spec)
    new.advance(Budget(rounds=4))
    assert new.record.history.row(3) != old.record.history.row(3)


@pytest.mark.parametrize("start", [0, 6, END - 1])
@pytest.mark.parametrize("by_steps", [False, True])
def test_going_forward_again_ends_at_what_was_saved(saved, start, by_steps):
    run, untouched = open_run(saved), open_run(saved)
    run.seek(Moment(start))
    while by_steps and run.round < END:
        run.step()
    run.advance(Budget(rounds=END))
    assert_same(run, untouched)
    assert run.loop.algorithm.settings.sigma == 0.3

    run.seek(Moment(start))
    for each in (run, untouched):
        each.advance(Budget(rounds=END + 3))
    assert_same(run, untouched)


def test_stepping_back_leaves_the_checkpoints_and_history_as_they_were(saved):
    run = open_run(saved)
    before = run.record.copy()
    while run.round:
        run.step_back()
        run.checkpoint()
    assert run.record.history.as_lists() == before.history.as_lists()
    assert run.record.checkpoints.keys() - {0} == set(SAVED_ROUNDS)
    assert all(run.record.checkpoints[r] is before.checkpoints[r] for r in SAVED_ROUNDS)


def test_a_fork_between_checkpoints_can_be_rewound_and_repeated(saved):
    run = open_run(saved)
    run.seek(Moment(12))
    run.change("algorithm", {"sigma": 0.05})
    run.advance(Budget(rounds=14))
    end = run.record.checkpoints.pop(14)
    del run.record.checkpoints[13]
    again = Run(run.record.copy())
    assert equal(again.loop.snapshot(), end)


def test_a_run_that_does_repeat_gains_checkpoints_so_that_stepping_back_stays_quick():
    run = Run(make_spec("grid", "sarsa"))
    run.advance(Budget(rounds=4))
    run.record.origin = "Another version"
    run.record.checkpoints = {4: run.record.checkpoints[4]}
    run.seek(Moment(3))
    assert sorted(run.record.checkpoints) == [1, 2, 3, 4]
    while run.round < 4:
        run.step()
    assert run.loop.last_step is not None
