"""The exact solver and the planners, against an oracle that works in fractions."""

import numpy as np
import pytest
from scipy.optimize import linprog

from algorithms.mdp import equations
from benchmarks.claims.grid_planners import faults
from benchmarks.grid_oracle import END, Grid, Oracle, random_grid
from sim.grid.settings import GridSettings

NONE = {"value-iteration": set(), "policy-iteration": set(), "exact": set()}
CREEP = "H...C\nS.H.G"


def grid(text, **settings):
    usual = GridSettings(map=text, **settings).model_dump(exclude={"map"})
    return Grid([list(row) for row in text.split()], usual)


@pytest.mark.parametrize("seed", range(24))
def test_random_maps_have_their_exact_values_and_plans_that_earn_them(seed):
    assert faults(random_grid(seed, longest_side=6)) == NONE


@pytest.mark.parametrize(
    ("gamma", "slip"), [(1, 1e-9), (1, 0.0005), (0.9999, 0.0005), (1 - 1e-12, 0.0005)]
)
def test_gains_that_a_float_cannot_show_are_found(gamma, slip):
    assert faults(grid(CREEP, slip=slip), gamma) == NONE


@pytest.mark.parametrize("slip", [0.2, 1e-9])
def test_the_solver_for_large_maps_is_as_exact(monkeypatch, slip):
    monkeypatch.setattr(equations, "MAX_DENSE", 0)
    assert faults(grid("H...C.\nS.H.G.\n..#H..", slip=slip, pit_reward=-2.0)) == NONE


def test_a_loop_that_a_slip_must_leave_is_not_free():
    assert faults(grid("CHH..G\n.C..HS", slip=0.1, pit_reward=-100.0)) == NONE


def test_the_oracle_agrees_with_a_linear_program():
    """The optimal values are the least that no action's backup is above."""
    oracle = Oracle(grid("...G .#.H S.C.".replace(" ", "\n"), slip=0.2, step_reward=-0.04))
    states, rows, bounds = list(oracle.table), [], []
    for state, actions in oracle.table.items():
        for outcomes in actions:
            rows.append(-np.eye(len(states))[states.index(state)])
            bounds.append(-float(sum(chance * reward for chance, _, reward, _ in outcomes)))
            for chance, following, _, _ in outcomes:
                if following is not END:
                    rows[-1][states.index(following)] += float(chance)
    least = linprog(np.ones(len(states)), rows, bounds, bounds=(None, None)).x
    assert [float(value) for value in oracle.optimal().values()] == pytest.approx(least)
