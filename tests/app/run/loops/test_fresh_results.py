"""Where episodes are random, results are measured on fresh ones, and on enough of them."""

import random

import numpy as np
import pytest

from app.run import Budget, Run, run_to
from app.run.frames import frame_of
from app.run.loops.base import ALL_ALIKE, NO_BETTER
from app.run.record import Moment
from app.run.stalls import stall
from app.spec import make_spec

gymnasium = pytest.importorskip("gymnasium")


class Guess(gymnasium.Env):
    """Shows one of 40 cards and pays 1 for guessing a fair coin, so every policy earns a half."""

    observation_space = gymnasium.spaces.Discrete(40)
    action_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        self.card, self.coin = divmod(random.Random(seed).randrange(80), 2)
        return self.card, {}

    def step(self, action):
        return self.card, float(action == self.coin), True, False, {}


@pytest.fixture(scope="module", autouse=True)
def registered():
    gymnasium.register("Guess-v0", Guess)
    yield
    del gymnasium.registry["Guess-v0"]


def run(world, algorithm, evaluations, settings=None, seed=0):
    return run_to(Run(make_spec(world, algorithm, seed, settings)), Budget(evaluations))


def test_a_champion_that_has_learned_its_episodes_by_heart_is_not_flattered():
    done = run("gym:Guess-v0", "ga", 300)
    assert done.loop.best_so_far >= 0.9
    assert done.loop.metrics()["mean_return"] == pytest.approx(0.5, abs=0.02)
    assert done.record.history.column("measure") == pytest.approx(0.5, abs=0.06)
    assert done.loop.metrics()["warning"] == NO_BETTER
    assert done.loop.steps == 10 * done.loop.evaluations


def test_a_learner_that_keeps_its_luckiest_policy_is_not_flattered():
    done = run("gym:Guess-v0", "q-learning", 100)
    assert done.loop.metrics()["mean_return"] == pytest.approx(0.5, abs=0.02)
    assert done.record.history.column("measure") == pytest.approx(0.5, abs=0.06)
    assert done.loop.steps == 100


def test_a_blackjack_result_is_what_gymnasium_pays_on_other_hands():
    done = run("gym:Blackjack-v1", "ga", 48, {"world.episodes": 4})
    assert done.loop.best_so_far > 0
    request, env, total = done.loop.view()[0], gymnasium.make("Blackjack-v1"), 0
    hits = (request.genomes[request.champion] >= 0.5).reshape(32, 11, 2)
    env.reset(seed=12345)
    for _ in range(5000):
        hand, over = env.reset()[0], False
        while not over:
            hand, reward, over, _, _ = env.step(int(hits[hand]))
        total += reward
    assert done.loop.metrics()["mean_return"] == pytest.approx(total / 5000, abs=0.05)


def test_an_evolved_balancer_is_solved_only_if_it_balances_from_new_starts(monkeypatch):
    monkeypatch.setattr("sim.cart_pole.world.START", 0.25)  # past 12°, from which none can
    done = run("cart-pole", "ga", 320)
    metrics = done.loop.metrics()
    assert done.loop.best_so_far == 500 and metrics["greedy_return"] < 475
    assert done.loop.solved_at is None and not metrics["solved"]


def test_one_lucky_test_is_not_success(monkeypatch):
    from sim.cart_pole.environment import Balance

    def step(self, action):
        """Every policy lasts 500 steps in the first 30 episodes of a test, and then falls."""
        self.played = getattr(self, "played", 0) + 1
        return 0, 500.0 if self.played <= 30 else 9.0, True, False

    monkeypatch.setattr(Balance, "step", step)
    done = run("cart-pole", "q-learning", 3)
    assert done.loop.greedy_return == 500 and done.loop.solved_at is None


def test_the_result_outlives_a_collapse_which_the_curve_still_shows():
    settings = {"world.is_slippery": False, "world.desc": "SFG", "world.max_steps": 10}
    done = run("gym:FrozenLake-v1", "q-learning", 30, settings)
    done.change("algorithm", {"alpha": 0})
    done.command("algorithm", "set_value", [0, 0, 9])  # for ever into the wall
    done.advance(Budget(40))
    row, metrics = done.record.history.row(39), done.loop.metrics()
    assert (row["greedy_return"], row["greedy_best"], row["measure"]) == (0, 1, 1)
    assert (metrics["latest_return"], metrics["mean_return"]) == (0, 1)
    done.loop.score_afresh()
    assert done.loop.metrics()["mean_return"] == 0


def test_a_copied_network_stays_as_it_was():
    done = run("cart-pole", "dqn", 3)
    dqn, rng = done.loop.algorithm, random.Random(0)
    dqn.network.weights[:] = np.random.default_rng(0).normal(size=dqn.network.weights.size)
    states = np.random.default_rng(1).normal(size=(50, 4)).astype(np.float32)
    before, copy = list(map(dqn.greedy(rng), states)), dqn.copy_policy(rng)
    dqn.network.weights[:] = 0
    assert list(map(dqn.copied_policy(copy), states)) == before and len(set(before)) == 2


@pytest.mark.parametrize("algorithm", ["ga", "dqn"])
def test_looking_and_rewinding_change_nothing(algorithm):
    straight, watched = (Run(make_spec("cart-pole", algorithm, 1)) for _ in range(2))
    straight.advance(Budget(rounds=6))
    watched.advance(Budget(rounds=3))
    watched.loop.metrics()
    watched.checkpoint()
    watched.seek(Moment(3))
    watched.advance(Budget(rounds=6))
    for part in ("history", "metrics", "solved_at"):
        assert watched.summary()[part] == straight.summary()[part]


def test_the_puzzle_boxs_result_is_the_exact_value_of_its_policy():
    done = run("puzzle-box", "q-learning", 100, {"world.reliability": 0.5})
    table = done.loop.algorithm.insight()
    walk = done.loop.world.record_episode(table.greedy(random.Random(0)), random.Random(0))[
        "places"
    ]
    moves = np.count_nonzero(np.diff(walk))
    metrics = done.loop.metrics()  # the latch takes two tries on average, and one is wasted
    assert metrics["greedy_return"] == pytest.approx(10 - 0.2 * (moves + 1), abs=0.1)
    assert metrics["test_episodes"] >= 100
    assert metrics["escape_time"] == pytest.approx(2 * (moves + 2), abs=0.6)


@pytest.mark.parametrize(("algorithm", "evaluations"), [("dqn", 50), ("ga", 240)])
def test_a_run_in_which_every_try_scores_the_same_says_so(algorithm, evaluations):
    settings = {"world.max_steps": 5, "world.episodes": 1}
    done = run("gym:MountainCar-v0", algorithm, evaluations, settings)
    assert done.loop.metrics()["warning"] == ALL_ALIKE
    assert stall(frame_of(done), done.record.history) == ALL_ALIKE


def test_a_result_that_is_no_better_than_chance_says_so_and_a_good_one_does_not():
    lake = {"world.is_slippery": False, "world.desc": "SFG", "world.max_steps": 10}
    good = run("gym:FrozenLake-v1", "q-learning", 50, lake)
    assert "warning" not in good.loop.metrics() and not stall(frame_of(good), good.record.history)
    idle = run("puzzle-box", "q-learning", 50, {"algorithm.alpha": 0})
    assert idle.loop.metrics()["warning"] == NO_BETTER
