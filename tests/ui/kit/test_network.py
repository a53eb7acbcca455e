"""The picture of a network."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from algorithms.api.diagram import Diagram
from algorithms.networks.controllers import Brain
from ui.kit.network import paint_network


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
