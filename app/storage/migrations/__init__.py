"""Brings runs of format 1 up to the present format, in two steps.

`upgrade_run` mends what particular labs saved. Once its settings have been checked,
`upgrade_checkpoints` rewrites the state of any run.
"""

from typing import Any

from app.storage.migrations import bandit, grid, gym
from app.storage.migrations.state import upgrade_checkpoints

__all__ = ["upgrade_checkpoints", "upgrade_run"]


def upgrade_run(run: dict[str, Any]) -> None:
    """Change one run of a file, as `docs/files.md` describes it, in place."""
    for lab in (bandit, grid, gym):
        lab.upgrade(run)
