"""The walker in the user's hands, through real clicks and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from algorithms.api.populations import Origin
from app import catalog
from ui.kit import paint
from ui.labs.walker.crowd import DEPTHS
from ui.labs.walker.profile import followed
from ui.labs.walker.tools import WalkerTools
from ui.labs.walker.wording import metres, sum_in_words

SMALL = {"algorithm.population": 6, "world.seconds": 3}
FOUR = SMALL | {"world.controller": "four-gene"}


def tool(lab, name):
    lab.handle.view_wanted.emit("tools")
    lab.click(lab.named(name))
    return lab.window.findChild(WalkerTools).pages[name]


def test_clicking_a_walker_shows_its_terms_its_fall_and_its_parents(lab):
    lab.open("walker", "ga", SMALL, evaluations=12)
    handle, stage = lab.handle, lab.stage
    handle.time = handle.replay.duration
    request, family, crowd = handle.shown.request, handle.shown.insight, stage.crowd
    camera = stage.camera(QRectF(stage.rect()))
    for row in np.flatnonzero(family.lineage.origin == Origin.CHILD).tolist():
        at = camera.point(
            *crowd.places(handle.time)[row].tolist(), float(DEPTHS[crowd.strips[row]])
        )
        if row != request.champion and stage.walker_at(at) == row:
            break
    lab.click(stage, at.x(), at.y())

    inspector = lab.window.findChild(WalkerTools).inspector
    assert inspector.isVisible() and followed(handle).row == row
    assert inspector.name.text() == f"Walker {row + 1} of generation 2"
    assert inspector.fate.text().startswith(
        "Fell" if request.scores.details["fell"][row] else "Still"
    )
    assert f"{np.count_nonzero(family.mutations[row])} of its 26 genes" in inspector.descent.text()
    parents = family.lineage.parent_genomes[family.lineage.parents[row]]
    assert np.array_equal(inspector.subject.parents, parents)
    assert sum_in_words(inspector.subject.entrant, "m").startswith(
        f"Fitness {metres(request.scores.fitness[row])} = distance"
    )

    lab.click(stage, 5, 5)
    assert followed(handle).row == request.champion


def test_keys_step_through_the_ranking(lab):
    lab.open("walker", "es", SMALL)
    ranked = np.argsort(-lab.handle.shown.request.scores.fitness)
    for key, place in ("J", 1), ("J", 2), ("K", 1):
        lab.press(key)
        assert followed(lab.handle).row == ranked[place]


def test_a_design_is_tried_as_it_is_typed_and_then_joins_the_population(lab):
    lab.open("walker", "ga", FOUR)
    designer = tool(lab, "Design")
    lab.settle()
    box = lab.named("Leg length")
    box.setFocus()
    box.selectAll()
    lab.qtbot.keyClicks(box, "0.9")
    lab.press("Return")
    lab.settle()
    design, tried = [1, 0.5, 0.5, 0.5], lab.handle.replay.entrants[0].fitness
    assert lab.handle.label == "Your design" and lab.handle.shown.request.genomes.tolist() == [
        design
    ]
    assert metres(tried) in designer.result.text() and lab.handle.record.changes == []

    lab.click(lab.named("Add to the population"))
    lab.settle().handle.step()
    request = lab.settle().handle.shown.request
    assert request.scores.fitness[request.genomes.tolist().index(design)] == tried


def test_a_design_is_still_on_the_sliders_after_another_lab(lab):
    lab.open("walker", "ga", FOUR)
    tool(lab, "Design")
    box = lab.settle().named("Leg length")
    box.selectAll()
    lab.qtbot.keyClicks(box, "0.9\r")
    lab.open("xor", "ga")
    lab.open("walker", "es", FOUR)
    assert tool(lab, "Design").genome.tolist() == [1, 0.5, 0.5, 0.5]


def test_redesign_starts_from_exactly_the_inspected_walker(lab):
    lab.open("walker", "ga", SMALL)
    request = lab.handle.shown.request
    tool(lab, "Inspect")
    lab.click(lab.named("Redesign"))
    lab.settle()
    assert lab.handle.replay.entrants[0].fitness == request.scores.fitness[request.champion]
    assert "level with" in lab.named("Result of the design").text()


def test_the_champion_is_tried_on_ground_that_the_run_never_used(lab):
    lab.open("walker", "ga", FOUR | {"world.terrain_seed": 1})
    request, page = lab.handle.shown.request, tool(lab, "Test")
    lab.click(lab.named("Try unseen ground"))
    lab.until(lambda: "10 unseen grounds" in page.result.text())
    assert lab.settle().handle.replay.ground.seed == 2
    assert (
        lab.handle.shown.request.genomes[0].tolist() == request.genomes[request.champion].tolist()
    )
    assert lab.handle.record.current.settings["world"]["terrain_seed"] == 1


def test_a_large_generation_is_shown_as_a_sample(lab):
    crowd = {"algorithm.population": 300, "world.seconds": 2, "world.legs": 2}
    lab.open("walker", "ga", crowd)
    lab.handle.time = 2
    fallen = lab.handle.shown.request.scores.details["fell"].sum()
    assert lab.stage.headline()[2] == ("Fell", f"{fallen} of 256")
    assert lab.stage.sample() == "A sample: 256 of 300"


def test_a_learner_is_shown_beside_its_greedy_policy(lab):
    lab.open("walker", "q-learning", {"world.seconds": 2}, evaluations=2)
    assert followed(lab.handle).name == "Greedy"
    lab.press("J")
    assert lab.view("gait").caption().startswith("Exploring")


def test_the_network_lights_up_in_time_with_the_walk(lab):
    view = lab.preset("walker-biped").view("walker_network")
    pictures = []
    for lab.handle.time in 0.0, 0.3:
        pictures.append(view.grab().toImage())
    assert pictures[0] != pictures[1]


@pytest.fixture
def forgetting_plugins():
    yield
    catalog.set_plugins([])


def test_an_own_fitness_is_shown_without_metres(forgetting_plugins, lab, tmp_path, monkeypatch):
    path, painted, paint_text = tmp_path / "tiny.py", [], paint.text
    path.write_text('WORLD = "walker"\ndef fitness(trial, settings):\n    return 0.0357\n')
    lab.window.plugins.load(path)
    lab.until(lambda: lab.window.plugins.reader is None)
    lab.open("tiny", "ga", SMALL, evaluations=12)
    tool(lab, "Inspect")
    children = np.flatnonzero(lab.handle.shown.insight.lineage.origin == Origin.CHILD)
    lab.stage.pick(int(children[0]))

    def noting(painter, x, y, words, *rest, **options):
        painted.append(words)
        return paint_text(painter, x, y, words, *rest, **options)

    monkeypatch.setattr(paint, "text", noting)
    inspector = lab.window.findChild(WalkerTools).inspector
    lab.stage.grab(), inspector.grab()
    assert ("Best fitness", "0.0357") in lab.stage.headline()
    assert "Fitness 0.0357, by your function" in painted and painted.count("0.0357") >= 3
    assert "fitness 0.0357 and 0.0357." in inspector.descent.text()
    designer = tool(lab, "Design")
    lab.click(lab.named("Try it"))
    lab.settle()
    assert "Fitness 0.0357: level with the run's best of 0.0357." in designer.result.text()
