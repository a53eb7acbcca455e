"""A folder holds one experiment, and writing it loses nothing."""

import csv
import errno
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from algorithms.api import InputError
from app.experiments.design import Question
from app.experiments.findings import analyse
from app.experiments.outcomes import Outcome
from app.experiments.report import write_report
from app.experiments.running import Experiment

GRID = "compare --world grid --algorithms q-learning,sarsa --seeds 2 --episodes 5 --workers 1"
HILLS = "compare --world landscape --algorithms ga --seeds 2 --evaluations 50 --workers 1"


def contents(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def report_of(folder, **asked):
    design = Question(**{"world": "landscape", "seeds": 1} | asked).design()
    numbers = {"best_fitness": 0, "evaluations": 1, "steps": 1, "seconds": 0, "solved_at": None}
    outcomes = {
        run: Outcome(measure=-run, curve=(-run,) * 100, solvable=False, **numbers)
        for run in range(design.runs)
    }
    return write_report(analyse(design, outcomes), outcomes, folder)


def test_a_second_design_replaces_the_first_which_can_be_got_back(twoclocks, tmp_path, home):
    out = tmp_path / "out"
    (tmp_path / "map.txt").write_text("S..\n.#G\n")
    swept = f"{GRID} --sweep algorithm.alpha=0.1,0.5 --out"
    twoclocks(swept, out, "--set", f"world.map={tmp_path / 'map.txt'}")
    first = contents(out)
    del first["journal.jsonl"]
    assert {"sweep.svg", "inputs/world.map.txt"} <= first.keys()
    own = {"notes.txt": b"mine", "plot.svg": b"<svg/>", "inputs/other.txt": b"S.G"}
    for name, text in own.items():
        (out / name).write_bytes(text)

    status, _, error = twoclocks(f"{HILLS} --out", out)
    twoclocks(f"{HILLS} --out", tmp_path / "fresh")
    (kept,) = (home / "replaced").iterdir()
    assert status == 0 and str(kept) in error and contents(kept) == first
    assert contents(out).keys() == contents(tmp_path / "fresh").keys() | own.keys()
    assert own.items() <= contents(out).items()
    assert "4 of 6 runs were already made" in twoclocks(f"{HILLS} --seeds 3 --out", out)[2]


@pytest.mark.parametrize(
    "name", ["summary.csv", "report.html", "curves.svg", "journal.jsonl", "inputs/world.map.txt"]
)
def test_a_users_file_with_one_of_our_names_is_refused_before_any_run(twoclocks, tmp_path, name):
    (tmp_path / "map.txt").write_text("S.G")
    (tmp_path / "inputs").mkdir()
    (tmp_path / name).write_text("S...G")
    before = contents(tmp_path)
    status, out, error = twoclocks(
        f"{GRID} --out", tmp_path, "--set", f"world.map={tmp_path}/map.txt"
    )
    assert (status, out) == (2, "") and Path(name).name in error and contents(tmp_path) == before


def test_an_original_in_inputs_is_never_rewritten_or_moved(twoclocks, tmp_path):
    (original := tmp_path / "inputs/world.map.txt").parent.mkdir()
    original.write_bytes(saved := b"\xef\xbb\xbfS..\r\n.#G\r\n")
    assert twoclocks(f"{GRID} --out", tmp_path, "--set", f"world.map={original}")[0] == 0
    assert twoclocks(f"{HILLS} --out", tmp_path)[0] == 0
    assert original.read_bytes() == saved


def test_a_copied_plug_in_is_replaced_until_the_user_edits_it(plug, tmp_path, home):
    out = tmp_path / "out"
    for sigma in ("0.1", "0.25"):
        plug("optimiser", ("0.08", sigma))
        report_of(out, algorithms=("mine",))
        assert f"{sigma}, " in (out / "inputs/mine.py").read_text("utf-8")
    (out / "inputs/mine.py").write_text("# my next idea")
    with pytest.raises(InputError, match=r"of your own.*The report is in"):
        report_of(out, algorithms=("mine",))
    report_of(out, algorithms=("ga",))
    assert (out / "inputs/mine.py").read_text() == "# my next idea"


def test_swept_maps_are_copied_and_repeat(twoclocks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("near.txt").write_text("S.G")
    Path("far.txt").write_text("S....G")
    first = json.loads(twoclocks(f"{GRID} --sweep world.map=near.txt,far.txt --json --out out")[1])
    assert [row["world.map"] for row in first["runs"][:2]] == ["near.txt", "far.txt"]
    monkeypatch.chdir("out/inputs")
    again = twoclocks("", *shlex.split(first["command"])[1:], "--workers=1", "--json")
    assert json.loads(again[1])["summary"] == first["summary"] and len(first["summary"]) == 4


def test_a_report_stays_if_it_cannot_be_kept_where_the_user_would_look(twoclocks, tmp_path, home):
    out = tmp_path / "out"
    twoclocks(f"{GRID} --out", out)
    before = (out / "runs.csv").read_bytes()
    (home / "replaced").write_text("in the way")
    status, _, said = twoclocks(f"{GRID} --seed 50 --out", out)
    assert status == 2 and "is kept in" not in said
    assert (out / "runs.csv").read_bytes() == before


def test_a_disk_that_fills_loses_neither_report(twoclocks, tmp_path, home, monkeypatch):
    out = tmp_path / "out"
    twoclocks(f"{GRID} --out", out)
    before, real_open = contents(out), Path.open

    def full_open(path, mode="r", *more, **options):
        if out in path.parents and set(mode) & set("wa") and path.suffix != ".csv":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real_open(path, mode, *more, **options)

    monkeypatch.setattr(Path, "open", full_open)
    status, printed, error = twoclocks(f"{HILLS} --out", out)
    (spare,) = (home / "rescued").iterdir()
    assert status == 2 and "Genetic" in printed and str(spare) in error
    assert contents(out) == before and b"Genetic" in contents(spare)["report.html"]
    monkeypatch.setattr(Path, "open", real_open)
    assert "4 of 4 runs were already made" in twoclocks(f"{HILLS} --out", out)[2]
    assert "4 of 6 runs were already made" in twoclocks(f"{HILLS} --seeds 3 --out", out)[2]


def test_with_an_illegal_name_or_nowhere_to_write_the_result_is_printed(
    twoclocks, tmp_path, home, monkeypatch
):
    status, printed, error = twoclocks(f"{HILLS} --out", tmp_path / ("x" * 300))
    assert status == 2 and "Genetic" in printed and str(home / "rescued") in error
    monkeypatch.setenv("TWOCLOCKS_HOME", __file__)
    status, printed, error = twoclocks(HILLS)
    assert status == 0 and "Genetic" in printed and "not being saved" in error


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signal")
def test_a_hang_up_loses_only_the_run_under_way(tmp_path):
    words = [*HILLS.split(), "--seeds", "5000", "--out", tmp_path]
    process = subprocess.Popen(
        [sys.executable, "-m", "app.main", *words],
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # even under nohup
    )
    journal, seen = tmp_path / "journal.jsonl", 0
    while seen < 3 and process.poll() is None:
        time.sleep(0.02)
        seen = journal.read_text().count("}}\n") if journal.exists() else 0
    process.send_signal(signal.SIGHUP)
    process.wait()
    design = Question(world="landscape", algorithms=("ga",), seeds=5000, budget=50).design()
    assert 3 <= seen <= Experiment(design, tmp_path).resumed < design.runs


@pytest.mark.parametrize("title", ["=1+1", "@A1", "-σ <b>&\x01", "$(x) `y`"])
def test_a_title_stays_text_in_every_file(plug, tmp_path, title):
    plug("optimiser", ("Hill climber", title))
    report_of(tmp_path / "out", algorithms=("mine",))
    table = (tmp_path / "out/comparisons.csv").read_bytes()
    assert table.startswith(b"\xef\xbb\xbf") or table.isascii()
    (row,) = csv.DictReader(table.decode("utf-8-sig").splitlines())
    assert row["better"].removeprefix("'") == title
    assert not any(cell.startswith(tuple("=+-@")) for cell in row.values())
    drawn = ElementTree.parse(tmp_path / "out/results.svg").getroot().itertext()
    assert title.replace("\x01", " ") in drawn
    assert "<b>" not in (tmp_path / "out/report.html").read_text("utf-8")
