"""What value iteration and policy iteration share: their tables, and the check that ends them."""

from abc import ABC, abstractmethod
from typing import ClassVar, TypeVar

import numpy as np

from algorithms.api import Algorithm, Array, Floats
from algorithms.api.settings import Settings, live_fraction, live_number
from algorithms.api.tables import Plan
from algorithms.mdp.model import Model
from algorithms.mdp.optimum import optimum

PATIENCE = 1000  # a planner stops after this many sweeps, plus one for each state


class PlannerSettings(Settings):
    gamma: float = live_fraction(
        0.9, "Discount γ", "What a reward is worth if it comes one step later."
    )
    tolerance: float = live_number(
        1e-8,
        "Settled below",
        "Sweeps end when none changes a value by this much.",
        (1e-10, 1),
        log=True,
    )


P = TypeVar("P", bound=PlannerSettings)


class Planner(Algorithm[P], ABC):
    """Works out a policy from a world's rules, without ever acting in it."""

    loop = "planning"

    def __init__(self, settings: P, model: Model) -> None:
        self.settings = settings
        self.model = model
        self.values: Floats = np.zeros(model.shape[1])  # V[state]
        self.q: Floats = np.zeros(model.shape)  # Q[action, state]
        self.policy: Array = np.ones(model.shape, dtype=bool)
        """π[action, state] is true for the actions that the policy takes, with equal chances."""
        self.change = 0.0  # Δ: the most that the latest sweep changed a value
        self.sweeps = 0  # sweeps since the rules or the settings last changed
        self.converged = False  # whether the final check has proved the policy optimal
        self.correction = 0.0  # the most that the final check changed a value

    @abstractmethod
    def sweep(self) -> None:
        """Update every state once."""

    def has_settled(self, new_values: Floats) -> bool:
        """Whether all values change by less than the tolerance, and none grows by over 1%."""
        return bool(
            np.abs(new_values - self.values).max() < self.settings.tolerance
            and (np.abs(new_values) <= 1.01 * np.abs(self.values)).all()
        )

    def end_sweep(self, settled: bool) -> None:
        """Count the sweep. After the last one, check the result against the exact solution.

        A small change does not prove that the values are right: with γ near 1 they may just be
        moving slowly. The exact solution replaces any that are wrong, and breaks ties between
        actions towards the goal.
        """
        self.sweeps += 1
        self.converged = settled or self.sweeps >= PATIENCE + len(self.values)
        if self.converged:
            best = optimum(self.model, self.settings.gamma, self.policy)
            self.policy = best.policy
            gap = float(np.abs(best.values - self.values).max())
            if gap > self.settings.tolerance:
                self.values, self.q, self.correction = best.values, best.q, gap

    # The rest serves the window.

    TABLES = ("values", "q", "policy")
    STATE: ClassVar[tuple[str, ...]] = (*TABLES, "change", "converged", "sweeps", "correction")

    @abstractmethod
    def describe_sweep(self) -> str:
        """What the latest sweep did, in words."""

    def plan_again(self, model: Model) -> None:
        """Go on sweeping from the present values, after the rules or the settings have changed."""
        self.model = model
        self.converged = False
        self.sweeps = 0
        self.correction = 0.0

    def readings(self) -> dict[str, float]:
        return {"change": self.change}

    def insight(self) -> Plan:
        return Plan(
            values=self.q.T.copy(),
            visits=np.zeros(self.q.T.shape, dtype=np.int8),
            action_names=self.model.action_names,
            gamma=self.settings.gamma,
            worth=self.values.copy(),
            policy=self.policy.T.copy(),
            doing=self.describe_sweep(),
            converged=self.converged,
            correction=self.correction,
        )
