"""The Experiments page keeps its results, owns up to failed runs, and reads the user's numbers."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QLocale, Qt

from algorithms.api import InputError
from app import catalog
from app.experiments.design import Question
from app.run import Budget
from ui.experiments.sweep_field import read_numbers
from ui.kit.theme import THEMES


@pytest.fixture
def speak():
    before = QLocale()
    yield lambda name: QLocale.setDefault(QLocale(name))
    QLocale.setDefault(before)


def drawn(lab, page, name):
    """A figure's view, once it shows the last findings at its own width."""
    evidence, view = page.evidence, page.evidence.views[name]
    lab.until(lambda: view.drawing and not (evidence._job or evidence._timer.isActive()))
    assert f'width="{view.width()}"' in view.drawing.svg[:200]
    return view


def carry_out(lab, page, *algorithms):
    page.form.put(Question(world="xor", algorithms=algorithms, seeds=1, budget=9))
    lab.click(page.run)
    lab.until(lambda: not page.running)


def test_an_experiment_from_question_to_watching_a_run_and_saving(lab, tmp_path):
    page = lab.open("landscape", "es", {"world.dimensions": 3}).open_experiments()
    assert page.channel is None and "Dimensions: 3" in page.form.lab_settings.text()
    assert page.form.use_lab_settings.isVisible() and not page.results.top.isVisible()
    lab.type_into("Seeds", "5000")
    assert "15,000 runs" in page.refusal.text() and not page.run.isEnabled()
    lab.type_into("Seeds", "3")
    lab.type_into("Evaluations a run", "200")
    sweep = lab.named("First sweep")
    for _ in range(sweep.findText("Mutation size σ")):
        lab.qtbot.keyClick(sweep, Qt.Key.Key_Down)
    assert "0.1, 0.2" in lab.named("First sweep: values").text()  # some are suggested
    lab.type_into("First sweep: values", "0.1, 0.2")
    assert page.form.question().count() == 15
    lab.click(lab.named("Run"))
    lab.until(lambda: not page.running)
    assert page.results.table.runs.rowCount() == 15 and page.channel is None

    dots = drawn(lab, page, "results")
    x, y = dots.drawing.targets[-1].x, dots.drawing.targets[-1].y
    run = dots.drawing.run_at(round(x), round(y))
    lab.click(dots, x, y)
    assert lab.page.isVisible() and lab.workspace.specs == [page.findings.design.spec(run)]
    lab.workspace.play(False)
    lab.handle.run_to(Budget(200))
    assert lab.settle().handle.latest.best_so_far == page.outcomes[run].measure

    lab.open_experiments().save_to(tmp_path / "report")
    lab.until(lambda: page.channel is None)
    assert (tmp_path / "report/report.html").exists()
    lab.click(lab.named("Every run"))
    page.results.table.setCurrentIndex(page.results.table.runs.index(4, 0))
    lab.qtbot.keyClick(page.results.table, Qt.Key.Key_Return)
    assert lab.workspace.specs == [page.findings.design.spec(4)]


def test_a_cancelled_experiment_is_offered_again_and_resumes(lab):
    page = lab.open("landscape", "ga").open_experiments()
    lab.type_into("Seeds", "3000")
    lab.click(lab.named("Run"))
    lab.until(lambda: page.outcomes)
    worker = page.channel.worker.process
    lab.click(lab.named("Cancel"))
    assert not worker.is_alive() and "Stopped after" in page.results.status.text()
    made, lab.window.experiments = page.outcomes, None  # as at the next start
    page = lab.open_experiments()
    lab.click(lab.named("Resume"))
    lab.until(lambda: page.outcomes)
    assert made.items() <= page.outcomes.items()  # the seconds too, so none was made again


def test_figures_follow_the_theme_and_width_and_their_worker_ends_with_the_page(lab):
    page = lab.open("xor", "ga").open_experiments()
    assert page.evidence.channel is None
    carry_out(lab, page, "ga")
    view = drawn(lab, page, "curves")
    width = view.width()
    lab.window.resize(lab.window.width() + 40, lab.window.height())
    lab.press("T")
    lab.until(lambda: THEMES["dark"].champion in view.drawing.svg)
    assert drawn(lab, page, "curves").width() != width
    assert view.grab().toImage().pixelColor(view.width() - 2, 1).name() == THEMES["dark"].card
    worker = page.evidence.channel.worker.process
    lab.click(lab.named("‹ Lab"))
    assert not worker.is_alive()


def test_the_windows_process_does_not_import_matplotlib():
    script = "import sys, ui.shell.window, ui.experiments.page; exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(
    ("locale", "typed", "values"),
    [
        ("en_GB", "16,64", (16, 64)),
        ("en_GB", "1,000", (1000,)),
        ("en_GB", "1,000, 2,500", (1000, 2500)),
        ("de_DE", "0,25", (0.25,)),
        ("de_DE", "-0,5; −1,25", (-0.5, -1.25)),
        ("de_DE", "0,1, 0.2, 1000", (0.1, 0.2, 1000)),
        ("en_GB", "-0,5,-1,25", None),
        ("en_GB", "0,5; 1,5", None),
        ("de_DE", "-0,5,-1,25", None),
    ],
)
def test_a_sweeps_box_follows_the_locale(speak, locale, typed, values):
    speak(locale)
    if values:
        assert read_numbers(typed) == values
    else:
        with pytest.raises(InputError, match="comma"):
            read_numbers(typed)


def test_the_values_read_are_shown_and_unreadable_ones_stop_the_run(lab, speak):
    speak("de_DE")
    page = lab.open("landscape", "ga").open_experiments()
    sweeps = {"algorithm.sigma": (0.1, 0.25)}
    page.form.put(Question(world="landscape", algorithms=("ga",), budget=9, sweeps=sweeps))
    field = page.form.sweeps[0]
    assert field.values.text() == "0,1; 0,25" and page.form.question().sweeps == sweeps
    lab.qtbot.keyClick(field.values, Qt.Key.Key_End)
    lab.qtbot.keyClicks(field.values, ";0,5")
    assert field.reading.text().startswith("3 values") and field.reading.text().endswith("0,5")
    lab.qtbot.keyClicks(field.values, ",7")
    assert "comma" in page.refusal.text() and not page.run.isEnabled()


def test_failed_runs_are_shown_and_results_outlast_another_experiment_and_the_window(
    lab, plug, tmp_path
):
    plug("optimiser", ("count = self.settings.population", "count = 1 / 0"))
    page = lab.open("xor", "ga").open_experiments()
    carry_out(lab, page, "mine", "ga")
    assert (
        "ZeroDivisionError" in page.evidence.failures.text()
        and "1 failed" in page.results.status.text()
    )
    rows = page.results.table.runs
    assert sorted(rows.data(rows.index(row, 2)) == "failed" for row in (0, 1)) == [False, True]
    first = page.outcomes
    carry_out(lab, page, "es")
    assert not page.evidence.failures.isVisible()

    catalog.set_plugins([])
    lab.window.experiments = None  # as at the next start, when no plug-in is loaded
    page = lab.open_experiments()
    wanted = page.earlier.findText("Hill climber", Qt.MatchFlag.MatchContains)
    page.earlier.activated.emit(wanted)
    lab.until(lambda: page.channel is None)
    assert page.outcomes == first and page.earlier.count() == 3
    page.save_to(tmp_path / "report")
    lab.until(lambda: page.channel is None)
    assert "count = 1 / 0" in (tmp_path / "report/inputs/mine.py").read_text("utf-8")


def test_results_that_could_not_be_kept_are_not_given_up_unasked(lab, home, tmp_path, monkeypatch):
    (home / "experiments").write_text("in the way")
    page = lab.open("xor", "ga").open_experiments()
    carry_out(lab, page, "ga")
    line = lab.window.unsaved_line
    assert line.isVisible() and "results are not saved" in line.words.text()
    results, asked = page.outcomes, []
    monkeypatch.setattr("ui.experiments.page.ask_what", lambda _, words, *__: asked.append(words))
    carry_out(lab, page, "es")
    assert page.outcomes is results and "not saved" in asked[0]
    (work,) = lab.window.unsaved()
    work.write(tmp_path / "elsewhere")
    assert (tmp_path / "elsewhere/runs.csv").exists() and page.unsaved() == []
