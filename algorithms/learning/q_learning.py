"""Q-learning: keep a table of how good each action is in each state, and correct it step by step.

After each step, move Q(s, a) part of the way towards the reward plus the discounted value of the
best action in the next state. The target uses the best action, whichever is taken next, so the
table learns the greedy policy's values even while the agent explores.

Watkins (1989), as in Sutton and Barto, Reinforcement Learning (2018), section 6.5.
"""

import random
from typing import Any, ClassVar, Literal

import numpy as np

from algorithms.api import InputError, Learner, Policy, Spaces, Update
from algorithms.api.settings import Settings, live_fraction, live_number, live_setting, setting
from algorithms.api.tables import Greedy, QTable
from algorithms.learning.trail import Trail

MAX_VALUE = 1e6  # the largest Q-value that the user may type in


class QSettings(Settings):
    alpha: float = live_fraction(
        0.2, "Learning rate α", "The share of each error that an update corrects."
    )
    alpha_schedule: Literal["constant", "visits"] = live_setting(
        "constant",
        "α over time",
        "Where outcomes are random, values settle only if α decays.",
        choices={"constant": "Constant", "visits": "Decays with visits"},
    )
    alpha_visits: int = live_number(
        20,
        "α halves after",
        "After n tries of an action in a state, its rate is α·h / (h + n).",
        (1, 10_000),
        unit="visits",
        only_if={"alpha_schedule": ("visits",)},
        log=True,
    )
    gamma: float = live_fraction(
        0.9, "Discount γ", "What a reward is worth if it comes one step later."
    )
    epsilon: float = live_fraction(
        0.1, "Exploration ε", "The chance of a random action. Changing it starts its decay again."
    )
    epsilon_schedule: Literal["constant", "episodes"] = live_setting(
        "constant",
        "ε over time",
        "Whether ε stays put, or falls in a straight line.",
        choices={"constant": "Constant", "episodes": "Decays with episodes"},
    )
    epsilon_final: float = live_fraction(
        0.05,
        "Final ε",
        "Where the decay ends. An ε that starts below this stays as it is.",
        only_if={"epsilon_schedule": ("episodes",)},
    )
    epsilon_episodes: int = live_number(
        500,
        "ε decays over",
        "How long ε takes to reach its final value.",
        (1, 1_000_000),
        unit="episodes",
        only_if={"epsilon_schedule": ("episodes",)},
        log=True,
    )
    initial_value: float = setting(
        0.0,
        "Initial Q-value",
        "What the table starts with. A high value draws the agent to whatever it has not tried.",
        low=-1000,
        high=1000,
    )


class QLearning(Learner[QSettings, int]):
    settings_type: ClassVar[type[Settings]] = QSettings

    def __init__(self, settings: QSettings, spaces: Spaces, rng: random.Random) -> None:
        super().__init__(settings, spaces, rng)
        self.q = [[settings.initial_value] * spaces.actions for _ in range(spaces.states)]
        self.visits = [[0] * spaces.actions for _ in range(spaces.states)]
        self.alpha = settings.alpha  # α and ε as they are now, after any decay
        self.epsilon = settings.epsilon
        self.age = 0  # episodes begun since ε was set
        self.trail = Trail()  # needed only when γ = 1

    def learn_from_step(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> Update:
        """Q(s, a) ← Q(s, a) + α [r + γ max Q(s′, ·) − Q(s, a)]"""
        # The future is worth as much as the best action in the next state.
        future = 0.0 if terminated else max(self.q[next_state])

        # The target is a better guess at Q(s, a): the reward, plus the discounted future.
        target = reward + self.settings.gamma * future

        # Move Q(s, a) part of the way towards the target.
        return self.update(state, action, target)

    def update(self, state: int, action: int, target: float) -> Update:
        """Q(s, a) ← Q(s, a) + α [target − Q(s, a)]"""
        self.alpha = self.rate(state, action)
        old = self.q[state][action]
        new = old + self.alpha * (target - old)
        self.q[state][action] = new
        self.visits[state][action] += 1
        return old, target, new

    def act(self, state: int) -> int:
        """The ε-greedy choice."""
        # With chance ε, explore: take any action.
        if self.rng.random() < self.epsilon:
            return int(self.rng.random() * self.spaces.actions)

        # Otherwise exploit: take the action with the highest value.
        values = self.q[state]
        best = max(values)
        if values.count(best) == 1:
            return values.index(best)
        return self.break_tie(state)

    def rate(self, state: int, action: int) -> float:
        """The learning rate α, which may decay as this action is tried more often."""
        settings = self.settings
        if settings.alpha_schedule == "constant":
            return settings.alpha
        half = settings.alpha_visits
        return settings.alpha * half / (half + self.visits[state][action])

    def scheduled_epsilon(self, age: int) -> float:
        """The chance ε of exploring, `age` episodes after it was set."""
        settings = self.settings
        start, final = settings.epsilon, settings.epsilon_final
        if settings.epsilon_schedule == "constant" or start <= final:
            return start
        return final + (start - final) * max(0.0, 1 - age / settings.epsilon_episodes)

    def begin(self, episode: int) -> None:
        self.epsilon = self.scheduled_epsilon(self.age)
        self.age += 1
        self.trail.begin()

    # With γ = 1, taking the best-valued actions can lead round in circles for ever. The textbook
    # omits that case. The next four methods handle it, and trail.py explains how. The loop calls
    # `learn`, which for any other γ is just `learn_from_step`.

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> Update:
        if self.settings.gamma == 1:
            self.trail.note(state, action, reward, next_state, terminated)
        return self.learn_from_step(state, action, reward, next_state, terminated)

    def break_tie(self, state: int) -> int:
        """Choose among equally good actions: at random, unless `trail` knows a way to a reward."""
        if self.settings.gamma == 1:
            action = self.trail.break_tie(self.q, state)
            if action is not None:
                return action
        return self.rng.choice(best_actions(self.q[state]))

    def steered(self) -> dict[int, int]:
        """For each state where it matters, the action that avoids going round in circles."""
        return self.trail.steer(self.q) if self.settings.gamma == 1 else {}

    def greedy(self, rng: random.Random) -> Policy:
        steered = self.steered()

        def options(state: int) -> list[int]:
            return [steered[state]] if state in steered else best_actions(self.q[state])

        return Greedy(options, rng)

    # The rest serves the window.

    STATE: ClassVar[tuple[str, ...]] = ("q", "visits", "alpha", "epsilon", "age", "trail", "rng")
    COMMANDS = ("set_value",)

    def retune(self, settings: QSettings) -> None:
        old = self.settings
        self.settings = settings
        if old.epsilon != settings.epsilon or old.epsilon_schedule != settings.epsilon_schedule:
            self.age = 0
        self.epsilon = self.scheduled_epsilon(max(0, self.age - 1))

    def set_value(self, entry: Any) -> None:
        """Store a value that the user has typed into the table: `[state, action, value]`."""
        match entry:
            case [int(state), int(action), int(value) | float(value)]:
                exists = state in range(self.spaces.states) and action in range(self.spaces.actions)
                if exists and abs(value) <= MAX_VALUE:
                    self.q[state][action] = float(value)
                    return
        raise InputError(f"A Q-value needs a state, an action and ±{MAX_VALUE:,.0f} at most.")

    def readings(self) -> dict[str, float]:
        return {"epsilon": self.epsilon}

    def insight(self) -> QTable:
        names = self.spaces.action_names or tuple(str(a + 1) for a in range(self.spaces.actions))
        values, visits = np.array(self.q), np.array(self.visits)
        return QTable(values, visits, names, self.settings.gamma, self.alpha, self.steered())


def best_actions(values: list[float]) -> list[int]:
    """Every action with the highest value."""
    best = max(values)
    return [action for action, value in enumerate(values) if value == best]
