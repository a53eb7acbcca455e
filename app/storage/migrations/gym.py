"""In format 1, `max_steps` could not pass an environment's own limit, and behaviours differed."""

from typing import Any

from app.catalog.labs import GYM
from sim.gym.registry import registration


def upgrade(run: dict[str, Any]) -> None:
    """Keep a Gymnasium run's episodes as long as they were, and file its archive again."""
    spec = run["spec"]
    if not spec["world"].startswith(GYM):
        return
    states = list(run["checkpoints"].values())
    worlds = [spec["settings"]["world"]]
    worlds += [state["scored_under"] for state in states if "scored_under" in state]
    for world in worlds:
        if limit := registration(world["id"]).max_episode_steps:
            world["max_steps"] = min(world["max_steps"], limit)
    if spec["algorithm"] in ("map-elites", "novelty"):
        for state in states:
            state["code_changed"] = True
