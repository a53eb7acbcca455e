"""The map of elites, in the real window."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtWidgets import QApplication

from ui.insights.elite_map import best_in_each_cell


def test_pointing_at_a_cell_shows_its_elite_and_clicking_keeps_it(lab):
    view = lab.open("landscape", "map-elites", evaluations=300).view("elite_map")
    view.grab()
    insight, box = view.insight, view.box
    across, up = (insight.cells[3] + 0.5) / insight.bins
    at = QPoint(round(box.left() + across * box.width()), round(box.bottom() - up * box.height()))

    def leave():
        QApplication.sendEvent(view, QEvent(QEvent.Type.Leave))
        return lab.settle().handle.shown.request.genomes

    lab.qtbot.mouseMove(view, at)
    lab.until(lambda: lab.handle.label)
    assert np.array_equal(lab.handle.shown.request.genomes, insight.elite_genomes[[3]])
    assert len(leave()) > 1

    lab.click(view, at.x(), at.y())
    assert np.array_equal(leave(), insight.elite_genomes[[3]])
    lab.press("Esc")
    assert len(lab.settle().handle.shown.request.genomes) > 1
    assert view.chosen is None


def test_with_more_behaviours_a_cell_shows_the_best_behind_it():
    class Insight:
        bins = 2
        cells = np.array([[0, 1, 0], [0, 1, 1], [1, 0, 0]])
        elite_fitness = np.array([7.0, 3, -1])

    assert best_in_each_cell(Insight).tolist() == [[-1, 0], [2, -1]]
