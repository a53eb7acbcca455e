"""Saved runs: what opens, what is refused, and what a failed write leaves."""

import errno
import io
import json
import pickle
import tracemalloc
import zipfile
from functools import reduce
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.api import InputError
from app import storage
from app.catalog import labs
from app.run import Budget, Run
from app.run.record import Moment
from app.spec import make_spec
from app.storage import autosaves, checking, zipped
from benchmarks.endurance.fuzz import small

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    run = Run(make_spec("landscape", "ga", 1, {"algorithm.population": 6}))
    run.advance(Budget(rounds=2))
    run.change("algorithm", {"sigma": 0.3})
    run.advance(Budget(rounds=4))
    path = tmp_path_factory.mktemp("saved") / "run.twoclocks"
    storage.save(path, [run.record])
    return path


def rewritten(saved, path, edit=None, members=None):
    with zipfile.ZipFile(saved) as file:
        contents = {name: file.read(name) for name in file.namelist()}
    index = json.loads(contents["run.json"])
    if edit:
        edit(index)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, data in (contents | {"run.json": json.dumps(index)} | (members or {})).items():
            file.writestr(name, data)
    return path


def test_a_file_is_strict_json_and_plain_arrays_with_no_module_path(saved):
    with zipfile.ZipFile(saved) as file:
        text = file.read("run.json").decode()
        assert all(name.endswith((".json", ".npy")) for name in file.namelist())
    assert json.loads(text, parse_constant=pytest.fail)["format"] == 2
    assert "algorithms." not in text


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.twoclocks")), ids=lambda path: path.stem)
def test_samples_of_every_format_open_whole_and_go_on(path):
    expected = json.loads(path.with_suffix(".json").read_text())
    records = storage.load(path)
    assert [record.history.as_lists() for record in records] == expected["histories"]
    assert [len(record.changes) for record in records] == expected["changes"]
    for record in records:
        run, rounds = Run(record), len(record.history)
        run.advance(Budget(rounds=rounds + 1))
        assert len(record.history) == rounds + 1 or run.finished


def test_a_run_saved_in_the_middle_of_an_episode_resumes_there(tmp_path):
    run = Run(make_spec("maze", "q-learning", 4))
    run.next_round()
    run.command("loop", "move", 1)
    for _ in range(3):
        run.step()
    storage.save(tmp_path / "a.twoclocks", [run.record])
    resumed = Run(*storage.load(tmp_path / "a.twoclocks"))
    assert resumed.record.moment == Moment(1, 3)
    for each in (run, resumed):
        each.advance(Budget(rounds=4))
    assert resumed.record.history.as_lists() == run.record.history.as_lists()


def run_of(index):
    return index["runs"][0]


def relog(index, **fields):
    run = run_of(index)
    run["changes"][0].update(fields)
    run["fingerprint"] = storage.fingerprint(run)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda i: i.update(format=3), "newer Two Clocks"),
        (lambda i: i.pop("format"), "not a Two Clocks run"),
        (lambda i: run_of(i).pop("history"), "history"),
        (lambda i: run_of(i).update(moment=[9, 0]), "not in its history"),
        (lambda i: run_of(i).update(applied=5), "out of order"),
        (lambda i: run_of(i)["columns"].pop(), "does not fit its columns"),
        (lambda i: run_of(i)["spec"].update(world="os.system"), "no world"),
        (lambda i: run_of(i)["spec"]["settings"]["algorithm"].update(sigma=-1), "algorithm.sigma"),
        (
            lambda i: run_of(i)["spec"]["settings"]["algorithm"].update(population=9),
            "cannot be opened",
        ),
        (lambda i: run_of(i)["changes"][0].update(name="population"), "mid-run"),
        (lambda i: run_of(i)["checkpoints"]["4"].update(evaluations=1), "disagrees"),
        (lambda i: run_of(i)["checkpoints"]["4"].pop("algorithm"), "missing"),
        (lambda i: run_of(i)["history"].update(shape=[10**9, 9]), "cut short"),
        (lambda i: run_of(i)["history"].update(shape=[10**9, 0]), "impossible shape"),
        (lambda i: run_of(i)["columns"].__setitem__(-1, "other"), "columns of such a run"),
        (lambda i: run_of(i)["checkpoints"]["3"].pop("algorithm"), "after round 3 .* missing"),
        (lambda i: run_of(i)["checkpoints"]["3"].update(scored_under=[]), "should be of type dict"),
        (lambda i: run_of(i)["checkpoints"]["4"]["scored_under"].update(shift=99), "world.shift"),
        (lambda i: run_of(i)["checkpoints"]["4"].update(solved_at="x"), "should be a number"),
        (lambda i: relog(i, name="move", command=True), "'move' is not something"),
    ],
)
def test_an_inconsistent_file_is_refused_with_the_reason(saved, tmp_path, edit, reason):
    with pytest.raises(InputError, match=reason) as refusal:
        storage.load(rewritten(saved, tmp_path / "bad.twoclocks", edit))
    assert "bad.twoclocks" in str(refusal.value)


def test_truncated_foreign_and_missing_files_are_refused(saved, tmp_path):
    path = tmp_path / "bad.twoclocks"
    with pytest.raises(InputError, match="no file"):
        storage.load(path)
    for contents, reason in (
        (saved.read_bytes()[:900], "cut short"),
        (b"", "not a"),
        (b"hi", "not a"),
    ):
        path.write_bytes(contents)
        with pytest.raises(InputError, match=reason):
            storage.load(path)


def test_a_file_that_unpacks_too_far_is_refused_unread(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(zipped, "MAX_BYTES", 10**6)
    path = rewritten(saved, tmp_path / "big.twoclocks", members={"arrays/x.npy": bytes(2 * 10**6)})
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        storage.load(path)


def test_only_a_file_that_was_packed_again_is_tried_in_full(saved, tmp_path, monkeypatch):
    (again,) = storage.load(rewritten(saved, tmp_path / "again.twoclocks"))
    monkeypatch.setattr(checking, "check_thoroughly", pytest.fail)
    runs = Run(again), Run(*storage.load(saved))
    for run in runs:
        run.seek(Moment(1))
        run.advance(Budget(rounds=6))
    assert runs[0].summary()["history"] == runs[1].summary()["history"]


@pytest.mark.parametrize(("world", "algorithm"), labs.pairings())
def test_a_sound_run_passes_the_full_trial(world, algorithm, tmp_path):
    run = Run(make_spec(world, algorithm, 1, small(world, algorithm)))
    run.advance(Budget(rounds=3))
    storage.save(path := tmp_path / "run.twoclocks", [run.record])
    assert storage.load(rewritten(path, path))[0].moment == run.record.moment


@pytest.mark.parametrize(
    ("world", "algorithm", "part"),
    [
        ("xor", "ga", "algorithm.lineage.origin"),
        ("xor", "ga", "algorithm.lineage.parents"),
        ("xor", "novelty", "algorithm.admitted"),
        ("puzzle-box", "q-learning", "tape.places"),
        ("puzzle-box", "q-learning", "tape.actions"),
    ],
)
def test_an_index_that_only_drawing_uses_is_checked(world, algorithm, part, tmp_path):
    run = Run(make_spec(world, algorithm, 1, small(world, algorithm)))
    run.advance(Budget(rounds=2))
    names = part.split(".")
    reduce(dict.get, names, run.record.checkpoints[2])[...] = 99
    storage.save(path := tmp_path / "run.twoclocks", [run.record])
    with pytest.raises(InputError, match=f"{names[-1]} should be from"):
        storage.load(rewritten(path, path))


def test_a_member_is_unpacked_no_further_than_it_declares(saved, tmp_path):
    path = rewritten(saved, tmp_path / "a.twoclocks", members={"run.json": bytes(10**7)})
    data = bytearray(path.read_bytes())
    size = data.index(b"PK\1\2") + 24
    data[size : size + 4] = (100).to_bytes(4, "little")
    path.write_bytes(data)
    tracemalloc.start()
    with pytest.raises(InputError, match="CRC"):
        storage.load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [(b"}", b" ", "header"), (b"<f8", b"<i8", "flat array"), (b"<f8", b"<f4", "longer than")],
)
def test_an_array_that_belies_its_header_is_refused(saved, tmp_path, old, new, reason):
    with zipfile.ZipFile(saved) as file:
        members = {"arrays/float64.npy": file.read("arrays/float64.npy").replace(old, new, 1)}
    with pytest.raises(InputError, match=reason):
        storage.load(rewritten(saved, tmp_path / "a.twoclocks", members=members))


def test_a_pickled_array_is_never_unpickled(saved, tmp_path, monkeypatch):
    data = io.BytesIO()
    np.save(data, np.array([{}], dtype=object), allow_pickle=True)
    monkeypatch.setattr(pickle, "load", pytest.fail)
    path = rewritten(
        saved, tmp_path / "p.twoclocks", members={"arrays/float64.npy": data.getvalue()}
    )
    with pytest.raises(InputError, match="cannot be opened"):
        storage.load(path)


@given(st.data())
def test_a_damaged_file_is_refused_or_unharmed(saved, data):
    contents = bytearray(saved.read_bytes())
    contents[data.draw(st.integers(0, len(contents) - 1))] ^= data.draw(st.integers(1, 255))
    path = saved.with_name("damaged.twoclocks")
    path.write_bytes(contents)
    try:
        (record,) = storage.load(path)
    except InputError as refusal:
        assert "damaged.twoclocks" in str(refusal)
    else:
        assert record.history.as_lists() == storage.load(saved)[0].history.as_lists()


def test_a_full_disk_leaves_the_earlier_file_whole(saved, tmp_path, monkeypatch):
    path, records = tmp_path / "run.twoclocks", storage.load(saved)
    path.write_bytes(saved.read_bytes())

    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np, "save", full)
    with pytest.raises(InputError, match="No space left"):
        storage.save(path, records)
    assert path.read_bytes() == saved.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def test_a_run_from_elsewhere_remembers_where(saved, tmp_path):
    path = rewritten(
        saved, tmp_path / "a.twoclocks", lambda i: run_of(i).update(made_with="Elsewhere")
    )
    assert storage.load(path)[0].origin == "Elsewhere"
    assert storage.load(saved)[0].origin == ""


def test_the_oldest_of_too_many_autosaves_are_moved_and_none_is_lost(saved, home, monkeypatch):
    monkeypatch.setattr(autosaves, "MAX_FILES", 2)
    records = storage.load(saved)
    (home / "runs").mkdir()
    (home / "runs" / "mine.twoclocks").write_text("keep")
    for _ in range(4):
        autosaves.put(newest := autosaves.new_path([records[0].spec]), records)
    assert len(autosaves.earlier()) == 2
    assert newest in autosaves.earlier()
    assert (home / "runs" / "mine.twoclocks").exists()
    assert autosaves.describe(newest).startswith("Landscapes, Genetic algorithm (")
    older = [storage.load(path)[0] for path in (home / "runs" / "older").iterdir()]
    assert [list(record.checkpoints) for record in older] == [[4], [4]]
    run = Run(older[0])
    run.seek(Moment(1))
    run.advance(Budget(rounds=4))
    assert run.loop.metrics() == Run(records[0]).loop.metrics()
