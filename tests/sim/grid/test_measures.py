"""A policy's exact measures, against hand-worked values and played episodes."""

import random

import numpy as np
import pytest

from app.run import Budget, Run
from app.spec import make_spec
from sim.grid.settings import GridSettings
from sim.grid.world import GridWorld
from sim.testing import THOROUGH

UP, RIGHT, DOWN, LEFT = range(4)


def finished(algorithm, text, gamma=1, evaluations=20_000, **world):
    given = {f"world.{key}": value for key, value in (world | {"map": text}).items()}
    run = Run(make_spec("grid", algorithm, 0, given | {"algorithm.gamma": gamma}))
    run.advance(Budget(evaluations))
    return run


def test_measures_are_the_means_of_all_episodes():
    """Each try moves on with chance 1/2, and there is time for three."""
    world = GridWorld(GridSettings(map="SG", slip=0.5, step_reward=-1, max_steps=3))
    assert world.test_policy(lambda state: RIGHT, random.Random(0), THOROUGH).metrics == {
        "greedy_return": 0.875 - (0.5 + 0.25 + 0.125),
        "length": 1 + 0.5 + 0.25,
        "success_rate": 0.875,
        "out_of_time": 0.125,
        "solved": True,
    }


@pytest.mark.parametrize("side", [5, 18])
def test_measures_agree_with_episodes_that_are_played(side):
    rows = ["S" + "." * (side - 1), *["." * side] * (side - 2), "H" + "." * (side - 2) + "G"]
    settings = GridSettings(map="\n".join(rows), slip=0.4, step_reward=-0.1, max_steps=3 * side)
    world, rng = GridWorld(settings), random.Random(0)

    def policy(state):
        return rng.choice([RIGHT, DOWN])

    environment, played = world.environment(rng), []
    for _ in range(2000):
        state, earned, ends = environment.reset(), 0, [False]
        while not any(ends):
            state, reward, *ends = environment.step(policy(state))
            earned += reward
        played.append((earned, len(environment.taken), environment.solved))
    found = list(world.test_policy(policy, rng, THOROUGH).metrics.values())[:3]
    assert (abs(np.mean(played, axis=0) - found) < 4 * np.std(played, axis=0) / 2000**0.5).all()


def test_a_learners_result_on_a_large_map_is_exact():
    """A random walk crosses n columns in 2n(n + 1) steps, as half its moves are up or down."""
    text = "\n".join(["S" + "." * 19 + "G", *["." * 20 + "G"] * 8])
    assert finished("q-learning", text, 0.9, 0, max_steps=50_000).loop.metrics()["length"] == 840
