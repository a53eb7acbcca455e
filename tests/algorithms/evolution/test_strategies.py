"""The evolution strategy and CMA-ES."""

import warnings

import numpy as np
import pytest

from algorithms.api import InputError, Scores
from algorithms.evolution.bounds import MARGIN, fold, unfold
from algorithms.evolution.cma_rates import Rates
from algorithms.evolution.es import centred_ranks
from app.catalog import make_optimiser
from benchmarks import optimiser_peers as peers

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # pycma warns that it cannot plot
    import cma


def generation(search, function):
    genomes = search.ask()
    search.tell(Scores(function(genomes), genomes[:, :1]))
    return genomes


def test_ranks_are_centred_and_ties_share_one():
    assert centred_ranks(np.array([10.0, -3, 1e9])).tolist() == [0, -0.5, 0.5]
    assert centred_ranks(np.array([1.0, 2, 2, -np.inf, 7])).tolist() == [
        -0.25,
        0.125,
        0.125,
        -0.5,
        0.5,
    ]


def test_es_stays_put_on_flat_fitness():
    search = make_optimiser("es", 3, population=4)
    generation(search, lambda genomes: np.full(4, 5.0))
    assert search.mean.tolist() == [0.5] * 3
    assert not search.momentum.any()


def test_es_samples_are_mirrored_and_an_odd_one_is_the_mean():
    offsets = make_optimiser("es", 3, population=7, sigma=0.01).ask() - 0.5
    assert offsets[:3] == pytest.approx(-offsets[3:6])
    assert not offsets[6].any()


def test_es_takes_adams_steps_up_the_estimated_slope():
    search, slopes = make_optimiser("es", 1, population=2, sigma=0.01, alpha=0.02), []
    for sign in (1, -1):
        mean = search.mean[0]
        noise = (generation(search, lambda x, sign=sign: sign * x[:, 0])[0, 0] - mean) / 0.01
        slopes.append(sign * abs(noise) / (2 * 0.01))
    momentum = (0.09 * slopes[0] + 0.1 * slopes[1]) / 0.19
    power = (0.000999 * slopes[0] ** 2 + 0.001 * slopes[1] ** 2) / 0.001999
    assert search.mean[0] == pytest.approx(0.5 + 0.02 + 0.02 * momentum / power**0.5)


@pytest.mark.parametrize(("genes", "population"), [(10, 10), (26, 32), (3, 7)])
def test_cma_weights_and_rates_equal_pycmas(genes, population):
    ours = Rates(genes, population)
    theirs = cma.CMAEvolutionStrategy([0] * genes, 1, {"popsize": population, "verbose": -9}).sp
    assert ours.weights == pytest.approx(np.array(theirs.weights), abs=1e-9)
    assert (ours.c_1, ours.c_mu, ours.c_c) == pytest.approx((theirs.c1, theirs.cmu, theirs.cc))


def test_folding_equals_pycmas_bound_handling_at_the_lower_face():
    theirs = cma.transformations.BoxConstraintsLinQuadTransformation([[0, 1]])
    points = np.linspace(-0.5, 0.5, 101)
    assert fold(points) == pytest.approx([theirs([point])[0] for point in points])
    assert fold(1 - points) == pytest.approx(1 - fold(points))


def test_unfolding_undoes_folding():
    genes = np.linspace(0, 1, 201)
    assert fold(unfold(genes)) == pytest.approx(genes, abs=1e-12)
    assert unfold(genes)[[0, -1]] == pytest.approx([-MARGIN, 1 + MARGIN])


def cost(function, **settings):
    return np.median(
        [
            peers.evaluations_to_target(
                peers.our_cma(peers.shifted(function, seed), seed, **settings)
            )
            for seed in range(5)
        ]
    )


@pytest.mark.parametrize(("function", "pycmas"), [("sphere", 1400), ("rotated ellipsoid", 4000)])
def test_cma_costs_about_what_pycma_does(function, pycmas):
    assert cost(function) == pytest.approx(pycmas, rel=0.15)


def test_the_active_update_saves_evaluations():
    assert cost("ellipsoid", active=False) > 1.2 * cost("ellipsoid")


def test_cma_finds_an_optimum_on_the_bounds():
    search = make_optimiser("cma-es", 4)
    for _ in range(150):
        genomes = generation(search, lambda x: x @ [1, -1, 1, -1])
    assert genomes[0] == pytest.approx([1, 0, 1, 0], abs=1e-9)


@pytest.mark.parametrize(("genes", "population"), [(1, 2), (2, 200), (5, 8)])
@pytest.mark.parametrize(
    "function",
    [lambda x: 0 * x[:, 0], lambda x: x[:, 0], lambda x: -((x - 0.3) ** 2).sum(axis=1)],
    ids=["flat", "at a bound", "converged"],
)
def test_cma_samples_stay_finite(genes, population, function):
    search = make_optimiser("cma-es", genes, population=population)
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        for _ in range(1200):
            genomes = generation(search, function)
    assert ((genomes >= 0) & (genomes <= 1)).all()
    assert 0 < search.readings()["sigma"] <= 1 + 1e-9
    assert np.isfinite(search.insight().next_outline).all()


def test_cma_lays_its_ellipse_along_a_valley():
    search = make_optimiser("cma-es", 2)
    for _ in range(30):
        generation(search, lambda x: -((x @ [1, 1] - 1) ** 2) - 900 * (x @ [1, -1]) ** 2)
    seen = search.insight()
    ring = seen.next_outline - seen.next_mean
    assert np.abs(ring @ [1, 1]).max() > 10 * np.abs(ring @ [1, -1]).max()
    assert np.abs(ring).max(axis=0) == pytest.approx(seen.spread, rel=0.3)
    assert seen.weights.argmax() == seen.fitness.argmax()


def test_cma_refuses_a_covariance_too_large_to_hold():
    with pytest.raises(InputError, match="at most 2,000 genes"):
        make_optimiser("cma-es", 2001)
