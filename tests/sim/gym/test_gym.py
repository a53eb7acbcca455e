"""Our worlds under Gymnasium, and Gymnasium's under our algorithms."""

import sys

import numpy as np
import pytest

from algorithms.api import InputError
from app.run import Budget, Run, frames, run_to
from app.spec import make_spec

gymnasium = pytest.importorskip("gymnasium")
TAXI = next(name for name in gymnasium.registry if name.startswith("Taxi"))


def run(name, algorithm, evaluations, settings=None):
    return run_to(Run(make_spec(f"gym:{name}", algorithm, 0, settings)), Budget(evaluations))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["Walker", "Maze", "Grid"])
def test_our_worlds_pass_check_env(name):
    from gymnasium.utils.env_checker import check_env

    env = gymnasium.make(f"app.gym:TwoClocks/{name}-v0")
    check_env(env.unwrapped)
    env.reset(seed=0)
    while not any((step := env.step(0))[2:4]):
        assert step[0] in env.observation_space
    assert step[4]


def test_a_seed_fixes_the_slips_and_settings_are_checked():
    def path(seed):
        env = gymnasium.make("app.gym:TwoClocks/Grid-v0", map="dyna", slip=0.5)
        return [env.reset(seed=seed)[0], *(env.step(n % 4)[0] for n in range(20))]

    assert path(1) == path(1) != path(2)
    with pytest.raises(InputError, match=r"world\.slip must be"):
        gymnasium.make("app.gym:TwoClocks/Grid-v0", slip=3)


def test_a_score_is_what_gymnasium_itself_pays():
    request = run("FrozenLake-v1", "ga", 96, {"world.episodes": 20}).loop.view()[0]
    table, env, total = (
        (request.genomes[request.champion] * 4).astype(int),
        gymnasium.make("FrozenLake-v1"),
        0,
    )
    for seed in range(20):
        state, over = env.reset(seed=seed)[0], False
        while not over:
            state, reward, terminated, truncated, _ = env.step(min(3, table[state]))
            total, over = total + reward, terminated or truncated
    assert request.scores.fitness[request.champion] == total / 20 > 0


def test_q_learning_finds_the_shortest_way_along_gymnasiums_cliff():
    name = next(name for name in gymnasium.registry if name.startswith("CliffWalking-"))
    settings = {"algorithm.epsilon": 0.1, "world.episodes": 1}
    assert run(name, "q-learning", 400, settings).loop.metrics()["mean_return"] == -13


@pytest.mark.parametrize(
    ("name", "algorithm"),
    [
        (TAXI, "sarsa"),
        (TAXI, "dqn"),
        ("Blackjack-v1", "dyna-q"),
        ("Acrobot-v1", "dqn"),
        ("Acrobot-v1", "cma-es"),
        ("Pendulum-v1", "map-elites"),
    ],
)
def test_suitable_spaces_run_resume_and_replay(name, algorithm):
    settings = {"world.max_steps": 15, "world.episodes": 1}
    whole = Run(make_spec(f"gym:{name}", algorithm, 0, settings))
    whole.advance(Budget(rounds=2))
    resumed = Run(whole.record.copy())
    for each in (whole, resumed):
        each.advance(Budget(rounds=3))
    assert resumed.record.history.as_lists() == whole.record.history.as_lists()
    request = whole.loop.view()[0]
    earned = frames.replay(f"gym:{name}", request).lines["Return so far"][-1]
    if hasattr(request, "scores"):
        assert np.isclose(earned, request.scores.fitness[request.champion])
    else:
        env, tape = gymnasium.make(name), request.tapes["greedy"]
        env.reset(seed=tape["seed"])
        assert earned == sum(env.step(action)[1] for action in tape["actions"].tolist())


@pytest.mark.parametrize(
    ("name", "algorithm", "words"),
    [
        ("Acrobot-v1", "q-learning", "no numbered states for a table. Valid: dqn, ga"),
        ("Pendulum-v1", "dqn", "continuous actions"),
        ("Taxi", "ga", f"Did you mean {TAXI}"),
        ("this:Zen-v0", "ga", "no environment"),
    ],
)
def test_unsuitable_ones_are_refused_and_no_module_is_imported(name, algorithm, words):
    with pytest.raises(InputError, match=words):
        run(name, algorithm, 1)
    assert "this" not in sys.modules


def test_on_the_pendulum_elites_spread_both_ways_and_the_qd_score_rises():
    done = run("Pendulum-v1", "map-elites", 96, {"world.episodes": 1, "world.max_steps": 30})
    cells = done.loop.algorithm.insight().cells
    assert min(len(set(column)) for column in cells.T) >= 10
    assert (np.diff(done.record.history.column("qd_score"), prepend=0) > 0).all()


def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(InputError, match="setup gym"):
        run("FrozenLake-v1", "q-learning", 1)


def test_the_window_shows_one(lab):
    lab.open("gym:Acrobot-v1", "es", {"world.max_steps": 20, "algorithm.population": 4})
    assert len(lab.handle.replay.lines) == 8 and not lab.stage.grab().isNull()
    assert lab.stage.headline()[1] == ("Best, tested afresh", "−20")
    assert lab.page.labs.currentText() == "Acrobot-v1"
