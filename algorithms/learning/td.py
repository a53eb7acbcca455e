"""Temporal-difference learning: predict future reward, and learn from each change in prediction.

The prediction V is a weighted sum of the features now present. After each step, the TD error

    δ = reward + γ V(now) − V(before)

says how much better things have turned out than expected, and corrects the weights of the features
that came before it. This learner only predicts, so it always takes the first action.

Sutton (1988), as in Sutton and Barto, Reinforcement Learning (2018), section 12.2.
"""

import random

import numpy as np

from algorithms.api import Floats, Learner, Policy, Settings, Spaces, Update
from algorithms.api.prediction import Prediction
from algorithms.api.settings import live_fraction

REMEMBERED = 200  # episodes whose errors are kept for the window


class TdSettings(Settings):
    alpha: float = live_fraction(
        0.3, "Learning rate α", "The share of each error that an update corrects."
    )
    gamma: float = live_fraction(
        1.0, "Discount γ", "What a reward is worth if it comes one step later."
    )
    trace: float = live_fraction(
        0.0,
        "Eligibility trace λ",
        "At 0 an error corrects only the last moment. At 1 it corrects all that went before.",
    )


class Td(Learner[TdSettings, Floats]):
    settings_type = TdSettings
    sees_features = True

    def __init__(self, settings: TdSettings, spaces: Spaces, rng: random.Random) -> None:
        super().__init__(settings, spaces, rng)
        self.weights = np.zeros(spaces.features)
        self.eligibility = np.zeros(spaces.features)
        # These are kept only for the window.
        self.errors: list[list[float]] = []  # for each finished episode, the error at each step
        self.current_errors: list[float] = []
        self.episodes = self.cue_step = self.reward_step = 0

    def learn_from_step(
        self, state: Floats, reward: float, next_state: Floats, terminated: bool
    ) -> Update:
        """TD(λ), with a prediction V that is linear in the features."""
        alpha, gamma = self.settings.alpha, self.settings.gamma

        # Predict the reward to come, before the step and after it.
        before = float(self.weights @ state)
        now = 0.0 if terminated else float(self.weights @ next_state)

        # The TD error: δ = r + γ V(now) − V(before).
        target = reward + gamma * now
        error = target - before

        # Earlier features fade, and the latest ones become eligible: z ← γ λ z + x.
        self.eligibility = gamma * self.settings.trace * self.eligibility + state

        # Correct each weight in proportion to its eligibility: w ← w + α δ z.
        self.weights += alpha * error * self.eligibility
        return before, target, float(self.weights @ state)

    def begin(self, episode: int) -> None:
        self.eligibility[:] = 0
        self.current_errors = []

    def act(self, state: Floats) -> int:
        return 0

    def greedy(self, rng: random.Random) -> Policy:
        return self.act

    # The rest serves the window.

    STATE = ("weights", "errors", "episodes", "reward_step")
    test_spacing = 0  # predictions are cheap to test after every episode

    def learn(
        self, state: Floats, action: int, reward: float, next_state: Floats, terminated: bool
    ) -> Update:
        """Learn from a step, and record its error."""
        before, target, after = self.learn_from_step(state, reward, next_state, terminated)
        if next_state.any() and not state.any():
            self.cue_step = len(self.current_errors)
        if reward:
            self.reward_step = len(self.current_errors)
        self.current_errors.append(target - before)
        if terminated:
            self.errors = [*self.errors, self.current_errors][-REMEMBERED:]
            self.current_errors = []
            self.episodes += 1
        return before, target, after

    def readings(self) -> dict[str, float]:
        """The errors when the first feature appeared, and at the step where reward last came."""
        errors = self.errors[-1]
        return {"cue_error": errors[self.cue_step], "reward_error": errors[self.reward_step]}

    def insight(self) -> Prediction:
        last_finished = self.errors[-1] if self.errors else []
        latest = np.array(self.current_errors or last_finished)
        errors = np.array(self.errors)
        return Prediction(self.weights.copy(), self.settings.gamma, errors, self.episodes, latest)
