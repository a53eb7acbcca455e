"""Policy iteration: find what the present policy is worth, make it greedy, and repeat.

The first policy moves at random. Evaluation sweeps give each state the average value of the actions
that the policy takes there. An improvement then switches each state to its best actions. When the
values have settled and an improvement changes nothing, the policy is optimal.

Howard (1960), as in Sutton and Barto, Reinforcement Learning (2018), section 4.3. Evaluation is
cut short after a number of sweeps (modified policy iteration: Puterman and Shin, 1978), because
with γ = 1 the values of a policy that goes round in circles may never settle.
"""

import numpy as np

from algorithms.api.settings import live_number
from algorithms.api.tables import tied_best
from algorithms.learning.planner import Planner, PlannerSettings
from algorithms.mdp.model import Model


class PolicySettings(PlannerSettings):
    evaluation_sweeps: int = live_number(
        10,
        "Evaluation sweeps",
        "The most sweeps spent on one policy before it is improved.",
        (1, 1000),
        log=True,
    )


class PolicyIteration(Planner[PolicySettings]):
    settings_type = PolicySettings

    def __init__(self, settings: PolicySettings, model: Model) -> None:
        super().__init__(settings, model)
        self.evaluated = 0  # sweeps spent on this policy
        self.improvements = 0
        self.switched = 0  # states whose actions the latest improvement changed

    def sweep(self) -> None:
        model, gamma = self.model, self.settings.gamma

        # The Bellman backup: Q(s, a) = Σ p(s′ | s, a) [r + γ V(s′)], for every s and a at once.
        targets = model.reward + gamma * model.next_values(self.values)  # for each outcome s′
        self.q = model.chance @ targets  # @ sums over the outcomes, weighted by their chances
        if gamma == 1 and self.improvements:  # at γ = 1, a loop could preserve a wrong value
            self.q = model.free_loops.limit(self.q)

        values_known = self.evaluated > 0 and self.change < self.settings.tolerance
        if not values_known and self.evaluated < self.settings.evaluation_sweeps:
            # Policy evaluation: V(s) ← Σ π(a | s) Q(s, a), the mean over the policy's actions.
            values = (self.policy * self.q).sum(axis=0) / self.policy.sum(axis=0)
            self.change = float(np.abs(values - self.values).max())
            self.values = values
            self.evaluated += 1
            self.end_sweep(settled=False)
        else:
            # Policy improvement: π(s) ← argmax Q(s, a). Tied actions share the chance equally.
            policy = tied_best(self.q, axis=0)
            self.switched = int((policy != self.policy).any(axis=0).sum())
            self.policy = policy
            self.improvements += 1
            self.evaluated = 0
            # Stop when the policy is stable and its values have settled.
            self.end_sweep(settled=self.switched == 0 and self.has_settled(self.q.max(axis=0)))

    # The rest serves the window.

    STATE = (*Planner.STATE, "evaluated", "improvements", "switched")

    def describe_sweep(self) -> str:
        if self.evaluated or not self.improvements:
            return f"Evaluating policy {self.improvements + 1}"
        return f"Improved: {self.switched:,} of the states changed action"
