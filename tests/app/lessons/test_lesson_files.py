"""A lesson that is edited both in a text editor and in the window."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.api import InputError
from app.lessons import conditions
from app.lessons.draft import Draft
from app.lessons.lesson_text import Contents, combined, contents_of, rewritten
from app.lessons.scenes import read_lesson, tour
from app.opening import run_to_budget
from resources import FOLDER
from tests.app.lessons.sample_lesson import LESSON, copies, edit_outside

COMMENTS = [line[line.index("# ") :] for line in LESSON.splitlines() if "# " in line]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "week.toml").write_text(LESSON, encoding="utf-8")
    return tmp_path / "week.toml"


def test_saving_changes_only_what_was_edited(path, home):
    draft = Draft.of_file(path)
    draft.save(path)
    assert (path.read_text(), copies(home)) == (LESSON, [])
    draft.set_field(0, "question", "Left?")
    draft.set_field(0, "set", draft.scenes[0]["set"] | {"world.slip": 0.4})
    draft.save(path)
    wanted = LESSON.replace("Which way?", "Left?").replace("slip = 0.3", "slip = 0.4")
    assert path.read_text() == wanted.replace('####"""\n', '####"""\n\n')


def test_comments_move_with_their_scene_and_outlast_a_preset(path):
    draft = Draft.of_file(path)
    draft.move(1, 0)
    draft.rename("Week 4")
    draft.set_field(0, "title", "The cliff")
    draft.set_field(0, "rival", None)  # the preset has one
    draft.set_field(1, "changes", [{"round": 2, "target": "world", "name": "slip", "value": 0.1}])
    draft.save(path)
    text = path.read_text()
    assert contents_of(text) == contents_of(draft.text())
    assert [comment for comment in COMMENTS if comment not in text] == []
    assert text.index("About the cliff") < text.index("The cliff") < text.index("About the bridge")


@given(st.text("aγ🙂 \n\r\t\x00\x1b\x7f\"'\\[]#=", max_size=30), st.integers(0, 1))
def test_any_words_can_be_put_in_a_file_with_comments(words, place):
    wanted = contents_of(LESSON)
    wanted.scenes[place]["explain"] = f"<{words}"
    text = rewritten(LESSON, wanted)
    assert contents_of(text).scenes[place]["explain"] == f"<{words}".replace("\r\n", "\n")
    assert all(comment in text for comment in COMMENTS)


def test_a_chapter_of_the_tour_can_be_reversed_and_reworded():
    text = (FOLDER / "lessons" / "learning.toml").read_text(encoding="utf-8")
    scenes = [scene | {"takeaway": "So."} for scene in contents_of(text).scenes[::-1]]
    assert contents_of(rewritten(text, Contents("Back", scenes))) == Contents("Back", scenes)


def test_two_sets_of_edits_are_combined_field_by_field():
    def lesson(*scenes):
        return Contents("T", [{"name": name, "world": name, **fields} for name, fields in scenes])

    start = lesson(("a", {"x": 1, "y": 1}), ("b", {}), ("c", {}), ("d", {}))
    mine = lesson(("a", {"x": 2, "y": 2}), ("m", {}), ("b", {}), ("d", {"x": 5}))
    theirs = lesson(("t", {}), ("a", {"x": 3, "y": 1, "z": 3}), ("c", {}))
    both = lesson(("t", {}), ("a", {"x": 2, "y": 2, "z": 3}), ("m", {}), ("d", {"x": 5}))
    assert combined(start, mine, theirs) == both


@pytest.mark.parametrize("also", ["0.3", "0.4"])
def test_a_scene_that_was_retitled_outside_is_still_one_scene(path, also):
    draft = Draft.of_file(path)
    draft.set_field(0, "question", "Mine?")
    edit_outside(path, '"Bridge"', '"Viaduct"')
    edit_outside(path, "slip = 0.3", f"slip = {also}")
    draft.take_outside_edits()
    draft.save(path)
    merged, _ = read_lesson(path).scenes
    assert (merged.title, merged.question) == ("Viaduct", "Mine?")
    assert merged.set["world.slip"] == float(also)
    assert all(comment in path.read_text() for comment in COMMENTS)


def test_another_scene_in_the_place_of_an_edited_one_is_not_taken_for_it():
    old = {"name": "B", "title": "B", "world": "grid", "question": "Why?"}
    edited, other = old | {"question": "Mine?"}, old | {"name": "D", "question": "How?"}
    both = combined(*(Contents("T", [scene]) for scene in (old, edited, other)))
    assert both.scenes == [edited, other]


def test_a_recovered_draft_knows_its_file_and_notices_a_change(path):
    draft = Draft.of_file(path)
    draft.rename("Week 4")
    draft.keep()
    assert (Draft.resume().path, Draft.resume().changed_outside()) == (path, False)
    edit_outside(path, "hands", "a vote")
    assert Draft.resume().changed_outside()


def test_a_draft_of_the_first_release_opens_and_keeps_its_files_comments(path, home):
    (home / "drafts").mkdir()
    (home / "drafts" / "open-0123456789ab.toml").write_text(
        'title = "Week 3"\n\n[[scenes]]\nname = "Bridge"\ntitle = "Bridge"\nworld = "grid"\n'
        'algorithm = "sarsa"\nquestion = "Why?"\n'
    )
    Draft.resume().save(path)
    assert read_lesson(path).scenes[0].algorithm == "sarsa"
    assert '"Why?"  # ask for hands' in path.read_text() and copies(home) == [LESSON]


def test_saving_as_another_lesson_keeps_a_copy_and_the_drafts_own_comments(path, home, tmp_path):
    (other := tmp_path / "other.toml").write_text("# Someone else's\n" + LESSON)
    Draft.of_file(path).save(other)
    assert (other.read_text(), copies(home)) == (LESSON, ["# Someone else's\n" + LESSON])


@pytest.mark.parametrize(
    "check", ["best_fitnes > 1", "steps > 0 or rival.steps", "settings.world['slipp'] > 0"]
)
def test_a_wrong_name_in_a_check_is_never_saved_but_its_file_opens(path, check):
    edit_outside(path, 'title = "Bridge"', f'title = "Bridge"\ncheck = "{check}"')
    with pytest.raises(InputError, match="Scene 1: check: there is no"):
        Draft.of_file(path).save(path)


def test_every_name_that_a_check_can_work_out_is_allowed(path):
    known = conditions.facts(run_to_budget(read_lesson(path).scenes[0].opening()))
    assert set(known) == set(conditions.NAMES)
    draft = Draft(tour())
    for place in range(len(draft.scenes)):
        draft.check(place)
