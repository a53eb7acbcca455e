"""The rank test, its correction and the intervals, against values worked by hand."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.experiments.statistics import holm, rank_test, seeds_needed, wilson, win_share

few = st.lists(st.integers(0, 4), min_size=2, max_size=5).map(np.array)


@pytest.mark.parametrize(
    ("first", "second", "p"),
    [
        ([1, 2, 3], [4, 5, 6], 2 / 20),
        ([1, 2, 3, 5], [4, 6, 7, 8], 4 / 70),
        ([1, 1, 1], [0, 0, 0], 2 / 20),  # the normal approximation would say 0.047
        ([7, 7], [7, 7], 1),
        ([-np.inf, -np.inf, 1], [2, 3, 4], 2 / 20),
    ],
)
def test_rank_test_by_hand(first, second, p):
    assert rank_test(np.array(first, float), np.array(second, float)) == pytest.approx(p)


@given(few, few)
def test_with_few_runs_it_equals_counting_every_shuffle(first, second):
    size = min(len(first), len(second))
    first, second = first[:size], second[:size]
    both = np.concatenate([first, second])
    shares = [
        win_share(both[list(chosen)], np.delete(both, chosen))
        for chosen in itertools.combinations(range(2 * size), size)
    ]
    extreme = np.abs(np.array(shares) - 0.5) >= abs(win_share(first, second) - 0.5) - 1e-12
    assert rank_test(first, second) == pytest.approx(extreme.mean())


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03], pairs=3) == pytest.approx([0.06, 0.03, 0.06])
    assert holm([0.01, 0.5], pairs=10) == pytest.approx([0.1, 1])


def test_the_fewest_useful_seeds():
    assert [seeds_needed(pairs) for pairs in (1, 3, 15)] == [4, 5, 6]


def test_wilson_by_hand():
    assert wilson(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 3.8415 / 13.8415), abs=1e-4)


def test_a_tie_is_half_a_win():
    assert win_share(np.array([1.0, 3.0]), np.array([1.0, 2.0])) == 2.5 / 4
