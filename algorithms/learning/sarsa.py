"""SARSA: learn the value of the policy that is really followed, random moves included.

It is Q-learning with one change. The target uses the action that will be taken next, not the best
one: State, Action, Reward, State, Action. So it learns the values of its own exploring policy,
and keeps away from places where one random move would be costly.

Rummery and Niranjan (1994), as in Sutton and Barto, Reinforcement Learning (2018), section 6.4.
The table, its settings and the ε-greedy choice are those of q_learning.py.
"""

import random

from algorithms.api import Spaces, Update
from algorithms.learning.q_learning import QLearning, QSettings


class Sarsa(QLearning):
    def __init__(self, settings: QSettings, spaces: Spaces, rng: random.Random) -> None:
        super().__init__(settings, spaces, rng)
        self.next_action: int | None = None  # a′, which the last update chose
        self.last_step: tuple[int, int, float, Update] | None = None

    def learn_from_step(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> Update:
        """Q(s, a) ← Q(s, a) + α [r + γ Q(s′, a′) − Q(s, a)]"""
        # Choose the next action a′ now, ε-greedily. The future is worth as much as that action.
        future = 0.0
        if not terminated:
            self.next_action = super().act(next_state)
            future = self.q[next_state][self.next_action]

        # The target is a better guess at Q(s, a): the reward, plus the discounted future.
        target = reward + self.settings.gamma * future

        # Move Q(s, a) part of the way towards the target.
        return self.update(state, action, target)

    def act(self, state: int) -> int:
        """Take the action that the last update chose. An episode's first action is chosen here."""
        return super().act(state) if self.next_action is None else self.next_action

    def begin(self, episode: int) -> None:
        super().begin(episode)
        self.next_action = self.last_step = None

    # The rest serves the window.

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> Update:
        """Learn from a step whose action the user, or a guided episode, may have chosen."""
        if action != self.next_action:
            self.redo_last_update(state, action)
        if self.settings.gamma == 1:  # as in q_learning.py
            self.trail.note(state, action, reward, next_state, terminated)
        update = self.learn_from_step(state, action, reward, next_state, terminated)
        self.last_step = state, action, reward, update
        return update

    def redo_last_update(self, next_state: int, next_action: int) -> None:
        """Redo the last update, since the next action that it assumed was not the one taken."""
        if self.last_step is None:
            return
        state, action, reward, (old, _, new) = self.last_step
        if self.q[state][action] == new:  # if not, the user has since edited the value
            self.q[state][action] = old
            self.visits[state][action] -= 1
            future = self.q[next_state][next_action]
            self.update(state, action, reward + self.settings.gamma * future)
