"""Value iteration: given the rules, apply Bellman's equation to every state until nothing changes.

A state is worth its best action. An action is worth the average, over all that may follow it, of
the reward plus the discounted worth of the next state. Each sweep computes every new value from
the old ones, so after k sweeps a value is the most that can be expected in k steps.

Bellman (1957), as in Sutton and Barto, Reinforcement Learning (2018), section 4.4. Their box
updates in place; this keeps two arrays, so that value spreads exactly one step a sweep.
"""

import numpy as np

from algorithms.api.tables import tied_best
from algorithms.learning.planner import Planner, PlannerSettings


class ValueIteration(Planner[PlannerSettings]):
    settings_type = PlannerSettings

    def sweep(self) -> None:
        # Q(s, a) = Σ p(s′ | s, a) [r + γ V(s′)], with a row for each action
        self.q = self.model.backup(self.values, self.settings.gamma)
        if self.settings.gamma == 1:  # or going round in circles could keep up a false value
            self.q = self.model.free_loops.bound(self.q)
        values = self.q.max(axis=0)  # V(s) = max Q(s, a)
        policy = tied_best(self.q, axis=0)

        # Far from a reward, values are tiny but still point the way: wait for the policy too.
        self.change = float(np.abs(values - self.values).max())
        settled = np.array_equal(policy, self.policy) and self.settled(values)
        self.values, self.policy = values, policy
        self.end_sweep(settled)  # if settled, prove that the plan is optimal

    def doing(self) -> str:
        return "Backing up the best action"
