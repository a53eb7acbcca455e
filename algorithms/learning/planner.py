"""Planning's interface: a `Planner` sweeps over a `Model`, which holds all of a world's rules."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, TypeVar

import numpy as np

from algorithms.api.base import Algorithm
from algorithms.api.settings import Settings, setting
from algorithms.api.state import Array, Floats
from algorithms.api.tables import Plan
from algorithms.mdp.model import Model
from algorithms.mdp.optimum import optimum

PATIENCE = 1000
"""Values are creeping if they have not settled after this many sweeps, and one for each state."""


class PlannerSettings(Settings):
    gamma: float = setting(
        0.9,
        "Discount γ",
        "What a reward is worth if it comes one step later.",
        low=0,
        high=1,
        live=True,
    )
    tolerance: float = setting(
        1e-8,
        "Settled below",
        "Sweeps end when none changes a value by this much.",
        low=1e-10,
        high=1,
        log=True,
        live=True,
    )


P = TypeVar("P", bound=PlannerSettings)


class Planner(Algorithm[P], ABC, Generic[P]):
    """Works out a policy from a world's rules, without ever acting in it."""

    loop = "planning"
    STATE: ClassVar[tuple[str, ...]] = (
        "values",
        "q",
        "policy",
        "change",
        "converged",
        "sweeps",
        "correction",
    )

    def __init__(self, settings: P, model: Model) -> None:
        self.settings = settings
        self.model = model
        self.values: Floats = np.zeros(model.shape[1])
        self.q: Floats = np.zeros(model.shape)
        self.policy: Array = np.ones(model.shape, dtype=bool)
        """By action and state: the actions among which it chooses with equal chances."""
        self.change = 0.0
        """The most that the latest sweep changed a value."""
        self.converged = False
        """Whether the plan is proved optimal, with every value right to within the tolerance."""
        self.sweeps = 0
        """Since the rules or the settings last changed."""
        self.correction = 0.0
        """The most that the closing check moved a value."""

    @abstractmethod
    def sweep(self) -> None:
        """Go over every state once."""

    @abstractmethod
    def doing(self) -> str:
        """What the latest sweep did, in words."""

    def settled(self, values: Floats) -> bool:
        """Whether these hardly differ from the present values, even from the tiniest of those."""
        return bool(
            np.abs(values - self.values).max() < self.settings.tolerance
            and (np.abs(values) <= 1.01 * np.abs(self.values)).all()
        )

    def end_sweep(self, settled: bool) -> None:
        """Small changes prove nothing, for values may creep. So a check closes the planning.

        It solves the equations of the plan, improves the plan if it can, and breaks ties
        towards the goal. Values that the sweeps left wrong are replaced.
        """
        self.sweeps += 1
        self.converged = settled or self.sweeps >= PATIENCE + len(self.values)
        if self.converged:
            best = optimum(self.model, self.settings.gamma, self.policy)
            self.policy = best.policy
            gap = float(np.abs(best.values - self.values).max())
            if gap > self.settings.tolerance:
                self.values, self.q, self.correction = best.values, best.q, gap

    def plan_again(self, model: Model) -> None:
        """The rules or the settings have changed. The values are kept, for the sweeps to mend."""
        self.model, self.converged = model, False
        self.sweeps, self.correction = 0, 0.0

    def readings(self) -> dict[str, float]:
        return {"change": self.change}

    def insight(self) -> Plan:
        q, names = self.q.T.copy(), self.model.action_names
        return Plan(
            q,
            np.zeros(q.shape, dtype=np.int8),
            names,
            self.settings.gamma,
            worth=self.values.copy(),
            policy=self.policy.T.copy(),
            doing=self.doing(),
            converged=self.converged,
            correction=self.correction,
        )
