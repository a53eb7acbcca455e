"""The report's figures: their text fits and stays text, and their bytes never vary."""

import itertools
import os
import pickle
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PySide6.QtSvg import QSvgRenderer

from app.experiments.design import Question
from app.experiments.figures import draw_figures, figure_names
from app.experiments.figures.drawing import Style
from app.experiments.findings import analyse
from app.experiments.folder import ReportFolder
from app.experiments.outcomes import POINTS, Outcome, failed

SVG = "{http://www.w3.org/2000/svg}"
ELEVEN = {"algorithm.sigma": tuple(n / 100 for n in range(1, 12))}
TWO_SWEEPS = {"algorithm.sigma": (0.01, 0.1, 0.3), "algorithm.population": (16, 64)}
LONG = [f"A hill climber with restarts and a very long title, number {n}" for n in range(12)]


def findings_of(final=float, labels=(), **asked):
    """Findings in which each run ends at `final(run)`, or fails if that is None."""
    asked = {"world": "landscape", "algorithms": ("ga",), "seeds": 3, "budget": 200} | asked
    design = Question(**asked).design()
    conditions = list(design.conditions)
    for number, label in enumerate(labels):
        conditions[number] = conditions[number].model_copy(update={"label": label})
    design = design.model_copy(update={"conditions": tuple(conditions)})
    same = {"best_fitness": 0, "solved_at": 1, "evaluations": 1, "steps": 1, "seconds": 0}
    outcomes = {
        run: failed("Broken")
        if final(run) is None
        else Outcome(measure=final(run), curve=(final(run),) * POINTS, solvable=True, **same)
        for run in range(design.runs)
    }
    return analyse(design, outcomes)


def drawings(findings, **style):
    return draw_figures(findings, dict.fromkeys(figure_names(findings), Style(**style)))


def texts(drawing):
    return [text.text for text in ElementTree.fromstring(drawing.svg).iter(f"{SVG}text")]


@pytest.mark.parametrize("width", [340, 560])
@pytest.mark.parametrize(
    "case",
    [
        {"baseline": False, "seeds": 1},
        {"sweeps": ELEVEN, "labels": LONG, "final": lambda run: -1234.5 * run},
        {"sweeps": TWO_SWEEPS, "final": lambda run: None if run % 5 == 0 else -1e-9 * run},
        {"sweeps": {"algorithm.selection": ("tournament", "roulette")}, "budget": 90_000},
        {"world": "maze", "final": lambda run: run % 2, "labels": ["W" * 80]},
        {"final": lambda run: 100 + run / 1000},
        {"sweeps": TWO_SWEEPS, "final": lambda run: run if run % 2 else -1e308},
    ],
)
def test_no_text_is_clipped_or_overlaps_as_qt_measures_it(qapp, case, width):
    for drawing in drawings(findings_of(**case), width=width).values():
        first, *parts = drawing.svg.split("<text ")
        svg = first + "".join(f'<text id="t{n}" {part}' for n, part in enumerate(parts))
        renderer = QSvgRenderer(svg.encode())
        boxes = [renderer.boundsOnElement(f"t{n}") for n in range(len(parts))]
        boxes = [box.adjusted(1, 1, -1, -1) for box in boxes]
        words = texts(drawing)
        for box, text in zip(boxes, words, strict=True):
            assert renderer.viewBoxF().contains(box), (drawing.title, text)
        for one, other in itertools.combinations(range(len(boxes)), 2):
            assert not boxes[one].intersects(boxes[other]), (words[one], words[other])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "title", ["$x^2$ or $", "_hidden", r"\alpha \$", "<b>&", "登山者", "متسلق"]
)
def test_a_title_is_shown_as_it_was_typed(title, caplog):
    for drawing in drawings(findings_of(labels=[title])).values():
        assert title in texts(drawing)
    assert not caplog.records


def test_tiny_values_are_written_with_a_power_of_ten():
    shown = texts(drawings(findings_of(lambda run: -1e-7 * run))["results"])
    assert {"Best fitness (×10⁻⁷)", "−2.0×10⁻⁷", "−3.0×10⁻⁷", "−4", "0"} <= set(shown)


def test_each_of_a_dozen_conditions_has_its_own_colour_and_marker():
    root = ElementTree.fromstring(drawings(findings_of(sweeps=ELEVEN))["results"].svg)
    shapes = {f"#{path.get('id')}": path.get("d") for path in root.iter(f"{SVG}path")}
    marks = [mark for mark in root.iter(f"{SVG}use") if mark.find(f"{SVG}title") is not None]
    assert len(marks) == 36 and marks[0].find(f"{SVG}title").text == "Seed 0: 11"
    assert len({re.search(r"fill: (#\w+)", mark.get("style"))[1] for mark in marks}) == 12
    assert len({shapes[mark.get("{http://www.w3.org/1999/xlink}href")] for mark in marks}) == 12


def test_a_target_lies_on_its_mark():
    drawing = drawings(findings_of())["results"]
    marks = ElementTree.fromstring(drawing.svg).iterfind(f".//{SVG}use[{SVG}title]")
    places = [float(mark.get(axis)) for mark in marks for axis in "xy"]
    assert places == pytest.approx([n for each in drawing.targets for n in (each.x, each.y)])


def test_a_cell_whose_runs_all_failed_says_so():
    findings = findings_of(lambda run: run % 12 or None, sweeps=ELEVEN, baseline=True)
    assert "3 failed" in texts(drawings(findings, width=1200)["sweep"])


def test_a_users_matplotlib_setup_changes_no_byte_and_prints_nothing(twoclocks, tmp_path):
    line = "compare --world xor --algorithms ga --seeds 2 --evaluations 50 --workers 2"
    line += " --sweep algorithm.sigma=0.1,0.2 --out"
    twoclocks(line, tmp_path / "plain")
    rc = "font.family: serif\ntext.usetex: True\nsavefig.bbox: tight\naxes.grid: True\nnonsense: 1"
    (tmp_path / "matplotlibrc").write_text(rc)
    setup = {"MATPLOTLIBRC": str(tmp_path), "MPLCONFIGDIR": __file__, "MPLBACKEND": "absent"}
    command = [sys.executable, "-m", "app.main", *line.split(), tmp_path / "odd"]
    done = subprocess.run(command, env=os.environ | setup, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "matplotlib" not in done.stderr.replace(str(tmp_path), "").lower()
    for name in ("report.html", "curves.svg", "results.svg", "sweep.svg", "success.svg"):
        assert (tmp_path / "odd" / name).read_bytes() == (tmp_path / "plain" / name).read_bytes()


def test_drawing_imports_neither_pyplot_nor_qt_and_restores_matplotlibs_settings():
    script = (
        "import pickle, sys, matplotlib\n"
        "from app.experiments.figures import Style, draw_figures\n"
        "matplotlib.rcParams['font.size'] = 31\n"
        "draw_figures(pickle.load(sys.stdin.buffer), {'curves': Style(), 'sweep': Style()})\n"
        "assert matplotlib.rcParams['font.size'] == 31\n"
        "assert not {'matplotlib.pyplot', 'PySide6'} & set(sys.modules)"
    )
    findings = pickle.dumps(findings_of(sweeps=ELEVEN))
    assert subprocess.run([sys.executable, "-c", script], input=findings).returncode == 0


def test_a_figure_of_release_0_1_is_recognised_but_a_users_own_plot_is_not(tmp_path):
    (tmp_path / "curves.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="560" height="320" viewBox="0 0 560 320" '
        'font-family="sans-serif" font-size="13" role="img" aria-label="Distance"></svg>'
    )
    (tmp_path / "results.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" version="1.1"/>')
    assert ReportFolder(tmp_path, findings_of().design).earlier == ["curves.svg"]
