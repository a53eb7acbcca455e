"""The optimal values, against which learners and planners are measured."""

from functools import lru_cache

import numpy as np

from algorithms.api.tables import QTable
from algorithms.mdp.optimum import optimum
from sim.grid.rules import Rules
from sim.records.grid import GOAL, Solution


@lru_cache(maxsize=8)
def solve(rules: Rules, gamma: float) -> Solution:
    """Solve the grid, starting from the policy that heads for the nearest goal."""
    model = rules.model_for(gamma)
    distance = np.nan_to_num(rules.grid.steps_from(GOAL), posinf=model.shape[1])
    distance_after = model.chance @ distance[model.next_state]  # [action, state]
    best = optimum(model, gamma, distance_after == distance_after.min(axis=0))
    return Solution(gamma, best.q.T, best.values, best.policy.T)


def error(rules: Rules, table: QTable) -> float:
    """How far a table's values are from the optimal: root mean square over reachable states."""
    return solve(rules, table.gamma).error(table, rules.reachable)
