"""Policy iteration: find what the present policy is worth, make it greedy, and repeat.

It starts by moving at random. Evaluation sweeps average each state's backups over the policy's
own actions. An improvement then switches each state to its best actions. When the values have
settled and an improvement changes nothing, the policy is optimal.

Howard (1960), as in Sutton and Barto, Reinforcement Learning (2018), section 4.3. Evaluation is
cut short after a number of sweeps (modified policy iteration: Puterman and Shin, 1978), because
with γ = 1 the values of a policy that goes round in circles may never settle.
"""

import numpy as np

from algorithms.api import setting
from algorithms.api.tables import tied_best
from algorithms.learning.planner import Planner, PlannerSettings
from algorithms.mdp.model import Model


class PolicySettings(PlannerSettings):
    evaluation_sweeps: int = setting(
        10,
        "Evaluation sweeps",
        "The most sweeps spent on one policy before it is improved.",
        low=1,
        high=1000,
        log=True,
        live=True,
    )


class PolicyIteration(Planner[PolicySettings]):
    settings_type = PolicySettings
    STATE = (*Planner.STATE, "evaluated", "improvements", "switched")

    def __init__(self, settings: PolicySettings, model: Model) -> None:
        super().__init__(settings, model)
        self.evaluated = 0  # sweeps spent on this policy
        self.improvements = 0
        self.switched = 0  # states whose actions the latest improvement changed

    def sweep(self) -> None:
        # Q(s, a) = Σ p(s′ | s, a) [r + γ V(s′)], with a row for each action
        self.q = self.model.backup(self.values, self.settings.gamma)
        if self.settings.gamma == 1 and self.improvements:
            self.q = self.model.free_loops.bound(self.q)  # or a circle could keep a false value
        known = self.evaluated > 0 and self.change < self.settings.tolerance
        if known or self.evaluated >= self.settings.evaluation_sweeps:
            self.improve()
            settled = self.switched == 0 and self.settled(self.q.max(axis=0))
        else:
            self.evaluate()
            settled = False
        self.end_sweep(settled)  # if settled, prove that the plan is optimal

    def evaluate(self) -> None:
        """V(s) = Σ π(a | s) Q(s, a)"""
        values = (self.policy * self.q).sum(axis=0) / self.policy.sum(axis=0)
        self.change = float(np.abs(values - self.values).max())
        self.values = values
        self.evaluated += 1

    def improve(self) -> None:
        """π(s) = argmax Q(s, a), with ties sharing the chance equally."""
        policy = tied_best(self.q, axis=0)
        self.switched = int((policy != self.policy).any(axis=0).sum())
        self.policy, self.evaluated = policy, 0
        self.improvements += 1

    def doing(self) -> str:
        if self.evaluated or not self.improvements:
            return f"Evaluating policy {self.improvements + 1}"
        return f"Improved: {self.switched:,} of the states changed action"
