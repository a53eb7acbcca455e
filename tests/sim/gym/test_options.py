"""Gymnasium's own options, limits and kinds of action."""

import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from algorithms.api import InputError, declarations
from app import storage
from app.catalog.labs import lab as lab_of
from app.experiments.design import Question
from app.run import Budget, Run, run_to
from app.spec import make_spec
from sim.gym.environment import to_box

gymnasium = pytest.importorskip("gymnasium")
LAKE = "gym:FrozenLake-v1"
FIXTURES = Path(__file__).parents[2] / "app" / "fixtures"


def run(world, algorithm, evaluations, settings=None):
    return run_to(Run(make_spec(world, algorithm, 0, settings)), Budget(evaluations))


def made(world, **options):
    settings = {f"world.{name}": value for name, value in options.items()}
    return Run(make_spec(world, "ga", 0, settings)).loop.problem.environment.env.unwrapped


class Dial(gymnasium.Env):
    """Pays the number that is dialled."""

    action_space = gymnasium.spaces.Box(0, 3, (1,), np.int64)

    def __init__(self, states: int = 2, bonus=0, model_file="model.xml"):
        self.observation_space, self.bonus = gymnasium.spaces.Discrete(states), bonus

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 1, float(np.sum(action)) + self.bonus, True, False, {}


class Wide(Dial):
    action_space = gymnasium.spaces.Discrete(2)


class Gamble(gymnasium.Env):
    """Action 0 pays 0.5. Action 1 pays 1, but `penalty` once in a hundred."""

    observation_space, action_space = gymnasium.spaces.Discrete(1), gymnasium.spaces.Discrete(2)

    def __init__(self, penalty):
        self.penalty = penalty

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        risky = self.penalty if self.np_random.random() < 0.01 else 1.0
        return 0, risky if action else 0.5, True, False, {}


@pytest.fixture(scope="module", autouse=True)
def registered():
    gymnasium.register("Dial-v0", Dial)
    gymnasium.register("Wide-v0", Wide, kwargs={"states": 3000})
    gymnasium.register("Gamble-v0", Gamble, kwargs={"penalty": -200.0})
    gymnasium.register("Spoilt-v0", Gamble, kwargs={"penalty": float("nan")})
    yield
    for name in ("Dial-v0", "Wide-v0", "Gamble-v0", "Spoilt-v0"):
        del gymnasium.registry[name]


def test_a_rare_penalty_is_seen_and_decides_between_the_kept_policy_and_the_present():
    loop = run("gym:Gamble-v0", "q-learning", 1).loop
    loop.algorithm.q[0] = [0.0, 1.0]
    loop.best_policy.kept = loop.algorithm.copy_policy(random.Random(0))
    risky = loop.metrics()
    assert risky["mean_return"] == pytest.approx(-1.01, abs=4 * risky["standard_error"])
    assert 0 < risky["standard_error"] < 0.3
    loop.best_policy.total, loop.best_policy.episodes = 20.0, 20  # as after one lucky test
    loop.algorithm.q[0] = [1.0, 0.0]
    assert loop.metrics()["mean_return"] == 0.5


def test_a_reward_that_is_no_number_is_named():
    loop = run("gym:Spoilt-v0", "q-learning", 1).loop
    loop.algorithm.q[0], loop.best_policy.kept = [0.0, 1.0], np.empty(0)
    assert "not a number" in loop.metrics()["warning"]


def test_a_lake_that_is_not_slippery_is_crossed_every_time_and_saved_so(tmp_path):
    settings = {"world.is_slippery": "false", "world.desc": "desc=['SFF', 'FHF', 'FFG']"}
    done = run(LAKE, "q-learning", 200, settings)
    storage.save(tmp_path / "a.twoclocks", [done.record])
    metrics = Run(*storage.load(tmp_path / "a.twoclocks")).loop.metrics()
    assert metrics == done.loop.metrics()
    assert (metrics["mean_return"], metrics["standard_error"]) == (1, 0)
    assert done.loop.environment.spaces.states == 9


def test_options_of_each_kind_reach_the_environment():
    assert made(LAKE, map_name="8X8").nrow == 8
    assert made("gym:FrozenLake8x8-v1").nrow == 8
    assert made("gym:Pendulum-v1", g="1.6").g == 1.6
    assert made("gym:MountainCar-v0", goal_velocity="0.01").goal_velocity == 0.01
    assert made("gym:Blackjack-v1").sab and not made("gym:Blackjack-v1", sab="false").sab
    assert type(made("gym:Dial-v0", bonus="2").bonus) is int
    if "reward_schedule" in declarations(make_spec(LAKE, "ga").model("world")):
        lake = made(LAKE, reward_schedule="(10, -5, -0.5)", is_slippery=False)
        assert [lake.P[state][2][0][2] for state in (14, 4, 0)] == [10, -5, -0.5]


@pytest.mark.parametrize(
    ("world", "name", "value", "words"),
    [
        (LAKE, "slippery", "false", r"Did you mean world\.is_slippery\? Valid: .*world\.map_name"),
        (LAKE, "map_name", "5x5", "one of 4x4, 8x8"),
        (LAKE, "is_slippery", "perhaps", "true or false"),
        (LAKE, "desc", "SFF FG", "rows of one length"),
        (LAKE, "render_mode", "human", "no setting"),
        ("gym:Pendulum-v1", "g", "heavy", "must be a number"),
        ("gym:Dial-v0", "model_file", "other.xml", "no setting"),
    ],
)
def test_a_wrong_option_is_refused_and_free_text_is_never_passed_on(world, name, value, words):
    with pytest.raises(InputError, match=words):
        make_spec(world, "ga", 0, {f"world.{name}": value})


def test_an_option_can_be_swept():
    sweeps = {"world.is_slippery": ("true", "false")}
    design = Question(world=LAKE, algorithms=("sarsa",), sweeps=sweeps, baseline=False).design()
    assert [each.spec.settings["world"]["is_slippery"] for each in design.conditions] == [1, 0]


def test_another_process_can_take_the_world_and_its_settings():
    world = Run(make_spec(LAKE, "ga", 0, {"world.map_name": "8x8"})).loop.world
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).problem().space.genes)"
    done = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(world), capture_output=True, check=True
    )
    assert int(done.stdout) == 64


@pytest.mark.parametrize(("given", "length"), [(None, 200), (50, 50), (1500, 1500)])
def test_the_longest_episode_is_the_environments_own_unless_set(given, length):
    settings = {"world.max_steps": given} if given else {}
    problem = Run(make_spec("gym:MountainCar-v0", "ga", 0, settings)).loop.problem
    assert problem.play(lambda seen: 1, seed=0).earned == -length


def test_a_released_run_keeps_its_episodes_and_files_its_elites_again():
    resumed = Run(*storage.load(FIXTURES / "format-1-gym-elites.twoclocks"))
    assert resumed.loop.spec.settings["world"]["max_steps"] == 200
    resumed.next_round()
    elites = resumed.loop.algorithm.elites
    assert np.array_equal(resumed.loop.problem.evaluate(elites.genomes).behaviour, elites.behaviour)
    assert resumed.record.history.column("qd_score")[-1] > 0


def test_a_released_run_is_not_scored_again_because_options_have_appeared():
    resumed = Run(*storage.load(FIXTURES / "format-1-gym-ga.twoclocks"))
    resumed.next_round()
    assert resumed.record.history.column("evaluations").tolist() == [6, 12, 18]


@pytest.mark.parametrize(
    ("low", "high", "kind"), [(0, 3, np.int64), (-2, 2, np.int8), (0, 255, np.uint8)]
)
def test_every_whole_action_has_an_equal_share_of_the_outputs(low, high, kind):
    box, count = gymnasium.spaces.Box(low, high, (1,), kind), high - low + 1
    outputs = (np.arange(4 * count) + 0.5) / (2 * count) - 1
    actions = [to_box(box, output) for output in [-1, *outputs, 1]]
    assert all(action in box for action in actions)
    assert np.ravel(actions).tolist() == [low, *np.repeat(range(low, high + 1), 4), high]


def test_the_top_whole_action_is_found():
    assert run("gym:Dial-v0", "ga", 48).loop.metrics()["mean_return"] == 3


@pytest.mark.parametrize("name", ["Pendulum-v1", "MountainCar-v0", "Wide-v0"])
def test_a_refusal_offers_only_what_would_run(name):
    with pytest.raises(InputError, match="Valid: ") as refusal:
        make_spec(f"gym:{name}", "neat")
    offered = str(refusal.value).partition("Valid: ")[2].rstrip(".").split(", ")
    assert offered == lab_of(f"gym:{name}").offered()
    assert ("dqn" in offered, "sarsa" in offered) == (name == "MountainCar-v0", name == "Wide-v0")
    for algorithm in offered:
        run(f"gym:{name}", algorithm, 1, {"world.max_steps": 1, "world.episodes": 1})


def test_an_option_is_a_control_in_the_window(lab):
    lab.open(LAKE, "q-learning")
    lab.named("Is slippery").click()
    lab.until(lambda: lab.settle().handle.record.spec.settings["world"]["is_slippery"] is False)
