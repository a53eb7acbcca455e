"""Lesson files, and the conditions that their claims are written in."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.api import InputError
from app.lessons import conditions
from app.lessons.scenes import check_scene, read_lesson, tour
from app.opening import run_to_budget
from app.spec import make_spec

KNOWN = {
    "metrics": {"distance": 6.0, "fell": False, "values": [[1.0, None]]},
    "history": {"return": np.array([1.0, 2.0, 6.0])},
    "solved_at": None,
    "settings": {"world": {"map": "open"}},
    "rival": {"metrics": {"distance": 4.0}},
}
CUE = '"algorithm", name = "gamma", value = 0.5'
LESSON = """
title = "Mine"

[[scenes]]
title = "A room of my own"
world = "grid"
algorithm = "q-learning"
evaluations = 20
controls = ["algorithm.gamma"]
check = "settings.algorithm.gamma == 0.5 and evaluations == 20"
set.world.map = '''
S.
.G
'''
changes = [{ round = 10, target = "algorithm", name = "gamma", value = 0.5 }]
"""


@pytest.mark.parametrize(
    ("condition", "true"),
    [
        ("metrics.distance >= 1.5 * rival.metrics.distance and not metrics.fell", True),
        ("metrics.distance > 1.5 * rival.metrics.distance or metrics.fell", False),
        ("mean(history['return'][-2:]) == 4", True),
        ("all(diff(history['return']) > 0)", True),
        ("0 < abs(metrics.values[0][0] - 3) / 2 <= 1", True),
        ("solved_at < 100", False),
        ("settings.world.map == 'open'", True),
    ],
)
def test_conditions_are_worked_out(condition, true):
    assert conditions.holds(condition, KNOWN) is true


@pytest.mark.parametrize(
    "condition",
    [
        "open('x')",
        "metrics.__class__",
        "metrics.keys()",
        "9**9**9",
        "[x for x in history]",
        "'a' * 9",
        "lambda: 1",
        "(",
        "metrics.height",
        "history['return'][7]",
    ],
)
def test_a_condition_can_do_nothing_else(condition):
    with pytest.raises(InputError):
        conditions.holds(condition, KNOWN)


@given(
    st.lists(
        st.sampled_from([*"()[]:-*/<.0 ", "metrics", "max", "not", "'a'", "history"]), max_size=12
    )
)
def test_any_text_is_a_condition_or_is_refused(words):
    try:
        assert conditions.holds("".join(words), KNOWN) in (True, False)
    except InputError as refusal:
        assert "cannot be worked out" in str(refusal)


def test_a_lesson_holds_its_map_and_its_changes(tmp_path):
    (tmp_path / "mine.toml").write_bytes(b"\xef\xbb\xbf" + LESSON.replace("\n", "\r\n").encode())
    (scene,) = read_lesson(tmp_path / "mine.toml").scenes
    facts = conditions.facts(run_to_budget(scene.opening()))
    assert np.shape(facts["metrics"]["values"]) == (2, 2)
    assert conditions.holds(scene.check, facts)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('title = "Mine"', "title = Mine", "line 2"),
        ('title = "Mine"', "", "title"),
        ("evaluations = 20\n", "evaluations = -1\n", "scene 1: evaluations"),
        ("evaluations = 20\n", "evalutions = 20\n", "scene 1: evalutions"),
        ('"algorithm.gamma"]', '"algorithm.gama"]', "scene 1: controls"),
        ('"grid"', '"gird"', "gird"),
        ("S.\n", "S?\n", "world.map"),
        ("S.\n.G\n", "/etc/hostname", "world.map"),
        ("value = 0.5", "value = 7", "algorithm.gamma"),
        ('check = "', "check = \"exec('1') and ", "scene 1: check"),
        ("[[scenes]]", '[[scenes]]\npreset = "nothing"', "scene 1: preset"),
        ("[[scenes]]", "[scenes]", "each under [[scenes]]"),
        ('title = "A room of my own"', "", "scene 1: title"),
        ('"algorithm", name = "gamma"', '"loop", name = "move"', "needs command = true"),
        ("value = 0.5", "command = true", "changes: 'gamma' is not something"),
        (CUE, '"loop", name = "move", value = 4, command = true', "changes: There is no action 4"),
        (CUE, '"world", name = "map", value = "S.G"', "changes: The world cannot change size"),
        ("value = 0.5", "value = 2020-01-02", "scenes.1.changes.1.value is a date"),
        ("value = 0.5", "value = nan", "value is not a number"),
        ("value = 0.5", "value = " + "[" * 20 + "]" * 20, "nested too deeply"),
        pytest.param("value = 0.5", "value = 0x" + "f" * 5000, "number that is too", id="hex"),
        pytest.param("value = 0.5", "value = " + "9" * 500, "is not a number", id="digits"),
        pytest.param("set.world", "set." * 200 + "world", "line 11 has a name that", id="dots"),
        ("evaluations = 20\n", "notes = { scene = 1 }\n", "no note 'scene'"),
        ("evaluations = 20\n", 'notes = { cell = "A1" }\n', "cell must be a whole number"),
        ("evaluations = 20\n", "rate = 1e9\n", "scene 1: rate"),
    ],
)
def test_a_mistake_names_the_file_and_the_field(tmp_path, old, new, words):
    (tmp_path / "mine.toml").write_text(LESSON.replace(old, new))
    with pytest.raises(InputError) as refusal:
        read_lesson(tmp_path / "mine.toml")
    assert "mine.toml" in str(refusal.value)
    assert words in str(refusal.value)


def test_a_change_is_logged_as_its_setting_reads_it(tmp_path):
    (tmp_path / "mine.toml").write_text(LESSON.replace("value = 0.5", 'value = "0.5"'))
    (scene,) = read_lesson(tmp_path / "mine.toml").scenes
    assert scene.opening().records[0].changes[0].value == 0.5


def test_minus_zero_is_zero():
    spec = make_spec("landscape", "ga", 0, {"algorithm.sigma": "-0.0"})
    assert str(spec.settings["algorithm"]["sigma"]) == "0.0"


def test_the_widest_row_of_a_map_is_no_dotted_name(tmp_path):
    row = " ".join(f'"{cell}"' for cell in "S" + "." * 98 + "G")
    (tmp_path / "mine.toml").write_text(LESSON.replace("S.\n.G", row))
    assert read_lesson(tmp_path / "mine.toml").title == "Mine"


def test_every_scene_of_the_tour_is_whole():
    scenes = tour().scenes
    assert len({scene.name for scene in scenes}) == len(scenes)
    for scene in scenes:
        check_scene(scene, scene.name)
        assert all((scene.question, scene.takeaway, scene.check)), scene.name
