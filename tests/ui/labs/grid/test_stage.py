"""The grid in the real window, by mouse and keys."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from ui.labs.grid.display import LAYERS
from ui.labs.grid.geometry import HEADINGS
from ui.labs.grid.update import terms

UP, RIGHT, DOWN, LEFT = range(4)


def point(lab, state, action=None):
    lab.stage.repaint()
    board = lab.stage.key.board
    centre = board.cell(state).center()
    return (centre if action is None else centre + HEADINGS[action] * board.size * 0.3).toPoint()


def click(lab, state, action=None):
    lab.click(lab.stage, *point(lab, state, action).toTuple())
    lab.settle()


def press(lab, *keys):
    for key in keys:
        lab.press(key)
        lab.settle()


def rows(lab):
    return lab.handle.replay.grid.rows


def brush(lab, name):
    lab.page.show_tab(1)
    lab.click(lab.settle().named(name))


def test_one_update_by_hand_is_hidden_revealed_and_undone(lab):
    lab.open("grid", "q-learning", {"world.map": "3x3"}, evaluations=0)
    press(lab, "Up", "Up", "Right", "Right", "Up", "Up", "Right")
    stage = lab.stage
    assert "".join(term[0] for term in terms(stage.display, stage.step, "q-learning")) == (
        "0 + 0.2 × [0 + 0.9 × 20 − 0]"
    )
    assert stage.display.table.values[0, RIGHT] == lab.view("q_table").table.values[0, RIGHT] == 0
    press(lab, "Return")
    assert stage.display.table.values[0, RIGHT] == pytest.approx(3.6)
    press(lab, "Right")
    lab.click(stage, *stage.panel.center().toTuple())
    assert stage.display.table.values[1, RIGHT] == 36
    press(lab, "B", "B")
    assert lab.handle.latest.insight.values[:2, RIGHT].tolist() == [0, 20]


def test_a_q_value_is_typed_into_its_triangle(lab):
    lab.open("grid", "sarsa", {"world.map": "3x3"}, evaluations=0)
    said = []
    lab.handle.said.connect(said.append)
    for typed in ("-12.5", "twelve"):
        lab.qtbot.mouseDClick(lab.stage, Qt.MouseButton.LeftButton, pos=point(lab, 4, LEFT))
        lab.qtbot.keyClicks(lab.stage.field, typed)
        press(lab, "Return")
        assert lab.stage.display.table.values[4].tolist() == [0, 0, 0, -12.5]
        assert not lab.stage.field.isVisible()
    assert len(said) == 1 and "not a number" in said[0]
    lab.page.show_tab(1)
    assert lab.settle().named("Q-value of cell 5, left").text() == "−12.5"


def test_painting_mid_run_keeps_the_table_and_can_be_undone(lab):
    lab.open("grid", "q-learning", {"world.map": "3x3"}, evaluations=20)
    learned = lab.handle.latest.insight.values.tolist()
    brush(lab, "Wall")
    lab.qtbot.mousePress(lab.stage, Qt.MouseButton.LeftButton, pos=point(lab, 1))
    lab.qtbot.mouseMove(lab.stage, point(lab, 4))
    lab.qtbot.mouseRelease(lab.stage, Qt.MouseButton.LeftButton, pos=point(lab, 4))
    assert rows(lab.settle()) == (".#G", ".#.", "S..")
    assert (lab.handle.latest.evaluations, lab.handle.latest.insight.values.tolist()) == (
        20,
        learned,
    )
    assert lab.stage.display.exact.values[0] == pytest.approx(100 * 0.9**5)

    said = []
    lab.handle.said.connect(said.append)
    click(lab, 7)
    assert "unreachable" in said[0]
    assert rows(lab) == lab.stage.editor.grid.rows == (".#G", ".#.", "S..")
    press(lab, "Ctrl+Z")
    assert rows(lab) == ("..G", "...", "S..")
    press(lab, "Ctrl+Y")
    assert rows(lab) == (".#G", ".#.", "S..")


def test_a_fast_stroke_has_no_gaps_and_undo_waits_for_its_end(lab):
    lab.open("grid", "q-learning", {"world.map": "....\n....\nS..G"})
    brush(lab, "Wall")
    click(lab, 4)
    lab.qtbot.mousePress(lab.stage, Qt.MouseButton.LeftButton, pos=point(lab, 0))
    press(lab, "Ctrl+Z")
    lab.qtbot.mouseMove(lab.stage, point(lab, 3))
    lab.qtbot.mouseRelease(lab.stage, Qt.MouseButton.LeftButton, pos=point(lab, 3))
    assert rows(lab.settle()) == ("####", "#...", "S..G")
    press(lab, "Ctrl+Z")
    assert rows(lab) == ("....", "#...", "S..G")


def test_a_stroke_is_shown_at_once_and_dropped_if_the_run_never_uses_it(lab, monkeypatch):
    lab.open("grid", "q-learning", {"world.map": "3x3"})
    monkeypatch.setattr(lab.handle, "set", lambda *_: None)
    editor = lab.stage.editor
    editor.choose("#")
    editor.paint(1)
    editor.end_drag()
    assert editor.grid.rows == (".#G", "...", "S..")
    lab.until(lambda: editor.grid.rows == ("..G", "...", "S.."))


def test_a_painted_map_outlasts_other_pages_and_other_maps(lab):
    plain, painted = ("..G", "...", "S.."), (".#G", "...", "S..")
    lab.open("grid", "q-learning", {"world.map": "3x3"})
    brush(lab, "Wall")
    click(lab, 1)
    lab.window.lessons.challenges.start("giving-up")
    lab.workspace.play(False)
    lab.settle().press("Ctrl+Z")
    assert lab.settle().handle.replay.grid.shape == (3, 4)
    lab.window.go("grid")
    lab.workspace.play(False)
    lab.settle()
    press(lab, "Ctrl+Z")
    assert rows(lab) == plain
    press(lab, "Ctrl+Y")
    lab.handle.set("world", {"map": "4x3"})
    lab.settle()
    press(lab, "Ctrl+Z")
    assert rows(lab) == painted

    lab.handle.set("world", {"map": "4x3"})
    brush(lab.settle(), "Earlier drawings…")
    menu = lab.named("Earlier drawings…").parent().earlier
    only, _ = menu.actions()
    assert only.text().endswith("3 × 3, 1 wall")
    lab.click(menu, *menu.actionGeometry(only).center().toTuple())
    assert rows(lab.settle()) == painted


def test_a_pasted_map_of_another_size_starts_again_and_can_be_undone(lab):
    lab.open("grid", "value-iteration", {"world.map": "3x3"})
    QGuiApplication.clipboard().setText('["SFFF", "FHFH", "FFFH", "HFFG"]')
    press(lab, "Ctrl+V")
    assert rows(lab) == ("S...", ".H.H", "...H", "H..G")
    assert lab.handle.record.current.settings["world"]["goal_reward"] == 100
    press(lab, "Ctrl+Z")
    assert rows(lab) == ("..G", "...", "S..")


def test_a_clicked_cell_shows_its_backup_beside_samples(lab):
    lab.open("grid", "value-iteration", {"world.map": "4x3"}, evaluations=100)
    lab.view("horizon")
    click(lab, 2)
    view = lab.page.insight.view
    assert (view.title, view.caption()) == ("Bellman backup", "cell 3, right")
    assert view.expectations()[RIGHT] == pytest.approx(0.958, abs=5e-4)
    view.repaint()
    for _ in range(60):
        lab.click(view, *view.sample_button.center().toTuple())
    targets = [view.target(outcome) for outcome in view.samples()]
    assert {round(target, 2) for target in targets} == {1, 0.92, 0.66}
    lab.click(view, *view.action_buttons[DOWN].center().toTuple())
    assert view.caption() == "cell 3, down"

    first = next(lab.view("transitions").rows())
    assert (first[:2], [tuple(outcome) for outcome in first[2]]) == (
        (2, UP),
        [(0.8, 2, -0.04, False), (0.1, 3, 1, True), (0.1, 1, -0.04, False)],
    )


def test_gamma_redraws_the_exact_values_and_shows_the_horizon(lab):
    lab.open("grid", "q-learning", {"world.map": "3x3"})
    lab.handle.set("algorithm", {"gamma": 0.5})
    assert lab.settle().stage.display.exact.values[6] == pytest.approx(12.5)
    assert lab.page.insight.view.caption() == "γ = 0.5"


@pytest.mark.parametrize("settings", [{"world.exits_pay": "leaving"}, {"world.map": "rooms"}])
def test_every_layer_is_a_different_picture(lab, settings):
    lab.open("grid", "dyna-q", settings, evaluations=3)
    pictures = set()
    for number, name in enumerate(LAYERS, start=1):
        press(lab, str(number))
        assert lab.stage.layer == name
        picture = lab.stage.grab(lab.stage.key.board.box.toRect()).toImage()
        pictures.add(bytes(picture.constBits()))
    assert len(pictures) >= len(LAYERS) - 1  # tiny cells draw Q-values as values
    lab.click(lab.stage, *lab.stage.key.buttons["exact"].center().toTuple())
    assert lab.stage.layer == "exact"


def test_a_plain_stage_has_no_buttons_but_keeps_its_keys(lab):
    lab.open("grid", "value-iteration")
    lab.stage.state.plain = True
    press(lab, "3")
    lab.stage.repaint()
    assert (lab.stage.key.buttons, lab.stage.layer) == ({}, "exact")
    assert "Error" not in dict(lab.stage.headline())


def test_a_scenes_cell_that_the_map_lacks_is_let_go(lab):
    lab.open("grid", "value-iteration", {"world.map": "3x3"})
    lab.stage.state.cell, lab.stage.state.action = 21, 4
    lab.handle.step()
    lab.settle().stage.repaint()
    assert (lab.stage.state.cell, lab.stage.state.action) == (None, None)


def test_an_exit_with_its_own_reward_is_painted_copied_and_undone(lab):
    lab.open("grid", "value-iteration", {"world.map": "S...G"})
    said = []
    lab.handle.said.connect(said.append)
    brush(lab, "Exit worth")
    click(lab, 3)
    field = lab.named("Reward of the exit to paint")
    for typed in ("5000", "0"):
        field.setFocus()
        field.selectAll()
        lab.qtbot.keyClicks(field, typed)
        press(lab, "Return")
    assert said == ["An exit pays ±1000 at most."]
    click(lab, 4)
    assert (rows(lab), lab.handle.replay.grid.prizes) == (("S..GH",), ((3, 10), (4, 0)))
    assert lab.stage.display.exact.values[0] == pytest.approx(10 * 0.95**2)

    lab.click(lab.named("Copy map"))
    assert QGuiApplication.clipboard().text().split() == ["S", ".", ".", "+10", "+0"]
    press(lab, "Ctrl+Z", "Ctrl+Z")
    assert (rows(lab), lab.handle.replay.grid.prizes) == (("S...G",), ())
    press(lab, "Ctrl+V")
    assert lab.handle.replay.grid.prizes == ((3, 10), (4, 0))
