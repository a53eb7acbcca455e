"""The grid world, for learners, for planners and for the stage."""

import random
from typing import Any

import numpy as np

from algorithms.api import Insight, Policy, State
from algorithms.api.tables import Plan, QTable
from algorithms.mdp.model import Model
from sim.api import PolicyResult, World
from sim.grid import exact, format_1
from sim.grid.environment import GridEnvironment, walk_of
from sim.grid.measures import Measures, measure
from sim.grid.rules import rules_for
from sim.grid.settings import GridSettings
from sim.records import Episodes, ReplayRequest
from sim.records.grid import CLIFF, GOAL, PIT, WALL, ExactValues, GridReplay, Solution
from sim.stalls import goal_unseen
from sim.testing import Effort

STEP_SECONDS = 0.16
LONGEST_REPLAY = 5.0  # seconds: a longer episode is played faster
FEW_CELLS = 150  # with up to this many cells, quick tests are exact too, like final results
QUICK_EPISODES = 10  # with more cells, the curve is the mean of this many episodes
QUICK_STEPS = 1_000  # but no further episode begins after this many steps
QUICK_ASKS = 100  # how often a student's policy is sampled in each state, in a quick test
ALL_ASKS = 400_000  # how often it is sampled over all states together, for a final result
STEPS_A_MEASURE, STEPS_A_STATE = 120, 6  # an exact test's cost in steps: fixed, and for each state


class GridWorld(World[GridSettings]):
    """Success is an episode that ends at a goal."""

    settings_type = GridSettings
    why_stalled = staticmethod(goal_unseen)
    upgrade_format_1 = staticmethod(format_1.upgrade)

    def __init__(self, settings: GridSettings) -> None:
        super().__init__(settings)
        self.rules = rules_for(settings)

    def environment(self, rng: random.Random) -> GridEnvironment:
        return GridEnvironment(self.rules, rng)

    def model(self, gamma: float) -> Model:
        """The world for a planner."""
        return self.rules.model_for(gamma)

    def solution(self, gamma: float) -> Solution:
        return exact.solve(self.rules, gamma)

    def answer(self, question: ExactValues) -> Solution:
        return self.solution(question.gamma)

    def quick_test(self, policy: Policy, rng: random.Random) -> PolicyResult:
        if self.rules.reachable.sum() <= FEW_CELLS:
            return self._measured(policy, QUICK_ASKS)
        return self._played(policy, rng, QUICK_EPISODES)

    def test_policy(self, policy: Policy, rng: random.Random, effort: Effort) -> PolicyResult:
        """A policy's exact measures, on a map of any size."""
        return self._measured(policy, ALL_ASKS // int(self.rules.reachable.sum()))

    def record_episode(self, policy: Policy, rng: random.Random) -> State:
        return self._played(policy, rng, 1).tape

    def _measured(self, policy: Policy, asks: int) -> PolicyResult:
        measures, states = measure(self.rules, policy, asks)
        return PolicyResult(measures.metrics(), {}, STEPS_A_MEASURE + STEPS_A_STATE * states)

    def _played(self, policy: Policy, rng: random.Random, episodes: int) -> PolicyResult:
        environment = self.environment(rng)
        total, steps, tried, solved, cut_off = 0.0, 0, 0, 0, 0
        while tried < episodes and steps < QUICK_STEPS:
            state, terminated, truncated = environment.reset(), False, False
            while not (terminated or truncated):
                state, reward, terminated, truncated = environment.step(policy(state))
                total += reward
            steps += len(environment.taken)
            solved += environment.solved
            cut_off += truncated
            tried += 1
        measures = Measures(total / tried, steps / tried, solved / tried, cut_off / tried)
        return PolicyResult(measures.metrics(), environment.tape(), steps)

    def insight_metrics(self, insight: Insight) -> dict[str, Any]:
        if not isinstance(insight, QTable):
            return {}
        rules = self.rules
        values = np.where(rules.acting, insight.state_values(), 0.0)
        undefined = rules.grid.where(WALL) | (rules.acting & ~rules.valued(insight.gamma))
        shown = np.where(undefined, np.array(None), values).reshape(rules.grid.shape)
        return {"values": shown.tolist(), "error": exact.error(rules, insight)}

    def replay(self, request: ReplayRequest) -> GridReplay:
        assert isinstance(request, Episodes) and isinstance(request.insight, QTable)
        rules, table, settings = self.rules, request.insight, self.settings
        tape = request.tapes.get("greedy" if isinstance(table, Plan) else "current")
        walk = walk_of(rules, tape["taken"] if tape else np.empty(0))
        return GridReplay(
            min(LONGEST_REPLAY, STEP_SECONDS * (len(walk.actions) + 2)),
            rules.grid,
            rules.model,
            rules.valued(table.gamma),
            rules.reachable,
            {GOAL: settings.goal_reward, PIT: settings.pit_reward, CLIFF: settings.cliff_reward},
            table,
            self.solution(table.gamma),
            walk,
        )
