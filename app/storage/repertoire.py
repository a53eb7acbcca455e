"""Turn what MAP-Elites has grown in the broken-leg lab into a repertoire's file."""

from pathlib import Path

from algorithms.api import InputError, Insight
from algorithms.api.populations import EliteMap
from app.run import Run
from app.storage.atomic import write_whole
from sim.records.broken_leg import write_repertoire

GROWER = "broken-leg", "map-elites"
"""The pairing that grows one."""


def repertoire_text(elites: Insight | None) -> str:
    """The text for `world.repertoire`."""
    if not isinstance(elites, EliteMap):
        raise InputError("There are no gaits yet: run MAP-Elites first.")
    return write_repertoire(elites.elite_genomes, elites.elite_behaviour, elites.elite_fitness)


def repertoire_of(run: Run) -> str:
    """The text of what a run has grown so far."""
    return repertoire_text(run.loop.view()[1])


def save_repertoire(path: Path, text: str) -> None:
    """Write it whole or not at all."""
    write_whole(path, text)
