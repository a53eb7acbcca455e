"""Nothing is lost: saving, autosave, dead workers, errors, and a killed window."""

import os
import subprocess
import sys
import time

import psutil
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from algorithms.api import InputError
from app import storage
from app.opening import fresh
from app.run import Budget, Run
from app.spec import make_spec
from app.storage import autosaves
from sim.records import Question


def written(lab, name):
    lab.until(lambda: lab.window.notice.words.text() == f"Saved {name}")


def drop(lab, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    nothing = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    lab.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *nothing))


def test_a_race_is_saved_listed_as_recent_and_opened_by_a_drop(lab, tmp_path):
    lab.open("landscape", "ga")
    lab.workspace.race("es")
    lab.until(lambda: len(lab.workspace.records[1].history) > 1)
    lab.workspace.play(False)
    histories = [record.history.as_lists() for record in lab.settle().workspace.records]
    lab.window.files.save_to(tmp_path / "R&D.twoclocks")
    written(lab, "R&D.twoclocks")
    lab.open("maze", "ga")
    drop(lab, tmp_path / "R&D.twoclocks")
    lab.until(lambda: lab.workspace.opening.path)
    assert [record.history.as_lists() for record in lab.settle().workspace.records] == histories
    recent = lab.window.menus.recent
    recent.aboutToShow.emit()
    assert [item.text() for item in recent.actions()] == ["R&&D.twoclocks"]


def test_a_bad_file_leaves_the_open_run_untouched(lab, tmp_path):
    record = lab.open("landscape", "ga").handle.record
    (tmp_path / "<b>.twoclocks").write_text("no")
    drop(lab, tmp_path / "<b>.twoclocks")
    lab.until(lambda: lab.failures)
    assert isinstance(lab.failures.pop(), InputError)
    assert "<b>.twoclocks is not a Two Clocks run" in lab.window.notice.words.text()
    assert lab.handle.record is record


def test_a_champion_that_scores_differently_here_is_announced(lab, tmp_path):
    run = Run(make_spec("landscape", "ga"))
    run.next_round()
    run.record.origin = "Another machine"
    run.record.checkpoints[1]["scored"]["champion"]["fitness"] += 1
    storage.save(tmp_path / "a.twoclocks", [run.record])
    lab.window.files.open(tmp_path / "a.twoclocks")
    lab.until(lambda: "scores differently" in lab.window.notice.words.text())
    assert len(lab.handle.record.history) == 1


def test_whatever_is_left_or_forked_away_is_autosaved(lab):
    lab.open("landscape", "ga", {"algorithm.population": 10}, evaluations=70)
    lab.handle.seek(2)
    lab.settle().handle.step()  # the change comes while this is in flight
    lab.handle.set("algorithm", {"sigma": 0.3})
    lab.settle().workspace.restart()
    lab.until(lambda: len(autosaves.earlier()) == 2)
    assert sorted(len(storage.load(path)[0].history) for path in autosaves.earlier()) == [3, 7]


def test_dead_workers_are_replaced_and_the_result_is_the_same(lab):
    lab.open("maze", "novelty", {"algorithm.population": 8}, evaluations=16)
    lab.handle.set("algorithm", {"sigma": 0.3})
    lab.settle()
    for channel in (lab.workspace.channels.search, lab.workspace.channels.replay):
        channel.worker.kill()
    lab.handle.run_to(Budget(rounds=5))
    lab.settle()
    plain = Run(lab.handle.record.spec)
    plain.advance(Budget(rounds=2))
    plain.change("algorithm", {"sigma": 0.3})
    plain.advance(Budget(rounds=5))
    assert lab.handle.record.history.as_lists() == plain.record.history.as_lists()
    assert lab.handle.shown.moment.round == 5


def test_a_huge_generation_can_be_left_at_once(lab):
    lab.workspace.open(fresh([make_spec("walker", "ga", 0, {"algorithm.population": 10_000})]))
    lab.until(lambda: lab.handle.latest and lab.handle.computing)
    lab.qtbot.wait(200)
    assert not lab.workspace.settled
    worker_number = lab.workspace.channels.search.worker_number
    lab.open("landscape", "ga")
    assert lab.handle.shown.moment.round == 1
    assert lab.workspace.channels.search.worker_number <= worker_number + 1


def test_an_unexpected_error_is_logged_and_shown_once(lab, home):
    lab.open("landscape", "ga")
    for _ in range(3):
        try:
            raise ZeroDivisionError("<oops>")
        except ZeroDivisionError as error:
            lab.window.report(error)
    lab.until(lambda: lab.window.errors.dialog)
    assert "ZeroDivisionError: <oops>" in lab.window.errors.dialog.text()
    assert (home / "errors.log").read_text().count("Traceback") == 1
    lab.window.errors.dialog.close()


def test_exports(lab, tmp_path, monkeypatch):
    chosen = (tmp_path / name for name in ("a.csv", "a.svg", "a.png", "a.gif"))
    monkeypatch.setattr("ui.shell.export.ask_where", lambda *_: next(chosen))
    lab.open("maze", "ga", evaluations=100)
    export = lab.window.export
    export.history()
    export.picture("chart", ".svg")
    export.picture("stage", ".png")
    export.gif()
    written(lab, "a.gif")
    assert len((tmp_path / "a.csv").read_text().splitlines()) == len(lab.handle.record.history) + 1
    assert "median" in (tmp_path / "a.svg").read_text()
    with Image.open(tmp_path / "a.png") as png, Image.open(tmp_path / "a.gif") as gif:
        assert png.width == 2 * lab.page.stage_area.width()
        assert gif.n_frames > 10
    export.copy("chart")
    assert QApplication.clipboard().image().width() == 2 * lab.page.chart.width()
    QApplication.clipboard().clear()


@pytest.mark.skipif(os.name != "posix", reason="kills with a POSIX signal")
def test_a_killed_window_leaves_no_process_and_its_run_is_offered_back(lab, home):
    script = "import ui.shell.autosave, app.main; ui.shell.autosave.INTERVAL = 200; app.main.main()"
    line = ["open", "--world", "landscape", "--algorithm", "es", "--seed", "77"]
    window = psutil.Popen([sys.executable, "-c", script, *line], stderr=subprocess.DEVNULL)
    try:
        lab.until(
            lambda: time.sleep(0.05) or any(p.stat().st_size for p in home.glob("sessions/*.txt"))
        )
        assert lab.window.files.autosave.crashed_run() is None
        children = window.children(recursive=True)
    finally:
        window.kill()
        window.wait()
    assert len(children) >= 2
    lab.until(lambda: not any(map(alive, children)))
    lab.window.begin(None)
    lab.click(lab.window.notice.accept)
    lab.until(lambda: lab.handle.record.spec.seed == 77)


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_late_event_for_a_closed_run_reaches_neither_the_worker_nor_the_next_run(lab):
    closed = lab.open("landscape", "ga").handle
    lab.workspace.open(fresh([make_spec("landscape", "es")]), playing=False)
    closed.step()
    closed.set("algorithm", {"sigma": 0.5})
    closed.spotlight(closed.shown.request.genomes)
    closed.ask_world(Question(), then=pytest.fail)
    lab.handle.run_to(Budget(rounds=3))
    lab.settle()
    alone = Run(make_spec("landscape", "es"))
    alone.advance(Budget(rounds=3))
    assert lab.handle.record.history.as_lists() == alone.record.history.as_lists()
    assert lab.handle.record.changes == []


def test_a_form_on_its_way_out_changes_nothing_in_the_next_run(lab):
    lab.open("landscape", "ga")
    slider = lab.page.panel.settings.forms[0, "algorithm"].fields["sigma"].slider
    lab.workspace.switch_algorithm("es")
    slider.setValue(0)
    lab.workspace.advanced.emit()  # the new form is built, and the old one waits to be deleted
    slider.setValue(3)
    assert lab.workspace.specs == [make_spec("landscape", "es")]
