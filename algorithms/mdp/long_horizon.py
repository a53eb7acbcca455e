"""Howard's method for a γ of 1, or nearly 1, where floats are not enough.

With no reason to hurry, the best plan may wait for three rare slips in a row. Each try then gains
less than a float can show, though all the tries together gain much. So these sums keep more digits.
"""

from decimal import Decimal, localcontext

import numpy as np

from algorithms.api.state import Array, Floats
from algorithms.mdp.equations import decimals, solve_finely
from algorithms.mdp.free_loops import END, Link, ways_out
from algorithms.mdp.model import Model

DIGITS = 130
SMALLEST_GAIN = Decimal("1e-100")
"""Gains below this share of the values are let go. They add up only over a googol of steps."""
LOSS = Decimal("1e-12")
"""The share of the values that all the gains which are let go may add up to."""


def solve_long_horizon(model: Model, gamma: float, rough_q: Floats) -> tuple[Floats, Array]:
    """The optimal values, and every action that keeps to them, starting from rough Q-values."""
    with localcontext(prec=DIGITS):
        problem = _Problem(model, gamma)
        plan = problem.first_plan(rough_q)
        while True:
            values = problem.worth(plan)
            gains = problem.gains(values)
            enough = problem.least_gain(values)
            better = problem.improved(plan, gains, enough)
            if np.array_equal(better, plan):
                return values.astype(float), gains[:-1] >= -enough
            plan = better


class _Problem:
    """A model whose states are gathered in places: a free loop is one place, any other state too.

    A plan gives each place one choice: a state in it and an action to take there, as an index
    into a table by action and state. That table's last row is for staying in a loop for ever.
    """

    def __init__(self, model: Model, gamma: float) -> None:
        self.model, self.gamma = model, Decimal(repr(gamma))
        self.size = model.shape[1]
        self.place, stays = np.arange(self.size), np.zeros(model.shape, dtype=bool)
        if gamma == 1:
            self.place, stays = model.free_loops.loop, model.free_loops.stays
        self.places = int(self.place.max()) + 1
        self.onward = np.append(self.place, self.places)[model.onward]
        self.offered = np.vstack([~stays, stays.any(axis=0)])
        chance = decimals(model.chance)
        self.chance = chance / chance.sum(axis=1, keepdims=True)
        self.reward = decimals(model.reward)
        self.largest_reward = Decimal(np.abs(model.reward).max())
        self.least_cost = Decimal(max(0.0, -model.reward[~model.ends].max(initial=-np.inf)))

    def first_plan(self, q: Floats) -> Array:
        """The plan nearest to these Q-values that never circles for ever at a cost."""
        q = np.where(self.offered, np.vstack([q, np.zeros(self.size)]), -np.inf)
        best = np.full(self.places, -np.inf)
        np.maximum.at(best, self.place, q.max(axis=0))
        regrets, places = (best[self.place] - q).tolist(), self.place.tolist()
        onward = np.where(self.model.ends, END, self.onward).T.tolist()
        outcomes = [[(n, p) for n, p in enumerate(row) if p] for row in self.model.chance.tolist()]
        links = []
        for action, state in np.argwhere(self.offered).tolist():
            choice = places[state], action * self.size + state, regrets[action][state]
            if action == len(outcomes):
                links.append(Link(*choice, END, 1.0))
            else:
                links += [Link(*choice, onward[state][n], p) for n, p in outcomes[action]]
        chosen = ways_out(links)
        for link in links:  # with a discount, a place may have no way out
            chosen.setdefault(link.state, link.action)
        return np.array([chosen[place] for place in range(self.places)])

    def worth(self, plan: Array) -> Array:
        """What each state is worth under a plan."""
        action, state = np.divmod(plan, self.size)
        moves = action < len(self.chance)
        chance = self.chance[action * moves].T * moves
        reward = (chance * self.reward[:, state]).sum(axis=0)
        weight = self.gamma * chance
        # A discount is a chance of ending, and to stay for ever is to end with nothing.
        ending = np.array([1 - self.gamma * moving for moving in moves.tolist()])
        weight = np.vstack([weight, ending])
        onward = np.vstack([self.onward[:, state], np.full(self.places, self.places)])
        error = self.least_gain(reward) / 1000
        values: Array = solve_finely(weight, onward, reward, error)[self.place]
        return values

    def gains(self, values: Array) -> Array:
        """Q(s, a) − V(s), with a last row for staying for ever, which earns nothing."""
        targets = self.reward + np.append(self.gamma * values, 0)[self.model.onward]
        return np.vstack([self.chance @ (targets - values), -values])

    def least_gain(self, values: Array) -> Decimal:
        """What a step must gain to matter. A discount or a cost limits how many steps there are."""
        scale: Decimal = self.largest_reward + np.abs(values).max()
        hurry = (1 - self.gamma) * scale + min(self.least_cost, scale)
        return max(LOSS * hurry, SMALLEST_GAIN * scale)

    def improved(self, plan: Array, gains: Array, enough: Decimal) -> Array:
        """The plan with each place's choice changed to its best, if that gains enough."""
        plan, flat = plan.copy(), gains.ravel()
        better = np.flatnonzero(self.offered & (gains > enough)).tolist()
        for choice in sorted(better, key=flat.__getitem__):
            plan[self.place[choice % self.size]] = choice
        return plan
