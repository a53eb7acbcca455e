"""The Experiments page keeps its results, owns up to failed runs, and reads the user's numbers."""

import pytest
from PySide6.QtCore import QLocale, Qt

from algorithms.api import InputError
from app import catalog
from app.experiments.design import Question
from ui.experiments.sweep_field import read_numbers


@pytest.fixture
def speak():
    before = QLocale()
    yield lambda name: QLocale.setDefault(QLocale(name))
    QLocale.setDefault(before)


def open_page(lab):
    lab.click(lab.window.sidebar.buttons["experiments"])
    lab.qtbot.wait(1)
    lab.window.experiments.workers = 1
    return lab.window.experiments


def carry_out(lab, page, *algorithms):
    page.form.put(Question(world="xor", algorithms=algorithms, seeds=1, budget=9))
    lab.click(page.run)
    lab.until(lambda: not page.running)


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
    page = open_page(lab.open("landscape", "ga"))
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
    page = open_page(lab.open("xor", "ga"))
    carry_out(lab, page, "mine", "ga")
    assert "ZeroDivisionError" in page.evidence.failures.text() and "1 failed" in page.status.text()
    rows = page.table.runs
    assert sorted(rows.data(rows.index(row, 2)) == "failed" for row in (0, 1)) == [False, True]
    first = page.outcomes
    carry_out(lab, page, "es")
    assert not page.evidence.failures.isVisible()

    catalog.set_plugins([])
    lab.window.experiments = None  # as at the next start, when no plug-in is loaded
    page = open_page(lab)
    wanted = page.earlier.findText("Hill climber", Qt.MatchFlag.MatchContains)
    page.earlier.activated.emit(wanted)
    lab.until(lambda: page.channel is None)
    assert page.outcomes == first and page.earlier.count() == 3
    page.save_to(tmp_path / "report")
    lab.until(lambda: page.channel is None)
    assert "count = 1 / 0" in (tmp_path / "report/inputs/mine.py").read_text("utf-8")


def test_results_that_could_not_be_kept_are_not_given_up_unasked(lab, home, tmp_path, monkeypatch):
    (home / "experiments").write_text("in the way")
    page = open_page(lab.open("xor", "ga"))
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
