"""Experiments without the window: fair, repeatable, resumable, and honest about chance."""

import csv
import json
import re
import shlex
import subprocess
import sys
from itertools import islice
from xml.etree import ElementTree

import numpy as np
import pytest

from app.catalog.labs import labs
from app.experiments import outcomes as one_run
from app.experiments import report
from app.experiments.design import Question
from app.experiments.figures import draw_figures, figure_names
from app.experiments.figures.drawing import Style
from app.experiments.findings import analyse
from app.experiments.outcomes import POINTS, Outcome, outcome_of
from app.experiments.running import Experiment
from app.pool import Pool
from app.run import Budget, Run, run_to
from app.spec import make_spec

SMALL = "compare --world landscape --algorithms ga,cma-es --seeds 3 --evaluations 200"


def small(**changes):
    asked = {"world": "landscape", "algorithms": ("ga", "es"), "seeds": 3, "budget": 200}
    return Question(**asked | changes).design()


def made_up(design, final):
    """Outcomes that end at `final(run)`, and succeed where that is 1."""
    return {
        run: Outcome(
            measure=final(run),
            best_fitness=0,
            solved_at=1 if final(run) == 1 else None,
            solvable=True,
            evaluations=design.budget,
            steps=1,
            seconds=0,
            curve=(final(run),) * POINTS,
        )
        for run in range(design.runs)
    }


def drawings(findings, width):
    return draw_figures(findings, dict.fromkeys(figure_names(findings), Style(width=width)))


def timeless(text):
    answer = json.loads(text)
    return answer | {"runs": [run | {"seconds": 0} for run in answer["runs"]]}


def test_a_run_in_an_experiment_is_the_run_by_itself():
    spec = make_spec("landscape", "ga", 3, {"algorithm.population": 30})
    outcome, alone = outcome_of(spec, "evaluations", 200), run_to(Run(spec), Budget(200)).summary()
    assert (outcome.measure, outcome.evaluations) == (alone["metrics"]["height"], 210)
    assert outcome.curve[:14] == (None,) * 14  # nothing is known before 30 evaluations
    assert outcome.curve[14] == outcome.curve[28] == alone["history"]["measure"][0]


@pytest.mark.parametrize("world", labs())
def test_every_lab_has_a_measure_and_figures(world):
    question = Question(world=world, algorithms=labs()[world].offered()[:1], seeds=1, budget=2)
    experiment = Experiment(question.model_copy(update={"baseline": False}).design())
    assert list(experiment.run(Pool())) == [0]
    findings = analyse(experiment.design, experiment.outcomes)
    assert experiment.outcomes[0].measure is not None
    for drawing in drawings(findings, 400).values():
        assert "nan" not in drawing.svg


def test_random_search_joins_and_settings_go_to_those_that_have_them():
    design = small(settings={"algorithm.elites": "3"}, sweeps={"algorithm.sigma": ("0.1", ".2")})
    assert [each.label for each in design.conditions] == [
        "Genetic, σ 0.1",
        "Genetic, σ 0.2",
        "ES, σ 0.1",
        "ES, σ 0.2",
        "Random search",
    ]
    assert design.spec(6) == make_spec(
        "landscape", "ga", 1, {"algorithm.elites": 3, "algorithm.sigma": 0.2}
    )


def test_learners_meet_optimisers_on_equal_steps():
    design = Question(world="maze", algorithms=("ga", "q-learning"), seeds=1, budget=500).design()
    experiment = Experiment(design)
    list(experiment.run(Pool()))
    assert design.axis == "steps" and small().axis == "evaluations"
    assert all(1 <= each.steps / design.budget < 1.15 for each in experiment.outcomes.values())


@pytest.mark.parametrize("named", [True, False])
def test_an_interrupted_experiment_makes_only_the_runs_it_lacks(tmp_path, monkeypatch, named):
    folder = tmp_path if named else None
    first = Experiment(small(), folder)
    list(islice(first.run(Pool()), 4))
    with first.journal.open("ab") as journal:
        journal.write(b'{"key": "torn by a cra\xff')
    made = []
    monkeypatch.setattr(one_run, "outcome_of", lambda *run: made.append(run) or outcome_of(*run))
    second = Experiment(small(), folder)
    assert list(second.run(Pool())) == [4, 5, 6, 7, 8] and len(made) == 5
    assert first.outcomes.items() <= second.outcomes.items()
    second.tidy_up()
    assert Experiment(small(seeds=5), folder).resumed == 9 * named
    assert Experiment(small(budget=201), folder).resumed == 0


def test_verdicts_follow_the_evidence_and_wait_for_the_last_run():
    design = small(seeds=6)
    outcomes = made_up(design, lambda run: [100, 10, 10][run % 3] + run)
    findings = analyse(design, outcomes)
    # A clean sweep has p = 3 pairs × 2 / C(12, 6).
    assert [each.words.replace("\xa0", " ") for each in findings.comparisons] == [
        "Genetic beats Random search: unlikely to be chance (p = 0.0065).",
        "Genetic beats ES: unlikely to be chance (p = 0.0065).",
        "Random search against ES: any difference could be chance (p = 0.7).",
    ]
    assert findings.groups[0].summary == (103.75, 107.5, 111.25)
    del outcomes[0]
    assert analyse(design, outcomes).comparisons == ()
    assert "at least 5" in analyse(small(), made_up(small(), float)).cautions[0]


def test_runs_that_learned_nothing_say_so():
    design = small(seeds=6)
    outcomes = made_up(design, float)
    for run in (0, 3):
        outcomes[run] = outcomes[run].model_copy(update={"warning": "All scored alike."})
    names = "; ".join(dict.fromkeys(design.condition(run).label for run in (0, 3)))
    assert analyse(design, outcomes).cautions == (f"In 2 of the runs ({names}): All scored alike.",)


def test_a_sweep_that_can_do_nothing_is_pointed_out():
    sweep = {"algorithms": ("ga",), "seeds": 9, "sweeps": {"algorithm.tournament": (2, 5)}}
    idle = small(**sweep, settings={"algorithm.selection": "roulette"})
    assert "no effect" in analyse(idle, {}).cautions[0]
    assert analyse(small(**sweep), {}).cautions == ()


@pytest.mark.parametrize("algorithms", [("neat",), ("ga", "neat"), ("q-learning", "neat")])
def test_all_meet_the_same_maze(algorithms):
    design = small(world="maze", algorithms=algorithms, axis="steps")
    worlds = [each.spec.settings["world"] for each in design.conditions]
    assert {world["sliding"] for world in worlds} == {False}
    assert worlds[-1]["controller"] == "sensors" and "Slippery walls: off" in design.cautions[0]
    asked = small(
        world="maze", algorithms=algorithms, settings={"world.sliding": True}, axis="steps"
    )
    assert all(each.spec.settings["world"]["sliding"] for each in asked.conditions)


def test_a_lab_that_tunes_nothing_of_the_world_is_left_alone():
    design = small(world="xor", algorithms=("neat", "ga"))
    assert [each.spec for each in design.conditions] == [
        make_spec("xor", a) for a in tuple(design.entrants)
    ]


def test_yes_or_no_is_a_rate_and_a_run_with_no_number_ranks_last():
    design = small(world="maze", seeds=4)
    findings = analyse(design, made_up(design, lambda run: float(run % 3 == 0 or run == 1)))
    assert [findings.show(group.summary[1]) for group in findings.groups] == ["100%", "25%", "0%"]
    failing = analyse(design, made_up(design, lambda run: None if run % 3 == 0 else 2.0 + run))
    assert failing.ranked()[-1].label == "Genetic" and "no finite result" in failing.cautions[-1]
    for drawing in drawings(failing, 400).values():
        assert not re.search("nan|inf", drawing.svg)


def test_every_dot_and_cell_stands_for_its_run():
    design = small(sweeps={"algorithm.sigma": (0.1, 0.2), "world.dimensions": (2, 3)})
    findings = analyse(design, made_up(design, float))
    drawn = drawings(findings, 600)
    dots, cells = drawn["results"], drawn["sweep"]
    assert sorted(dots.run_at(dot.x, dot.y) for dot in dots.targets) == list(range(design.runs))
    assert {design.spec(cells.run_at(cell.x, cell.y)).seed for cell in cells.targets} == {1}
    assert len(cells.targets) == 10 and cells.run_at(0, 0) is None


def test_the_report_stands_alone_and_its_command_repeats_it(twoclocks, tmp_path, monkeypatch):
    (tmp_path / "map.txt").write_text("S..\n.#G\n")
    line = "compare --world grid --algorithms q-learning,sarsa --seeds 2 --seed 7 --episodes 20"
    status, first, _ = twoclocks(
        f"{line} --sweep algorithm.alpha=0.1,0.5 --workers 1 --json --out",
        tmp_path / "out",
        "--set",
        f"world.map={tmp_path / 'map.txt'}",
    )
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert status == 0 and page.count("<svg") == 4 and not re.search('src=|href="[^#]|url\\(', page)
    assert all(words in page for words in ("Seeds 7 to 8", "algorithm.gamma", np.__version__))
    for drawing in (tmp_path / "out").glob("*.svg"):
        ElementTree.parse(drawing)
    with (tmp_path / "out/runs.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [float(row["measure"]) for row in rows] == [
        r["measure"] for r in timeless(first)["runs"]
    ]
    assert (len(rows), rows[1]["algorithm.alpha"], rows[-1]["seed"]) == (8, "0.5", "8")
    monkeypatch.chdir(tmp_path / "out/inputs")
    again = twoclocks("", *shlex.split(timeless(first)["command"])[1:], "--workers", 2, "--json")
    assert timeless(again[1]) == timeless(first)


def test_the_reports_table_writes_tiny_values_with_a_power_of_ten(tmp_path):
    outcomes = made_up(design := small(), lambda run: -9.4e-7)
    page = report.write_report(analyse(design, outcomes), outcomes, tmp_path).read_text("utf-8")
    assert "<td>−9.4×10⁻⁷</td>" in page and "e−7" not in page


def test_a_students_words_stay_text_in_the_report(plug, tmp_path):
    plug("optimiser", ("Hill climber", "<b>&"))
    design = small(algorithms=("mine",))
    outcomes = made_up(design, float)
    page = report.write_report(analyse(design, outcomes), outcomes, tmp_path).read_text("utf-8")
    assert "<b>" not in page and "&lt;b&gt;&amp;" in page and "--plugin mine.py" in page


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("--seeds 3334", "10,002 runs"),
        ("--seeds 2000 --sweep algorithm.sigma=0.1,0.2,0.3", "14,000 runs"),
        ("--seeds 0", "at least 1"),
        ("--seed 2147483647", "Seeds go up to"),
        ("--set algorithm.gamma=0.5", "no setting 'algorithm.gamma'"),
        ("--set algorithm.sigma=nan", "algorithm.sigma must be"),
        ("--sweep algorithm.sigma=0.1,9", "algorithm.sigma must be"),
        ("--sweep algorithm.sigma=0.1,0.10", "same value twice"),
        ("--sweep algorithm.sigma=", "1 to 25 values"),
        ("--sweep sigma", "SETTING=A,B,C"),
        ("--sweep world.shift=0,1 --set world.shift=1", "both set and swept"),
        ("--algorithms sarsa", "does not run on landscape"),
        ("--algorithms ,", "at least one"),
        ("--steps 5", "not both"),
        (f"--out {__file__}", "Cannot write"),
    ],
)
def test_bad_input_is_refused_with_its_reason(twoclocks, more, words):
    status, out, error = twoclocks(
        f"{SMALL} --workers 1", *more.split(" ", 1 if "/" in more else -1)
    )
    assert (status, out) == (2, "") and words in error


def test_without_a_cluster_no_socket_is_used():
    script = (
        "import sys; from app.cli import run_command_line\n"
        "used = []\n"
        "sys.addaudithook(lambda event, _: event[:7] == 'socket.' and used.append(event))\n"
        f"run_command_line('{SMALL} --workers 1'.split())\n"
        "assert set(used) <= {'socket.gethostname'} and 'distributed' not in sys.modules, used"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and "could be chance" in done.stdout, done.stderr
