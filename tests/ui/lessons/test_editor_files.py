"""The lesson editor, with its drafts and the teacher's file."""

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QPushButton

from app.lessons.draft import Draft, kept_drafts
from app.lessons.scenes import read_lesson
from tests.app.lessons.sample_lesson import LESSON, copies, edit_outside


@pytest.fixture
def path(tmp_path):
    (tmp_path / "week.toml").write_text(LESSON, encoding="utf-8")
    return tmp_path / "week.toml"


def test_a_notice_leaves_the_editors_buttons_clear(lab):
    lab.open("landscape", "ga").window.resize(1024, 768)
    lab.window.notice.say("Many words. " * 20)
    lab.press("Ctrl+K")
    notice = lab.settle().window.notice
    buttons = [
        each for each in lab.window.lessons.editor.findChildren(QPushButton) if each.isVisible()
    ]
    assert notice.isVisible() and len(buttons) > 8
    for each in buttons:
        assert not notice.geometry().intersects(
            QRect(each.mapTo(lab.window, QPoint()), each.size())
        )


@pytest.mark.parametrize(
    ("answer", "question", "takeaway"),
    [
        ("Cancel", "Outside?", ""),
        ("Keep both", "Outside?", "Inside."),
        ("Use this window's", "Which way?", "Inside."),
    ],
)
def test_the_window_asks_before_saving_over_outside_edits(
    lab, questions, path, home, answer, question, takeaway
):
    editor = lab.open("landscape", "ga").window.lessons.editor
    editor.start_from(path)
    editor.bring_up()
    lab.qtbot.keyClicks(editor.form.texts["takeaway"], "Inside.")
    edit_outside(path, '"Which way?"  # ask for hands', '"Outside?"  # new')
    outside = path.read_text()
    questions.answers.append(answer)
    lab.click(lab.named("Save"))
    scene = read_lesson(path).scenes[0]
    assert (scene.question, scene.takeaway) == (question, takeaway)
    assert "# new" in path.read_text()
    assert copies(home) == [outside] * (answer != "Cancel")


def test_a_second_window_leaves_a_live_draft_alone_and_lists_a_closed_one(lab, channels):
    from ui.shell.window import Window

    lab.open("landscape", "ga").press("Ctrl+K")
    first = lab.window.lessons.editor
    first.keeper.keep()
    second = Window(channels)
    second.go("xor")
    second.lessons.editor.add_lab()
    second.lessons.editor.starts.aboutToShow.emit()
    assert "draft" not in second.lessons.editor.starts.actions()[-1].text()
    second.close()
    second.deleteLater()
    held = [[s["world"] for s in Draft.recover(path).scenes] for path in kept_drafts("open")]
    assert sorted(held) == [["landscape"], ["xor"]]
    first.starts.aboutToShow.emit()
    first.starts.actions()[-1].trigger()
    assert [scene["world"] for scene in first.draft.scenes] == ["xor"]


def test_a_draft_that_cannot_be_kept_is_rescued_and_quitting_asks(
    lab, questions, home, tmp_path, monkeypatch
):
    (home / "drafts").write_text("in the way")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    lab.open("landscape", "ga").press("Ctrl+K")
    for _ in range(2):
        assert not lab.window.close()
    (rescued,) = tmp_path.rglob("*.toml")
    assert read_lesson(rescued).scenes[0].world == "landscape"
    assert str(rescued) in lab.window.unsaved_line.words.text()
    monkeypatch.setattr("ui.kit.unsaved.ask_where", lambda *_: tmp_path / "mine.toml")
    questions.answers.append("Save as…")
    assert lab.window.close() and (tmp_path / "mine.toml").exists()


def test_a_wrong_metric_is_shown_while_writing_and_never_to_the_class(lab, path):
    edit_outside(path, 'title = "Bridge"', 'title = "Bridge"\ncheck = "metrics.lenght > 8"')
    editor, player = lab.open("landscape", "ga").window.lessons.editor, lab.window.lessons.player
    editor.start_from(path)
    lab.until(lambda: "there is no lenght; there are" in editor.mistake.text())
    player.open_lesson(path)
    player.reveal()
    lab.until(lambda: player._checking)
    lab.handle.step_back()  # its answer comes after the check's
    lab.settle()
    assert (player.check_passed, player.header.words, lab.window.notice.isVisible()) == (
        None,
        "",
        False,
    )
