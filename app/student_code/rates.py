"""Finds a student's discount and learning rate. The grid's exact values depend on the first."""

import random
from numbers import Real
from typing import Any

from algorithms.api import InputError, Settings, Spaces
from app.student_code import Plugin
from app.student_code.student import StudentFile

DISCOUNTS = ("gamma", "γ", "discount", "discount_factor", "discount_rate")
LEARNING_RATES = ("alpha", "α", "learning_rate", "lr", "step_size")


def named_rate(names: tuple[str, ...], settings: Settings, learner: Any) -> float | None:
    """The number from 0 to 1 that has one of these names, as a setting or an attribute."""
    for owner in (settings, learner):
        for name in names:
            if isinstance(value := getattr(owner, name, None), Real) and 0 <= float(value) <= 1:
                return float(value)
    return None


def measured_discount(plugin: Plugin, settings: Settings) -> float:
    """With every value at 1 and no reward, a spare learner's target is its discount."""
    student = StudentFile(plugin.path, plugin.source)

    def target() -> float:
        own = student.settings(settings.model_dump(), "algorithm")
        learner = student.algorithm(own, Spaces(actions=2, states=2), random.Random(0))
        for state in range(2):
            learner.q[state][0] = learner.q[state][1] = 1.0
        learner.begin(0)
        return float(learner.learn(0, learner.act(0), 0.0, 1, False)[1])

    try:
        found = student.call(target)
    except InputError:  # the run itself reports any real mistake
        return 1.0
    return round(found, 12) if 0 < found <= 1 else 1.0
