"""Solves V = r + γ P V, the linear equations for what one policy is worth, in floats or decimals.

γ P is given as two tables, each by outcome and state. `weight` is the outcome's chance times γ, and
`next_state` is where it leads. One extra state, after the last, is the episode's end, worth 0.
"""

import heapq
from collections.abc import Callable
from decimal import Decimal

import numpy as np

from algorithms.api.state import Array, Floats

MAX_DENSE = 256  # up to this many states, a dense matrix is quicker than importing SciPy
MAX_FLOAT_STEPS = 1e12  # if episodes last longer than this, floats give badly wrong values


def float_solver(weight: Floats, next_state: Array) -> Callable[[Floats], Floats]:
    """Factorise the matrix I − γ P once, and return a function from rewards r to values V.

    Both methods pivot on the diagonal, which keeps even the tiniest values accurate.
    """
    size = weight.shape[1]
    used = (weight > 0) & (next_state < size)
    entries = np.nonzero(used)[1], next_state[used]  # the rows and the columns
    if size <= MAX_DENSE:
        matrix = np.eye(size)
        np.subtract.at(matrix, entries, weight[used])
        return np.linalg.inv(matrix.T).T.dot

    from scipy.sparse import csc_array, eye_array
    from scipy.sparse.linalg import splu

    sparse = eye_array(size, format="csc") - csc_array((weight[used], entries), shape=(size, size))
    factors = splu(sparse, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    solver: Callable[[Floats], Floats] = factors.solve
    return solver


def decimals(numbers: Floats) -> Array:
    """Convert floats to `Decimal`s, whose arithmetic keeps as many digits as it is asked to."""
    distinct, indices = np.unique(numbers, return_inverse=True)
    converted = np.array([Decimal(repr(number)) for number in distinct.tolist()])
    return converted[indices].reshape(numbers.shape)


def solve_in_decimals(weight: Array, next_state: Array, reward: Array, error: Decimal) -> Array:
    """The values, to within `error`. The weights, rewards and values are all `Decimal`s."""
    is_large = len(reward) > MAX_DENSE
    solve_roughly = _rough_solver(weight.astype(float), next_state) if is_large else None
    if solve_roughly is None:
        return _eliminate(weight, next_state, reward)
    # Iterative refinement: find each equation's remaining error, solve for that in floats,
    # and add the result on. Each pass gains several digits.
    values: Array = np.full(len(reward), Decimal(0))
    while True:
        residual = reward + (weight * np.append(values, 0)[next_state]).sum(axis=0) - values
        correction = solve_roughly(residual.astype(float))
        values = values + decimals(correction)
        if np.abs(correction).max() <= error:
            return values


def _rough_solver(weight: Floats, next_state: Array) -> Callable[[Floats], Floats] | None:
    """A solver in floats, or None if floats would not get even the first few digits right."""
    try:
        solve = float_solver(weight, next_state)
    except RuntimeError:  # the matrix is singular: after rounding, some episode never ends
        return None
    steps = solve(np.ones(weight.shape[1]))  # if every step pays 1, a value counts the steps
    return solve if ((steps > 0) & (steps < MAX_FLOAT_STEPS)).all() else None


def _eliminate(weight: Array, next_state: Array, reward: Array) -> Array:
    """Gaussian elimination: remove each state in turn, and link its predecessors to its successors.

    No chance is ever subtracted from another, so none is lost to rounding, however small.
    """
    size, rewards = len(reward), reward.tolist()
    leads_to: list[dict[int, Decimal]] = [{} for _ in range(size)]
    comes_from: list[set[int]] = [set() for _ in range(size + 1)]

    def add_link(state: int, successor: int, share: Decimal) -> None:
        if share and successor != state:  # dividing by `leaving`, below, accounts for self-links
            leads_to[state][successor] = leads_to[state].get(successor, 0) + share
            comes_from[successor].add(state)

    def cost_of_removing(state: int) -> int:
        return len(leads_to[state]) * len(comes_from[state])

    for state in range(size):
        for successor, share in zip(next_state[:, state].tolist(), weight[:, state], strict=True):
            add_link(state, successor, share)

    # Remove the cheapest state first, which keeps the links few.
    waiting = sorted((cost_of_removing(state), state) for state in range(size))
    removed = []
    while waiting:
        queued_cost, state = heapq.heappop(waiting)
        if cost_of_removing(state) > queued_cost:
            heapq.heappush(waiting, (cost_of_removing(state), state))
            continue
        removed.append(state)
        leaving = sum(leads_to[state].values())
        rewards[state] /= leaving
        for successor in leads_to[state]:
            leads_to[state][successor] /= leaving
            comes_from[successor].remove(state)
        for predecessor in sorted(comes_from[state]):
            arriving = leads_to[predecessor].pop(state)
            rewards[predecessor] += arriving * rewards[state]
            for successor, share in leads_to[state].items():
                add_link(predecessor, successor, arriving * share)

    # A state now leads only to states that were removed after it, so work backwards.
    values = [Decimal(0)] * (size + 1)
    for state in reversed(removed):
        future = sum(share * values[successor] for successor, share in leads_to[state].items())
        values[state] = rewards[state] + future
    return np.array(values[:size])
