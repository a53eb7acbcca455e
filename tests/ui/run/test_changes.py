"""Which changes of settings are made mid-run."""

import pytest

from app.spec import make_spec
from ui.run.changes import live_changes


@pytest.mark.parametrize(
    ("asked", "changes"),
    [
        ({"sigma": 0.3}, {"algorithm": {"sigma": 0.3}}),
        ({"sigma": 0.2}, {"algorithm": {"sigma": 0.2}}),
        ({"population": 10}, {}),
        ({"population": 12, "sigma": 0.3}, None),
    ],
)
def test_only_a_real_change_to_a_setting_that_is_not_live_starts_again(asked, changes):
    old = make_spec("landscape", "ga", 0, {"algorithm.population": 10, "algorithm.sigma": 0.2})
    assert live_changes(old, old.changed("algorithm", asked), "algorithm", asked) == changes


def test_choosing_a_built_in_map_starts_again_even_if_it_is_the_same():
    old = make_spec("grid", "q-learning", 0, {"world.map": "cliff"})
    assert live_changes(old, old, "world", {"map": "cliff"}) is None
