"""Marking, and the Challenges page. The costly solutions are among the claims."""

import re

import pytest

from algorithms.api import InputError
from app.lessons.challenges import Submission, challenges, handed_in, mark, pose
from app.lessons.scenes import check_scene
from app.run import Run
from benchmarks.claims.challenges import SOLUTIONS, room_with
from ui.lessons.challenges import ChallengePlayer

SUM = challenges()["update-by-hand"]


def worked_out(question):
    """The answer from the question's words alone, and its target."""
    figures = re.findall(r"-?\d+(?:\.\d+)?", question.replace("−", "-"))
    _, _, reward, old, ahead, alpha, gamma = map(float, figures)
    return old + alpha * (reward + gamma * ahead - old), reward + gamma * ahead


def test_each_is_a_valid_scene_with_a_known_solution():
    for name, challenge in challenges().items():
        check_scene(challenge, name)
    claimed = {*SOLUTIONS, "fool-the-objective", "design-a-walker", SUM.name}
    assert claimed == challenges().keys()


@pytest.mark.parametrize("name", ["safe-route", "giving-up", "size-of-the-cloud"])
def test_the_start_fails_and_the_solution_passes(name):
    assert not mark(challenges()[name], Submission()).passed
    assert mark(challenges()[name], Submission(SOLUTIONS[name])).passed


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("safe-route", {"world.slip": 0.3}, "at most 0.05"),
        ("giving-up", {"world.step_reward": -50}, "no lower than"),
        ("fool-the-objective", {"world.map": "hook"}, "comes with the lab"),
    ],
)
def test_a_short_cut_fails_and_is_told_why(name, settings, words):
    result = mark(challenges()[name], Submission(settings))
    assert not result.passed
    assert words in result.words


def test_a_setting_that_is_not_the_students_is_refused_by_name():
    challenge, cheat = challenges()["safe-route"], {"world.pit_reward": -1000}
    with pytest.raises(InputError, match="not yours"):
        mark(challenge, Submission(cheat))
    with pytest.raises(InputError, match="“Pit reward” is not yours"):
        handed_in(challenge, [challenge.opening(settings=cheat).records[0].spec])


def test_a_maze_that_is_drawn_is_all_that_is_handed_in():
    challenge, drawn = challenges()["fool-the-objective"], room_with((), (50, 50))
    text = {"map": drawn["world.map"]}
    specs = [record.spec.retuned("world", text) for record in challenge.opening().records]
    assert handed_in(challenge, specs) == drawn


@pytest.mark.parametrize("seed", range(6))
def test_a_sum_is_the_runs_next_update_and_can_be_done_from_its_words(seed):
    record, question = pose(SUM, seed)
    answer, target = worked_out(question)
    run = Run(record)
    assert abs(run.loop.algorithm.insight().values - answer).min() > 1e-9
    run.step()
    assert run.loop.last_step.update[2] == pytest.approx(answer, abs=0.01)
    assert mark(SUM, Submission(seed=seed, answer=round(answer, 1))).passed
    assert not mark(SUM, Submission(seed=seed, answer=answer + 0.2)).passed
    assert "That is the target" in mark(SUM, Submission(seed=seed, answer=target)).words


def begin(lab, name):
    lab.open("landscape", "ga")
    player = lab.window.lessons.challenges
    player.start(name)
    lab.until(lambda: not player.busy)
    lab.settle()
    return player


def checked(lab):
    player = lab.window.lessons.challenges
    lab.click(player.bar.check)
    lab.until(lambda: not player.busy)
    return player.result


def test_a_sum_is_passed_by_typing_and_the_pass_is_remembered(lab):
    lab.open("landscape", "ga")
    lab.click(lab.window.sidebar.buttons["challenges"])
    player = lab.window.lessons.challenges
    lab.until(lambda: player.showing)
    lab.settle()
    assert lab.stage.display.secret is None
    assert "as a number" in checked(lab).words
    answer, _ = worked_out(player.header.words)
    player.bar.answer.setFocus()
    lab.qtbot.keyClicks(player.bar.answer, f"{answer:.2f}")
    lab.press("Return")
    lab.until(lambda: player.result and player.result.passed)
    assert player.task.entries[SUM.name].text().startswith("✓")
    assert (
        ChallengePlayer(lab.window.pages, lab.window.notice).challenge.name == list(challenges())[1]
    )


def test_numbers_that_have_been_stepped_past_no_longer_count(lab):
    player = begin(lab, SUM.name)
    player.bar.answer.setText(str(worked_out(player.header.words)[0]))
    for key in "SB":
        lab.press(key)
        lab.settle()
    assert "moved on" in checked(lab).words


def test_settings_are_marked_and_leaving_gives_the_lab_back(lab):
    player = begin(lab, "safe-route")
    assert not lab.page.panel.settings.isVisible()
    lab.click(player.bar.hint)
    assert player.challenge.hint in player.bar.words
    assert not checked(lab).passed
    for field, value in zip(player.task.controls.fields.values(), (1.0, 0.04), strict=True):
        assert field.isVisible()
        field.slider.setValue(field.stops.index(value))
    lab.until(lambda: lab.workspace.specs[0].settings["world"]["slip"] == 0.04)
    lab.until(lambda: lab.handle.record.spec.settings["world"]["slip"] == 0.04)  # from the start
    assert checked(lab).passed
    assert lab.window.sidebar.buttons["challenges"].isChecked()
    lab.workspace.restart({"goal_reward": 5.0})
    assert "not yours" in checked(lab).words
    lab.window.go("grid")
    assert lab.page.panel.settings.isVisible()
    assert not player.header.isVisible()


def test_the_tour_and_a_challenge_make_way_for_each_other(lab):
    tour = lab.window.lessons.player
    challenge = begin(lab, "giving-up")
    lab.window.go("tour")
    assert tour.header.isVisible()
    assert not challenge.bar.isVisible()
    lab.window.go("challenges")
    assert challenge.bar.isVisible()
    assert not tour.header.isVisible()
    lab.open("landscape", "ga")
    assert lab.page.lesson is None


def test_the_walker_on_the_sliders_is_the_one_that_is_marked(lab):
    begin(lab, "design-a-walker")
    assert lab.handle.latest.moment.round == 10
    assert "no design yet" in checked(lab).words
    lab.click(lab.named("Try it"))
    lab.settle()
    fitness = lab.handle.shown.request.scores.fitness[0]
    assert f"fitness is {round(fitness, 2):g} m".replace("-", "−") in checked(lab).words
    lab.press("S")
    lab.press("S")
    lab.until(lambda: lab.handle.latest.moment.round > 10)
    assert "another turn" in checked(lab).words


def test_every_challenge_leaves_its_stage_room_on_the_smallest_projector(lab):
    lab.open("landscape", "ga")
    lab.window.appearance.presenting = True
    lab.window.resize(1024, 768)
    player = lab.window.lessons.challenges
    for name, challenge in challenges().items():
        player.start(name)
        lab.until(lambda: not player.busy)
        lab.click(player.bar.hint)
        lab.qtbot.wait(1)
        assert lab.page.panel.isVisible() == (challenge.kind != "sum"), name
        assert lab.page.stage_area.width() > 550 and lab.stage.height() > 330, name
    lab.press("Esc")
    assert lab.window.appearance.presenting and not lab.page.panel.isVisible()
