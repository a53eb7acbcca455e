"""NEAT's operators by hand, its invariants, and a whole run on XOR."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.api import InputError, Scores, SearchSpace
from algorithms.evolution import neat as module
from algorithms.evolution.neat import Neat, NeatSettings
from algorithms.evolution.neat_genes import LineUp, Markings, add_link, add_node
from algorithms.networks.graphs import ENABLED, MARKING, SOURCE, TARGET, WEIGHT, graph_diagram
from app.run import Budget, Run
from app.run.frames import frame_of, replay
from app.spec import make_spec
from sim.xor import Logic, LogicSettings

XOR = Logic(LogicSettings(), graphs=True)


def table(*links):
    return np.array([*links, *[[0] * 5] * (8 - len(links))], float)


def smallest(weight=0.7):
    return table([1, 0, 3, weight, 1], [2, 1, 3, 0.1, 1], [3, 2, 3, 0.2, 1])


def make(seed=0, **changes):
    return Neat(NeatSettings(**changes), XOR.space, np.random.default_rng(seed))


def test_a_split_has_weight_one_in_and_the_old_weight_out():
    genome = smallest()
    add_node(genome, 0, Markings(genome, 3, 2, 1))
    assert genome[0, ENABLED] == 0
    assert genome[3:5].tolist() == [[4, 0, 4, 1.0, 1], [5, 4, 3, 0.7, 1]]


def test_the_same_split_gets_the_same_numbers_even_generations_later():
    first, second, later, other = (smallest(weight) for weight in (0.7, -2, 1, 1))
    markings = Markings(first, 3, 2, 1)
    add_node(first, 0, markings)
    add_node(second, 0, markings)
    markings = Markings(np.array([first, later]), markings.issued, 2, 1)
    add_node(other, 1, markings)
    add_node(later, 0, markings)
    assert first[:, :WEIGHT].tolist() == second[:, :WEIGHT].tolist() == later[:, :WEIGHT].tolist()
    assert other[3:5, :WEIGHT].tolist() == [[6, 1, 5], [7, 5, 3]]


def test_a_full_network_gains_no_link_and_a_split_one_gains_the_missing_ones():
    genome, rng = smallest(), np.random.default_rng(0)
    markings = Markings(genome, 3, 2, 1)
    add_link(genome, markings, rng)
    assert np.array_equal(genome, smallest())
    add_node(genome, 0, markings)
    for _ in range(5):
        add_link(genome, markings, rng)
    working = {(s, t) for _, s, t, _, on in genome.tolist() if on}
    assert working == {(0, 3), (1, 3), (2, 3), (0, 4), (1, 4), (2, 4), (4, 3)}


def test_distance_counts_unshared_links_and_the_mean_weight_gap():
    a = table([1, 0, 3, 1.0, 1], [2, 1, 3, 0.0, 1], [4, 0, 4, 5.0, 1])
    b = table([6, 1, 5, 9.0, 1], [2, 1, 3, 2.0, 0], [1, 0, 3, 0.0, 1], [7, 5, 3, 9.0, 1])
    lined_up = LineUp(np.array([a, b]))
    assert lined_up.distance(0) == pytest.approx([0, 3 + 0.4 * 1.5])
    assert lined_up.distance(1) == pytest.approx([3 + 0.4 * 1.5, 0])


def test_a_child_has_the_fitter_shape_and_either_weight_of_a_shared_link():
    fitter = table([1, 0, 3, 1, 1], [2, 1, 3, 2, 1], [4, 0, 4, 4, 1])
    weaker = table([6, 1, 5, -6, 1], [2, 1, 3, -2, 0], [1, 0, 3, -1, 1])
    couples = np.zeros(2000, int), np.ones(2000, int)
    children = LineUp(np.array([fitter, weaker])).cross(*couples, np.random.default_rng(0))
    assert (children[..., :WEIGHT] == fitter[:, :WEIGHT]).all()
    assert [set(column) for column in children[:, :3, WEIGHT].T] == [{1, -1}, {2, -2}, {4}]
    assert children[:, :3, ENABLED].mean(axis=0) == pytest.approx([1, 0.25, 1], abs=0.03)


def test_a_species_earns_children_by_its_mean_not_its_size():
    neat = make(population=12, weight_rate=0, crossover=0, add_node=0, add_link=0)
    parents = neat.ask()
    neat.membership = np.array([1] * 9 + [2] * 2 + [3])
    neat.tell(Scores(np.array([11.0] * 9 + [13.0] * 2 + [10.0]), np.zeros((12, 4))))
    origins = [(parents == child).all(axis=(1, 2)).argmax() for child in neat.ask()]
    assert np.bincount(np.digitize(origins, [9, 11]), minlength=3).tolist() == [3, 9, 0]


def test_a_stagnant_species_dies_unless_it_leads():
    neat = make(population=12, patience=1, weight_rate=0, crossover=0, add_node=0, add_link=0)
    parents = neat.ask()
    neat.membership = np.array([1] * 6 + [2] * 6)
    for _ in range(2):
        neat.tell(Scores(np.array([3.0] * 6 + [2.0] * 5 + [0.0]), np.zeros((12, 4))))
    assert all((parents[:6] == child).all(axis=(1, 2)).any() for child in neat.ask())


def test_the_best_network_survives_in_a_poor_species():
    neat = make(population=40)
    best = neat.ask()[0]
    neat.membership = np.array([1] * 39 + [2])
    neat.tell(Scores(np.array([10.0] + [0.0] * 38 + [9.99]), np.zeros((40, 4))))
    assert np.array_equal(neat.ask()[0, :3], best)


def test_novelty_breeds_from_the_odd_one_out():
    neat = make(population=20, reward="novelty", species=1)
    odd, behaviour = neat.ask()[7], np.zeros((20, 4))
    behaviour[7] = 1
    neat.tell(Scores(-behaviour[:, 0], behaviour))
    assert np.array_equal(neat.ask()[0, :3], odd)
    assert neat.insight().archive[0].tolist() == [1, 1, 1, 1]


@settings(max_examples=12, deadline=None, derandomize=True)
@given(
    st.integers(0, 999),
    st.sampled_from(["objective", "novelty"]),
    st.lists(st.sampled_from([np.nan, np.inf, -np.inf, -1e9, 0.0, 5.0]), min_size=1, max_size=4),
)
def test_genomes_stay_well_formed_whatever_the_scores(seed, reward, fitness):
    neat, meaning = make(seed, population=12, reward=reward, add_node=0.6, add_link=1), {}
    for _ in range(12):
        genomes = neat.ask()
        assert len(genomes) == 12 and np.isfinite(genomes).all()
        for genome in genomes:
            links = genome[genome[:, MARKING] > 0]
            assert len(np.unique(links[:, [SOURCE, TARGET]], axis=0)) == len(links)
            assert all(meaning.setdefault(m, (s, t)) == (s, t) for m, s, t in links[:, :WEIGHT])
            graph_diagram(genome, *XOR.space.network)  # refuses a loop
        neat.tell(Scores(np.resize(fitness, 12), np.random.default_rng(seed).random((12, 4))))
    assert sum(species.size for species in neat.insight().species) == 12


def test_networks_and_the_census_stop_growing(monkeypatch):
    monkeypatch.setattr(module, "MAX_LINKS", 12)
    monkeypatch.setattr(module, "CENSUS_ROWS", 50)
    neat = make(population=20, add_node=1, add_link=1, species=4)
    for _ in range(80):
        neat.tell(XOR.evaluate(neat.ask()))
    assert neat.genomes.shape[1] in (11, 12)
    assert len(neat.census) < 100
    assert neat.census[[0, -1], 0].tolist() == [1, 80]


def test_a_world_without_a_network_is_refused():
    with pytest.raises(InputError, match="networks"):
        Neat(NeatSettings(), SearchSpace(3), np.random.default_rng(0))


def test_a_run_solves_xor_keeps_its_best_and_replays_it():
    run = Run(make_spec("xor", "neat"))
    run.advance(Budget(evaluations=9000))
    summary, shown = run.summary(), replay("xor", frame_of(run).request)
    assert summary["metrics"]["solved"] and shown.right.all()
    assert (np.diff(summary["history"]["best"]) >= 0).all()
    assert 4 - ((shown.answers - shown.wanted) ** 2).sum() == summary["best_fitness"]
