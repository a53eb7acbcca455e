"""The XOR world scores networks whose answers are known."""

import numpy as np

from sim.xor import Logic, LogicSettings

XOR = Logic(LogicSettings())


def test_answering_a_half_scores_three_and_gets_nothing_right():
    scores = XOR.evaluate(np.full((1, XOR.space.genes), 0.5))
    assert (scores.fitness[0], scores.details["right"][0]) == (3, 0)


def test_or_but_not_and_is_xor():
    links = [
        [1, 0, 3, 4, 1],
        [2, 1, 3, 4, 1],
        [3, 2, 3, -7, 1],
        [4, 0, 4, 6, 1],
        [5, 1, 4, 6, 1],
        [6, 2, 4, -9, 1],
        [7, 4, 3, -5, 1],
    ]
    details = Logic(LogicSettings(), graphs=True).evaluate(np.array([links], float)).details
    assert [details[name][0] for name in ("solved", "hidden_nodes", "links")] == [True, 1, 7]
