"""SARSA: learn the value of what you really do, slips of exploration included.

It is Q-learning with one change. The target uses the action that will be taken next, not the best
one: State, Action, Reward, State, Action. So it learns the values of its own exploring policy,
and keeps away from places where one random move would be costly.

Rummery and Niranjan (1994), as in Sutton and Barto, Reinforcement Learning (2018), section 6.4.
The table, its settings and the ε-greedy choice are those of q_learning.py.
"""

from algorithms.api import Update
from algorithms.learning.q_learning import QLearning


class Sarsa(QLearning):
    next_action: int | None = None  # chosen already, because the last update needed it
    last_step: tuple[int, int, float, Update] | None = None

    def begin(self, episode: int) -> None:
        super().begin(episode)
        self.next_action = self.last_step = None

    def act(self, state: int) -> int:
        return super().act(state) if self.next_action is None else self.next_action

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> Update:
        """Q(s, a) ← Q(s, a) + α [r + γ Q(s′, a′) − Q(s, a)]"""
        if action != self.next_action:
            self.redo_last_update(state, action)
        if self.settings.gamma == 1:
            self.trail.note(state, action, reward, next_state, terminated)
        future = 0.0
        if not terminated:
            self.next_action = super().act(next_state)  # ε-greedy, and kept for the next step
            future = self.q[next_state][self.next_action]
        update = self.update(state, action, reward + self.settings.gamma * future)
        self.last_step = state, action, reward, update
        return update

    # The rest serves moves by hand and guided episodes.

    def redo_last_update(self, next_state: int, next_action: int) -> None:
        """Someone has overruled the action that the last target used. Use the one really taken."""
        if self.last_step is None:
            return
        state, action, reward, (old, _, new) = self.last_step
        if self.q[state][action] == new:  # or else the user has typed over it since
            self.q[state][action] = old
            self.visits[state][action] -= 1
            future = self.q[next_state][next_action]
            self.update(state, action, reward + self.settings.gamma * future)
