"""The XOR lab in the real window."""

import numpy as np
import pytest

from ui.labs.xor.stage import boundary


def test_the_boundary_lies_where_the_answer_is_a_half():
    x, y = np.meshgrid(np.linspace(0, 1, 9), np.linspace(0, 1, 9))
    points = boundary(0.9 * x + 0.3 * y)
    assert len(points) >= 16 and points @ [0.9, 0.3] == pytest.approx(0.5)


def test_xor_shows_its_success_and_its_species(lab):
    lab.open("xor", "neat", evaluations=9000)
    assert dict(lab.stage.headline())["Cases right"] == "4 of 4"
    assert lab.view("species").caption().startswith(f"{lab.handle.latest.row['species']:.0f} alive")
