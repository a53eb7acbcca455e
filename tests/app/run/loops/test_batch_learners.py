"""The learning loop serves a learner that updates in batches and takes continuous actions."""

import random

import numpy as np
import pytest

from algorithms.api import InputError, Learner, Settings, Spaces, setting
from algorithms.networks.adam import Adam
from algorithms.networks.backpropagation import backpropagate
from algorithms.networks.layers import TANH, random_network
from app import catalog, storage
from app.catalog.entries import Entry
from app.run import Budget, Run
from app.run.loops.learning import Experience
from app.run.record import Moment
from app.spec import make_spec

gymnasium = pytest.importorskip("gymnasium")


class ReinforceSettings(Settings):
    batch: int = setting(8, "Batch", "Episodes for each update.", low=1, high=100)
    alpha: float = setting(0.03, "Learning rate", "Adam's step size.", low=0, high=1)
    sigma: float = setting(0.3, "Noise", "The spread of each action.", low=0.01, high=1)


class Reinforce(Learner):
    """Williams (1992), with a Gaussian policy. It stores steps, and learns every few episodes."""

    settings_type = ReinforceSettings
    sees_features = True
    takes_continuous_actions = True
    STATE = ("network", "adam", "noise", "steps", "returns", "endings")

    def __init__(self, settings, spaces, rng):
        super().__init__(settings, spaces, rng)
        self.noise = np.random.default_rng(rng.getrandbits(64))

        self.network = random_network((spaces.features, 8, spaces.action_size), TANH, self.noise)
        self.adam = Adam(self.network.weights.size)
        self.steps, self.returns, self.endings = [], [], []

    def act(self, state):
        return self.noise.normal(self.network(state), self.settings.sigma)

    def learn(self, state, action, reward, next_state, terminated):
        self.steps.append((state, action, reward))

    def end_episode(self, last_state, terminated):
        self.endings.append(terminated)
        rewards = [reward for _, _, reward in self.steps[len(self.returns) :]]
        self.returns += np.cumsum(rewards[::-1])[::-1].tolist()
        if len(self.endings) % self.settings.batch == 0:
            states, actions, _ = map(np.array, zip(*self.steps, strict=True))
            advantages = np.array(self.returns) - np.mean(self.returns)
            activity = self.network.forward(states)
            error = (activity[-1] - actions) * advantages[:, None]
            gradient = backpropagate(self.network, activity, error.astype(np.float32))
            self.network.weights += self.adam.step(gradient, self.settings.alpha)
            self.steps, self.returns = [], []

    def greedy(self, rng):
        return self.network

    def copy_policy(self, rng):
        return self.network.weights.copy()

    def copied_policy(self, copy):
        return self.network.with_weights(copy)


class Homing(gymnasium.Env):
    """A point starts 1 from home in a plane, and each step costs its distance from home."""

    observation_space = gymnasium.spaces.Box(-2, 2, (2,))
    action_space = gymnasium.spaces.Box(-0.5, 0.5, (2,))

    def reset(self, *, seed=None, options=None):
        angle = random.Random(seed).uniform(0, 2 * np.pi)
        self.place = np.array([np.cos(angle), np.sin(angle)])
        return self.place, {}

    def step(self, action):
        assert self.action_space.contains(action)
        self.place = self.place + action
        distance = np.linalg.norm(self.place)
        return self.place, -distance, distance < 0.1, False, {}


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    """Offer `Reinforce` wherever a lab lists the optimisers, which take continuous actions too."""
    entry = Entry("REINFORCE", "REINFORCE", "optimisers", "reinforce")
    monkeypatch.setitem(catalog.ALGORITHMS, "reinforce", entry)
    built_in = catalog.algorithm_type
    monkeypatch.setattr(
        catalog, "algorithm_type", lambda name: Reinforce if name == "reinforce" else built_in(name)
    )
    gymnasium.register("Homing-v0", Homing, max_episode_steps=4)
    yield
    del gymnasium.registry["Homing-v0"]


def start(world="gym:Homing-v0", seed=0, **settings):
    return Run(make_spec(world, "reinforce", seed, settings))


@pytest.mark.parametrize("seed", range(3))
def test_a_batch_learner_with_continuous_actions_learns(seed):
    run = start(seed=seed)
    run.advance(Budget(rounds=800))
    metrics = run.loop.metrics()
    # Standing still earns -4. The best first step leaves at most 0.5 to go, and the next, nothing.
    assert run.record.history.column("greedy_return")[0] < -3
    assert metrics["mean_return"] > -1.2 and "warning" not in metrics


def test_a_learner_with_continuous_actions_is_told_when_it_is_no_better_than_chance():
    run = start(**{"algorithm.alpha": 0})
    run.loop.algorithm.network.weights[-2:] = 5  # straight away from home, for most starts
    run.advance(Budget(rounds=60))
    assert "not clearly better than acting at random" in run.loop.metrics()["warning"]


@pytest.mark.parametrize(
    ("world", "settings"), [("gym:Homing-v0", {}), ("gym:Pendulum-v1", {"world.max_steps": 3})]
)
def test_saving_rewinding_and_stepping_in_the_middle_of_a_batch_change_nothing(
    tmp_path, world, settings
):
    straight, interrupted = start(world, **settings), start(world, **settings)
    straight.advance(Budget(rounds=30))
    interrupted.advance(Budget(rounds=13))
    interrupted.checkpoint()
    storage.save(tmp_path / "run.twoclocks", [interrupted.record])
    resumed = Run(storage.load(tmp_path / "run.twoclocks")[0])
    assert len(resumed.loop.algorithm.steps) >= 5  # five episodes wait for the next update
    resumed.advance(Budget(rounds=20))
    resumed.seek(Moment(14))
    while resumed.round < 18:
        resumed.step()
    resumed.advance(Budget(rounds=30))
    assert resumed.record.history.as_lists() == straight.record.history.as_lists()
    np.testing.assert_equal(resumed.loop.snapshot(), straight.loop.snapshot())


def test_the_learner_hears_how_and_where_each_episode_ended(monkeypatch):
    heard = []

    def end_episode(self, last_state, terminated):
        heard.append((last_state, terminated))

    monkeypatch.setattr(Reinforce, "end_episode", end_episode)
    run = start()
    monkeypatch.setattr(Reinforce, "act", lambda self, state: -4 * state)  # home in two steps
    run.next_round()
    monkeypatch.setattr(Reinforce, "act", lambda self, state: np.zeros(2))
    run.next_round()
    run.step()
    run.loop.change_world(run.loop.spec)
    assert [terminated for _, terminated in heard] == [True, False, False]
    distances = [2 * np.linalg.norm(state) for state, _ in heard]
    assert distances == pytest.approx([0, 1, 1], abs=1e-6)


def test_a_step_by_hand_needs_no_update_and_can_be_shown_on_stage():
    run = start()
    run.step()
    assert type(run.loop.last_step) is Experience and run.loop.last_step.action.shape == (2,)
    request, _ = run.loop.view()
    assert request.tapes["current"]["actions"].shape == (1, 2)
    assert len(run.loop.world.replay(request).lines["Action 2"]) == 4
    with pytest.raises(InputError, match="no action 0"):
        run.command("loop", "move", 0)


def test_a_learner_that_needs_discrete_actions_is_refused(monkeypatch):
    with pytest.raises(InputError, match="has continuous actions"):
        make_spec("gym:Homing-v0", "dqn")
    monkeypatch.setattr(Reinforce, "takes_continuous_actions", False)
    with pytest.raises(InputError, match="has continuous actions"):
        start()


def test_random_actions_are_uniform():
    rng = random.Random(0)
    discrete = [Spaces(3).random_action(rng) for _ in range(3000)]
    assert np.bincount(discrete) == pytest.approx([1000] * 3, abs=90)
    continuous = np.array([Spaces(0, action_size=2).random_action(rng) for _ in range(3000)])
    quartiles = np.quantile(continuous, [0, 0.25, 0.5, 0.75, 1], axis=0).T
    assert quartiles == pytest.approx(np.array([[-1, -0.5, 0, 0.5, 1]] * 2), abs=0.06)
