"""UCB's counts never faded in format 1, and a saved run goes on as it began."""

from typing import Any


def upgrade(run: dict[str, Any]) -> None:
    """Keep the lab's default for drifting arms out of an old run."""
    if run["spec"]["algorithm"] == "ucb":
        run["spec"]["settings"]["algorithm"].setdefault("forgetting", 0.0)
