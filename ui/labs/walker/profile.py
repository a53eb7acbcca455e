"""What is known about one walker on stage, and which walker the stage follows."""

from dataclasses import dataclass

import numpy as np

from algorithms.api import Array
from algorithms.api.populations import Family, Origin
from sim.records import Generation
from sim.records.walker import Entrant, Walks
from ui.labs.walker.wording import score
from ui.run.handle import RunHandle

DESCENTS = {
    Origin.RANDOM: "Made at random: it has no parents.",
    Origin.ADOPTED: "Your design.",
    Origin.ELITE: "An elite: copied unchanged from the generation before.",
}


@dataclass(frozen=True)
class WalkerProfile:
    """One walker. It keeps its replay, so the user can study it while the run goes on."""

    replay: Walks
    row: int
    name: str
    genome: Array | None = None  # None for a learner
    generation: int = 0  # 0 for a walker that belongs to no generation, such as a design
    descent: str = ""
    parents: tuple[Array, ...] = ()
    unmutated: Array | None = None  # the genes after crossover and before mutation

    @property
    def entrant(self) -> Entrant:
        return self.replay.entrants[self.row]


@dataclass
class WalkerViewState:
    picked: WalkerProfile | None = None  # the walker that the user clicked


def pick(run: RunHandle, walker: WalkerProfile | None) -> None:
    """Make the stage and the views follow a walker. With None, they follow the champion."""
    run.view_state(WalkerViewState).picked = walker
    run.view_changed.emit()


def followed(run: RunHandle) -> WalkerProfile:
    """The walker that the user picked or is steering in this replay, or else the champion."""
    picked, replay = run.view_state(WalkerViewState).picked, run.replay
    assert isinstance(replay, Walks) and run.shown is not None
    if picked and picked.replay is replay:
        return picked
    by_hand = run.shown.last_step is not None and "current" in replay.names
    return profile_of(run, replay.names.index("current") if by_hand else replay.champion)


def profile_of(run: RunHandle, row: int) -> WalkerProfile:
    """The profile of the walker at an index of the replay on stage."""
    replay, shown = run.replay, run.shown
    assert isinstance(replay, Walks) and shown is not None
    request = shown.request
    if not isinstance(request, Generation):
        name = "Greedy" if replay.names[row] == "greedy" else "Exploring"
        return WalkerProfile(replay, row, name)
    member, genome = int(request.members[row]), request.genomes[row]
    if member < 0 or run.label:
        return WalkerProfile(replay, row, run.label or "Best so far", genome)
    name = "Champion" if row == request.champion else f"Walker {member + 1:,}"
    known, family = (replay, row, name, genome, shown.moment.round), shown.insight
    if not isinstance(family, Family) or len(family.genomes) != request.size:
        return WalkerProfile(*known, "Drawn by chance, not bred: it has no parents.")
    lineage = family.lineage
    parents = [parent for parent in lineage.parents[member].tolist() if parent >= 0]
    scores = " and ".join(score(lineage.parent_fitness[parent], run.lab.unit) for parent in parents)
    unmutated = lineage.crossed[member].clip(0, 1)
    origin = Origin(lineage.origin[member])
    if origin != Origin.CHILD:
        return WalkerProfile(*known, DESCENTS[origin], unmutated=unmutated)
    whose = "two parents" if len(parents) > 1 else "one parent"
    descent = f"Child of {whose} with fitness {scores}."
    descent += f" {np.count_nonzero(genome != unmutated)} of its {len(genome)} genes mutated."
    return WalkerProfile(*known, descent, tuple(lineage.parent_genomes[parents]), unmutated)
