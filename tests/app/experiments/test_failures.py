"""Whatever one plug-in does, the other runs are reported, under labels that differ."""

import csv
import json
import shlex

import pytest

from app import catalog
from app.experiments import tables, watchdog, worker_calls
from app.experiments.design import Question
from app.experiments.findings import analyse
from app.experiments.report import write_report
from app.experiments.running import Experiment
from app.pool import Pool

ASK = "count = self.settings.population"
INIT = "self.best = None"
COMPARE = "compare --world landscape --seeds 1 --evaluations 64 --workers 1 --json"


def carried_out(folder=None, **changes):
    asked = {"world": "landscape", "seeds": 1, "budget": 64} | changes
    experiment = Experiment(Question(**asked).design(), folder)
    return experiment, list(experiment.run(Pool()))


def test_every_way_of_failing_is_a_reason_and_the_rest_finish(plug, monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.5)
    ways = {
        "first": ("count = 1 / 0", "ZeroDivisionError"),
        "later": ("count = 32 if self.best is None else [][0]", "IndexError"),
        "shape": ("return None", "ask must return"),
        "interrupt": ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        "endless": ("while True: pass", "ask had not returned after 0.5 s"),
        "leaver": ("import os; os._exit(0)", "ended its process"),
    }
    for name, (line, _) in ways.items():
        plug("optimiser", (ASK, line), name=name)
    experiment, _ = carried_out(algorithms=(*ways, "ga"))
    *broken, ga, random = (experiment.outcomes[run] for run in range(8))
    for outcome, (_, reason) in zip(broken, ways.values(), strict=True):
        assert reason in outcome.error and outcome.measure is None
    assert ga.evaluations >= 64 and not (ga.error or random.error)
    findings = analyse(experiment.design, experiment.outcomes)
    assert [{each.better, each.worse} for each in findings.comparisons] == [
        {"Genetic", "Random search"}
    ]


def test_many_short_calls_are_not_taken_for_one_that_never_returns():
    source = "import time\ndef ask():\n    time.sleep(0.01)\n"
    exec(compile(source, "slow.py", "exec"), names := {})
    assert (
        len(watchdog.watched(lambda: [names["ask"]() for _ in range(60)], ["slow.py"], 0.3)) == 60
    )


def test_some_seeds_failing_is_said_everywhere_and_they_are_tried_again(plug, tmp_path):
    mended = tmp_path / "mended"
    unlucky = (
        f"assert rng.random() < 0.6 or __import__('os').path.exists({str(mended)!r}), 'Unlucky'"
    )
    plug("optimiser", (INIT, f"{INIT}; {unlucky}"))
    asked = {"algorithms": ("mine", "ga"), "seeds": 5, "folder": tmp_path / "out"}
    experiment, _ = carried_out(**asked)
    failed = [run for run, outcome in experiment.outcomes.items() if outcome.error]
    assert failed == [0, 12]  # NumPy's first numbers for seeds 0 and 4 are 0.64 and 0.94

    findings = analyse(experiment.design, experiment.outcomes)
    assert tables.summary_table(findings)[-1][:2] == ["Hill climber (2 failed)", "3"]
    assert "Hill climber failed with seeds 0, 4." in findings.cautions[0]
    assert len(findings.comparisons) == 1 and "Hill" not in findings.comparisons[0].words
    page = write_report(findings, experiment.outcomes, tmp_path / "out").read_text("utf-8")
    assert "AssertionError: Unlucky" in page and page.count("(2 failed)") >= 2
    with (tmp_path / "out/runs.csv").open(encoding="utf-8-sig", newline="") as file:
        first, second, *_ = csv.DictReader(file)
    assert (first["status"], first["measure"], second["status"]) == ("failed", "", "finished")
    assert "Unlucky" in first["error"]

    mended.touch()
    experiment, made = carried_out(**asked)
    assert made == failed and not analyse(experiment.design, experiment.outcomes).failures


def test_a_file_that_does_not_load_fails_alone_and_one_name_runs_both_files(
    twoclocks, write, tmp_path, monkeypatch
):
    paths = []
    for student, edit in {
        "ann": ("0.08", "0.2"),
        "bo": (ASK, "count = ("),
        "cy": ("0.08", "0.3"),
    }.items():
        (tmp_path / student).mkdir()
        paths += ["--plugin", write("optimiser", edit, name=f"{student}/climber")]
    line = f"{COMPARE} --algorithms climber --set algorithm.only_bos=1 --out"
    status, out, _ = twoclocks(line, tmp_path / "out", *paths)
    answer = json.loads(out)
    ends = {run["algorithm"]: (run["status"], run["measure"]) for run in answer["runs"]}
    assert status == 0 and list(ends) == ["climber", "climber-2", "climber-3", "random"]
    assert ends["climber-3"] == ("failed", None) and "SyntaxError" in answer["runs"][2]["error"]
    assert ends["climber"] != ends["climber-2"] and answer["summary"][-1]["failed"] == 1
    assert all(each["better"] != each["worse"] for each in answer["comparisons"])
    assert any("algorithm.only_bos was left out" in words for words in answer["cautions"])

    catalog.set_plugins([])
    monkeypatch.chdir(tmp_path / "out/inputs")
    again = json.loads(
        twoclocks("", *shlex.split(answer["command"])[1:], "--workers=1", "--json")[1]
    )
    assert {run["algorithm"]: (run["status"], run["measure"]) for run in again["runs"]} == ends


def test_the_pilot_for_equal_steps_is_never_a_plug_in(plug):
    plug("optimiser", (ASK, "count = 1 / 0"))
    asked = {"world": "cart-pole", "algorithms": ("q-learning", "mine"), "baseline": False}
    assert Question(**asked, budget=20).design().axis == "steps"


@pytest.mark.parametrize(
    ("sweep", "label", "reason"),
    [
        ({"algorithm.population": (4, 16)}, "NEAT, population 4", "must be a whole number from 10"),
        (
            {"world.controller": ("steering", "sensors")},
            "NEAT, controller List of turns",
            "networks",
        ),
    ],
)
def test_a_point_that_one_built_in_refuses_fails_alone(sweep, label, reason):
    small = {} if "algorithm.population" in sweep else {"algorithm.population": 10}
    asked = {"world": "maze", "algorithms": ("neat",), "budget": 1, "settings": small}
    experiment, _ = carried_out(**asked, sweeps=sweep)
    findings = analyse(experiment.design, experiment.outcomes)
    (failure,) = findings.failures
    assert failure.condition.label == label and reason in failure.reason
    assert len(findings.groups) == 3


def test_reloading_a_plug_in_does_not_change_the_experiment_under_way(plug):
    plug("optimiser")
    question = Question(world="xor", algorithms=("mine",), seeds=1, budget=9)
    worker_calls.start(question, workers=1)
    plug("optimiser", (ASK, "count = 1 / 0"))
    while not (progress := worker_calls.next_progress()).finished:
        pass
    assert len(progress.findings.groups) == 2 and not progress.findings.failures


def test_when_nothing_that_was_asked_for_finishes_the_status_says_so(twoclocks, tmp_path):
    (tmp_path / "latin.py").write_bytes(b"# caf\xe9")
    status, out, error = twoclocks(f"{COMPARE} --algorithms latin --plugin", tmp_path / "latin.py")
    assert status == 2 and "not UTF-8" in error and json.loads(out)["runs"][1]["measure"]


def test_labels_differ_whatever_the_titles_and_values(plug):
    plug("optimiser", ("Hill climber", "Genetic, σ 0.1"), ("sigma: float", "spread: float"))
    sweep = {"algorithm.sigma": (0.1, 0.100000000001)}
    for values in (sweep, {"algorithm.sigma": (0.1, 0.2)}):
        design = Question(world="xor", algorithms=("mine", "ga"), sweeps=values).design()
        assert len({each.label for each in design.conditions}) == 4


def test_a_plug_in_that_cannot_be_repeated_gets_no_promise(plug, tmp_path):
    plug("optimiser", (ASK, f"import time; time.time(); {ASK}"))
    findings = analyse(Question(world="xor", algorithms=("mine",)).design(), {})
    page = write_report(findings, {}, tmp_path / "out").read_text("utf-8")
    assert "reads the clock" in findings.cautions[0] and "To repeat it" not in page
