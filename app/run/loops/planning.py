"""The loop of planners: sweep over a world's rules until the values settle."""

import math
import random
from typing import Any, Protocol, cast

from algorithms.api import Insight, Policy
from algorithms.learning.planner import Planner
from algorithms.mdp.model import Model
from app.catalog.labs import Chart
from app.pool import Pool
from app.run.loops.base import Loop, Row
from app.run.loops.learning import refuse_resizing
from app.spec import Spec
from sim.records import Episodes
from sim.testing import THOROUGH

FEW_STATES = 400  # with up to this many states, the policy is tested after every sweep
TEST_EVERY = 200  # with more states, the policy is tested once in this many sweeps, and at the end
TOO_SLOW = (
    "The plan is the best if there is no time limit, but most of its episodes outlast the one "
    "that is set. A cost for each step, or a better exit, makes it hurry."
)


class Plannable(Protocol):
    """A world that can give a planner its rules."""

    def model(self, gamma: float) -> Model: ...


class PlanningLoop(Loop):
    """A round is a sweep, and a step is one state's backup."""

    STATE = (*Loop.STATE, "greedy_return", "greedy_measure")
    round_name = "sweep"

    algorithm: Planner[Any]

    def __init__(self, spec: Spec, pool: Pool) -> None:
        super().__init__(spec, pool)
        self.algorithm = self.algorithm_type(spec.checked("algorithm"), self._model())
        self.greedy_return = self.greedy_measure = math.nan

    @classmethod
    def charts(cls, unit: str) -> tuple[Chart, ...]:
        return (Chart(title="Largest change in a value", unit=unit, lines={"change": "change"}),)

    def _model(self) -> Model:
        return cast(Plannable, self.world).model(self.spec.settings["algorithm"]["gamma"])

    @property
    def finished(self) -> bool:
        return self.algorithm.converged

    def advance(self) -> Row:
        planner = self.algorithm
        planner.sweep()
        states = len(planner.values)
        if states <= FEW_STATES or planner.converged or self.evaluations % TEST_EVERY == 0:
            self._test_policy()
        self.evaluations += 1
        self.steps += states
        return {
            **self._totals(),
            "return": self.greedy_return,
            "greedy_return": self.greedy_return,
            "measure": self.greedy_measure,
            **planner.readings(),
        }

    def _test_policy(self) -> None:
        if self.finished:
            metrics = self.world.test_policy(*self._policy(), THOROUGH).metrics
        else:
            metrics = self.world.quick_test(*self._policy()).metrics
        self.greedy_return = metrics["greedy_return"]
        self.greedy_measure = float(metrics[self.measure])
        self.best_so_far = max(self.best_so_far, self.greedy_return)
        if metrics.get("solved") and self.solved_at is None:
            self.solved_at = self.evaluations + 1

    def _policy(self) -> tuple[Policy, random.Random]:
        """The planner's policy, and the random generator with which it breaks ties."""
        rng = random.Random(f"trial {self.spec.seed}")
        return self.algorithm.insight().greedy(rng), rng

    def change_algorithm(self, spec: Spec) -> None:
        super().change_algorithm(spec)
        self._plan_again()

    def change_world(self, spec: Spec) -> None:
        super().change_world(spec)
        self._plan_again()
        self.score_afresh()
        self._test_policy()

    def _plan_again(self) -> None:
        model = self._model()
        refuse_resizing(self.algorithm.model.shape[1], model.shape[1])
        self.algorithm.plan_again(model)

    def view(self) -> tuple[Episodes, Insight]:
        insight = self.algorithm.insight()
        tapes = {"greedy": self.world.record_episode(*self._policy())} if insight.converged else {}
        return Episodes(self.spec.settings["world"], tapes, insight), insight

    def metrics(self) -> dict[str, Any]:
        plan = self.algorithm.insight()
        test = self.world.test_policy(*self._policy(), THOROUGH)
        metrics = test.metrics | self.world.insight_metrics(plan)
        metrics |= {"converged": plan.converged, "correction": plan.correction}
        if plan.converged and metrics["out_of_time"] > 0.5:
            metrics["warning"] = TOO_SLOW
        return metrics
