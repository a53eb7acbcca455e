"""Value iteration: given the rules, apply Bellman's equation to every state until nothing changes.

A state is worth its best action. An action is worth the average, over all that may follow it, of
the reward plus the discounted worth of the next state. Each sweep computes every new value from
the old ones, so after k sweeps a value is the most that can be expected in k steps.

Bellman (1957), as in Sutton and Barto, Reinforcement Learning (2018), section 4.4. Their version
updates in place; this one keeps two arrays, so that values spread exactly one step in each sweep.
"""

import numpy as np

from algorithms.api.tables import tied_best
from algorithms.learning.planner import Planner, PlannerSettings


class ValueIteration(Planner[PlannerSettings]):
    settings_type = PlannerSettings

    def sweep(self) -> None:
        model, gamma = self.model, self.settings.gamma

        # The Bellman backup: Q(s, a) = Σ p(s′ | s, a) [r + γ V(s′)], for every s and a at once.
        targets = model.reward + gamma * model.next_values(self.values)  # for each outcome s′
        self.q = model.chance @ targets  # @ sums over the outcomes, weighted by their chances
        if gamma == 1:  # at γ = 1, a loop could preserve a wrong value
            self.q = model.free_loops.limit(self.q)

        # V(s) ← max Q(s, a), and π(s) ← argmax Q(s, a). Q has a row for each action.
        values = self.q.max(axis=0)
        policy = tied_best(self.q, axis=0)

        # Stop when Δ, the largest change in a value, is tiny. Far from a reward the values
        # themselves are tiny but still point the way, so the policy must have stopped changing too.
        self.change = float(np.abs(values - self.values).max())
        settled = np.array_equal(policy, self.policy) and self.has_settled(values)
        self.values, self.policy = values, policy
        self.end_sweep(settled)

    # The rest serves the window.

    def describe_sweep(self) -> str:
        return "Backing up the best action"
