"""Changes, rewinding, checkpoints and workers."""

import os
import signal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.api import InputError
from app.pool import make_pool
from app.run import Budget, Run
from app.run import record as records
from app.run.record import Moment
from app.spec import make_spec


def landscape(**settings):
    return Run(make_spec("landscape", "ga", 1, {"algorithm.population": 10, **settings}))


def rows(run):
    return run.record.history.as_lists()


def test_a_budget_is_finished_to_the_end_of_its_generation():
    run = landscape()
    assert run.advance(Budget(evaluations=25))
    assert rows(run)["evaluations"] == [10, 20, 30]


def test_a_change_is_logged_and_happens_again_on_the_way_forward():
    run = landscape()
    run.advance(Budget(rounds=3))
    run.change("algorithm", {"sigma": 0.4})
    run.advance(Budget(rounds=8))
    end = run.loop.snapshot()["scored"]["newest"]["genomes"]
    run.record.checkpoints.clear()

    run.seek(Moment(2))
    assert run.loop.algorithm.settings.sigma != 0.4
    run.advance(Budget(rounds=8))

    assert run.loop.algorithm.settings.sigma == 0.4
    assert np.array_equal(run.loop.snapshot()["scored"]["newest"]["genomes"], end)
    assert len(run.record.history) == 8


def test_a_change_after_rewinding_forks_the_run():
    forked, direct = landscape(), landscape()
    forked.advance(Budget(rounds=6))
    forked.change("algorithm", {"sigma": 0.01})
    forked.advance(Budget(rounds=9))
    forked.seek(Moment(3))
    direct.advance(Budget(rounds=3))
    for run in (forked, direct):
        run.change("algorithm", {"sigma": 0.4})
        run.advance(Budget(rounds=7))
    assert rows(forked) == rows(direct)
    assert forked.record.changes == direct.record.changes


def test_a_refused_change_loses_nothing_even_after_rewinding():
    run = landscape()
    run.advance(Budget(rounds=6))
    run.seek(Moment(3))
    with pytest.raises(InputError, match="cannot change mid-run"):
        run.change("algorithm", {"population": 20})
    with pytest.raises(InputError):
        run.command("algorithm", "__init__", None)
    assert (len(run.record.history), run.record.changes, run.round) == (6, [], 3)


def test_a_changed_world_starts_a_new_best_and_old_replays_keep_their_settings():
    run = Run(make_spec("walker", "ga", 0, {"algorithm.population": 6}))
    run.advance(Budget(rounds=2))
    before = run.loop.best_so_far
    run.change("world", {"gravity": 20.0})
    assert run.loop.view()[0].settings["gravity"] != 20
    run.next_round()
    assert run.loop.view()[0].settings["gravity"] == 20
    assert run.loop.best_so_far != before
    assert run.loop.reproduces()


def test_steps_by_hand_are_undone_and_redone_across_episodes():
    run = Run(make_spec("grid", "q-learning", 2))
    seen = []
    while run.round < 2:
        seen.append((run.record.moment, run.loop.algorithm.insight().values.tolist()))
        run.command("loop", "move", len(seen) % 4) if len(seen) % 3 == 0 else None
        run.step()
    finished = rows(run)
    for moment, values in reversed(seen[-12:]):
        run.step_back()
        assert (run.record.moment, run.loop.algorithm.insight().values.tolist()) == (moment, values)
    run.seek(Moment(0))
    run.advance(Budget(rounds=2))
    assert run.loop.steps == finished["steps"][-1]


@given(
    st.lists(st.tuples(st.sampled_from(["on", "back", "change"]), st.integers(1, 9)), max_size=8)
)
def test_a_copy_kept_by_deltas_goes_on_as_the_run_does(actions):
    run = landscape()
    copy = run.record.copy()
    for action, amount in actions:
        known = dict(run.record.checkpoints)
        if action == "on":
            run.advance(Budget(rounds=run.round + amount))
        elif action == "back":
            run.seek(Moment(max(0, run.round - amount)))
        else:
            run.change("algorithm", {"sigma": amount / 20})
        copy.apply_update(run.record.update_since(run.first_changed_row, known))
        run.first_changed_row = len(run.record.history)
    twin = Run(copy)
    for each in (run, twin):
        each.advance(Budget(rounds=len(each.record.history) + 2))
    assert rows(twin) == rows(run)


def test_checkpoints_stay_bounded_and_every_round_stays_reachable(monkeypatch):
    monkeypatch.setattr(records, "MAX_CHECKPOINTS", 8)
    run = landscape()
    run.advance(Budget(rounds=200))
    assert len(run.record.checkpoints) <= 9
    run.seek(Moment(77))
    assert run.loop.view()[0].everyone.fitness.max() == rows(run)["best"][76]


def test_workers_and_the_death_of_one_leave_the_history_alone():
    spec = make_spec("walker", "ga", 5, {"algorithm.population": 16})
    alone = Run(spec)
    alone.advance(Budget(rounds=3))
    with make_pool(2) as pool:
        shared = Run(spec, pool)
        shared.advance(Budget(rounds=2))
        os.kill(pool.workers[0].process.pid, signal.SIGTERM)
        shared.advance(Budget(rounds=3))
    assert rows(shared) == rows(alone)


@pytest.mark.parametrize(
    ("pairing", "section", "key", "values"),
    [
        (("grid", "q-learning"), "algorithm", "epsilon", (0.9, 0.5)),
        (("landscape", "map-elites"), "world", "shift", (-1.0,)),
    ],
)
def test_changes_give_the_same_run_live_and_computed_again(pairing, section, key, values):
    live = Run(make_spec(*pairing))
    live.advance(Budget(rounds=20))
    for value in values:
        live.change(section, {key: value})
    copies = [live.record.copy()]
    live.advance(Budget(rounds=22))
    copies.append(live.record.copy())
    live.advance(Budget(rounds=30))
    for copy in copies:
        resumed = Run(copy)
        resumed.advance(Budget(rounds=30))
        assert rows(resumed) == rows(live)
