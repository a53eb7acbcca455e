"""What every optimiser of the catalog promises."""

import numpy as np
import pytest

from algorithms.api import InputError, Scores, SearchSpace
from app.catalog import ALGORITHMS, algorithm_type, make_optimiser

OPTIMISERS = [name for name, entry in ALGORITHMS.items() if entry.family == "optimisers"]
every = pytest.mark.parametrize("name", OPTIMISERS)


def bowl(genomes, behaviours=2):
    behaviour = genomes[:, np.arange(behaviours) % genomes.shape[1]]
    return Scores(-((genomes - 0.3) ** 2).sum(axis=1), behaviour)


def run(search, generations, problem=bowl):
    asked = []
    for _ in range(generations):
        asked.append(search.ask())
        search.tell(problem(asked[-1]))
    return np.array(asked)


@every
@pytest.mark.parametrize(
    ("genes", "behaviours", "population"), [(1, 1, 2), (2, 2, 3), (7, 6, 11), (120, 40, 8)]
)
def test_it_asks_for_its_population_within_the_cube(name, genes, behaviours, population):
    search = make_optimiser(name, genes, population=population, **wide(name))
    asked = run(search, 8, lambda genomes: bowl(genomes, behaviours))
    assert asked.shape == (8, population, genes)
    assert ((asked >= 0) & (asked <= 1)).all()
    assert np.array_equal(search.insight().genomes, asked[-1])


def wide(name):
    return {"sigma": 1} if "sigma" in algorithm_type(name).settings_type.model_fields else {}


@every
def test_the_seed_fixes_everything(name):
    first, again, other = (run(make_optimiser(name, 4, seed), 5) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@every
@pytest.mark.parametrize("before", [0, 1, 25])
def test_a_snapshot_resumes_exactly_and_is_left_alone(name, before):
    search, resumed = make_optimiser(name, 4, seed=1), make_optimiser(name, 4, seed=2)
    run(search, before)
    search.command("adopt", [0.1, 0.2, 0.3, 0.4])
    state = search.snapshot()
    expected = run(search, 15)
    resumed.restore(state)
    assert np.array_equal(run(resumed, 15), expected)
    assert resumed.readings() == search.readings()


@every
def test_looking_inside_or_scribbling_on_what_was_asked_changes_nothing(name):
    def vandal(genomes):
        scores = bowl(genomes)
        genomes[:] = 9
        return scores

    search, left_alone = make_optimiser(name, 3), make_optimiser(name, 3)
    for _ in range(4):
        search.insight()
        run(search, 1, vandal)
    run(left_alone, 4)
    assert np.array_equal(search.ask(), left_alone.ask())


@every
@pytest.mark.parametrize("failed", [slice(0, None, 3), slice(None)])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_failed_scores_rank_last_and_leave_the_search_finite(name, failed, value):
    def broken(genomes):
        scores = bowl(genomes)
        scores.fitness[failed] = scores.behaviour[failed] = value
        return scores

    search = make_optimiser(name, 3)
    assert np.isfinite(run(search, 6, broken)).all()
    assert (search.insight().fitness[failed] == -np.inf).all()
    assert np.isfinite(list(search.readings().values())).all()
    assert np.isfinite(run(search, 2)).all()


@every
@pytest.mark.parametrize("before", [0, 3])
def test_an_adopted_design_is_tried_next(name, before):
    search, design = make_optimiser(name, 4), [0, 0.02, 0.6, 1]
    run(search, before)
    search.command("adopt", design)
    assert np.abs(search.ask() - design).max(axis=1).min() < 1e-12


@every
@pytest.mark.parametrize("design", [None, "ab", [0.5], [0.5, 1.1], [0.5, np.nan], [[0.5], "0.5"]])
def test_a_bad_design_is_refused(name, design):
    with pytest.raises(InputError, match="list of 2 numbers"):
        make_optimiser(name, 2).command("adopt", design)


@every
def test_scores_that_do_not_fit_are_refused(name):
    search = make_optimiser(name, 2, population=6)
    with pytest.raises(InputError, match="ask before"):
        search.tell(bowl(np.zeros((6, 2))))
    genomes = search.ask()
    with pytest.raises(InputError, match=r"shape \(6,\)"):
        search.tell(bowl(genomes[:5]))
    search.tell(bowl(genomes))


@pytest.mark.parametrize("name", ["novelty", "map-elites"])
def test_the_number_of_behaviours_cannot_change(name):
    search = make_optimiser(name, 3)
    run(search, 1)
    with pytest.raises(InputError, match="2 columns, not 3"):
        search.tell(bowl(search.ask(), 3))


@every
def test_a_population_over_ten_thousand_is_refused(name):
    with pytest.raises(InputError, match=r"algorithm\.population .* 10,000"):
        make_optimiser(name, 2, population=10_001)


@pytest.mark.parametrize("name", ["ga", "novelty", "map-elites", "random"])
def test_rivals_share_a_first_population(name):
    kind, space = algorithm_type(name), SearchSpace(5, start=(0.4, 0.6))
    search = kind(kind.settings_type(population=9), space, np.random.default_rng(3))
    assert np.array_equal(search.ask(), space.sample(np.random.default_rng(3), 9))


@pytest.mark.parametrize("name", ["ga", "es", "cma-es", "map-elites"])
def test_it_beats_random_search(name):
    def best(name):
        few_cells = {"bins": 3} if name == "map-elites" else {}  # or it spends all on exploring
        asked = run(make_optimiser(name, 12, population=30, **few_cells), 60)
        return bowl(asked.reshape(-1, 12)).fitness.max()

    assert best(name) > best("random") / 2
