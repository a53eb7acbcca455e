"""Runs students' own code, in workers only. The window has just a `Plugin`, which is plain data."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from algorithms.api import Declaration, InputError

Kind = Literal["optimiser", "learner", "fitness"]
KINDS: dict[Kind, str] = {
    "optimiser": "Optimiser",
    "learner": "Tabular learner",
    "fitness": "Fitness function",
}


class PluginError(InputError):
    """Something is wrong in a student's file."""


@dataclass(frozen=True)
class Plugin:
    """A student's file as it was when loaded, and what a worker found in it."""

    name: str  # the file's name without `.py`, or `NAME-2` for a second file of that name
    path: str
    source: str
    kind: Kind
    title: str
    about: str
    settings: dict[str, Declaration] = field(hash=False)
    world: str = ""  # the world that a fitness function judges
    commands: tuple[str, ...] = ()
    unrepeatable: str = ""  # a sentence on why a seed may not repeat its runs, if a reason is known
    reads_fitness: bool = False  # whether a fitness function uses the world's own, `trial.fitness`

    @cached_property
    def digest(self) -> str:
        """A hash that distinguishes one version of the file from another."""
        return self.digest_as(self.name)

    def digest_as(self, name: str) -> str:
        """The digest that the file would have if it were loaded under another name."""
        return hashlib.sha256(f"{name}\n{self.source}".encode()).hexdigest()[:16]
