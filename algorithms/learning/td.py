"""Temporal-difference learning: predict the reward to come, and learn from each change of mind.

The prediction V is a weighted sum of the features now present. After each step, the TD error

    δ = reward + γ V(now) − V(before)

says how much better things have turned out than expected, and corrects the weights of the features
that came before it. This learner only predicts, so it always takes the first action.

Sutton (1988), as in Sutton and Barto, Reinforcement Learning (2018), section 12.2.
"""

import random

import numpy as np

from algorithms.api import Floats, Learner, Policy, Settings, Spaces, Update, setting
from algorithms.api.prediction import Prediction

REMEMBERED = 200  # episodes whose errors are kept for the window


class TdSettings(Settings):
    alpha: float = setting(
        0.3,
        "Learning rate α",
        "The share of each error that an update corrects.",
        low=0,
        high=1,
        live=True,
    )
    gamma: float = setting(
        1.0,
        "Discount γ",
        "What a reward is worth if it comes one step later.",
        low=0,
        high=1,
        live=True,
    )
    trace: float = setting(
        0.0,
        "Eligibility trace λ",
        "At 0 an error corrects only the last moment. At 1 it corrects all that went before.",
        low=0,
        high=1,
        live=True,
    )


class Td(Learner[TdSettings, Floats]):
    settings_type = TdSettings
    sees_features = True
    check_share = 0  # its predictions are cheap to check after every episode
    STATE = ("weights", "errors", "episodes", "reward_step")

    def __init__(self, settings: TdSettings, spaces: Spaces, rng: random.Random) -> None:
        super().__init__(settings, spaces, rng)
        self.weights = np.zeros(spaces.features)
        self.eligibility = np.zeros(spaces.features)

        self.errors: list[list[float]] = []  # of finished episodes
        self.under_way: list[float] = []
        self.episodes = self.cue_step = self.reward_step = 0

    def begin(self, episode: int) -> None:
        self.eligibility[:] = 0
        self.under_way = []

    def act(self, state: Floats) -> int:
        return 0

    def learn(
        self, state: Floats, action: int, reward: float, next_state: Floats, terminated: bool
    ) -> Update:
        alpha, gamma = self.settings.alpha, self.settings.gamma
        before = float(self.weights @ state)
        now = 0.0 if terminated else float(self.weights @ next_state)
        error = reward + gamma * now - before
        self.eligibility = gamma * self.settings.trace * self.eligibility + state
        self.weights += alpha * error * self.eligibility

        self.note(error, reward, cue=next_state.any() and not state.any(), last=terminated)
        return before, reward + gamma * now, float(self.weights @ state)

    def greedy(self, rng: random.Random) -> Policy:
        return self.act

    # The rest serves the window.

    def note(self, error: float, reward: float, cue: bool | np.bool, last: bool) -> None:
        if cue:
            self.cue_step = len(self.under_way)
        if reward:
            self.reward_step = len(self.under_way)
        self.under_way.append(error)
        if last:
            self.errors = [*self.errors[1 - REMEMBERED :], self.under_way]
            self.under_way = []
            self.episodes += 1

    def readings(self) -> dict[str, float]:
        """The errors when the first feature appeared, and at the step where reward last came."""
        errors = self.errors[-1]
        return {"cue_error": errors[self.cue_step], "reward_error": errors[self.reward_step]}

    def insight(self) -> Prediction:
        latest = np.array(self.under_way or (self.errors[-1] if self.errors else []))
        errors = np.array(self.errors)
        return Prediction(self.weights.copy(), self.settings.gamma, errors, self.episodes, latest)
