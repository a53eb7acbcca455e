"""Solves V = r + P V, the linear equations for what one policy is worth.

P comes as two tables, by outcome and state: `weight`, a chance times the discount, and `onward`,
the state that follows. One further state stands for the end, and is worth 0.
"""

import heapq
from collections.abc import Callable
from decimal import Decimal

import numpy as np

from algorithms.api.state import Array, Floats

SMALL = 256
"""Up to this many states, doing without SciPy is quicker than importing it."""
LONGEST_WAIT = 1e12
"""If an episode takes more steps than this, floats cannot even come near its value."""


def float_solver(weight: Floats, onward: Array) -> Callable[[Floats], Floats]:
    """A function from rewards to values. Pivots stay on the diagonal, so tiny values are right."""
    size = weight.shape[1]
    used = (weight > 0) & (onward < size)
    places = np.nonzero(used)[1], onward[used]
    if size <= SMALL:
        matrix = np.eye(size)
        np.subtract.at(matrix, places, weight[used])
        return np.linalg.inv(matrix.T).T.dot

    from scipy.sparse import csc_array, eye_array
    from scipy.sparse.linalg import splu

    sparse = eye_array(size, format="csc") - csc_array((weight[used], places), shape=(size, size))
    factors = splu(sparse, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    solver: Callable[[Floats], Floats] = factors.solve
    return solver


def decimals(numbers: Floats) -> Array:
    """The same numbers as `Decimal`s, which keep as many digits as they are asked to."""
    distinct, places = np.unique(numbers, return_inverse=True)
    converted = np.array([Decimal(repr(number)) for number in distinct.tolist()])
    return converted[places].reshape(numbers.shape)


def solve_finely(weight: Array, onward: Array, reward: Array, error: Decimal) -> Array:
    """The values to within an error, with every number a `Decimal`."""
    if len(reward) > SMALL and (rough := _rough_solver(weight.astype(float), onward)):
        values: Array = np.full(len(reward), Decimal(0))
        while True:  # solve in floats for what is still missing, and add that on
            missing = reward + (weight * np.append(values, 0)[onward]).sum(axis=0) - values
            correction = rough(missing.astype(float))
            values = values + decimals(correction)
            if np.abs(correction).max() <= error:
                return values
    return _eliminate(weight, onward, reward)


def _rough_solver(weight: Floats, onward: Array) -> Callable[[Floats], Floats] | None:
    """A solver in floats, if it gets at least the first few digits right."""
    try:
        solver = float_solver(weight, onward)
    except RuntimeError:  # to a float, some episode never ends
        return None
    steps = solver(np.ones(weight.shape[1]))
    return solver if ((steps > 0) & (steps < LONGEST_WAIT)).all() else None


def _eliminate(weight: Array, onward: Array, reward: Array) -> Array:
    """Take out one state after another, sending whatever led to it on to where it leads.

    No chance is ever subtracted from another, so none is lost to rounding, however small.
    """
    end, rewards = len(reward), reward.tolist()
    leads_to: list[dict[int, Decimal]] = [{} for _ in range(end)]
    comes_from: list[set[int]] = [set() for _ in range(end + 1)]

    def link(state: int, following: int, share: Decimal) -> None:
        if share and following != state:
            leads_to[state][following] = leads_to[state].get(following, 0) + share
            comes_from[following].add(state)

    def work(state: int) -> int:
        return len(leads_to[state]) * len(comes_from[state])

    for state, outcomes in enumerate(zip(onward.T.tolist(), weight.T.tolist(), strict=True)):
        for following, share in zip(*outcomes, strict=True):
            link(state, following, share)

    waiting, order = sorted((work(state), state) for state in range(end)), []
    while waiting:
        promised, state = heapq.heappop(waiting)
        if work(state) > promised:
            heapq.heappush(waiting, (work(state), state))
            continue
        order.append(state)
        leaving = sum(leads_to[state].values())
        rewards[state] /= leaving
        for following in leads_to[state]:
            leads_to[state][following] /= leaving
            comes_from[following].remove(state)
        for earlier in sorted(comes_from[state]):
            through = leads_to[earlier].pop(state)
            rewards[earlier] += through * rewards[state]
            for following, share in leads_to[state].items():
                link(earlier, following, through * share)

    values = [Decimal(0)] * (end + 1)
    for state in reversed(order):
        future = sum(share * values[following] for following, share in leads_to[state].items())
        values[state] = rewards[state] + future
    return np.array(values[:end])
