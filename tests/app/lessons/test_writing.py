"""What a teacher saves opens to the same runs, and what is unsaved is kept."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.api import InputError
from app.catalog.labs import presets
from app.lessons import conditions
from app.lessons.capture import capture, from_the_start
from app.lessons.challenges import challenges
from app.lessons.draft import Draft, kept_drafts
from app.lessons.scenes import Scene, read_lesson, tour
from app.opening import fresh, from_preset, run_to_budget
from app.run import Budget, Run, run_to
from app.run.record import Record
from app.spec import make_spec

MAP = "S..#\n.H..\n...G\n"


def reopened(records, tmp_path):
    draft = Draft()
    draft.add("Mine", capture(records))
    draft.save(tmp_path / "mine.toml")
    return read_lesson(tmp_path / "mine.toml").scenes[0]


def small():
    draft = Draft()
    for title in ("One", "Two"):
        draft.add(title, capture(fresh([make_spec("landscape", "ga")]).records))
    return draft


def test_a_map_changes_and_moves_by_hand_come_back_to_the_same_run(tmp_path):
    run = run_to(Run(make_spec("grid", "q-learning", 7, {"world.map": MAP})), Budget(5))
    run.change("world", {"map": MAP.replace("H", "#"), "slip": 0.1})
    run.command("loop", "move", 0)
    run.step()
    run.change("algorithm", {"gamma": 0.5})
    run_to(run, Budget(12))
    (again,) = run_to_budget(reopened([run.record], tmp_path).opening())
    assert again.record.history.as_lists() == run.record.history.as_lists()
    assert again.record.changes == run.record.changes
    assert MAP in (tmp_path / "mine.toml").read_text(encoding="utf-8")


def test_a_race_keeps_its_rival_and_what_was_changed_in_one_lane(tmp_path):
    settings = {"world.map": "cliff", "algorithm.gamma": 0.7}
    first = Run(make_spec("grid", "q-learning", 3, settings))
    rival = Run(make_spec("grid", "sarsa", 3, {"world.map": "cliff"}))
    for run in (first, rival):
        run_to(run, Budget(3))
    rival.change("algorithm", {"alpha": 0.9})
    runs = [run_to(run, Budget(6)) for run in (first, rival)]
    again = run_to_budget(reopened([run.record for run in runs], tmp_path).opening())
    for run, twin in zip(runs, again, strict=True):
        assert twin.record.history.as_lists() == run.record.history.as_lists()


def test_every_preset_can_be_captured():
    for name in presets():
        records = from_preset(name, 4).records
        again = Scene(name=name, title=name, **capture(records)).opening().records
        assert [(r.spec, r.changes) for r in again] == [(r.spec, r.changes) for r in records], name


def test_the_tour_survives_being_saved(tmp_path):
    Draft(tour()).save(tmp_path / "tour.toml")
    again = read_lesson(tmp_path / "tour.toml")
    for scene, twin in zip(tour().scenes, again.scenes, strict=True):
        assert twin == scene.model_copy(update={"about": ""})


def test_changes_can_be_made_from_the_start(tmp_path):
    run = run_to(Run(make_spec("grid", "q-learning", 0, {"world.map": MAP})), Budget(3))
    run.change("world", {"slip": 0.3})
    scene = Scene(**from_the_start(reopened([run.record], tmp_path)))
    (record,) = scene.opening().records
    assert (record.spec, record.changes) == (run.record.current, [])


@given(st.text("aγ🙂 \n\t\x00\x7f\"'\\[]#=", max_size=30))
def test_any_words_survive(words):
    draft = small()
    draft.set_field(0, "explain", words + "\n[scenes]\n'''\"\"\"\\")
    assert draft.lesson().scenes[0].explain == draft.scenes[0]["explain"]


def test_a_run_with_a_students_code_is_refused():
    spec = make_spec("landscape", "ga").model_copy(update={"plugins": {"mine": "0"}})
    with pytest.raises(InputError, match="holds no code"):
        capture([Record(spec)])


def test_a_mistake_is_kept_in_the_draft_but_never_saved(tmp_path):
    draft = small()
    draft.set_field(1, "question", "Why? " * 100)
    draft.keep()
    with pytest.raises(InputError, match="Scene 2: question"):
        draft.save(tmp_path / "mine.toml")
    assert not (tmp_path / "mine.toml").exists()
    assert Draft.resume().scenes == draft.scenes


def test_saving_leaves_no_draft_and_setting_aside_leaves_one(tmp_path):
    draft = small()
    draft.keep()
    draft.save(tmp_path / "mine.toml")
    assert Draft.resume().scenes == []
    draft.rename("Changed")
    assert draft.set_aside()
    assert Draft.resume().scenes == []
    assert [Draft.recover(path).title for path in kept_drafts()] == ["Changed"]


def test_two_windows_do_not_overwrite_each_others_draft():
    small().keep()
    for title, draft in (("Left", Draft.resume()), ("Right", Draft.resume())):
        draft.rename(title)
        draft.keep()
    assert {Draft.recover(path).title for path in kept_drafts("open")} == {"Left", "Right"}


def test_undo_brings_a_scene_back_and_keeps_later_words():
    draft = small()
    draft.put(0, None)
    draft.set_field(0, "takeaway", "Later.")
    draft.undo()
    assert [(s["title"], s.get("takeaway")) for s in draft.scenes] == [
        ("One", None),
        ("Two", "Later."),
    ]


def test_scenes_with_one_title_get_different_names():
    draft = small()
    draft.add("One", draft.scenes[0] | {"name": "one-2"})
    draft.add("One", capture(fresh([make_spec("landscape", "es")]).records))
    assert [scene.name for scene in draft.lesson().scenes] == ["one", "two", "one-2", "one-3"]


def test_the_manuals_example_runs_and_its_claims_hold(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "lessons.md").read_text(encoding="utf-8")
    (tmp_path / "week-3.toml").write_text(
        re.findall(r"```toml week-3.toml\n(.*?)```", manual, re.S)[0], "utf-8"
    )
    scenes = read_lesson(tmp_path / "week-3.toml").scenes
    assert len(scenes) == 2
    for scene in scenes:
        assert conditions.holds(scene.check, conditions.facts(run_to_budget(scene.opening())))
    assert set(Scene.model_fields) - {"about"} <= set(re.findall(r"`(\w+)`", manual))


def test_the_teachers_guide_lists_the_tour_in_order_and_every_challenge():
    guide = (Path(__file__).parents[3] / "docs" / "teaching.md").read_text(encoding="utf-8")
    rows = "".join(re.findall(r"^\| \d+–\d+ \|(.*?)\|", guide, re.M))
    assert re.findall(r"`(.+?)`", rows) == [scene.name for scene in tour().scenes]
    assert [c.title for c in challenges().values() if c.title not in guide] == []
