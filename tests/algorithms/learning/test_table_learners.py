"""Q-learning, SARSA and Dyna-Q, against updates worked by hand."""

import random
from collections import Counter

import pytest

from algorithms.api import InputError, Spaces
from algorithms.learning.dyna_q import DynaQ
from algorithms.learning.q_learning import QLearning
from algorithms.learning.sarsa import Sarsa

EVERY_KIND = pytest.mark.parametrize("kind", [QLearning, Sarsa, DynaQ])


def make(kind=QLearning, **settings):
    learner = kind(kind.settings_type(**settings), Spaces(actions=3, states=4), random.Random(0))
    learner.begin(0)
    return learner


def shares(choose, draws=6000):
    counts = Counter(choose(0) for _ in range(draws))
    return [counts[action] / draws for action in range(3)]


@EVERY_KIND
@pytest.mark.parametrize(("terminated", "target"), [(False, 10), (True, 1)])
def test_only_termination_cuts_off_the_future(kind, terminated, target):
    learner = make(kind, gamma=0.9, alpha=0.5, epsilon=0)
    learner.q[1] = [2.0, 10.0, -5.0]
    assert learner.learn(0, 2, 1.0, 1, terminated) == (0, target, target / 2)


def test_ties_are_broken_evenly():
    learner = make(epsilon=0)
    learner.q[0] = [1.0, 0.0, 1.0]
    rng = random.Random(1)
    for choose in (learner.act, learner.greedy(rng), learner.insight().greedy(rng)):
        first, middle, last = shares(choose)
        assert middle == 0
        assert (first, last) == pytest.approx((0.5, 0.5), abs=0.025)
    assert learner.insight().chosen()[0].tolist() == [True, False, True]


def test_exploration_picks_among_all_actions():
    learner = make(epsilon=0.3)
    learner.q[0] = [1.0, 0.0, 0.0]
    assert shares(learner.act) == pytest.approx([0.8, 0.1, 0.1], abs=0.02)


def epsilons(learner, episodes):
    found = []
    for episode in range(episodes):
        learner.begin(episode)
        found.append(learner.readings()["epsilon"])
    return found


DECAY = {"epsilon_schedule": "episodes", "epsilon_final": 0.1, "epsilon_episodes": 4}


def test_epsilon_falls_in_a_line_and_stays():
    assert epsilons(make(epsilon=0.9, **DECAY), 5) == pytest.approx([0.7, 0.5, 0.3, 0.1, 0.1])


def test_epsilon_zero_never_rises_to_the_final_value():
    assert epsilons(make(epsilon=0, **DECAY), 6) == [0] * 6


def test_a_new_epsilon_acts_at_once_and_decays_afresh():
    learner = make(epsilon=0.9, **DECAY)
    epsilons(learner, 10)
    learner.retune(QLearning.settings_type(epsilon=0.9, alpha=0.7, **DECAY))
    assert learner.epsilon == 0.1
    learner.retune(QLearning.settings_type(epsilon=0.5, **DECAY))
    assert learner.epsilon == 0.5
    assert epsilons(learner, 3) == pytest.approx([0.5, 0.4, 0.3])


def test_a_rate_of_one_over_n_gives_the_mean():
    learner = make(alpha=1, alpha_schedule="visits", alpha_visits=1, initial_value=50)
    for reward in (3.0, 9.0, 0.0, 8.0):
        learner.learn(0, 0, reward, 1, True)
    table = learner.insight()
    assert table.values[0].tolist() == pytest.approx([5, 50, 50])
    assert (table.visits[0].tolist(), table.alpha) == ([4, 0, 0], 0.25)


def test_sarsa_takes_the_action_that_it_learned_from():
    learner = make(Sarsa, epsilon=1, gamma=1)
    learner.q[1] = [10.0, 20.0, 30.0]
    targets = set()
    for _ in range(30):
        _, target, _ = learner.learn(0, 0, 0.0, 1, False)
        assert target == learner.q[1][learner.act(1)]
        targets.add(target)
    assert targets == {10, 20, 30}


def test_sarsa_carries_no_action_into_the_next_episode():
    learner = make(Sarsa, epsilon=0)
    learner.q[:2] = [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]
    learner.learn(2, 0, 0.0, 1, False)
    learner.begin(1)
    assert learner.act(0) == 2


@pytest.mark.parametrize(("imagined", "value"), [(0, 0), (50, 9)])
def test_imagined_steps_carry_a_reward_back_without_visits(imagined, value):
    learner = make(DynaQ, planning_steps=imagined, alpha=1, gamma=0.9)
    learner.learn(0, 0, 0.0, 1, False)
    learner.learn(1, 0, 10.0, 2, True)
    assert learner.q[0][0] == value
    assert learner.insight().visits.sum() == 2


@EVERY_KIND
def test_looking_changes_nothing(kind):
    learner = make(kind)
    before = learner.rng.getstate()
    learner.greedy(random.Random(5))(0)
    learner.insight().values[:] = 7
    assert (learner.rng.getstate(), learner.q[0]) == (before, [0, 0, 0])


@pytest.mark.parametrize(
    "entry", [[4, 0, 1], [-1, 0, 1], [0, 3, 1], [0, 0, float("nan")], [0, 0, 1e9], [0, 0, "1"], 3]
)
def test_a_bad_typed_value_is_refused(entry):
    with pytest.raises(InputError, match="Q-value"):
        make().command("set_value", entry)
