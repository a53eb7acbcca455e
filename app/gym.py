"""Our worlds as Gymnasium environments. Importing this registers each lab's `gymnasium_id`."""

import random
from typing import Any

import gymnasium
from gymnasium.spaces import Discrete

from app import catalog
from app.catalog.labs import labs
from app.catalog.setting_files import parse_assignments
from app.spec import make_spec


class WorldEnv(gymnasium.Env[Any, Any]):
    """A world as Q-learning sees it in its lab. Keyword arguments are the world's settings."""

    def __init__(self, world: str, render_mode: None = None, **settings: Any) -> None:
        given = parse_assignments(world, (f"world.{k}={v}" for k, v in settings.items()))
        checked = make_spec(world, "q-learning", settings=given).checked("world")
        self._rng = random.Random(0)
        self._environment = catalog.world_type(world)(checked).environment(self._rng)
        self.observation_space = Discrete(self._environment.spaces.states)
        self.action_space = Discrete(self._environment.spaces.actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._rng.seed(int(self.np_random.integers(2**63)))
        return self._environment.reset(), {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        """Take an action. The last step's info says how the episode went."""
        if not self.action_space.contains(action):
            raise ValueError(f"The action must be in {self.action_space}, not {action!r}.")
        state, reward, terminated, truncated = self._environment.step(int(action))
        info = self._environment.readings() if terminated or truncated else {}
        return state, reward, terminated, truncated, info


for _world, _lab in labs().items():
    if _lab.gymnasium_id and _world not in catalog.PLUGINS:
        gymnasium.register(_lab.gymnasium_id, f"{__name__}:WorldEnv", kwargs={"world": _world})
