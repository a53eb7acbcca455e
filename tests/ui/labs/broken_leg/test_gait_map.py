"""The layout of the map of gaits."""

import numpy as np
from PySide6.QtCore import QRectF
from scipy.spatial.distance import pdist

from ui.labs.broken_leg.gait_map import badge_places, cells


def test_front_legs_pick_the_big_square_and_left_legs_the_column():
    shares = np.array([[0, 0, 0, 0, 0, 0], [0.2, 0, 0.4, 0, 1, 0], [0, 0.3, 0, 0, 0, 0.5]])
    assert cells(shares, 5).tolist() == [[0, 124], [1 + 10 + 100, 124], [0, 124 - 1 - 50]]


def test_the_numbers_of_gaits_tried_keep_apart_and_on_the_map():
    square, huddle = QRectF(0, 0, 200, 200), np.random.default_rng(0).uniform(0, 40, (12, 2))
    places = badge_places(huddle, 18, 20, square)
    assert {0, 1, 2} <= places.keys()
    assert pdist(list(places.values())).min() >= 20
    assert all(square.contains(*place) for place in places.values())
