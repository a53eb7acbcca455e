"""The genetic algorithm and its operators."""

from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.api import Scores
from algorithms.api.populations import Origin
from algorithms.evolution import operators
from app.catalog import make_optimiser

merits = st.lists(
    st.floats(-1e308, 1e308) | st.sampled_from([-np.inf, 0, 1]), min_size=2, max_size=9
)


def test_roulette_is_in_proportion_to_fitness():
    assert operators.roulette_odds(np.array([1.0, 3, 0, 4])) == pytest.approx(
        [1 / 8, 3 / 8, 0, 0.5]
    )


def test_roulette_keeps_the_order_of_negative_fitness():
    odds = operators.roulette_odds(np.array([-1.0, 1, -2, 2]))
    assert odds == pytest.approx([1 / 8, 3 / 8, 0, 4 / 8])


@pytest.mark.parametrize("value", [-5, 0, 5, -np.inf])
def test_equal_fitness_gives_equal_odds(value):
    merit = np.full(4, float(value))
    assert operators.roulette_odds(merit) == pytest.approx([0.25] * 4)
    assert operators.tournament_odds(merit, 3) == pytest.approx([0.25] * 4)
    assert operators.truncation_odds(merit, 0.5) == pytest.approx([0.25] * 4)


@pytest.mark.parametrize("size", [1, 2, 3, 6])
def test_tournament_odds_equal_holding_every_possible_tournament(size):
    merit, wins = np.array([3.0, 7, 3, -1, 9, 0]), np.zeros(6)
    for group in map(np.array, combinations(range(6), size)):
        winners = group[merit[group] == merit[group].max()]
        wins[winners] += 1 / len(winners)
    assert operators.tournament_odds(merit, size) == pytest.approx(wins / wins.sum())


@pytest.mark.parametrize("size", [1, 2, 3, 6, 64])
def test_tournaments_that_are_held_are_won_as_often_as_the_window_says(size):
    search = make_optimiser("ga", genes=2, population=6, tournament=size)
    search.tell(Scores([9.0, 7, 3, np.nan, 9, 3], search.ask()))
    shares = np.bincount(search.select(100_000), minlength=6) / 100_000
    assert shares == pytest.approx(search.insight().odds["tournament"], abs=0.006)


def test_every_group_of_rivals_is_equally_likely_in_every_order():
    groups = operators.draw_groups(5, 120_000, 3, np.random.default_rng(0))
    found, counts = np.unique(groups, axis=0, return_counts=True)
    assert found.tolist() == [list(group) for group in permutations(range(5), 3)]
    assert counts == pytest.approx(2000, rel=0.1)


def test_truncation_shares_the_last_place_between_ties():
    odds = operators.truncation_odds(np.array([5.0, 2, 2, 1]), 0.5)
    assert odds == pytest.approx([0.5, 0.25, 0.25, 0])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(merits, st.integers(1, 12), st.floats(0.01, 1))
def test_odds_are_valid_and_never_favour_the_worse(values, size, share):
    merit = np.array(values, float)
    for odds in (
        operators.roulette_odds(merit),
        operators.tournament_odds(merit, size),
        operators.truncation_odds(merit, share),
    ):
        assert odds.min() >= 0
        assert odds.sum() == pytest.approx(1)
        assert (np.diff(odds[merit.argsort()]) > -1e-12).all()


def children(kind):
    return operators.crossover(
        kind, np.zeros((400, 5)), np.ones((400, 5)), np.random.default_rng(0)
    )


def test_blend_uses_one_weight_for_all_genes():
    blended = children("blend")
    assert (blended == blended[:, :1]).all()
    assert blended.std() == pytest.approx(12**-0.5, abs=0.02)


def test_uniform_crossover_makes_every_mixture():
    assert len(np.unique(children("uniform"), axis=0)) == 2**5


def test_one_point_crossover_takes_something_from_each_parent():
    found = np.unique(children("one-point"), axis=0).tolist()
    assert found == [[0] * cut + [1] * (5 - cut) for cut in (4, 3, 2, 1)]


@pytest.mark.parametrize(("per", "children_struck"), [("gene", 1 - 0.8**5), ("child", 0.2)])
def test_mutation_strikes_genes_or_whole_children(per, children_struck):
    moved = (
        operators.mutate(np.full((5000, 5), 0.5), per, 0.2, 0.05, np.random.default_rng(0)) - 0.5
    )
    assert (moved != 0).mean() == pytest.approx(0.2, abs=0.02)
    assert moved.any(axis=1).mean() == pytest.approx(children_struck, abs=0.02)
    assert moved[moved != 0].std() == pytest.approx(0.05, rel=0.05)


def bumpy(genomes):
    return Scores(np.sin(40 * genomes).sum(axis=1), genomes[:, :2])


def generations(search, count):
    for _ in range(count):
        search.tell(bumpy(search.ask()))
        yield search.insight()


@pytest.mark.parametrize("selection", ["roulette", "tournament", "truncation"])
@pytest.mark.parametrize("elites", [0, 1])
def test_the_best_can_fall_only_without_an_elite(selection, elites):
    search = make_optimiser("ga", 4, selection=selection, elites=elites, mutation_chance=1)
    best = [seen.fitness.max() for seen in generations(search, 20)]
    assert (np.diff(best) >= 0).all() == bool(elites)


def test_lineage_accounts_for_every_gene():
    search = make_optimiser("ga", 6, population=12, elites=2)
    (before,) = generations(search, 1)
    assert (before.lineage.origin == Origin.RANDOM).all()
    assert before.phases == ("sample", "score")
    search.adopt([0.5] * 6)
    (after,) = generations(search, 1)
    lineage = after.lineage
    assert after.phases == ("select", "recombine", "mutate", "score")
    assert lineage.origin.tolist() == [Origin.ELITE] * 2 + [Origin.CHILD] * 9 + [Origin.ADOPTED]
    assert np.array_equal(lineage.parent_fitness, before.fitness)
    assert lineage.parents[:2].tolist() == [[row, -1] for row in (-before.fitness).argsort()[:2]]
    mothers, fathers = before.genomes[lineage.parents[2:-1].T]
    assert ((lineage.crossed[2:-1] == mothers) | (lineage.crossed[2:-1] == fathers)).all()
    assert after.mutations[2:-1].any()
    assert not after.mutations[[0, 1, -1]].any()


def test_designs_never_push_out_the_elite_and_wait_their_turn():
    search = make_optimiser("ga", 2, population=2, elites=5)
    list(generations(search, 1))
    search.adopt([0.1, 0.1])
    search.adopt([0.2, 0.2])
    for seen, gene in zip(generations(search, 2), (0.1, 0.2), strict=True):
        assert seen.lineage.origin.tolist() == [Origin.ELITE, Origin.ADOPTED]
        assert seen.genomes[1].tolist() == [gene, gene]


def test_after_rescoring_the_elite_is_the_best_in_the_new_world():
    search = make_optimiser("ga", 2)
    (seen,) = generations(search, 1)
    search.rescore(lambda genomes: Scores(-bumpy(genomes).fitness, genomes))
    assert np.array_equal(search.ask()[0], seen.genomes[seen.fitness.argmin()])
