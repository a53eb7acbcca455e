"""The broken-leg lab in the real window, worked with the mouse and the keys."""

import pytest
from PySide6.QtCore import QRectF

from sim.records.broken_leg import read_repertoire
from ui.labs.broken_leg import tools
from ui.labs.broken_leg.status import status_line
from ui.labs.walker.body import ShownWalker

SMALL_MAP = {"algorithm.population": 20}


def test_clicking_a_leg_damages_it_and_the_search_begins(lab):
    stage = lab.open("broken-leg", "trial-and-error").stage
    lab.handle.play(False)
    assert status_line(lab.handle)[0] == "Click a leg to damage it"
    camera = stage.arrange(QRectF(stage.rect()))[0]
    knee = camera.point(*ShownWalker(stage.replay.walk, lab.handle.time).legs[5, 1])
    lab.click(stage, knee.x(), knee.y())
    weaken, lock, _ = stage.menu.actions()
    assert weaken.text() == "Weaken the front right leg"
    lab.click(stage.menu, *stage.menu.actionGeometry(lock).center().toTuple())
    lab.until(lambda: stage.replay.walk.build.damage[5] == "locked")
    assert lab.handle.playing and stage.shown.insight.tried.tolist() == [0]

    lab.window.activateWindow()
    lab.until(lab.window.isActiveWindow)
    lab.press("2")
    lab.until(lambda: stage.replay.walk.build.damage[5] == "shortened")
    lab.handle.view_wanted.emit("tools")
    lab.click(lab.named("Mend every leg"))
    lab.until(lambda: set(stage.replay.walk.build.damage) == {"intact"})


def test_clicking_the_map_tries_that_gait(lab):
    stage = lab.open("broken-leg", "trial-and-error").stage
    stage.grab()
    at = stage.gait_map.centre(400)
    gait = stage.gait_map.gait_at(at)
    lab.click(stage, at.x(), at.y())
    lab.until(lambda: lab.handle.label)
    assert stage.replay.walk.ground_shares == pytest.approx(stage.gait_map.behaviour[gait], abs=0.1)


def test_a_map_grown_in_the_window_can_be_saved_and_used(lab, tmp_path, monkeypatch):
    lab.open("broken-leg", "map-elites", SMALL_MAP, evaluations=40)
    best = lab.handle.latest.best_so_far
    monkeypatch.setattr(tools, "ask_where", lambda *_: tmp_path / "mine.csv")
    lab.handle.view_wanted.emit("tools")
    lab.click(lab.named("Save it as a file…"))
    saved = read_repertoire((tmp_path / "mine.csv").read_text())
    lab.click(lab.named("Use this repertoire"))
    lab.until(lambda: lab.handle.record.spec.algorithm == "trial-and-error")
    lab.settle().handle.step()
    lab.until(lambda: lab.handle.replay)
    assert lab.stage.replay.baselines.intact == best
    assert len(lab.stage.gait_map.after) == len(saved.fitness)
    lab.handle.view_wanted.emit("tools")
    lab.click(lab.named("Grow your own"))
    lab.until(lambda: lab.handle.record.spec.algorithm == "map-elites")
