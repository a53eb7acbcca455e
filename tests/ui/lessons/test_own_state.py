"""Labs, scenes and challenges each keep their own state."""

import pytest
from PySide6.QtCore import Qt

from app.lessons.answers import Answer, Answers
from app.lessons.challenges import Submission, challenges
from app.lessons.scenes import tour
from ui.kit.preferences import preferences, remembered
from ui.lessons.player import Beat
from ui.shell.window import Window


@pytest.fixture
def next_launch(lab, channels):
    """Closes the window, and has the driver work a new one."""
    made = []

    def launch():
        assert lab.window.close()
        made.append(window := Window(channels))
        window.resize(1280, 800)
        window.show()
        lab.__init__(window, lab.qtbot)
        window.go("landscape")
        window.go("challenges")
        lab.until(lambda: not window.lessons.challenges.busy)
        return window.lessons.challenges

    yield launch
    for window in made:
        window.close()
        window.deleteLater()


def begin(lab, name):
    lab.window.lessons.challenges.start(name)
    lab.until(lambda: not lab.window.lessons.challenges.busy)
    return lab.window.lessons.challenges


def passes(lab):
    lab.click(lab.window.lessons.challenges.bar.check)
    lab.until(lambda: not lab.window.lessons.challenges.busy)
    return lab.window.lessons.challenges.result.passed


@pytest.mark.parametrize("page", ["challenge", "scene"])
def test_a_labs_race_is_there_after_a_challenge_or_scene_in_its_world(lab, page):
    lab.open("grid", "value-iteration", {"world.map": "cliff"}).workspace.race("policy-iteration")
    records = lab.workspace.records
    if page == "challenge":
        begin(lab, "safe-route")
    else:
        lab.window.lessons.player.start(tour(), tour().place("bellman"))
    lab.click(lab.window.sidebar.buttons["grid"])
    assert list(map(id, lab.workspace.records)) == list(map(id, records))
    assert lab.page.lesson is None


def test_a_scene_is_as_it_was_left_after_a_visit_to_its_lab(lab):
    player = lab.window.lessons.player
    player.start(tour(), tour().place("bellman"))
    lab.workspace.set(0, "algorithm", {"gamma": 0.5})
    player.reveal()
    record = lab.settle().handle.record
    lab.window.go("grid")
    assert lab.handle.record is not record
    lab.window.go("tour")
    assert lab.handle.record is record and player.beat is Beat.TAKEAWAY
    assert lab.settle().handle.latest.spec.settings["algorithm"]["gamma"] == 0.5


def test_a_drawing_outlasts_leaving_and_quitting_but_not_starting_again(lab, next_launch):
    def maps():
        return {spec.settings["world"]["map"] for spec in lab.workspace.specs}

    begin(lab, "fool-the-objective").workspace.play(False)
    lab.settle().click(lab.named("Draw"))
    start, end = (lab.stage.plan().point(point).toPoint() for point in ((60, 60), (60, 100)))
    lab.qtbot.mousePress(lab.stage, Qt.MouseButton.LeftButton, pos=start)
    lab.qtbot.mouseMove(lab.stage, end)
    lab.qtbot.mouseRelease(lab.stage, Qt.MouseButton.LeftButton, pos=end)
    drawn = maps()
    assert drawn != {"open"}
    lab.window.go("maze")
    assert maps() == {"hook"}
    lab.window.go("challenges")
    assert maps() == drawn
    player = next_launch()
    assert maps() == drawn
    lab.click(player.bar.again)
    assert maps() == {"open"}


def test_a_pass_remembers_its_answer(lab, next_launch):
    begin(lab, "giving-up")
    lab.workspace.restart({"step_reward": -1.9})
    assert passes(lab)
    next_launch()
    player = begin(lab, "giving-up")
    assert lab.workspace.specs[0].settings["world"]["step_reward"] == -1.9
    assert player.bar.words.startswith("**Passed.**")
    lab.click(player.bar.again)
    assert lab.workspace.specs[0].settings["world"]["step_reward"] != -1.9
    lab.click(lab.named("My answer"))
    assert lab.workspace.specs[0].settings["world"]["step_reward"] == -1.9


@pytest.mark.parametrize("lost", ["preferences", "file"])
def test_either_record_of_a_pass_gives_its_tick(lab, lost):
    if lost == "file":
        preferences().setValue("challenges", ["giving-up"])
    else:
        passed = Answer(attempt=Submission({"world.step_reward": -1.9}))
        Answers().put(challenges()["giving-up"], "pass", passed)
    sheet = begin(lab, "safe-route").task
    assert sheet.progress.text() == "1 OF 10 PASSED" and "✓" in sheet.entries["giving-up"].text()


def test_a_refused_number_is_shown_whole_and_nothing_is_marked(lab):
    player = begin(lab, "giving-up")
    (field,) = player.task.controls.fields.values()
    field.control.selectAll()
    lab.qtbot.keyClicks(field.control, "-1,9,")
    lab.settle().click(player.bar.check)
    assert not player.busy and player.bar.words.startswith("**Not checked.**")
    lab.settle()
    error = field.error
    assert error.visibleRegion().boundingRect().height() >= error.heightForWidth(error.width())
    field.control.selectAll()
    lab.qtbot.keyClicks(field.control, "-1.9\r")
    lab.until(lambda: lab.handle.record.spec.settings["world"]["step_reward"] == -1.9)
    assert passes(lab)


def test_a_sum_keeps_its_numbers_until_the_run_has_moved_on(lab):
    player = begin(lab, "update-by-hand")
    seed = lab.handle.record.spec.seed
    lab.qtbot.keyClicks(player.bar.answer, "1,5")
    assert not passes(lab) and "comma" in player.result.words
    player.bar.answer.setText("1.5")
    lab.window.go("grid")
    begin(lab, "update-by-hand")
    assert (lab.handle.record.spec.seed, player.bar.answer.text()) == (seed, "1.5")
    lab.settle().workspace.step()
    lab.settle().window.go("grid")
    assert Answers().get(player.challenge, "work").attempt is None


def test_a_design_is_put_back_on_the_stage(lab):
    genome = (0.25, 0.5, 0.75, 0.125)
    Answers().put(
        challenges()["design-a-walker"], "work", Answer(attempt=Submission(genome=genome))
    )
    begin(lab, "design-a-walker")
    lab.until(lambda: lab.handle.label == "Your design")
    assert tuple(lab.settle().handle.shown.request.genomes[0]) == genome


def test_another_windows_progress_is_added_to_and_not_overwritten(lab, home):
    challenge, theirs = challenges()["safe-route"], Submission({"world.slip": 0.04})
    begin(lab, "safe-route")
    Answers().put(challenge, "work", Answer(attempt=theirs))
    (home / "preferences.ini").write_text("[General]\nchallenges=read-the-neuron\ntheme=dark\n")
    begin(lab, "giving-up").workspace.restart({"step_reward": -1.9})
    assert passes(lab) and lab.window.close()
    assert remembered("challenges") == ["read-the-neuron", "giving-up"]
    assert remembered("theme") == ["dark"]
    assert Answers().get(challenge, "work").attempt == theirs


def test_a_damaged_answer_is_passed_over(home):
    (home / "challenges").mkdir()
    for text in ("{", '{"attempt": [{"world.slip": 7}, 0, null, []]}'):
        (home / "challenges" / "safe-route.work.json").write_text(text)
        assert Answers().get(challenges()["safe-route"], "work").attempt is None
