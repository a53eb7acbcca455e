"""The landscapes."""

import math

import numpy as np
import pytest

from app.run import Budget, Run
from app.run.frames import frame_of, replay
from app.spec import make_spec
from sim import landscape
from sim.landscape import FUNCTIONS, Climb, LandscapeSettings


@pytest.mark.parametrize(
    ("function", "point", "height"),
    [
        (landscape.sphere, [1, -2], -5),
        (landscape.rastrigin, [1, 0.5], -21.25),
        (landscape.rosenbrock, [-1.2, 1], -24.2),
        (landscape.ackley, [1, 1], -20 * (1 - math.exp(-0.2))),
        (landscape.two_peaks, [-1, -1], 0.7),
        (lambda x: landscape.valley(x, 10), [3**0.5 / 2, -0.5], -1),
        (lambda x: landscape.valley(x, 10), [0.5, 3**0.5 / 2], -100),
    ],
)
def test_heights_worked_by_hand(function, point, height):
    assert function(np.array([point], float))[0] == pytest.approx(height)


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize(("dimensions", "shift"), [(2, 0), (2, 1), (7, -1), (100, 1)])
def test_the_summit_is_in_reach_and_nothing_is_higher(function, dimensions, shift):
    climb = Climb(LandscapeSettings(function=function, dimensions=dimensions, shift=shift))
    assert ((climb.summit > 0) & (climb.summit < 1)).all()
    rng = np.random.default_rng(0)
    near = climb.summit + rng.normal(0, 0.01, (50, dimensions))
    genomes = np.vstack([climb.summit, near, rng.random((50, dimensions))])
    scores = climb.evaluate(genomes)
    assert scores.fitness[0] == pytest.approx(climb.optimum, abs=1e-9)
    assert scores.fitness.argmax() == 0
    assert scores.details["solved"][0]
    assert climb.evaluate(genomes[60:61]).fitness[0] == scores.fitness[60]


def test_nearly_every_slope_of_two_peaks_leads_up_the_lower():
    points = np.random.default_rng(0).uniform(-5, 5, (2000, 2))
    nearer = points + 1e-3 * (landscape.HILL - points)
    assert (landscape.two_peaks(nearer) > landscape.two_peaks(points)).mean() > 0.95


def test_the_picture_has_its_summit_where_the_problem_does():
    run = Run(make_spec("landscape", "ga", 0, {"world.function": "sphere", "world.shift": 1}))
    run.advance(Budget(rounds=1))
    terrain = replay("landscape", frame_of(run).request)
    heights = terrain.patches[0].heights
    row, column = np.unravel_index(heights.argmax(), heights.shape)
    centre = (np.array([column, row]) + 0.5) / landscape.GRID
    assert centre == pytest.approx(terrain.summit, abs=0.003)


@pytest.mark.parametrize("spread", [0, 1e-5, 0.02])
@pytest.mark.parametrize("centre", [0, 0.37, 1])
def test_the_close_up_holds_most_of_the_population(centre, spread):
    genomes = np.random.default_rng(0).normal(centre, spread, (50, 2)).clip(0, 1)
    left, bottom, side = landscape.close_up(genomes, genomes[0])
    inside = (genomes - [left, bottom]) / side
    assert ((inside >= 0) & (inside <= 1)).all(axis=1).mean() >= 0.8
    assert side <= max(16 * spread, landscape.CLOSEST)


def test_moving_the_landscape_starts_a_new_best_and_the_search_follows():
    run = Run(make_spec("landscape", "ga", 0, {"world.function": "sphere"}))
    run.advance(Budget(rounds=20))
    run.change("world", {"shift": 1})
    run.advance(Budget(rounds=60))
    history = run.summary()["history"]
    assert history["best_so_far"][20] < -0.1 < min(history["best_so_far"][19], history["best"][-1])
    assert history["median_gap"][20] == -history["median"][20]
