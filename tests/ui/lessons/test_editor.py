"""Writing a lesson in the window."""

import pytest

from app.lessons.draft import Draft
from app.lessons.scenes import read_lesson, tour
from app.opening import run_to_budget
from app.run import Budget


@pytest.fixture
def editor(lab):
    lab.open("landscape", "ga", {"algorithm.population": 10}, evaluations=50, seed=4)
    lab.workspace.set(0, "algorithm", {"sigma": 0.2})
    lab.handle.run_to(Budget(100))
    lab.settle().press("Ctrl+K")
    return lab.window.lessons.editor


def type_in(lab, name, words):
    lab.named(name).setFocus()
    lab.qtbot.keyClicks(lab.named(name), words)


def test_the_open_lab_becomes_a_file_that_opens_to_the_same_run(lab, editor, tmp_path, monkeypatch):
    path, history = tmp_path / "mine.toml", lab.handle.record.history.as_lists()
    monkeypatch.setattr("ui.lessons.editor.ask_where", lambda *_: path)
    monkeypatch.setattr("ui.lessons.player.ask_which", lambda *_: path)
    lab.qtbot.keyClicks(lab.window.focusWidget(), "Steps, r and t")
    type_in(lab, "Question for the room", "Will it climb?")
    lab.click(editor.form.ticks["algorithm.sigma"], 8, 8)
    lab.press("Ctrl+S")
    assert editor.status.text() == "Saved in mine.toml"
    (scene,) = read_lesson(path).scenes
    assert run_to_budget(scene.opening())[0].record.history.as_lists() == history
    lab.press("Ctrl+Shift+O")
    player = lab.window.lessons.player
    assert (player.header.title.text(), player.header.words) == ("Steps, r and t", "Will it climb?")
    assert list(player.controls.fields) == [(0, "algorithm", "sigma")]
    lab.window.menus.actions["The lecture tour"].trigger()
    assert player.lesson is tour()


def test_scenes_are_ordered_removed_brought_back_and_tried(lab, editor):
    lab.open("bandit", "ucb")
    lab.press("Ctrl+K")
    both = ["bandit", "landscape"]
    for name, worlds in ("Up", both), ("Remove", ["landscape"]), ("Undo", both):
        lab.click(lab.named(name))
        assert [scene["world"] for scene in editor.draft.scenes] == worlds
    editor.scenes.setCurrentRow(1)
    lab.click(lab.named("Start with them made"))
    lab.click(lab.named("Try it"))
    assert lab.handle.record.spec.settings["algorithm"]["sigma"] == 0.2
    lab.click(lab.window.notice.accept)
    assert editor.isVisible()


def test_a_scene_takes_another_lab_and_keeps_its_words(lab, editor):
    type_in(lab, "Takeaway", "Mine.")
    lab.click(editor.form.ticks["algorithm.sigma"], 8, 8)
    lab.open("bandit", "ucb")
    lab.press("Ctrl+Shift+K")
    lab.click(lab.named("Use the open lab"))
    scene = editor.draft.scene(0)
    assert (scene.world, scene.takeaway, scene.controls) == ("bandit", "Mine.", ())


def test_a_mistake_is_shown_and_outlasts_the_window(lab, editor):
    type_in(lab, "Check", "best_fitness >")
    assert "check" in editor.mistake.text()
    lab.click(lab.named("Try it"))
    assert "Scene 1: check" in str(lab.failures.pop())
    assert lab.window.close()
    assert Draft.resume().scenes[0]["check"] == "best_fitness >"


def test_starting_from_the_tour_puts_the_unsaved_lesson_aside(lab, editor):
    editor.start_from(tour())
    for place in range(len(tour().scenes)):
        editor.scenes.setCurrentRow(place)
        assert editor.mistake.text() == ""
    editor.starts.aboutToShow.emit()
    editor.starts.actions()[-1].trigger()
    assert [scene["seed"] for scene in editor.draft.scenes] == [4]
