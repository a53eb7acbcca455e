"""A lesson by clicker."""

import pytest
from PySide6.QtWidgets import QApplication

from app.lessons.scenes import read_lesson, tour
from ui.lessons.player import Beat

LESSON = """
title = "Mine"

[[scenes]]
title = "<b>One</b>"
world = "landscape"
algorithm = "ga"
evaluations = 200
rate = 0.01
set = { "algorithm.population" = 10 }
question = "Will it climb?"
takeaway = "It climbs."
controls = ["algorithm.sigma"]
check = "history.best[-1] > history.best[0]"

[[scenes]]
title = "Two"
world = "landscape"
algorithm = "ga"
rival = "random"
evaluations = 100
set = { "algorithm.population" = 10 }
takeaway = "Nothing happens."
check = "rival.evaluations == 0"
odds = { held = 3, of = 10 }
"""


@pytest.fixture
def player(lab, tmp_path):
    (tmp_path / "mine.toml").write_text(LESSON)
    lab.window.lessons.player.start(read_lesson(tmp_path / "mine.toml"))
    lab.settle()
    return lab.window.lessons.player


def test_page_down_goes_through_start_reveal_and_next_scene(lab, player):
    assert (player.header.title.text(), player.header.words) == ("<b>One</b>", "Will it climb?")
    assert not lab.handle.playing
    assert not lab.page.panel.isVisible()
    lab.press("PgDown")
    assert lab.handle.playing
    lab.press("PgDown")
    lab.until(lambda: player.check_passed is not None)
    assert (player.header.words, lab.handle.latest.evaluations) == ("It climbs.", 200)
    lab.press("PgUp")
    assert player.header.words == "Will it climb?"
    lab.press("PgDown")
    lab.until(lambda: player.prepared)
    lab.press("PgDown")
    assert (player.place, player.beat) == (1, Beat.QUESTION)
    assert all(session.replay for session in lab.workspace.sessions)
    lab.press("PgUp")
    assert player.place == 0


def test_a_takeaway_that_this_run_contradicts_says_so(lab, player):
    player.start(player.lesson, 1)
    for _ in range(2):
        lab.press("PgDown")
    lab.until(lambda: player.check_passed is not None)
    assert "held for 3 of 10 seeds" in player.header.words
    assert "turned out otherwise" in player.header.words


def test_the_search_stops_at_the_result_but_not_in_the_full_lab(lab, player):
    (field,) = player.controls.fields.values()
    field.slider.setValue(field.slider.value() + 3)
    lab.press("End")
    assert lab.settle().handle.latest.evaluations == 200
    assert lab.handle.record.current.settings["algorithm"]["sigma"] == field.value
    record = lab.handle.record
    lab.press("F")
    assert lab.page.panel.isVisible()
    lab.workspace.set_pace("flat")
    lab.press("Space")
    lab.until(lambda: lab.handle.latest.evaluations > 200)
    lab.press("F")
    assert player.header.isVisible()
    assert lab.handle.record is record


def test_the_blank_key_holds_the_run(lab, player):
    lab.press("PgDown")
    lab.press(".")
    assert lab.window.grab().toImage().pixelColor(300, 300).name() == "#000000"
    assert not lab.handle.playing
    lab.press("B")
    assert lab.handle.playing
    assert player.blank.isHidden()


def test_only_the_first_launch_offers_the_tour(lab):
    lab.window.begin(None)
    assert lab.handle.playing
    lab.click(lab.window.notice.accept)
    assert lab.window.lessons.player.header.title.text() == tour().scenes[0].title
    lab.window.go("walker")
    assert not lab.window.lessons.player.header.isVisible()
    lab.window.begin(None)
    assert not lab.window.notice.isVisible()


def test_the_clicker_works_from_a_number_box(lab, player):
    next(iter(player.controls.fields.values())).control.setFocus()
    lab.press("PgDown")
    assert player.beat is Beat.RUNNING


def test_restarting_a_scene_undoes_what_its_script_changed(lab, player):
    player.start(tour(), tour().place("shifting-data"))
    start = lab.handle.record.spec
    lab.press("End")
    assert lab.settle().handle.record.current != start
    lab.press("R")
    assert lab.handle.record.spec == start


def test_every_scene_leaves_its_stage_room_on_the_smallest_projector(lab):
    lab.window.appearance.presenting = True
    lab.window.resize(1024, 768)
    for place, scene in enumerate(tour().scenes):
        lab.window.lessons.player.start(tour(), place)
        lab.qtbot.wait(1)
        assert min(lab.stage.size().toTuple()) > 250, scene.name


def test_the_heading_says_when_the_result_is_still_on_its_way(lab, player):
    lab.press("End")
    assert player.header.place.text() == "Skipping ahead…  1 / 2"
    lab.settle()
    assert player.header.place.text() == "1 / 2"


def test_the_contents_open_at_the_scene_that_is_showing(lab, player):
    player.start(tour(), tour().place("es"))
    lab.press("Home")
    lab.until(lambda: (menu := QApplication.activePopupWidget()) and menu.title() == "Evolution")
    assert QApplication.activePopupWidget().activeAction().text().endswith(player.scene.title)
    while menu := QApplication.activePopupWidget():
        menu.close()


def test_on_a_small_projector_the_explanation_takes_the_cards_place(lab, player):
    lab.window.appearance.presenting = True
    lab.window.resize(1024, 768)
    for explaining in (True, False):
        lab.click(lab.named("Explain"))
        lab.settle()
        assert lab.page.panel.isVisible() == explaining
        assert lab.page.chart.isVisible() == player.controls.isVisible() == (not explaining)
        assert player.bar.width() > 950
