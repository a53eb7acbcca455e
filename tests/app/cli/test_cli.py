"""The command line, as its manual describes it."""

import csv
import json
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

from app import storage
from app.cli import run_command_line

TWOCLOCKS = [sys.executable, "-m", "app.main"]
SMALL = "--world landscape --algorithm ga --set algorithm.population=10"


@pytest.fixture
def twoclocks(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line, status=0):
        assert run_command_line(line.split()) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in line else printed.out + printed.err

    return call


def test_list_names_pairings_presets_and_settings(twoclocks):
    listed = twoclocks("list --json")
    for world in ("walker", "maze"):
        for name in ("ga", "es", "cma-es", "novelty", "map-elites", "q-learning", "random"):
            assert [world, name] in listed["pairings"]
    assert listed["presets"][0] in twoclocks("list")
    assert "world.terrain_seed" in twoclocks("list --world walker --algorithm ga")


def test_run_prints_the_documented_object(twoclocks):
    walker = twoclocks(
        "run --world walker --algorithm es --set algorithm.population=4 --evaluations 7 --json"
    )
    assert list(walker) == [
        "world",
        "algorithm",
        "seed",
        "evaluations",
        "steps",
        "seconds",
        "best_fitness",
        "solved_at",
        "metrics",
        "history",
    ]
    assert walker["history"]["evaluations"] == [4, 8]
    assert walker["best_fitness"] == max(walker["history"]["best"])
    assert {"distance", "fell", "coverage"} <= walker["metrics"].keys()
    maze = twoclocks("run --world maze --algorithm q-learning --episodes 3 --seed 2 --json")
    assert len(maze["history"]["return"]) == 3
    assert maze["metrics"]["reached"] is False


def test_a_saved_run_goes_on_as_if_never_stopped(twoclocks, tmp_path):
    whole = twoclocks(f"run {SMALL} --evaluations 100 --json")
    twoclocks(f"run {SMALL} --steps 40 --out a.twoclocks")
    resumed = twoclocks("run a.twoclocks --evaluations 100 --csv a.csv --json")
    assert resumed["history"] == whole["history"]
    with (tmp_path / "a.csv").open(newline="") as file:
        assert [float(row["best"]) for row in csv.DictReader(file)] == whole["history"]["best"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--world wlaker --algorithm ga", ["wlaker", "Did you mean walker"]),
        ("--world walker --algorithm gaa", ["gaa", "cma-es"]),
        ("--world walker --algorithm ucb", ["does not run on walker", "q-learning"]),
        ("--world walker", ["--algorithm", "ga"]),
        ("--preset nothing", ["preset", "Valid"]),
        (f"{SMALL} --set algorithm.population=10001", ["algorithm.population", "10,000"]),
        (f"{SMALL} --set algorithm.sigma=nan", ["algorithm.sigma", "from"]),
        (f"{SMALL} --set algorithm.selection=best", ["algorithm.selection", "tournament"]),
        (f"{SMALL} --set algorithm.sigmaa=1", ["Did you mean algorithm.sigma"]),
        (f"{SMALL} --set sigma=1", ["algorithm.sigma"]),
        (f"{SMALL} --set algorithm.sigma", ["KEY=VALUE"]),
        ("--world walker --algorithm ga --set world.legs=5", ["world.legs", "6"]),
        ("--world maze --algorithm ga --set world.map=nowhere.txt", ["world.map", "nowhere.txt"]),
        (f"{SMALL} --seed -1", ["seed"]),
        (f"{SMALL} --evaluations 0", ["--evaluations"]),
        (f"{SMALL} --evaluations 5 --steps 5", ["not both"]),
        (f"{SMALL} --workers 0", ["--workers"]),
        (f"{SMALL} --out no/such/a.twoclocks", ["no folder"]),
        (f"{SMALL} --out {'a' * 300}", ["Cannot write"]),
        (f"{SMALL} --out a --csv a", ["written twice"]),
        ("--world maze --algorithm ga --set world.map=~nobody-here/a", ["world.map"]),
        ("absent.twoclocks", ["absent.twoclocks"]),
    ],
)
def test_bad_input_gets_status_2_and_a_message(twoclocks, line, words):
    message = twoclocks(f"run {line}", status=2)
    assert all(word in message for word in words), message
    assert "Traceback" not in message


def test_ctrl_c_saves(tmp_path):
    script = f"""
import os, signal, sys
from app import run, cli
advance = run.Run.advance
def interrupted(self, *args, **named):
    if self.round > 2:
        os.kill(os.getpid(), {signal.SIGINT.value})
    return advance(self, *args, **named)
run.Run.advance = interrupted
sys.exit(cli.run_command_line(sys.argv[1:]))
"""
    line = f"run {SMALL} --evaluations 10000000 --json --out {tmp_path}/a.twoclocks".split()
    done = subprocess.run([sys.executable, "-c", script, *line], capture_output=True, timeout=100)
    assert done.returncode == 130
    (record,) = storage.load(tmp_path / "a.twoclocks")
    assert record.history.as_lists() == json.loads(done.stdout)["history"]


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.gif"])
def test_render_needs_no_screen(tmp_path, monkeypatch, name):
    for variable in ("DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(variable, raising=False)
    line = "render --world maze --algorithm ga --evaluations 50 --size 800x600 --out"
    subprocess.run([*TWOCLOCKS, *line.split(), tmp_path / name], check=True, timeout=100)
    if name == "a.svg":
        words = "".join(ElementTree.parse(tmp_path / name).getroot().itertext())
        assert "GENERATION" in words
        assert "median" in words
        return
    with Image.open(tmp_path / name) as image:
        assert len(image.convert("RGB").getcolors(10**6)) > 50
        assert image.n_frames > 10 if name == "a.gif" else image.size == (800, 600)


def test_an_interrupted_render_has_the_status_of_ctrl_c(twoclocks, monkeypatch, tmp_path):
    monkeypatch.setattr("app.cli.rendering.run_with_progress", lambda *_: ([], True))
    twoclocks(f"render {SMALL} --workers 1 --out a.png", status=130)
    assert not (tmp_path / "a.png").exists()
