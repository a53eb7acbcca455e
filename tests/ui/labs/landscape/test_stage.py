"""The landscape's stage and the optimisers' views, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtWidgets import QApplication

from ui.insights.elite_map import best_in_each_cell


def picture(widget):
    return widget.grab().toImage()


def step(lab):
    """Press Step, and let the stage play as far as it will."""
    lab.press("S")
    lab.settle()
    lab.handle.tick(60)
    return lab.handle.shown.moment.round, lab.stage.scene().phase


@pytest.mark.parametrize(
    ("algorithm", "dimensions", "phases"),
    [
        ("ga", 2, ["select", "recombine", "mutate", "score"]),
        ("ga", 30, ["select", "recombine", "mutate", "score"]),
        ("novelty", 2, ["select", "mutate", "score"]),
        ("es", 100, ["sample", "score", "select", "recombine"]),
        ("cma-es", 2, ["sample", "score", "select", "recombine", "adapt"]),
    ],
)
def test_step_shows_each_phase_and_then_the_next_generation(lab, algorithm, dimensions, phases):
    lab.open("landscape", algorithm, {"world.dimensions": dimensions})
    for phase in phases:
        before = picture(lab.stage)
        assert step(lab) == (2, phase)
        assert lab.stage.scene().done == pytest.approx(1)
        assert picture(lab.stage) != before
    assert step(lab) == (3, phases[0])


def test_pointing_at_a_cell_shows_its_elite_and_clicking_keeps_it(lab):
    view = lab.open("landscape", "map-elites", evaluations=300).view("elite_map")
    picture(view)
    seen, box = view.seen, view.box
    across, up = (seen.cells[3] + 0.5) / seen.bins
    at = QPoint(round(box.left() + across * box.width()), round(box.bottom() - up * box.height()))

    def leave():
        QApplication.sendEvent(view, QEvent(QEvent.Type.Leave))
        return lab.settle().handle.shown.request.genomes

    lab.qtbot.mouseMove(view, at)
    lab.until(lambda: lab.handle.label)
    assert np.array_equal(lab.handle.shown.request.genomes, seen.elite_genomes[[3]])
    assert len(leave()) > 1

    lab.click(view, at.x(), at.y())
    assert np.array_equal(leave(), seen.elite_genomes[[3]])
    lab.press("Esc")
    assert len(lab.settle().handle.shown.request.genomes) > 1
    assert view.chosen is None


def test_with_more_behaviours_a_cell_shows_the_best_behind_it():
    class Seen:
        bins = 2
        cells = np.array([[0, 1, 0], [0, 1, 1], [1, 0, 0]])
        elite_fitness = np.array([7.0, 3, -1])

    assert best_in_each_cell(Seen).tolist() == [[-1, 0], [2, -1]]


def test_pointing_at_one_of_many_genes_picks_it_out(lab):
    view = lab.open("landscape", "ga", {"world.dimensions": 100}).view("gene_pool")
    before = picture(view)
    lab.qtbot.mouseMove(view, view.rect().center())
    lab.until(lambda: view.pointer is not None)
    assert picture(view) != before


def test_the_super_individual_opens_on_its_odds_and_the_diversity_curve(lab):
    lab.preset("super-individual")
    assert lab.page.insight.chosen == (0, "selection")
    assert lab.handle.record.current.tuning().charts[0].lines == {"diversity": "diversity"}
    odds = lab.handle.latest.insight.odds
    assert odds["roulette"].max() > 0.5 > odds["tournament"].max()


def test_the_headline_tells_this_generations_best_from_the_best_so_far(lab):
    careless = {"algorithm.elites": 0, "algorithm.mutation_chance": 1, "algorithm.sigma": 1}
    lab.open("landscape", "ga", careless, evaluations=1000)
    shown = {label: float(value.replace("−", "-")) for label, value in lab.stage.headline()}
    bests = lab.handle.record.history.column("best")
    assert shown["Best now"] == pytest.approx(bests[-1], rel=0.01)
    assert shown["Best so far"] == pytest.approx(bests.max(), rel=0.01)
    assert shown["Best now"] < shown["Best so far"]


def test_a_run_that_shows_every_phase_opens_on_its_whole_first_generation(lab):
    lab.open("landscape", "ga")
    lab.handle.set_pace("full")
    lab.handle.play(False)
    lab.handle.time = 0.0
    assert lab.handle.shown.moment.round == 1
    assert lab.stage.scene().scored
