"""What algorithms and worlds know of each other."""

from algorithms.api.base import Algorithm, Insight
from algorithms.api.evolution import Encoding, Evaluate, Optimiser, Scores, SearchSpace
from algorithms.api.learning import Action, Environment, Learner, Policy, Spaces, Update
from algorithms.api.problem import LongProblem, Problem
from algorithms.api.settings import Declaration, InputError, Settings, declarations, setting
from algorithms.api.state import Array, Floats, State, Stateful

__all__ = [
    "Action",
    "Algorithm",
    "Array",
    "Declaration",
    "Encoding",
    "Environment",
    "Evaluate",
    "Floats",
    "InputError",
    "Insight",
    "Learner",
    "LongProblem",
    "Optimiser",
    "Policy",
    "Problem",
    "Scores",
    "SearchSpace",
    "Settings",
    "Spaces",
    "State",
    "Stateful",
    "Update",
    "declarations",
    "setting",
]
