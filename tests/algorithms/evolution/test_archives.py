"""Novelty search and MAP-Elites."""

import numpy as np
import pytest

from algorithms.api import InputError, Scores, SearchSpace
from algorithms.evolution.behaviour_archive import BehaviourArchive
from algorithms.evolution.elite_grid import EliteGrid
from algorithms.evolution.map_elites import MapElites, MapElitesSettings
from app.catalog import make_optimiser


def column(*values):
    return np.array(values, float)[:, None]


def behave(search, *behaviour):
    search.ask()
    search.tell(Scores(np.zeros(len(behaviour)), column(*behaviour)))
    return search.insight()


def test_novelty_does_not_count_itself():
    seen = behave(make_optimiser("novelty", 1, population=3, neighbours=2), 0, 1, 3)
    assert seen.merit.tolist() == [2, 1.5, 2.5]
    assert seen.neighbours.ravel().tolist() == [1, 0]


def test_novelty_counts_a_twin_and_makes_do_with_few_neighbours():
    seen = behave(make_optimiser("novelty", 1, population=3, neighbours=15), 0, 0, 1)
    assert seen.merit.tolist() == [0.5, 0.5, 1]


def test_the_listing_compares_with_the_archive_only_and_admits_above_a_threshold():
    listing = {"against": "archive", "admission": "threshold", "threshold": 0.12, "neighbours": 1}
    search = make_optimiser("novelty", 1, population=3, **listing)
    assert behave(search, 0, 0.1, 0.2).admitted.tolist() == [0, 1, 2]
    seen = behave(search, 0.3, 0.9, 0.9)
    assert seen.merit == pytest.approx([0.1, 0.7, 0.7])
    assert seen.archive.ravel().tolist() == [0, 0.1, 0.2, 0.9, 0.9]


def test_novelty_search_ignores_fitness():
    def asked(sign):
        search = make_optimiser("novelty", 3)
        for _ in range(4):
            genomes = search.ask()
            search.tell(Scores(sign * genomes[:, 2], genomes[:, :2]))
        return genomes

    assert np.array_equal(asked(1), asked(-1))


def test_the_archive_equals_brute_force_as_it_grows_and_forgets():
    rng, archive = np.random.default_rng(0), BehaviourArchive(1, 3)
    for _ in range(60):
        points = rng.random((9, 3))
        others = np.vstack([archive.behaviour, points])
        distances = np.sort(np.linalg.norm(points[:, None] - others, axis=2))[:, 1:6]
        assert archive.novelty(Scores(np.zeros(9), points), 5) == pytest.approx(distances.mean(1))
        archive.add(points[:, :1], points, limit=200)
        assert archive.size <= 200
        assert np.array_equal(archive.behaviour[-9:], points)
        assert np.array_equal(archive.genomes, archive.behaviour[:, :1])


def test_rescoring_moves_the_archive():
    search = make_optimiser("novelty", 1, population=3)
    behave(search, 0, 0.1, 0.2)
    search.rescore(lambda genomes: Scores(genomes[:, 0], 1 - genomes))
    assert np.array_equal(search.archive.behaviour, 1 - search.archive.genomes)


def test_the_edges_of_the_grid():
    cells = EliteGrid(100, 1, 1).cells(column(1.0, -0.1, 0, 0.29, 0.999, 7))
    assert cells.ravel().tolist() == [99, 0, 0, 29, 99, 99]


def test_failed_scores_are_not_stored():
    grid = EliteGrid(100, 1, 1)
    grid.add(column(1, 2, 3), Scores(np.array([np.nan, 1, 1]), column(0.1, np.nan, 0.5)))
    assert grid.genomes.tolist() == [[3]]


def test_one_batch_in_one_cell_keeps_the_best_with_its_own_genome():
    grid = EliteGrid(10, 1, 1)
    grid.add(column(1, 2, 3), Scores(np.array([5.0, 9, 7]), column(0.51, 0.52, 0.53)))
    assert not len(grid.add(column(4, 5), Scores(np.array([9.0, 8]), column(0.54, 0.55))))
    assert (grid.fitness.tolist(), grid.genomes.tolist()) == ([9], [[2]])
    assert grid.behaviour.tolist() == [[0.52]]


def test_a_full_grid_improves_but_opens_no_cell():
    grid = EliteGrid(10, 1, 1)
    grid.capacity = 2
    grid.add(column(1, 2, 3), Scores(np.ones(3), column(0.1, 0.2, 0.3)))
    grid.add(column(4, 5), Scores(np.array([9.0, 9]), column(0.9, 0.2)))
    assert grid.genomes.ravel().tolist() == [1, 5]


@pytest.mark.parametrize(("bins", "behaviours"), [(20, 2), (5, 6)])
def test_the_grid_equals_pyribs(bins, behaviours):
    from ribs.archives import GridArchive

    rng, ours = np.random.default_rng(0), EliteGrid(bins, 3, behaviours)
    theirs = GridArchive(solution_dim=3, dims=[bins] * behaviours, ranges=[(0, 1)] * behaviours)
    for _ in range(20):
        genomes, fitness = rng.random((80, 3)), rng.normal(size=80)
        behaviour = rng.normal(0.5, 0.3, (80, behaviours))
        ours.add(genomes, Scores(fitness, behaviour))
        theirs.add(genomes, fitness, behaviour)
    held = theirs.data()
    assert np.array_equal(
        ours.genomes[ours.fitness.argsort()], held["solution"][held["objective"].argsort()]
    )
    assert ours.coverage == pytest.approx(theirs.stats.coverage)


def illuminate(search, generations):
    for _ in range(generations):
        genomes = search.ask()
        search.tell(Scores(-10 * genomes[:, 2], genomes[:, :2]))
        yield search.insight()


def test_the_qd_score_never_falls_though_fitness_is_negative():
    space = SearchSpace(3, fitness_floor=-8)
    seen = list(illuminate(MapElites(MapElitesSettings(), space, np.random.default_rng(0)), 20))
    assert (np.diff([each.qd_score for each in seen]) > 0).all()
    assert seen[-1].qd_score == pytest.approx(sum(max(0, f + 8) for f in seen[-1].elite_fitness))


def test_line_mutation_follows_the_line_between_two_elites():
    *_, seen = illuminate(make_optimiser("map-elites", 3, sigma=0), 2)
    first, second = seen.lineage.parent_genomes[seen.lineage.parents.T]
    assert np.cross(seen.lineage.crossed - first, second - first) == pytest.approx(0, abs=1e-12)
    assert np.array_equal(seen.genomes, seen.lineage.crossed.clip(0, 1))
    assert not np.allclose(seen.genomes, first)


def test_tournaments_pick_fitter_parents():
    def parents(selection):
        *_, seen = illuminate(make_optimiser("map-elites", 3, selection=selection), 2)
        return seen.lineage.parent_fitness.mean()

    assert parents("tournament") > parents("uniform") + 2


def test_rescoring_files_the_elites_again():
    search = make_optimiser("map-elites", 3)
    *_, seen = illuminate(search, 3)
    search.rescore(lambda genomes: Scores(genomes[:, 0], np.zeros((len(genomes), 2))))
    assert search.elites.fitness.tolist() == [seen.elite_genomes[:, 0].max()]


@pytest.mark.parametrize("level", [-0.001, -200.0, -1e7])
def test_the_qd_score_rises_with_each_new_cell_however_low_fitness_is(level):
    elites, scores, counts = make_optimiser("map-elites", genes=2, population=4), [0], [0]
    for _ in range(20):
        genomes = elites.ask()
        elites.tell(Scores(np.full(4, level), genomes))
        scores.append(elites.qd_score)
        counts.append(len(elites.elites))
    assert np.array_equal(np.sign(np.diff(scores)), np.sign(np.diff(counts)))
    floor = {-0.001: -0.002, -200: -500, -1e7: -2e7}[level]
    assert elites.insight().space.fitness_floor == pytest.approx(floor)
    assert scores[-1] == pytest.approx(counts[-1] * (level - floor))


@pytest.mark.parametrize(
    ("name", "settings"), [("map-elites", {}), ("novelty", {"admission": "threshold"})]
)
def test_behaviours_outside_the_unit_range_are_refused_and_can_be_told_again(name, settings):
    optimiser = make_optimiser(name, genes=2, population=3, **settings)
    optimiser.ask()
    behaviour = np.array([[5.0, 50], [105, 20], [np.nan, np.inf]])
    with pytest.raises(InputError, match="from 0 to 1, but these run from 5 to 105"):
        optimiser.tell(Scores(np.ones(3), behaviour))
    optimiser.tell(Scores(np.ones(3), (behaviour - 5) / 100))
    assert 2 in optimiser.readings().values()


def test_novelty_that_admits_the_most_novel_works_at_any_scale():
    plain, scaled = (make_optimiser("novelty", genes=2) for _ in range(2))
    for _ in range(5):
        for optimiser, scale in ((plain, 1), (scaled, 128)):
            genomes = optimiser.ask()
            optimiser.tell(Scores(genomes[:, 0], scale * genomes))
    assert np.array_equal(plain.ask(), scaled.ask())
