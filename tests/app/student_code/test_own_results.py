"""Students' code gets honest results too."""

import numpy as np
import pytest

from app.run import Budget, Run, run_to
from app.spec import make_spec

SCORE = "    return trial.distance - settings.height_cost * height - (10 if trial.fell else 0)"
LANDSCAPE = 'WORLD = "walker"', 'WORLD = "landscape"'


def run(world, algorithm, evaluations, settings=None):
    return run_to(Run(make_spec(world, algorithm, 0, settings)), Budget(evaluations))


def test_the_qd_score_of_an_own_negative_fitness_rises(plug):
    plug("fitness", LANDSCAPE, (SCORE, "    return -3000 - trial.genes[0]"))
    done = run("mine", "map-elites", 200)
    assert (np.diff(done.record.history.column("qd_score"), prepend=0) > 0).all()
    assert done.loop.algorithm.floor == -5000


def test_an_own_learners_best_policy_is_kept(plug):
    pytest.importorskip("gymnasium")
    plug("learner")
    lake = {"world.is_slippery": False, "world.desc": "SFG", "world.max_steps": 10}
    done = run("gym:FrozenLake-v1", "mine", 30, lake)
    done.loop.algorithm.inner.q[0][0] = 9  # for ever into the wall
    metrics = done.loop.metrics()
    assert (metrics["latest_return"], metrics["mean_return"]) == (0, 1)
