"""Playing, rewinding, settings and races, by clicks and keys."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QScrollBar,
)

from app.run import Budget, Run
from app.spec import make_spec
from ui.shell.keys import KeySheet


def field(lab, name, section="algorithm", lane=0):
    return lab.page.panel.settings.forms[lane, section].fields[name]


def type_in(lab, box, words):
    box.setFocus()
    box.selectAll()
    lab.qtbot.keyClicks(box, words)
    lab.qtbot.keyClick(box, Qt.Key.Key_Return)
    lab.settle()


def rounds(lab):
    return lab.handle.latest.moment.round


def test_the_window_opens_on_walkers_that_are_already_learning(lab):
    lab.window.begin(None)
    lab.until(lambda: lab.handle.time > 0 and rounds(lab) >= 2)
    assert (lab.handle.record.spec.world, lab.handle.playing, lab.handle.pace) == (
        "walker",
        True,
        "live",
    )
    assert lab.handle.shown.moment.round < rounds(lab)


@pytest.mark.parametrize("pace", ["live", "flat", "full"])
def test_every_pace_gives_the_history_of_the_command_line(lab, pace):
    lab.open("maze", "novelty", {"algorithm.population": 8}, evaluations=0, seed=7)
    lab.workspace.set_pace(pace)
    lab.workspace.set_speed(16)
    lab.click(lab.page.transport.play)
    lab.until(lambda: rounds(lab) >= 3)
    if pace == "full":
        assert rounds(lab) - lab.handle.shown.moment.round <= 1
    lab.click(lab.page.transport.play)
    lab.settle()
    plain = Run(lab.handle.record.spec)
    plain.advance(Budget(rounds=rounds(lab)))
    assert lab.handle.record.history.as_lists() == plain.record.history.as_lists()


def test_step_back_and_the_slider_move_through_generations(lab):
    lab.open("maze", "ga", {"algorithm.population": 8}, evaluations=40)
    lab.click(lab.page.transport.step)
    assert lab.settle().handle.shown.moment.round == 6
    lab.press("B")
    assert lab.settle().handle.shown.moment.round == 5
    lab.click(lab.page.transport.rewind, 1, 8)
    assert lab.settle().handle.shown.moment.round == 1
    assert lab.page.chart.view.plot.cursor == 1
    assert len(lab.handle.record.history) == 6


def test_a_live_setting_leaves_a_mark_and_any_other_restarts_with_a_ghost(lab):
    lab.open("landscape", "ga", evaluations=500)
    before = rounds(lab)
    type_in(lab, field(lab, "sigma").control, "0.25")
    assert rounds(lab) == before
    assert lab.handle.record.current.settings["algorithm"]["sigma"] == 0.25
    assert [words for _, words in lab.page.chart.view.plot.marks] == ["Mutation size σ: 0.25"]

    type_in(lab, field(lab, "population").control, "12")
    assert rounds(lab) == 1
    assert lab.handle.record.spec.settings["algorithm"]["sigma"] == 0.25
    assert [line.x[-1] for line in lab.page.chart.view.plot.lines if line.dashed] == [before]

    lab.press("Shift+R")
    assert lab.settle().handle.record.spec == make_spec("landscape", "ga")
    assert field(lab, "population").value != 12


@pytest.mark.parametrize("typed", ["10001", "1e999", "2.5", "-"])
def test_a_bad_value_is_explained_and_changes_nothing(lab, typed):
    lab.open("landscape", "ga")
    record = lab.handle.record
    type_in(lab, field(lab, "population").control, typed)
    assert (
        "Population must be a whole number from 2 to 10,000"
        in field(lab, "population").error.text()
    )
    assert lab.handle.record is record


def test_the_seed_can_be_typed_or_drawn(lab):
    lab.open("landscape", "ga")
    type_in(lab, lab.page.panel.settings.seed.control, "0042")
    assert lab.handle.record.spec.seed == 42
    lab.press("D")
    assert lab.page.panel.settings.seed.value == lab.settle().handle.record.spec.seed > 0


def controls(lab):
    kinds = QAbstractButton, QAbstractSlider, QComboBox, QLineEdit
    found = [w for kind in kinds for w in lab.window.findChildren(kind)]
    return [w for w in found if w.isVisible() and not isinstance(w, QScrollBar)]


def test_space_works_whichever_control_has_focus_and_each_has_a_name(lab):
    lab.open("landscape", "ga")
    record = lab.handle.record
    assert len(controls(lab)) > 30
    for control in controls(lab):
        assert control.accessibleName()
        control.setFocus()
        playing = lab.handle.playing
        lab.press("Space")
        assert lab.handle.playing != playing, control.accessibleName()
    assert lab.handle.record is record


def test_enter_presses_the_focused_button_and_the_question_mark_lists_keys(lab):
    lab.open("landscape", "ga", evaluations=200)
    lab.page.transport.restart.setFocus()
    lab.press("Return")
    assert rounds(lab.settle()) == 1
    lab.press("?")
    sheet = lab.window.findChild(KeySheet)
    lab.qtbot.wait(1)
    lines = {line.text(): line for line in sheet.findChildren(QLabel)}
    assert {"Space", "Play or pause", "F11"} <= lines.keys()
    assert [
        w for w, line in lines.items() if line.fontMetrics().horizontalAdvance(w) > line.width()
    ] == []
    sheet.accept()


def test_switching_keeps_the_world_and_comes_back_to_each_run(lab):
    lab.open("maze", "ga", {"world.map": "open"}, evaluations=300)
    left = lab.handle.record
    lab.click(lab.page.algorithms.buttons["novelty"])
    assert lab.handle.record.spec.settings["world"]["map"] == "open"
    lab.click(lab.page.algorithms.buttons["ga"])
    assert lab.handle.record is left
    lab.click(lab.window.sidebar.buttons["landscape"])
    lab.click(lab.window.sidebar.buttons["maze"])
    assert lab.handle.record is left
    assert len(left.history) >= 2


def test_a_race_starts_level_stays_level_and_rewinds_together(lab):
    lab.open("maze", "ga")
    lab.click(lab.page.race)
    menu = lab.page.findChild(QMenu)
    next(item for item in menu.actions() if "Novelty" in item.text()).trigger()
    menu.close()
    first, second = lab.workspace.sessions
    lab.until(lambda: second.latest and second.latest.moment.round >= 3)
    lab.workspace.play(False)
    lab.settle()
    assert first.latest.evaluations == second.latest.evaluations
    assert [line.label for line in lab.page.chart.view.plot.lines] == ["Genetic", "Novelty"]
    lab.handle.seek(1)
    lab.settle()
    assert (first.shown.request.genomes == second.shown.request.genomes).all()
    lab.click(lab.page.race)
    assert lab.workspace.records == [first.record]


def test_evolution_and_learning_race_on_equal_steps(lab):
    lab.open("walker", "ga", {"algorithm.population": 8})
    lab.workspace.race("q-learning")
    first, second = lab.workspace.sessions
    lab.until(lambda: first.latest and first.latest.moment.round >= 2)
    lab.workspace.play(False)
    lab.settle()
    assert lab.page.chart.view.plot.x_name == "steps"
    assert 0 <= second.latest.steps - first.latest.steps <= 1000


def test_a_change_still_on_its_way_survives_a_restart(lab):
    lab.open("landscape", "ga").handle.set("algorithm", {"sigma": 0.3})
    lab.press("R")
    assert lab.handle.record.spec.settings["algorithm"]["sigma"] == 0.3


def test_a_race_cannot_be_moved_by_hand(lab):
    lab.preset("grid-cliff").press("Up")
    assert (lab.settle().handle.pace, lab.handle.record.changes) == ("live", [])


def test_pause_stops_a_rush(lab):
    lab.open("landscape", "ga").handle.run_to(Budget(rounds=10**6))
    lab.workspace.play(False)
    assert rounds(lab.settle()) < 10**6
