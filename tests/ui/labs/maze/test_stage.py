"""The maze's stage and editor, by mouse and keyboard in the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from app.spec import make_spec
from sim.records.maze_file import read_maze, write_maze
from sim.records.maze_maps import MAPS, find_maze
from ui.kit.theme import look
from ui.labs.maze.editor import MazeEditor

HOOK = MAPS["hook"]
SMALL = {"algorithm.population": 6, "world.moves": 8}


@pytest.fixture
def editing(lab):
    lab.open("maze", "novelty", SMALL)
    lab.handle.view_wanted.emit("tools")
    return lab.settle()


def drag(lab, tool, start, end):
    lab.click(lab.named(tool))
    a, b = (lab.stage.plan().point(point).toPoint() for point in (start, end))
    lab.qtbot.mousePress(lab.stage, Qt.MouseButton.LeftButton, pos=a)
    lab.qtbot.mouseMove(lab.stage, b)
    lab.stage.grab()
    lab.qtbot.mouseRelease(lab.stage, Qt.MouseButton.LeftButton, pos=b)
    return driven_in(lab)


def driven_in(lab):
    """The maze that the robots on stage were scored in."""
    maze = lab.settle().handle.replay.maze
    assert maze == find_maze(lab.handle.record.current.settings["world"]["map"])
    return maze


def test_a_drawn_wall_snaps_and_is_tried_at_once_and_can_be_undone(editing):
    drawn = drag(editing, "Draw", (62, 61), (1, 31))
    assert drawn.walls == (*HOOK.walls, (60, 60, 0, 30))
    editing.press("Ctrl+Z")
    assert driven_in(editing) == HOOK
    assert not editing.named("Undo").isEnabled()
    editing.click(editing.named("Redo"))
    assert driven_in(editing) == drawn


def test_the_lab_and_the_challenge_each_undo_their_own_walls(editing):
    editing.window.lessons.challenges.start("fool-the-objective")
    editing.workspace.play(False)
    editing.settle()
    first = drag(editing, "Draw", (100, 180), (150, 180))
    drag(editing, "Draw", (50, 50), (150, 50))
    editing.window.go("maze")
    editing.workspace.play(False)
    editing.handle.view_wanted.emit("tools")
    assert not editing.settle().named("Undo").isEnabled()
    drag(editing, "Draw", (60, 60), (0, 30))
    for page, before in (("challenges", first), ("maze", HOOK)):
        editing.window.go(page)
        editing.workspace.play(False)
        editing.settle().press("Ctrl+Z")
        assert find_maze(editing.settle().workspace.specs[0].settings["world"]["map"]) == before


def test_walls_corners_start_and_goal_move(editing):
    corner = drag(editing, "Move", (60, 60), (40, 40))
    assert corner.walls[5:] == ((180, 60, 40, 40), (40, 40, *HOOK.walls[6][2:]))
    assert drag(editing, "Move", (180, 120), (170, 120)).walls[4] == (170, 240, 170, 60)
    assert drag(editing, "Move", HOOK.start, (100, 120)).start == (100, 120)
    assert drag(editing, "Move", HOOK.goal, (210, 30)).goal == (210, 30)


def test_a_drag_past_the_edge_ends_under_the_mouse_and_widens_the_floor(editing):
    drawn = drag(editing, "Draw", (200, 100), (270, 100))
    assert (drawn.walls[-1], drawn.floor) == ((200, 100, 270, 100), (0, 0, 270, 240))


def test_erasing_survives_a_restart_and_can_still_be_undone(editing):
    erased = drag(editing, "Erase", (181, 150), (181, 150))
    assert erased.walls == HOOK.walls[:4] + HOOK.walls[5:]
    editing.handle.restart()
    editing.settle().handle.step()
    assert driven_in(editing) == erased
    editing.press("Ctrl+Z")
    assert driven_in(editing) == HOOK


def test_a_wall_across_the_start_is_refused_and_watching_changes_nothing(editing):
    said, (x, y) = [], HOOK.start
    editing.handle.said.connect(said.append)
    assert drag(editing, "Draw", (x, y - 30), (x, y + 15)) == HOOK
    assert "start inside a wall" in said[0]
    assert drag(editing, "Watch", HOOK.goal, (30, 30)) == HOOK


def test_mazes_are_saved_and_opened_and_a_bad_file_names_its_line(editing, tmp_path, monkeypatch):
    path, said = tmp_path / "mine.txt", []
    monkeypatch.setattr("ui.kit.editor_tools.ask_where", lambda *_: path)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    editing.handle.said.connect(said.append)
    editing.click(editing.named("Save…"))
    assert read_maze(path.read_text()) == HOOK
    editing.click(editing.named("Erase all inner walls"))
    assert driven_in(editing).walls == HOOK.walls[:4]
    editing.click(editing.named("Open…"))
    assert driven_in(editing) == HOOK
    editing.handle.said.connect(said.append)
    editing.handle.view_wanted.emit("tools")
    path.write_text("1\n50 50\n0\n90 90\n0 0 ten 0\n")
    editing.click(editing.named("Open…"))
    assert "mine.txt: line 5" in said[-1]
    assert driven_in(editing) == HOOK


def test_saving_over_a_file_keeps_what_was_there(editing, tmp_path, home):
    (path := tmp_path / "mine.txt").write_text("my notes")
    editing.stage.editor.save(path)
    assert read_maze(path.read_text()) == HOOK
    assert [copy.read_text() for copy in home.glob("replaced/*/mine.txt")] == ["my notes"]


def test_opening_the_hard_maze_brings_its_robot(editing, tmp_path):
    path = tmp_path / "hard_maze.txt"
    path.write_text(write_maze(MAPS["hard"]))
    editing.stage.editor.open(path)
    assert driven_in(editing) == MAPS["hard"]
    world = editing.handle.record.current.settings["world"]
    assert (world["map"], world["controller"], world["sliding"]) == ("hard", "sensors", False)


def test_the_settings_form_brings_a_files_robot_too(lab, tmp_path, monkeypatch):
    (path := tmp_path / "hard_maze.txt").write_text(write_maze(MAPS["hard"]))
    monkeypatch.setattr("ui.page.settings_tab.ask_which", lambda *_: path)
    lab.open("maze", "ga").named("Maze")
    lab.page.panel.settings.forms[0, "world"].file_wanted.emit("map")
    assert lab.settle().workspace.specs[0] == make_spec("maze", "ga", 0, {"world.map": "hard"})


def test_a_drawing_outlasts_another_map_and_the_window_and_comes_back_from_the_menu(editing):
    drag(editing, "Draw", (60, 60), (0, 30))
    drawn = drag(editing, "Draw", (180, 60), (240, 30))
    editing.handle.set("world", {"map": "open"})
    assert driven_in(editing) == MAPS["open"]
    editing.handle.view_wanted.emit("tools")
    editing.click(offer := editing.named("Earlier drawings…"))
    menu = offer.parent().earlier
    only, _ = menu.actions()
    assert only.text().endswith("9 walls")
    editing.click(menu, *menu.actionGeometry(only).center().toTuple())
    assert driven_in(editing) == drawn


def test_undoing_and_erasing_everything_leave_the_drawing_on_the_disk(editing):
    drawn = drag(editing, "Draw", (60, 60), (0, 30))
    editing.click(editing.named("Erase all inner walls"))
    emptied = driven_in(editing)
    for _ in range(2):
        editing.press("Ctrl+Z")
    assert driven_in(editing) == HOOK
    assert {maze for _, maze in MazeEditor.FILES.newest()} == {drawn, emptied}


def test_the_stage_learns_of_a_shut_way_and_of_a_way_out(editing):
    assert not (editing.handle.replay.cut_off or editing.handle.replay.fenced)
    drag(editing, "Draw", (180, 60), (230, 60))
    assert editing.handle.replay.cut_off
    drag(editing, "Erase", (240, 150), (240, 150))
    assert editing.handle.replay.fenced and not editing.handle.replay.cut_off


def test_arrow_keys_drive_the_learner(lab):
    lab.open("maze", "q-learning", evaluations=0)
    for key in ("Up", "Up", "Left"):
        lab.press(key)
        lab.settle()
    x, y = HOOK.start
    assert lab.handle.replay.episodes["current"].track[-1, 0] == pytest.approx((x - 20, y - 40))


def test_the_champion_is_drawn_where_it_is_and_rewinding_wipes_the_trails(lab):
    lab.open("maze", "ga", {"algorithm.population": 6}).workspace.timer.stop()
    handle, stage = lab.handle, lab.stage
    handle.time = 0.0
    at_first = stage.grab().toImage()
    handle.time = handle.replay.duration
    end = handle.replay.journeys.track[-1, handle.shown.request.champion]
    middle = stage.plan().point(end).toPoint()
    assert stage.grab().toImage().pixelColor(middle) == look.colour("champion")
    handle.time = 0.0
    assert stage.grab().toImage() == at_first
