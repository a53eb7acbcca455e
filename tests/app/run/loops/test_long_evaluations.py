"""A problem whose every evaluation is a training run: it is seeded, cancellable and kept."""

import numpy as np
import pytest

from algorithms.api import LongProblem, Scores, SearchSpace
from app import storage
from app.pool import make_pool
from app.pool.worker import Cancelled
from app.run import Budget, Run
from app.run.frames import frame_of, replay
from app.run.loops import evolution
from app.spec import make_spec
from sim.gym.problem import Policies
from sim.landscape import Landscape


class Training(LongProblem):
    """The genome is a learning rate, for noisy gradient descent towards a weight of 1."""

    space = SearchSpace(2)

    def evaluate_one(self, genome, seed, stop_if_cancelled):
        rng, weight = np.random.default_rng(seed), 0.0
        for _ in range(20):
            stop_if_cancelled()
            weight += genome[0] * (1 + rng.normal() - weight)
        fitness = np.array([-abs(1 - weight)])
        return Scores(
            fitness, genome[None], {"height": fitness}, best_result={"weights": np.array([weight])}
        )


@pytest.fixture
def training(monkeypatch):
    monkeypatch.setattr(Landscape, "problem", lambda _: Training())
    evolution._problem.cache_clear()
    yield lambda algorithm="ga", seed=0: Run(make_spec("landscape", algorithm, seed))
    evolution._problem.cache_clear()


def test_no_two_evaluations_share_a_seed_even_in_different_runs(training):
    seeds = []
    for run in (training(seed=0), training(seed=1)):
        for _ in range(3):
            run.next_round()
            seeds += frame_of(run).request.everyone.seeds.tolist()
    assert len(set(seeds)) == len(seeds) == 2 * run.loop.evaluations


@pytest.mark.parametrize("algorithm", ["ga", "random"])
def test_the_champions_result_is_kept_through_a_save(training, algorithm, tmp_path):
    run = training(algorithm)
    run.advance(Budget(rounds=6))
    storage.save(tmp_path / "run.twoclocks", [run.record])
    again = Run(storage.load(tmp_path / "run.twoclocks")[0])
    assert again.loop.reproduces()

    shown = frame_of(again).request
    genome, seed = shown.genomes[shown.champion], shown.scores.seeds[shown.champion]
    repeated = Training().evaluate_one(genome, seed, lambda: None)
    assert shown.scores.best_result["weights"] == repeated.best_result["weights"]
    assert shown.scores.fitness[shown.champion] == repeated.fitness[0]

    for each in (run, again):
        each.advance(Budget(rounds=9))
    assert again.summary()["history"] == run.summary()["history"]


def test_an_evaluation_can_be_cancelled_in_its_middle(training, monkeypatch):
    checks = []

    def cancel_at_the_fifth():
        checks.append(None)
        if len(checks) == 5:
            raise Cancelled

    monkeypatch.setattr(evolution, "stop_if_cancelled", cancel_at_the_fifth)
    with pytest.raises(Cancelled):
        training().next_round()
    assert len(checks) == 5


def test_a_result_stays_only_with_the_individual_that_made_it():
    parts = [
        Scores(np.array([fitness]), np.zeros((1, 2)), best_result={"of": number})
        for number, fitness in enumerate([np.nan, 3.0, 3.0, 1.0])
    ]
    scores = Scores.join(parts)
    assert scores.best_result == scores.take(np.array([1, 2, 3])).best_result == {"of": 1}
    assert scores.take(np.array([2, 3])).best_result is None
    assert scores.take(np.array([2, 1])).best_result is None


def test_a_gymnasium_champion_is_replayed_from_its_kept_episode(monkeypatch):
    spec = make_spec("gym:CartPole-v1", "es", settings={"world.episodes": 1})
    with make_pool(2) as pool:
        run = Run(spec, pool)
        run.next_round()
    shown = frame_of(run).request
    monkeypatch.setattr(Policies, "evaluate_one", pytest.fail)
    assert replay(spec.world, shown).lines["Return so far"][-1] == shown.scores.fitness.max()
