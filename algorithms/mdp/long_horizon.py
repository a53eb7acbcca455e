"""Howard's policy iteration in long decimals, for a γ at or near 1, where floats are not enough.

With almost no discount, the best policy may wait for three rare slips in a row. Each try then gains
less than a float can represent, although all the tries together gain a lot.
"""

from decimal import Decimal, localcontext

import numpy as np

from algorithms.api.state import Array, Floats
from algorithms.mdp.equations import decimals, solve_in_decimals
from algorithms.mdp.free_loops import END, Transition, ways_out
from algorithms.mdp.model import Model

DIGITS = 130
SMALLEST_GAIN = Decimal("1e-100")
"""A gain below this share of the values is ignored. It would take 10¹⁰⁰ steps to add up."""
ALLOWED_LOSS = Decimal("1e-12")
"""The share of the values that all the ignored gains may add up to."""


def solve_long_horizon(model: Model, gamma: float, rough_q: Floats) -> tuple[Floats, Array]:
    """The optimal values and every action that earns them, found from approximate Q-values."""
    with localcontext(prec=DIGITS):
        merged = _MergedModel(model, gamma)
        plan = merged.first_plan(rough_q)
        while True:
            values = merged.evaluate(plan)
            gains = merged.gains(values)
            threshold = merged.least_gain(values)
            better = merged.improve(plan, gains, threshold)
            if np.array_equal(better, plan):
                return values.astype(float), gains[:-1] >= -threshold
            plan = better


class _MergedModel:
    """A model in which each free loop is merged into one node. Any other state is a node too.

    Tables by action and state have one extra action, the last: stay in the loop for ever.
    A plan gives each node one choice, which is an action to take in one of the node's states.
    A choice is numbered `action * states + state`.
    """

    def __init__(self, model: Model, gamma: float) -> None:
        self.model = model
        self.gamma = Decimal(repr(gamma))
        self.stay_for_ever, self.states = model.shape
        self.node = model.free_loops.loop if gamma == 1 else np.arange(self.states)  # [state]
        self.nodes = int(self.node.max()) + 1
        self.next_node = np.append(self.node, self.nodes)[model.next_or_end]  # [outcome, state]
        stays = model.free_loops.stays if gamma == 1 else np.zeros(model.shape, dtype=bool)
        self.allowed = np.vstack([~stays, stays.any(axis=0)])  # [action, state]
        chance = decimals(model.chance)
        self.chance = chance / chance.sum(axis=1, keepdims=True)
        self.reward = decimals(model.reward)
        self.largest_reward = Decimal(np.abs(model.reward).max())
        self.least_step_cost = Decimal(max(0.0, -model.reward[~model.ends].max(initial=-np.inf)))

    def first_plan(self, q: Floats) -> Array:
        """The plan closest to these Q-values that never loops for ever while paying a cost."""
        q = np.where(self.allowed, np.vstack([q, np.zeros(self.states)]), -np.inf)
        best = np.full(self.nodes, -np.inf)
        np.maximum.at(best, self.node, q.max(axis=0))
        regrets = (best[self.node] - q).tolist()
        next_nodes = np.where(self.model.ends, END, self.next_node).T.tolist()
        nodes, chances = self.node.tolist(), self.model.chance.tolist()
        links = []
        for action, state in np.argwhere(self.allowed).tolist():
            choice = nodes[state], action * self.states + state, regrets[action][state]
            if action == self.stay_for_ever:
                links.append(Transition(*choice, END, 1.0))
            else:
                outcomes = zip(next_nodes[state], chances[action], strict=True)
                links += [Transition(*choice, node, chance) for node, chance in outcomes if chance]
        chosen = ways_out(links)
        for link in links:  # with a discount, a node may have no way out
            chosen.setdefault(link.state, link.action)
        return np.array([chosen[node] for node in range(self.nodes)])

    def evaluate(self, plan: Array) -> Array:
        """What each state is worth under a plan."""
        action, state = np.divmod(plan, self.states)
        moves = action != self.stay_for_ever
        no_outcome = np.full(self.chance.shape[1], Decimal(0))
        chance = np.vstack([self.chance, no_outcome])[action].T  # [outcome, node]
        reward = (chance * self.reward[:, state]).sum(axis=0)
        # Add an outcome that ends the episode, so that the weights sum to 1. A discount acts as
        # a chance of ending, and staying for ever is the same as ending at once.
        ending = np.where(moves, np.array(1 - self.gamma), np.array(Decimal(1)))
        weight = np.vstack([self.gamma * chance, ending])
        next_node = np.vstack([self.next_node[:, state], np.full(self.nodes, self.nodes)])
        error = self.least_gain(reward) / 1000
        values: Array = solve_in_decimals(weight, next_node, reward, error)[self.node]
        return values

    def gains(self, values: Array) -> Array:
        """Q(s, a) − V(s), by action and state. Staying for ever has a Q-value of 0."""
        targets = self.reward + np.append(self.gamma * values, 0)[self.model.next_or_end]
        return np.vstack([self.chance @ (targets - values), -values])

    def least_gain(self, values: Array) -> Decimal:
        """The smallest gain that matters. A discount or step cost limits how far gains add up."""
        scale: Decimal = self.largest_reward + np.abs(values).max()
        cost_of_a_step = (1 - self.gamma) * scale + min(self.least_step_cost, scale)
        return max(ALLOWED_LOSS * cost_of_a_step, SMALLEST_GAIN * scale)

    def improve(self, plan: Array, gains: Array, threshold: Decimal) -> Array:
        """A new plan, in which each node takes its best choice if that gains over `threshold`."""
        plan = plan.copy()
        better = np.flatnonzero(self.allowed & (gains > threshold)).tolist()
        for choice in sorted(better, key=gains.item):  # a node's best choice is written last
            plan[self.node[choice % self.states]] = choice
        return plan
