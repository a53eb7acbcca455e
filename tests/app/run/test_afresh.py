"""When the code changes, earlier scores stop counting."""

import numpy as np
import pytest

from app.pool import Pool
from app.run import Budget, Run, run_to
from app.spec import make_spec


@pytest.mark.parametrize("algorithm", ["ga", "map-elites"])
def test_evolution_scores_again_as_for_a_changed_world_even_after_a_restore(algorithm):
    spec = make_spec("landscape", algorithm)
    marked, moved = (run_to(Run(spec), Budget(rounds=5)).loop for _ in range(2))
    marked.best_so_far = moved.best_so_far = 1e9
    marked.score_afresh()
    restored = type(marked)(spec, Pool())
    restored.restore(marked.snapshot())
    moved.scored_under = {}
    row = restored.advance()
    np.testing.assert_equal(row, moved.advance())
    assert row["best_so_far"] <= 0


def test_a_learner_starts_a_new_best_so_far_and_is_tested_again():
    loop = run_to(Run(make_spec("grid", "q-learning")), Budget(200)).loop
    loop.best_so_far = loop.greedy_return = 1e9
    loop.score_afresh()
    assert loop.solved_at is None
    row = loop.advance()
    assert row["best_so_far"] == row["return"] and row["greedy_return"] < 1e9
