"""The loop of reinforcement learning: the learner acts, the world steps, the learner learns."""

import math
import random
import sys
from dataclasses import dataclass
from typing import Any

from algorithms.api import Action, InputError, Insight, Learner, State, Update
from app.catalog.labs import Chart
from app.pool import Pool
from app.run.loops.base import Loop, Row
from app.run.loops.best_policy import BestPolicy
from app.spec import Spec
from sim.records import Episodes
from sim.testing import THOROUGH

MIN_TEST_STEPS = 50  # a greedy test counts as at least this long, since setting it up takes time
EARLY = 12  # a table learns fastest early on, so test whenever the episode count grows by 1/EARLY
TEST_STATE = ("next_check", "latest_check", "greedy_return", "greedy_measure", "audit")


@dataclass(frozen=True)
class Experience:
    """One step of experience."""

    state: Any
    action: Action
    reward: float
    next_state: Any
    terminated: bool
    truncated: bool


@dataclass(frozen=True)
class Step(Experience):
    """One step of experience, with the update that the learner reported for it."""

    update: Update


def refuse_resizing(states: int, new_states: int) -> None:
    """A table has a row for each state, so the number of states cannot change during a run."""
    if new_states != states:
        raise InputError(
            f"The world cannot change size mid-run: it has {states:,} states, and would have "
            f"{new_states:,}. Start a new run with it."
        )


class LearningLoop(Loop):
    """A round is an episode. Between some episodes, the greedy policy is tested."""

    STATE = (*Loop.STATE, "environment", *TEST_STATE, "best_policy", "all_alike")
    COMMANDS = ("move",)
    round_name = "episode"
    by_hand = True

    algorithm: Learner[Any, Any]

    def __init__(self, spec: Spec, pool: Pool) -> None:
        super().__init__(spec, pool)
        self.world = self.world.for_learner(self.algorithm_type.sees_features)
        self.environment = self.world.environment(self._rng("world"))
        self.environment.check_learner_type(self.algorithm_type)
        settings = spec.checked("algorithm")
        self.algorithm = self.algorithm_type(settings, self.environment.spaces, self._rng("agent"))
        self.environment.check_learner(self.algorithm)

        self.state: Any = None  # None between episodes
        self.episode_return = 0.0
        self.move_by_hand: int | None = None  # the action that the user chose for the next step
        self.route: list[int] = []  # the remaining actions of a guided episode
        self.tape: State | None = {}  # a restored episode's tape; None if the environment has it

        self.next_check = 0  # the next greedy test is due after this many more steps,
        self.latest_check = 0  # or after the episode with this number, if that comes first
        self.greedy_return = self.greedy_measure = math.nan
        self.audit: dict[str, float] = {}  # the environment's latest `learner_readings`
        self.best_policy = BestPolicy(self.algorithm, self.world)

    def _rng(self, purpose: str) -> random.Random:
        return random.Random(f"{purpose} {self.spec.seed}")

    def _test_rng(self) -> random.Random:
        """Tests and replays have a generator of their own, so that they never affect the run."""
        return self._rng(f"trial {self.evaluations}")

    @classmethod
    def charts(cls, unit: str) -> tuple[Chart, ...]:
        lines = {"return": "exploring", "greedy_return": "greedy", "greedy_best": "best kept"}
        return (Chart(title="Return", unit=unit, lines=lines, smooth=True, aside={"epsilon": "ε"}),)

    def advance(self) -> Row:
        if self.state is None:
            self._begin_episode()
        while self.route or self.move_by_hand is not None:
            if row := self.step():
                return row

        # A run spends most of its time here, and local variables are faster than attributes.
        environment, act, learn = self.environment, self.algorithm.act, self.algorithm.learn
        state, episode_return = self.state, self.episode_return
        ticks = decisions = 0
        while True:
            action = act(state)
            next_state, reward, terminated, truncated = environment.step(action)
            learn(state, action, reward, next_state, terminated)
            episode_return += reward
            ticks += environment.ticks
            decisions += 1
            state = next_state
            if terminated or truncated:
                break

        self.state, self.episode_return = state, episode_return
        self.steps += ticks
        self.substep += decisions
        self.last_step = None
        return self._end_episode(terminated)

    def step(self) -> Row | None:
        if self.state is None:
            self._begin_episode()
        state, action = self.state, self._choose_action()
        next_state, reward, terminated, truncated = self.environment.step(action)
        experience = state, action, reward, next_state, terminated
        update = self.algorithm.learn_and_report(*experience)
        if update is None:
            self.last_step = Experience(*experience, truncated)
        else:
            self.last_step = Step(*experience, truncated, update)
        self.state = next_state
        self.episode_return += reward
        self.steps += self.environment.ticks
        self.substep += 1
        return self._end_episode(terminated) if terminated or truncated else None

    def _choose_action(self) -> Action:
        """The user's move comes first, then a guided route, and then the learner's own choice."""
        move = self.move_by_hand
        self.move_by_hand = None
        if self.route and move in (None, self.route[0]):
            return self.route.pop(0)
        self.route = []  # any other move by hand abandons the route
        return self.algorithm.act(self.state) if move is None else move

    def move(self, action: int) -> None:
        """Take this action at the next step, in place of the learner's choice."""
        if not isinstance(action, int) or action not in range(self.environment.spaces.actions):
            raise InputError(f"There is no action {action!r}.")
        self.move_by_hand = action

    def _begin_episode(self) -> None:
        self.algorithm.begin(self.evaluations)
        self.state = self.environment.reset()
        self.episode_return = 0.0
        self.tape = None
        routes = self.environment.routes
        self.route = list(routes[self.evaluations]) if self.evaluations < len(routes) else []

    def _end_episode(self, terminated: bool) -> Row:
        self.algorithm.end_episode(self.state, terminated)
        self.state = None
        self.evaluations += 1
        self.next_check -= self.substep
        self.substep = 0

        first = self.best_so_far == -math.inf
        self.all_alike = first or (self.all_alike and self.episode_return == self.best_so_far)
        if self.episode_return > self.best_so_far:
            self.best_so_far = self.episode_return
        solved = self.environment.solved
        if self.evaluations >= self.latest_check or self.next_check <= 0:
            solved |= self._test_greedy_policy()
        if solved and self.solved_at is None:
            self.solved_at = self.evaluations
        kept = {"greedy_best": self.greedy_measure} if self.world.keeps_best_policy else {}
        return {
            **self._totals(),
            "return": self.episode_return,
            "greedy_return": self.greedy_return,
            "measure": self.greedy_measure,
            **kept,
            **self.environment.readings(),
            **self.algorithm.readings(),
            **self.audit,
        }

    def _test_greedy_policy(self) -> bool:
        """Run a quick test and schedule the next one. Return whether the task is solved."""
        rng = self._test_rng()
        result = self.world.quick_test(self.algorithm.greedy(rng), rng)
        self.next_check = round(self.algorithm.test_spacing * max(result.steps, MIN_TEST_STEPS))
        has_table = self.environment.spaces.states > 0
        early_check = self.evaluations + self.evaluations // EARLY
        self.latest_check = early_check if has_table else sys.maxsize

        self.audit = self.environment.learner_readings(self.algorithm)
        metrics = result.metrics
        if self.measure not in metrics:
            metrics = metrics | self.world.insight_metrics(self.algorithm.insight())
        self.greedy_return = metrics["greedy_return"]
        if self.world.keeps_best_policy:
            self.best_policy.consider(result, f"{self.spec.seed} {self.evaluations}")
            metrics = self.best_policy.metrics
        self.greedy_measure = float(self._measure_in(metrics))
        self.algorithm.checked(self.greedy_return)
        return bool(metrics.get("solved"))

    def change_algorithm(self, spec: Spec) -> None:
        self.spec = spec
        self.last_step = None
        self.algorithm.retune(spec.checked("algorithm"))
        self.environment.check_learner(self.algorithm)
        if self.audit:
            self.next_check = 0

    def change_world(self, spec: Spec) -> None:
        """Cut short any episode in progress. It starts again in the new world."""
        if self.state is not None:
            self.algorithm.end_episode(self.state, terminated=False)
        super().change_world(spec)
        self.world = self.world.for_learner(self.algorithm.sees_features)
        lasting = self.environment.snapshot()
        self.environment = self.world.environment(self._rng("world"))
        refuse_resizing(self.algorithm.spaces.states, self.environment.spaces.states)
        self.environment.check_learner(self.algorithm)
        self.environment.restore(lasting)
        self.state = self.last_step = None
        self.tape = {}
        self.score_afresh()

    def score_afresh(self) -> None:
        super().score_afresh()
        self.best_policy = BestPolicy(self.algorithm, self.world)
        self.next_check = 0

    def send_command(self, target: str, name: str, value: Any) -> None:
        if target == "algorithm":
            self.last_step = None  # the command may change the value that the step updated
        if target == "world":
            self.environment.command(name, value)
        else:
            super().send_command(target, name, value)

    def _current_tape(self) -> State:
        return self.environment.tape() if self.tape is None else self.tape

    def view(self) -> tuple[Episodes, Insight]:
        rng = self._test_rng()
        greedy = self.world.record_episode(self.algorithm.greedy(rng), rng)
        tapes = {"current": self._current_tape(), "greedy": greedy}
        insight = self.algorithm.insight()
        shown = {name: tape for name, tape in tapes.items() if tape}
        return Episodes(self.spec.settings["world"], shown, insight), insight

    def metrics(self) -> dict[str, Any]:
        rng = self._test_rng()
        policy = self.algorithm.greedy(rng)
        metrics = {}
        if self.world.keeps_best_policy:
            occasion = f"{self.spec.seed} {self.evaluations}"
            policy, metrics["latest_return"] = self.best_policy.result(occasion)
        result = self.world.test_policy(policy, rng, THOROUGH)
        if self.world.random_episodes:
            metrics |= result.returns.precision
        metrics = result.metrics | metrics | self.world.insight_metrics(self.algorithm.insight())
        has_choices = self.environment.spaces.actions != 1  # 0 means that they are continuous
        return self._with_warning(metrics, self.world) if has_choices else metrics

    def snapshot(self) -> State:
        return super().snapshot() | {"tape": self._current_tape()}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.tape = state["tape"]
