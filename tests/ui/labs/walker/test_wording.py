"""The words for a walker's fitness."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.records.walker import Entrant
from ui.labs.walker.wording import sum_in_words, with_arrow


@given(st.floats(-5, 40), st.floats(-9, 0), st.floats(-9, 9))
def test_the_sum_as_shown_gives_the_total_as_shown(distance, tilting, other):
    entrant = Entrant(None, {"Distance": distance, "Tilting": tilting, "Other": other})
    words = re.sub(r"[A-Za-z ]", "", sum_in_words(entrant, "m")).replace("−", "-")
    total, *terms = map(float, re.findall(r"[-+]?[\d.]+", words))
    assert sum(terms) == pytest.approx(total, abs=1e-9)
    assert terms == pytest.approx([distance, tilting, other], abs=0.2)


def test_a_label_points_to_a_walker_that_is_off_the_stage():
    labels = [with_arrow("2.0 m", x, right=100) for x in (-1, 50, 101)]
    assert labels == ["← 2.0 m", "2.0 m", "2.0 m →"]
