"""A Gymnasium environment as a world. Each has a class of its own, because its settings differ."""

import random
from functools import cache
from typing import Any

import numpy as np

from algorithms.api import Array, Policy
from sim.api import PolicyResult, World, play
from sim.gym.environment import GymEnvironment
from sim.gym.problem import Policies, names
from sim.gym.registry import registration
from sim.gym.settings import GymSettings, settings_for
from sim.records import Episodes, Generation, ReplayRequest
from sim.records.gym import Trace
from sim.testing import Effort


class GymWorld(World[GymSettings]):
    """Gymnasium has no standard way to signal success, so this world reports none."""

    random_episodes = True
    keeps_best_policy = True

    def problem(self) -> Policies:
        return Policies(self.settings)

    def environment(self, rng: random.Random) -> GymEnvironment:
        return GymEnvironment(self.settings, rng, self.features)

    def test_policy(self, policy: Policy, rng: random.Random, effort: Effort) -> PolicyResult:
        """Learners and optimisers share the measure `mean_return`."""
        result = super().test_policy(policy, rng, effort)
        return result.with_metrics(mean_return=result.returns.mean)

    def test_genome(self, genome: Array, rng: random.Random, effort: Effort) -> dict[str, Any]:
        problem = self.problem()
        problem.environment.rng = rng
        trial = play(problem.environment, problem.policy(genome), effort)
        return {"mean_return": trial.returns.mean} | trial.returns.precision

    @classmethod
    def upgrade_format_1(cls, run: dict[str, Any]) -> None:
        """Format 1 capped steps at the environment's limit, and measured behaviour differently."""
        spec, states = run["spec"], run["checkpoints"].values()
        earlier = [state["scored_under"] for state in states if "scored_under" in state]
        for world in (spec["settings"]["world"], *earlier):
            if limit := registration(world["id"]).max_episode_steps:
                world["max_steps"] = min(world["max_steps"], limit)
        if spec["algorithm"] in ("map-elites", "novelty"):
            for state in states:
                state["code_changed"] = True  # so that the archive is scored again

    def replay(self, request: ReplayRequest) -> Trace:
        if isinstance(request, Generation):
            champion = request.genomes[[request.champion]]
            tape = request.scores.best_result or self.problem().evaluate(champion).best_result
            assert tape is not None
        else:
            assert isinstance(request, Episodes)
            tape = request.tapes["greedy"]
        environment = GymEnvironment(self.settings, random.Random(0), features=False)
        environment.start(tape["seed"])
        steps = [environment.step(action) for action in tape["actions"]]
        seen = np.array([step[0] for step in steps], float).reshape(len(steps), -1)
        actions = np.array(tape["actions"], float).reshape(len(steps), -1)
        lines = dict(zip(names("Observation", seen.shape[1]), seen.T[:6], strict=False))
        lines |= dict(zip(names("Action", actions.shape[1]), actions.T[:2], strict=False))
        lines["Return so far"] = np.cumsum([step[1] for step in steps])
        return Trace(min(5.0, 0.5 + len(steps) / 10), lines)


@cache
def world_for(name: str) -> type[GymWorld]:
    """The class of one environment's world."""
    code = name.encode(errors="replace").hex()
    settings_type = settings_for(name, f"Settings_{code}", __name__)
    body = {"__module__": __name__, "settings_type": settings_type}
    return type(f"World_{code}", (GymWorld,), body)


def sample_of(name: str) -> GymEnvironment:
    """An environment with its default options, to see which algorithms suit it."""
    settings: Any = world_for(name).settings_type
    return GymEnvironment(settings(id=name), random.Random(0), features=False)


def __getattr__(class_name: str) -> Any:
    """Lets pickle find the classes of `world_for`, which another process may have created."""
    kind, _, code = class_name.partition("_")
    if kind not in ("World", "Settings"):
        raise AttributeError(class_name)
    world = world_for(bytes.fromhex(code).decode())
    return world if kind == "World" else world.settings_type
