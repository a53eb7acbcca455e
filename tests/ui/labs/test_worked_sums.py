"""The sums that the labs show are right as they are written."""

import re
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from app.run.loops.learning import Step
from sim.records.bandit import Pull
from ui.labs.bandit import sums
from ui.labs.conditioning.views import prediction
from ui.labs.grid import update
from ui.labs.grid.views import backup


def assert_adds_up(left, right):
    """Work the written sum out exactly, and compare it with the last digit of the result."""
    plain = str.maketrans({"−": "-", "×": "*", "[": "(", "]": ")", ",": ""})
    left, right = left.translate(plain), right.translate(plain)
    exact = eval(re.sub(r"[\d.]+(e-?\d+)?", r"Fraction('\g<0>')", left), {"Fraction": Fraction})
    places = len(right.partition(".")[2])
    assert abs(exact - Fraction(right)) < Fraction(1, 2 * 10**places), (left, right)


def grid_step(old, alpha, reward, gamma, future, new=None):
    target = reward + gamma * future
    numbers = old, target, old + alpha * (target - old) if new is None else new
    table = SimpleNamespace(alpha=alpha, gamma=gamma, values=np.full((2, 4), future))
    return SimpleNamespace(table=table), Step(0, 1, reward, 1, False, False, numbers)


@given(st.integers(0, 10**6))
def test_sums_add_up_as_they_are_written(seed):
    rng = np.random.default_rng(seed)
    for pulls in range(1, 20):
        old, reward, future = (rng.normal(size=3) * 10.0 ** rng.integers(0, 3)).tolist()
        alpha, gamma = rng.uniform(0.01, 1, size=2).tolist()
        display, step = grid_step(old, alpha, reward, gamma, future)
        written = "".join(term[0] for term in update.terms(display, step, "q-learning"))
        assert_adds_up(written, update.figures(display, step)[1])
        assert_adds_up(*backup.working(reward, gamma, future))
        assert_adds_up(*prediction.working(step).split(" = ")[1:])
        rate = 1 / pulls if pulls % 2 else round(alpha, 4)
        pull = Pull(arm=0, reward=reward, old=old, rate=rate, new=old + rate * (reward - old))
        assert_adds_up(*"".join(words for words, _ in sums.working(pull, pulls)).split(" = "))


def test_a_learner_with_another_rule_gets_no_sum():
    """Double Q-learning moves one of two tables, so their mean moves half as far: 15, not 30."""
    display, step = grid_step(old=0, alpha=0.3, reward=100, gamma=0.95, future=0, new=15)
    assert update.figures(display, step) is None
    named = [(words, name) for words, name, _ in update.terms(display, step, "double_q") if name]
    assert named == [("0", "old"), ("100", "target")]
