"""The XOR and broken-leg labs under a user's hands, and the network's picture."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from scipy.spatial.distance import pdist

from algorithms.api.diagram import Diagram
from algorithms.networks.controllers import Brain
from sim.records.broken_leg import read_repertoire
from ui.kit.network import paint_network
from ui.labs.broken_leg import tools
from ui.labs.broken_leg.atlas import badge_places, cells
from ui.labs.broken_leg.story import narrate
from ui.labs.walker.creature import pose_at
from ui.labs.xor.stage import boundary

SMALL_MAP = {"algorithm.population": 20}


def picture(diagram, moment=0):
    image = QImage(300, 200, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        paint_network(painter, QRectF(20, 20, 260, 160), diagram, moment)
    return np.array(image.constBits()).reshape(200, 300, 4)[..., :3] != 255


@pytest.mark.parametrize("sizes", [(1, 1), (4, 64, 64, 2), (19, 6, 12)])
def test_a_network_stays_in_its_box(qapp, sizes):
    rng = np.random.default_rng(0)
    weights = [rng.normal(size=sizes[i : i + 2]) for i in range(len(sizes) - 1)]
    ink = picture(Diagram.layered(weights, ("an input",) * sizes[0], ("out",) * sizes[-1]))
    assert ink.sum() == ink[16:184, 18:282].sum() > 0


def test_a_network_lights_up_with_its_inputs(qapp):
    diagram = Brain(("a",), (), ("x",)).diagram(np.array([1, 0.5]), np.array([[0.0], [1.0]]))
    assert picture(diagram, 0).sum() < picture(diagram, 0.3).sum() < picture(diagram, 9).sum()


def test_the_boundary_lies_where_the_answer_is_a_half():
    x, y = np.meshgrid(np.linspace(0, 1, 9), np.linspace(0, 1, 9))
    points = boundary(0.9 * x + 0.3 * y)
    assert len(points) >= 16 and points @ [0.9, 0.3] == pytest.approx(0.5)


def test_front_legs_pick_the_big_square_and_left_legs_the_column():
    shares = np.array([[0, 0, 0, 0, 0, 0], [0.2, 0, 0.4, 0, 1, 0], [0, 0.3, 0, 0, 0, 0.5]])
    assert cells(shares, 5).tolist() == [[0, 124], [1 + 10 + 100, 124], [0, 124 - 1 - 50]]


def test_xor_shows_its_success_and_its_species(lab):
    lab.open("xor", "neat", evaluations=9000)
    assert dict(lab.stage.headline())["Cases right"] == "4 of 4"
    assert lab.view("species").caption().startswith(f"{lab.handle.latest.row['species']:.0f} alive")


def test_clicking_a_leg_damages_it_and_the_search_begins(lab):
    stage = lab.open("broken-leg", "trial-and-error").stage
    lab.handle.play(False)
    assert narrate(lab.handle)[0] == "Click a leg to damage it"
    camera = stage.arrange(QRectF(stage.rect()))[0]
    knee = camera.point(*pose_at(stage.replay.walk, lab.handle.time).legs[5, 1])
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
    at = stage.atlas.centre(400)
    gait = stage.atlas.gait_at(at)
    lab.click(stage, at.x(), at.y())
    lab.until(lambda: lab.handle.label)
    assert stage.replay.walk.ground_shares == pytest.approx(stage.atlas.behaviour[gait], abs=0.1)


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
    assert len(lab.stage.atlas.after) == len(saved.fitness)
    lab.handle.view_wanted.emit("tools")
    lab.click(lab.named("Grow your own"))
    lab.until(lambda: lab.handle.record.spec.algorithm == "map-elites")


def test_the_numbers_of_gaits_tried_keep_apart_and_on_the_map():
    square, huddle = QRectF(0, 0, 200, 200), np.random.default_rng(0).uniform(0, 40, (12, 2))
    places = badge_places(huddle, 18, 20, square)
    assert {0, 1, 2} <= places.keys()
    assert pdist(list(places.values())).min() >= 20
    assert all(square.contains(*place) for place in places.values())
