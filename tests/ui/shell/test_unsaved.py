"""A file that changed behind the window's back, and a disk that takes nothing."""

import tempfile

import pytest

from app import storage
from app.opening import fresh
from app.run import Budget, Run, run_to
from app.spec import make_spec
from app.storage import autosaves

SMALL = {"algorithm.population": 10}


def rounds_in(path):
    return len(storage.load(path)[0].history)


def save_from_elsewhere(path, rounds):
    run = run_to(Run(make_spec("landscape", "ga", 5, SMALL)), Budget(rounds=rounds))
    storage.save(path, [run.record])


@pytest.fixture
def files(lab, home):
    return lab.open("landscape", "ga", SMALL, evaluations=30).window.files


@pytest.fixture
def no_autosaves(files, home, tmp_path, monkeypatch):
    """A file is in the way of the autosaves' folder. Gives the temporary folder."""
    (home / "runs").write_text("in the way")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path / "temporary"


def test_save_asks_only_if_the_file_changed_and_keeps_what_it_replaces(
    lab, files, questions, home, tmp_path
):
    path = tmp_path / "a.twoclocks"
    files.save_to(path)
    files.flush()
    lab.press("Ctrl+S")
    lab.press("Ctrl+S")
    files.flush()
    assert questions.asked == [] and not (home / "replaced").exists()
    save_from_elsewhere(path, 7)
    for answer, rounds in (("Cancel", 7), ("Replace it", 3)):
        questions.answers.append(answer)
        files.save()
        files.flush()
        assert rounds_in(path) == rounds
    assert "a.twoclocks has changed" in questions.asked[0]
    assert [rounds_in(copy) for copy in home.glob("replaced/*/*")] == [7]


def test_a_file_belongs_to_the_run_that_was_last_saved_in_it(lab, files, home, tmp_path):
    path = tmp_path / "a.twoclocks"
    files.save_to(path)
    lab.window.go("xor")  # before the write has ended
    files.flush()
    assert lab.workspace.opening.path is None
    assert lab.workspace.inactive.of_lab("landscape").path == path
    files.save_to(path)
    files.flush()
    assert lab.workspace.inactive.of_lab("landscape").path is None
    assert [rounds_in(copy) for copy in home.glob("replaced/*/*")] == [3]


@pytest.mark.parametrize("name", ["missing/a.twoclocks", "a" * 300 + ".twoclocks"], ids=len)
def test_a_failed_save_as_is_not_the_runs_file_and_quitting_asks(
    lab, files, questions, tmp_path, monkeypatch, name
):
    files.save_to(tmp_path / name)
    assert not lab.window.close()  # the write fails only while the window is closing
    assert "Cannot write" in str(lab.failures.pop()) and "Cannot write" in questions.asked[0]
    assert lab.workspace.opening.path is None and lab.window.unsaved_line.isVisible()
    monkeypatch.setattr("ui.kit.unsaved.ask_where", lambda *_: tmp_path / "b.twoclocks")
    lab.click(lab.window.unsaved_line.save)
    assert rounds_in(lab.workspace.opening.path) == 3 and not lab.window.unsaved_line.isVisible()


def test_a_failed_export_can_be_written_elsewhere(lab, files, questions, tmp_path, monkeypatch):
    monkeypatch.setattr("ui.shell.export.ask_where", lambda *_: tmp_path / "missing" / "a.csv")
    lab.window.export.history()
    lab.until(lambda: lab.failures and lab.failures.pop())
    lab.open("xor", "ga")
    monkeypatch.setattr("ui.kit.unsaved.ask_where", lambda *_: tmp_path / "b.csv")
    questions.answers.append("Save as…")
    assert lab.window.close()
    assert len((tmp_path / "b.csv").read_text().splitlines()) == 1 + 3


def test_a_run_that_cannot_be_autosaved_goes_to_one_temporary_file(lab, files, no_autosaves, home):
    no_autosaves.mkdir()
    for rounds in (4, 5):
        lab.handle.run_to(Budget(rounds=rounds))
        lab.settle()
        files.flush()
        (rescued,) = no_autosaves.rglob("*.twoclocks")
        assert rounds_in(rescued) == rounds
        assert str(rescued) in lab.window.unsaved_line.words.text()
    (home / "runs").unlink()
    files.autosave.timer.timeout.emit()
    lab.until(lambda: not lab.window.unsaved_line.isVisible())
    assert [rounds_in(path) for path in autosaves.earlier()] == [5]


def test_a_run_that_fits_nowhere_outlasts_leaving_it_and_quitting_asks(
    lab, files, no_autosaves, questions, tmp_path, monkeypatch
):
    lab.begin(fresh([make_spec("grid", "q-learning")], "hand"))
    assert not lab.window.close()
    assert "will be lost" in questions.asked[0] and "Autosave is failing" in questions.asked[0]
    places = iter([tmp_path / "missing" / "a.twoclocks", tmp_path / "a.twoclocks"])
    monkeypatch.setattr("ui.kit.unsaved.ask_where", lambda *_: next(places))
    questions.answers += ["Save as…", "Save as…"]
    assert lab.window.close()
    assert rounds_in(tmp_path / "a.twoclocks") == 3


def test_quitting_lists_everything_with_the_lesson_first(lab, files, no_autosaves, home, questions):
    (home / "drafts").write_text("in the way")
    lab.press("Ctrl+K")
    assert not lab.window.close()
    lesson, run = [line for line in questions.asked[0].splitlines() if line.startswith("•")]
    assert lesson == "• The lesson “My lesson”" and run.startswith("• The run “")


def test_in_present_mode_the_line_is_one_row(lab, files, no_autosaves):
    no_autosaves.mkdir()
    files.flush()
    lab.window.appearance.toggle_present()
    line = lab.settle().window.unsaved_line
    assert line.isVisible() and line.words.height() < 2 * line.words.fontMetrics().height()
    lab.window.appearance.toggle_present()
    assert str(no_autosaves) in line.words.text() and line.save.isVisible()


def test_quitting_anyway_quits(lab, files, no_autosaves, questions):
    questions.answers.append("Quit anyway")
    assert lab.window.close()


def test_a_map_is_autosaved_before_its_first_step(lab):
    spec = make_spec("grid", "q-learning", 0, {"world.map": "S.\n#G\n"})
    lab.begin(fresh([spec], "hand")).window.files.flush()
    assert [storage.load(path)[0].spec for path in autosaves.earlier()] == [spec]
