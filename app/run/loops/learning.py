"""Act, step, learn."""

import math
import random
import sys
from dataclasses import dataclass
from typing import Any

from algorithms.api import InputError, Insight, Learner, State, Update
from app import catalog
from app.catalog.labs import Chart
from app.pool import Pool
from app.run.loops.base import Loop, Row
from app.run.loops.best_policy import BestPolicy
from app.spec import Spec
from sim.api import PolicyResult
from sim.records import Episodes
from sim.testing import THOROUGH

MIN_CHECK_COST = 50
"""The least that a trial counts for, in decisions: setting one up takes time too."""
EARLY = 12
"""A table learns fastest at first, so it is also tried whenever its episodes grow by 1/EARLY."""


@dataclass(frozen=True)
class Step:
    """One step of experience and what was learned from it."""

    state: Any
    action: int
    reward: float
    next_state: Any
    terminated: bool
    truncated: bool
    update: Update


def refuse_resizing(states: int, new_states: int) -> None:
    """A table has a row for each state, so their number is fixed for the run."""
    if new_states != states:
        raise InputError(
            f"The world cannot change size mid-run: it has {states:,} states, and would have "
            f"{new_states:,}. Start a new run with it."
        )


class LearningLoop(Loop):
    """A round is an episode."""

    STATE = (
        *Loop.STATE,
        "environment",
        "next_check",
        "latest_check",
        "greedy_return",
        "greedy_measure",
        "audit",
        "best_policy",
        "all_alike",
    )
    COMMANDS = ("move",)
    round_name = "episode"
    by_hand = True

    algorithm: Learner[Any, Any]

    def __init__(self, spec: Spec, pool: Pool) -> None:
        super().__init__(spec, pool)
        kind: Any = catalog.algorithm_type(spec.algorithm)
        self.world = self.world.for_learner(kind.sees_features)
        self.environment = self.world.environment(self._rng("world"))
        self.algorithm = kind(
            spec.checked("algorithm"), self.environment.spaces, self._rng("agent")
        )
        self.environment.check_learner(self.algorithm)
        self.state: Any = None
        """Where the episode under way stands; None between episodes."""
        self.total = 0.0
        self.forced: int | None = None
        self.route: list[int] = []
        """What is left of a guided episode."""
        self.audit: dict[str, float] = {}
        self.next_check = self.latest_check = 0
        """A trial is due after so many more decisions, or at the latest after this episode."""
        self.greedy_return = self.greedy_measure = math.nan
        self.best_policy = BestPolicy(self.algorithm)
        self.tape: State | None = {}
        """The last episode's tape, if restored; None while the environment itself has it."""

    def _rng(self, purpose: str) -> random.Random:
        return random.Random(f"{purpose} {self.spec.seed}")

    @classmethod
    def charts(cls, unit: str) -> tuple[Chart, ...]:
        lines = {"return": "exploring", "greedy_return": "greedy", "greedy_best": "best kept"}
        return (Chart(title="Return", unit=unit, lines=lines, smooth=True, aside={"epsilon": "ε"}),)

    def advance(self) -> Row:
        if self.state is None:
            self._begin()
        while self.route or self.forced is not None:
            if row := self.step():
                return row
        self.last_step, state = None, self.state
        environment, act, learn = self.environment, self.algorithm.act, self.algorithm.learn
        step, total, ticks, decisions = environment.step, self.total, 0, 0
        while True:
            action = act(state)
            next_state, reward, terminated, truncated = step(action)
            learn(state, action, reward, next_state, terminated)
            total += reward
            ticks += environment.ticks
            decisions += 1
            if terminated or truncated:
                break
            state = next_state
        self.total = total
        self.steps += ticks
        self.substep += decisions
        return self._end()

    def step(self) -> Row | None:
        if self.state is None:
            self._begin()
        state, action, self.forced = self.state, self.forced, None
        if self.route and action in (None, self.route[0]):
            action = self.route.pop(0)
        else:
            self.route = []  # a move by hand has left it
        if action is None:
            action = self.algorithm.act(state)
        self.state, reward, terminated, truncated = self.environment.step(action)
        update = self.algorithm.learn(state, action, reward, self.state, terminated)
        self.last_step = Step(state, action, reward, self.state, terminated, truncated, update)
        self.total += reward
        self.steps += self.environment.ticks
        self.substep += 1
        return self._end() if terminated or truncated else None

    def move(self, action: int) -> None:
        """Take this action at the next step, in place of the learner's choice."""
        if not isinstance(action, int) or action not in range(self.environment.spaces.actions):
            raise InputError(f"There is no action {action!r}.")
        self.forced = action

    def _begin(self) -> None:
        self.algorithm.begin(self.evaluations)
        self.total, self.tape = 0.0, None
        self.state = self.environment.reset()
        routes = self.environment.routes
        self.route = list(routes[self.evaluations]) if self.evaluations < len(routes) else []

    def _end(self) -> Row:
        self.evaluations += 1
        self.next_check -= self.substep
        self.state, self.substep = None, 0
        first = self.best_so_far == -math.inf
        self.all_alike = first or (self.all_alike and self.total == self.best_so_far)
        if self.total > self.best_so_far:
            self.best_so_far = self.total
        solved = self.environment.solved
        if self.evaluations >= self.latest_check or self.next_check <= 0:
            solved |= self._check()
        if solved and self.solved_at is None:
            self.solved_at = self.evaluations
        kept = {"greedy_best": self.greedy_measure} if self.world.keeps_best_policy else {}
        return {
            "evaluations": self.evaluations,
            "steps": self.steps,
            "best_so_far": self.best_so_far,
            "return": self.total,
            "greedy_return": self.greedy_return,
            "measure": self.greedy_measure,
            **kept,
            **self.environment.readings(),
            **self.algorithm.readings(),
            **self.audit,
        }

    def _check(self) -> bool:
        """Test the greedy policy, and say whether the run has succeeded."""
        trial = self._trial()
        self.next_check = round(self.algorithm.check_share * max(trial.steps, MIN_CHECK_COST))
        early = self.environment.spaces.states > 0
        self.latest_check = self.evaluations + self.evaluations // EARLY if early else sys.maxsize
        self.audit = self.environment.learner_readings(self.algorithm)
        metrics = trial.metrics
        if self.measure not in metrics:
            metrics = metrics | self.world.insight_metrics(self.algorithm.insight())
        self.greedy_return = metrics["greedy_return"]
        if self.world.keeps_best_policy:
            name = f"{self.spec.seed} {self.evaluations}"
            self.best_policy.consider(self.world, trial, name)
            metrics = self.best_policy.metrics
        self.greedy_measure = float(metrics[self.measure])
        self.algorithm.checked(self.greedy_return)
        return bool(metrics.get("solved"))

    def _trial(self) -> PolicyResult:
        """Trials have their own generator, so looking changes nothing."""
        rng = self._rng(f"trial {self.evaluations}")
        return self.world.quick_test(self.algorithm.greedy(rng), rng)

    def change_algorithm(self, spec: Spec) -> None:
        self.spec, self.last_step = spec, None
        self.algorithm.retune(spec.checked("algorithm"))
        self.environment.check_learner(self.algorithm)
        if self.audit:
            self.next_check = 0

    def change_world(self, spec: Spec) -> None:
        """The episode under way, if any, starts again in the new world."""
        super().change_world(spec)
        self.world = self.world.for_learner(self.algorithm.sees_features)
        lasting = self.environment.snapshot()
        self.environment = self.world.environment(self._rng("world"))
        refuse_resizing(self.algorithm.spaces.states, self.environment.spaces.states)
        self.environment.check_learner(self.algorithm)
        self.environment.restore(lasting)
        self.state, self.tape, self.last_step = None, {}, None
        self.score_afresh()

    def score_afresh(self) -> None:
        super().score_afresh()
        self.best_policy = BestPolicy(self.algorithm)
        self.next_check = 0

    def send_command(self, target: str, name: str, value: Any) -> None:
        if target == "algorithm":
            self.last_step = None  # its numbers may no longer be the table's
        if target == "world":
            self.environment.command(name, value)
        else:
            super().send_command(target, name, value)

    def _current_tape(self) -> State:
        return self.environment.tape() if self.tape is None else self.tape

    def view(self) -> tuple[Episodes, Insight]:
        rng = self._rng(f"trial {self.evaluations}")
        greedy = self.world.record_episode(self.algorithm.greedy(rng), rng)
        tapes = {"current": self._current_tape(), "greedy": greedy}
        insight = self.algorithm.insight()
        shown = {name: tape for name, tape in tapes.items() if tape}
        return Episodes(self.spec.settings["world"], shown, insight), insight

    def metrics(self) -> dict[str, Any]:
        rng = self._rng(f"trial {self.evaluations}")
        policy, metrics = self.algorithm.greedy(rng), {}
        if self.world.keeps_best_policy:
            name = f"{self.spec.seed} {self.evaluations}"
            policy, metrics["latest_return"] = self.best_policy.result(self.world, name)
        trial = self.world.test_policy(policy, rng, THOROUGH)
        if self.world.random_episodes:
            metrics |= trial.returns.precision
        metrics = trial.metrics | metrics | self.world.insight_metrics(self.algorithm.insight())
        has_choices = self.environment.spaces.actions > 1
        return self._with_warning(metrics, self.world) if has_choices else metrics

    def snapshot(self) -> State:
        return super().snapshot() | {"tape": self._current_tape()}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.tape = state["tape"]


LOOP = LearningLoop
