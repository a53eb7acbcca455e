"""Upgrades runs of format 1, which had shorter episodes and another second behaviour."""

from typing import Any

from sim.gym.registry import registration


def upgrade(run: dict[str, Any]) -> None:
    """Cap `max_steps` at the environment's own limit, and have any archive scored again."""
    spec = run["spec"]
    states = list(run["checkpoints"].values())
    worlds = [spec["settings"]["world"]]
    worlds += [state["scored_under"] for state in states if "scored_under" in state]
    for world in worlds:
        if limit := registration(world["id"]).max_episode_steps:
            world["max_steps"] = min(world["max_steps"], limit)
    if spec["algorithm"] in ("map-elites", "novelty"):
        for state in states:
            state["code_changed"] = True
