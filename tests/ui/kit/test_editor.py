"""The editor base by itself, on drawings that are words and a run that only takes notes."""

import gc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from PySide6.QtWidgets import QApplication, QPushButton
from shiboken6 import isValid

from algorithms.api import InputError
from ui.kit.drawings import DrawingFiles
from ui.kit.editor import DrawingEditor
from ui.kit.editor_tools import EditorTools
from ui.kit.layouts import Column


def read_word(text):
    if not text.isalpha():
        raise ValueError("use only letters.")
    return text


class WordEditor(DrawingEditor[str]):
    FILES = DrawingFiles("word", "words", "All (*)", str, read_word, str.upper, ".word")
    KEY_HELP = "Back", "Forward"

    def settings_for(self, word):
        return {"word": word}

    def checked(self, word):
        if word == "bad":
            raise InputError("Not that one.")
        return word


class NotingRun(QObject):
    said = Signal(str)

    def __init__(self, page_state):
        super().__init__()
        self.page_state, self.sent, self.messages = page_state, [], []
        self.said.connect(self.messages.append)

    def set(self, section, values):
        assert section == "world"
        self.sent.append(values["word"])


def start(word="start", page_state=None, kind=WordEditor):
    run = NotingRun({} if page_state is None else page_state)
    editor = kind(run, run)
    editor.follow(word)
    return editor


def buttons_of(editor):
    tools = EditorTools(editor)
    tools.setLayout(Column(tools.undo_row(), tools.file_row(), tools.earlier_button))
    return tools, {each.text(): each for each in tools.findChildren(QPushButton)}


def kept():
    return sorted(path.read_text() for path in WordEditor.FILES.folder.glob("*.word"))


@pytest.fixture
def editor(qapp):
    return start()


ACTIONS = st.sampled_from(["edit", "edit", "drag", "undo", "undo", "redo", "form", "restart"])
WORDS = st.sampled_from(["start", "a", "b", "c", "d", "bad"])


@given(st.lists(st.tuples(ACTIONS, WORDS), min_size=25, max_size=60))
def test_edits_undo_and_redo_agree_with_two_lists(qapp, actions):
    page_state = {}
    editor = start("start", page_state)
    tools, buttons = buttons_of(editor)
    past, present, future = [], "start", []
    for action, word in actions:
        before, sent_before = present, len(editor.run.sent)
        if action == "edit":
            editor.commit(word)
        elif action == "drag":
            editor.drag_to("halfway")
            editor.drag_to(word)
            editor.end_drag()
        elif action == "form":
            editor.follow(word)
        elif action == "restart":
            tools.deleteLater()
            editor, sent_before = start(present, page_state), 0
            tools, buttons = buttons_of(editor)
        else:
            buttons[action.title()].click()

        if action in ("edit", "drag") and word not in (present, "bad"):
            past, present, future = [*past, present], word, []
        elif action == "form" and word != present:
            past, present, future = [*past, present] if past else [], word, []
        elif action == "undo" and past:
            past, present, future = past[:-1], past[-1], [present, *future]
        elif action == "redo" and future:
            past, present, future = [*past, present], future[0], future[1:]

        assert (editor.drawing, editor.draft) == (present, None)
        assert buttons["Undo"].isEnabled() == bool(past)
        assert buttons["Redo"].isEnabled() == bool(future)
        changed_here = present != before and action != "form"
        assert editor.run.sent[sent_before:] == ([present] if changed_here else [])
        editor.follow(present)
    tools.deleteLater()


def test_a_run_that_lags_behind_does_not_take_edits_back(editor):
    editor.commit("a")
    editor.commit("b")
    for reported in ("start", "a", "a", "b"):
        editor.follow(reported)
        assert (editor.drawing, editor.history.count()) == ("b", 2)
    editor.follow("a")  # now the run has been rewound
    assert editor.drawing == "a"


def test_nothing_is_edited_before_the_run_reports(qapp):
    run = NotingRun({})
    editor = WordEditor(run, run)
    editor.load("early", "Not pasted")
    editor.undo()
    assert (run.sent, kept()) == ([], [])


@pytest.mark.parametrize(("cancels", "after"), [(True, ("start", None)), (False, ("a", "ab"))])
def test_undo_during_a_drag(editor, cancels, after):
    editor.UNDO_CANCELS_DRAG = cancels
    editor.commit("a")
    editor.drag_to("ab")
    help_text, undo = editor.shortcuts(lambda *entry: entry)["Ctrl+Z"]
    undo()
    assert (help_text, editor.drawing, editor.draft) == ("Back", *after)


def test_each_page_and_each_kind_of_editor_has_its_own_history(qapp):
    class OtherEditor(WordEditor):
        pass

    page_state = {}
    start("start", page_state).commit("a")
    assert start("a", page_state).history.canUndo()
    assert not start("a", {}).history.canUndo()
    assert not start("a", page_state, OtherEditor).history.canUndo()


def test_steps_of_one_kind_share_a_file_and_other_steps_leave_it_alone(editor):
    for word in ("a", "ab", "abc"):
        editor.commit(word)
    assert kept() == ["abc"]
    editor.commit("empty", "clear")
    assert kept() == ["abc", "empty"]
    for _ in range(4):
        editor.undo()
    assert (editor.drawing, kept()) == ("start", ["a", "abc", "empty"])


def test_an_edit_that_cannot_be_kept_still_happens_with_a_warning(editor, home):
    (home / "words").write_text("a file where the folder should be")
    editor.commit("a")
    (message,) = editor.run.messages
    assert editor.run.sent == ["a"] and message.endswith("or it may be lost.")


def test_refusals_give_their_reason_and_change_nothing(editor, tmp_path):
    (tmp_path / "digits.word").write_text("123")
    editor.commit("bad")
    editor.open(tmp_path / "digits.word")
    editor.open(tmp_path / "gone.word")
    assert editor.run.messages[:2] == ["Not that one.", "Not opened: use only letters."]
    assert "gone.word" in editor.run.messages[2]
    assert (editor.drawing, editor.run.sent, kept()) == ("start", [], [])


def test_the_buttons_save_open_and_offer_earlier_drawings(editor, tmp_path, monkeypatch):
    monkeypatch.setattr("ui.kit.editor_tools.ask_where", lambda _, __, name, ___: tmp_path / name)
    monkeypatch.setattr("ui.kit.editor_tools.ask_which", lambda *_: tmp_path / "word.word")
    tools, buttons = buttons_of(editor)
    tools.earlier.aboutToShow.emit()
    assert [action.isEnabled() for action in tools.earlier.actions()] == [False]
    buttons["Save…"].click()
    editor.commit("drawn")
    buttons["Open…"].click()
    tools.earlier.aboutToShow.emit()
    earlier, _ = tools.earlier.actions()
    assert earlier.text().endswith(", DRAWN")
    earlier.trigger()
    assert editor.run.messages == ["Saved word.word"]
    assert editor.run.sent == ["drawn", "start", "drawn"]
    tools.deleteLater()


def living(*kinds):
    """How many objects of each kind there are, once everything discarded has been deleted."""
    for _ in range(2):
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
    found = [each for each in gc.get_objects() if issubclass(type(each), kinds) and isValid(each)]
    return [sum(isinstance(each, kind) for each in found) for kind in kinds]


def test_steps_are_freed_when_overwritten_and_a_history_goes_with_its_page(qapp):
    stacks, commands = living(QUndoStack, QUndoCommand)
    editor = start()
    for word in "abcd":
        editor.commit(word)
        editor.undo()
    assert living(QUndoStack, QUndoCommand) == [stacks + 1, commands + 1]
    editor.run.deleteLater()
    del editor
    assert living(QUndoStack, QUndoCommand) == [stacks, commands]


@pytest.mark.parametrize(("world", "algorithm"), [("maze", "q-learning"), ("grid", "sarsa")])
def test_runs_and_races_come_and_go_without_leaving_qt_objects(lab, world, algorithm):
    editors, tools, stacks = living(DrawingEditor, EditorTools, QUndoStack)
    lab.open(world, algorithm)
    history = lab.stage.editor.history
    for _ in range(8):
        lab.workspace.race("q-learning")
        lab.settle().workspace.race(None)
        lab.settle().handle.restart()
        lab.workspace.play(False)
        lab.settle().handle.view_wanted.emit("tools")
    assert lab.settle().stage.editor.history is history
    assert living(DrawingEditor, EditorTools) == [editors + 1, tools + 1]
    assert history.receivers("2canUndoChanged(bool)") == 1
    # Each of the eight rivals had a history. A worker's last jobs may still refer to two of them.
    assert living(QUndoStack)[0] <= stacks + 3
