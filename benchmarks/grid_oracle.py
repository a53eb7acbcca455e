"""Seeded random grids at γ = 1, solved in exact fractions from the manual's rules alone.

It shares no code with the grid or its planners. The tests and the claims hold those against it.
"""

import random
from dataclasses import dataclass
from fractions import Fraction

MOVES = (-1, 0), (0, 1), (1, 0), (0, -1)
SLIPS = 1e-9, 1e-6, 1e-4, 0.0005, 0.01, 0.1, 0.2, 0.5, 2 / 3, 0.9, 0.9999, 1.0
STEP_REWARDS = 0.0, 0.0, 0.0, 0.0, -1e-6, -0.001, -0.04, -1.0
END = None


@dataclass(frozen=True)
class Grid:
    """Rows of cells, and the world's other settings."""

    rows: list[list[str]]
    settings: dict

    @property
    def given(self):
        """As `make_spec` takes them."""
        text = "\n".join(",".join(row) for row in self.rows)
        return {f"world.{key}": value for key, value in (self.settings | {"map": text}).items()}


def random_grid(seed, longest_side=8):
    """A grid whose start can reach a goal. Those of odd seeds slip."""
    rng = random.Random(f"grid {seed}")
    settings = {
        "slip": rng.choice(SLIPS) if seed % 2 else 0.0,
        "step_reward": rng.choice(STEP_REWARDS),
        "goal_reward": rng.choice([1.0, 1.0, 1.0, 100.0, 100.0, 0.0, -1.0]),
        "pit_reward": rng.choice([-1.0, -100.0, 0.0]),
        "cliff_reward": rng.choice([-100.0, -1.0, 0.0]),
        "exits_pay": rng.choice(["entering", "leaving"]),
    }
    others = rng.choice(["#", "#H", "H", "#HC", "HC", ["#", "H", "C", "G", "+10", "+0.5", "-3"]])
    height, width, density = rng.randint(1, longest_side), rng.randint(3, longest_side), 0.45
    while True:
        share = rng.uniform(0.05, density)
        cells = [rng.choice(others) if rng.random() < share else "." for _ in range(height * width)]
        start, goal = rng.sample(range(len(cells)), 2)
        cells[start], cells[goal] = "S", "G"
        grid = Grid([cells[at : at + width] for at in range(0, len(cells), width)], settings)
        if goal in _reach(_graph(Oracle(grid).table, landings=True), start):
            return grid


def _graph(table, landings=False):
    return {
        state: {
            landing if landings else following
            for action in actions
            for _, following, _, landing in action
        }
        for state, actions in table.items()
    }


def _reach(graph, origin):
    seen, queue = {origin}, [origin]
    for state in queue:
        new = graph.get(state, set()) - seen
        seen |= new
        queue += new
    return seen


class Oracle:
    """`table[state][action]` lists each chance, next state, reward and cell landed on."""

    def __init__(self, grid, gamma=1):
        self.grid, self.gamma = grid, Fraction(str(gamma))
        self.cells = [cell for row in grid.rows for cell in row]
        self.start = self.cells.index("S")
        self.leaving = grid.settings["exits_pay"] == "leaving"
        slip = self._number("slip")
        turns = [(p, turn) for p, turn in ((1 - slip, 0), (slip / 2, 1), (slip / 2, 3)) if p]
        self.table = {
            state: [
                [(p, *self._move(state, (a + turn) % 4)) for p, turn in turns] for a in range(4)
            ]
            for state, cell in enumerate(self.cells)
            if cell in ".S" or (self.leaving and cell not in "#C")
        }
        if self._number("step_reward") and gamma == 1:  # a walled-in cell loses without limit
            graph = _graph(self.table)
            self.table = {s: row for s, row in self.table.items() if END in _reach(graph, s)}

    def _number(self, name):
        return Fraction(str(self.grid.settings[name]))

    def _prize(self, cell):
        named = {"G": "goal_reward", "H": "pit_reward"}
        return self._number(named[cell]) if cell in named else Fraction(cell)

    def _move(self, state, move):
        if self.cells[state] not in ".S":
            return END, self._prize(self.cells[state]), state
        height, width = len(self.grid.rows), len(self.grid.rows[0])
        row, column = state // width + MOVES[move][0], state % width + MOVES[move][1]
        there = row * width + column
        if row not in range(height) or column not in range(width) or self.cells[there] == "#":
            there = state
        if self.cells[there] == "C":
            return self.start, self._number("cliff_reward"), self.start
        if self.cells[there] in ".S" or self.leaving:
            return there, self._number("step_reward"), there
        return END, self._prize(self.cells[there]), there

    def q(self, values, state, action):
        outcomes = self.table[state][action]
        return sum(p * (r + self.gamma * values.get(s, 0)) for p, s, r, _ in outcomes)

    def worth(self, plan):
        """The values of a plan, which lists equally likely actions. None if a loop costs."""
        chain = {
            state: [
                (p / len(actions), following, reward)
                for action in actions
                for p, following, reward, _ in self.table[state][action]
            ]
            for state, actions in plan.items()
        }
        if self.gamma == 1:
            graph = {state: {following for _, following, _ in row} for state, row in chain.items()}
            reach = {state: _reach(graph, state) for state in chain}
            for state in [s for s in chain if all(s in reach.get(t, ()) for t in reach[s])]:
                if any(reward for _, _, reward in chain[state]):
                    return None
                chain[state] = []  # it circles for ever, and earns nothing
        return _solve(chain, self.gamma)

    def optimal(self):
        """Policy iteration from the random walk. No action is one more choice, where idling is."""
        idle = set(self.table) if self.gamma == 1 else set()
        while idle != (idle := {state for state in idle if self._can_stay(state, idle)}):
            pass
        plan = {state: [0, 1, 2, 3] for state in self.table}
        while True:
            values, before = self.worth(plan), dict(plan)
            for state in plan:
                choices = [(self.q(values, state, action), [action]) for action in range(4)]
                best, actions = max(choices + [(0, [])] * (state in idle))
                if best > values[state]:
                    plan[state] = actions
            if plan == before:
                return values

    def _can_stay(self, state, among):
        return any(all(s in among and not r for _, s, r, _ in row) for row in self.table[state])

    def shortest_way(self, values):
        """Without slip: the fewest steps to a goal by optimal actions; None if they reach none."""
        steps, queue = {self.start: 0}, [self.start]
        for state in queue:
            for action, [(_, following, _, landing)] in enumerate(self.table[state]):
                if self.q(values, state, action) < values[state]:
                    continue
                if following is END:
                    if self.cells[landing] == "G" or self.cells[landing].startswith("+"):
                        return steps[state] + 1
                elif following not in steps:
                    steps[following] = steps[state] + 1
                    queue.append(following)
        return None


def _solve(chain, gamma):
    """Gaussian elimination. A row holds V(state)'s factor for each state, and its constant."""
    rows = {state: {"constant": Fraction(0)} for state in chain}
    for state, outcomes in chain.items():
        for chance, following, reward in outcomes:
            rows[state]["constant"] += chance * reward
            if following is not END:
                rows[state][following] = rows[state].get(following, 0) + gamma * chance
    order = list(rows)
    for number, state in enumerate(order):
        rest = 1 - rows[state].pop(state, 0)
        rows[state] = {key: factor / rest for key, factor in rows[state].items()}
        for later in order[number + 1 :]:
            if share := rows[later].pop(state, 0):
                for key, factor in rows[state].items():
                    rows[later][key] = rows[later].get(key, 0) + share * factor
    known = {"constant": 1}
    for state in reversed(order):
        known[state] = sum(factor * known[key] for key, factor in rows[state].items())
    return {state: known[state] for state in order}
