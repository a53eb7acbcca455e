"""Optimisers on a problem whose genomes are not vectors: the order of a tour of cities."""

import numpy as np
import pytest

from algorithms.api import Encoding, InputError, Scores, SearchSpace
from app.catalog import algorithm_type

CITIES = 12
PLACES = np.exp(2j * np.pi * np.arange(CITIES) / CITIES)  # on a circle, so the best tour is known
SHORTEST = CITIES * abs(PLACES[1] - PLACES[0])


class Tours(Encoding):
    """A genome lists each city once. Any operator for vectors would spoil that."""

    def sample(self, rng, count):
        return rng.permuted(np.tile(np.arange(CITIES, dtype=float), (count, 1)), axis=1)

    def cross(self, kind, mothers, fathers, rng):
        children = []
        for mother, father in zip(mothers, fathers, strict=True):
            start = mother[: rng.integers(CITIES)]
            children.append([*start, *father[~np.isin(father, start)]])
        return np.array(children)

    def mutate(self, genomes, per, chance, sigma, rng):
        genomes = genomes.copy()
        for row in np.flatnonzero(rng.random(len(genomes)) < chance):
            first, last = np.sort(rng.integers(CITIES + 1, size=2))
            genomes[row, first:last] = genomes[row, first:last][::-1]
        return genomes

    def check(self, genome):
        if sorted(genome) != list(range(CITIES)):
            raise InputError("A tour visits each city once.")
        return np.array(genome, float)


def optimiser(name, **settings):
    kind = algorithm_type(name)
    space = SearchSpace(CITIES, encoding=Tours())
    return kind(kind.settings_type(**settings), space, np.random.default_rng(0))


def shortest_found(search, generations):
    shortest = np.inf
    for _ in range(generations):
        tours = search.ask()
        assert (np.sort(tours) == np.arange(CITIES)).all()
        stops = PLACES[tours.astype(int)]
        lengths = np.abs(stops - np.roll(stops, 1, axis=1)).sum(axis=1)
        search.tell(Scores(-lengths, tours[:, :2] / CITIES))
        shortest = min(shortest, lengths.min())
    return shortest


def test_the_genetic_algorithm_finds_the_shortest_tour_and_random_search_does_not():
    assert shortest_found(optimiser("ga", mutation_chance=0.8), 80) == pytest.approx(SHORTEST)
    assert shortest_found(optimiser("random"), 80) > 1.2 * SHORTEST


def test_map_elites_finds_the_shortest_tour():
    assert shortest_found(optimiser("map-elites", bins=2), 80) == pytest.approx(SHORTEST)


@pytest.mark.parametrize("name", ["ga", "novelty", "map-elites", "random"])
def test_designs_are_checked_by_the_encoding_and_runs_resume(name):
    search, resumed = optimiser(name), optimiser(name)
    shortest_found(search, 3)
    with pytest.raises(InputError, match="each city once"):
        search.command("adopt", [0.5] * CITIES)
    search.command("adopt", list(range(CITIES)))
    resumed.restore(search.snapshot())
    assert shortest_found(search, 1) == shortest_found(resumed, 1) == pytest.approx(SHORTEST)
    assert np.array_equal(search.ask(), resumed.ask())


@pytest.mark.parametrize("name", ["es", "cma-es"])
def test_the_strategies_refuse_genomes_that_are_not_vectors(name):
    with pytest.raises(InputError, match="vectors"):
        optimiser(name)
