"""What a learner that only predicts shows in the window."""

from dataclasses import dataclass

import numpy as np

from algorithms.api.base import Insight
from algorithms.api.state import Floats


@dataclass(frozen=True)
class Prediction(Insight):
    """A weight for each feature, and the TD errors of the latest episodes."""

    views = ("error_map", "prediction")

    weights: Floats
    gamma: float
    errors: Floats  # a row for each of the latest finished episodes, and a column for each step
    episodes: int  # how many episodes have finished in all
    latest: Floats  # the current episode's errors so far or, between episodes, the last one's

    def errors_on(self, features: Floats, rewards: Floats) -> Floats:
        """An episode's TD errors, given the features before each step and each step's reward."""
        values = features @ self.weights
        errors: Floats = rewards + self.gamma * np.append(values[1:], 0.0) - values
        return errors
