"""All that is known of one walker on stage, and the words for it."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.api import Array
from algorithms.api.populations import Family, Origin
from app.text.numbers import decimals, number
from sim.records import Generation
from sim.records.walker import Entrant, Gene, Walks
from ui.run.handle import RunHandle


def metres(value: float) -> str:
    """A distance to a tenth of a metre."""
    return f"{decimals(value, 1)} m"


def score(value: float, unit: str) -> str:
    """A fitness, in the lab's unit. A student's own has none, and may be of any size."""
    return metres(value) if unit == "m" and math.isfinite(value) else number(value, unit)


def shown_terms(entrant: Entrant) -> dict[str, float]:
    """The terms to a tenth, rounded so that they add up to the total as that is shown."""
    if len(entrant.terms) == 1:
        return entrant.terms
    shown = {name: round(amount, 1) for name, amount in entrant.terms.items()}
    missing = round(round(entrant.fitness, 1) - sum(shown.values()), 1)
    # The first term is the distance, which the stage shows too, so another takes up the rounding.
    _, *others = shown
    largest = max(others, key=lambda name: abs(entrant.terms[name]))
    shown[largest] += missing
    return shown


def sum_in_words(entrant: Entrant, unit: str, total: str = "Fitness") -> str:
    """Such as `Fitness 8.0 m = distance 8.5 m − tilting 0.5 m − falling 0.0 m`."""
    (first, amount), *rest = shown_terms(entrant).items()
    whole = f"{total} {score(entrant.fitness, unit)}"
    if not rest:
        return f"{whole}, by {first.lower()}"
    terms = (f" {'−+'[part > 0]} {name.lower()} {score(abs(part), unit)}" for name, part in rest)
    return f"{whole} = {first.lower()} {score(amount, unit)}{''.join(terms)}"


def fate(entrant: Entrant) -> str:
    """Whether it fell, and if so when and why."""
    walk = entrant.walk
    if walk.fall:
        return f"Fell after {walk.seconds:.1f} s: {walk.fall}."
    return f"Still on its feet after {walk.seconds:.1f} s."


@dataclass(frozen=True)
class Portrait:
    """It outlasts its replay, so that a walker can be studied while the run goes on."""

    replay: Walks
    row: int
    name: str
    genome: Array | None = None
    """None for a learner."""
    generation: int = 0
    """0 for a visitor, which belongs to none."""
    descent: str = ""
    parents: tuple[Array, ...] = ()
    unmutated: Array | None = None
    """Its genes after crossover and before mutation."""

    @property
    def entrant(self) -> Entrant:
        """Its walk and its fitness."""
        return self.replay.entrants[self.row]

    @property
    def genes(self) -> tuple[Gene, ...]:
        """What its genes stand for."""
        return self.replay.genes


@dataclass
class WalkerViewState:
    picked: Portrait | None = None
    """The walker that the user clicked."""


def pick(run: RunHandle, walker: Portrait | None) -> None:
    """Have the stage and the views follow a walker, or with None the champion."""
    run.view_state(WalkerViewState).picked = walker
    run.view_changed.emit()


def followed(run: RunHandle) -> Portrait:
    """The walker that the user picked in this replay, or else the one to watch."""
    picked, replay = run.view_state(WalkerViewState).picked, run.replay
    assert isinstance(replay, Walks) and run.shown is not None
    if picked and picked.replay is replay:
        return picked
    by_hand = run.shown.last_step is not None and "current" in replay.names
    return portrait(run, replay.names.index("current") if by_hand else replay.champion)


def portrait(run: RunHandle, row: int) -> Portrait:
    """One of the walkers now on stage."""
    replay, shown = run.replay, run.shown
    assert isinstance(replay, Walks) and shown is not None
    request = shown.request
    if not isinstance(request, Generation):
        return Portrait(replay, row, "Greedy" if replay.names[row] == "greedy" else "Exploring")
    member, genome = int(request.members[row]), request.genomes[row]
    if member < 0 or run.label:
        return Portrait(replay, row, run.label or "Best so far", genome)
    name = "Champion" if row == request.champion else f"Walker {member + 1:,}"
    known, family = (replay, row, name, genome, shown.moment.round), shown.insight
    if not isinstance(family, Family) or len(family.genomes) != request.size:
        return Portrait(*known, "Drawn by chance, not bred: it has no parents.")
    lineage = family.lineage
    parents = [parent for parent in lineage.parents[member].tolist() if parent >= 0]
    scores = " and ".join(score(lineage.parent_fitness[parent], run.lab.unit) for parent in parents)
    unmutated = lineage.crossed[member].clip(0, 1)
    mutated = np.count_nonzero(genome != unmutated)
    descent = {
        Origin.RANDOM: "Made at random: it has no parents.",
        Origin.ADOPTED: "Your design.",
        Origin.ELITE: "An elite: copied unchanged from the generation before.",
        Origin.CHILD: f"Child of {'two parents' if len(parents) > 1 else 'one parent'} with fitness"
        f" {scores}. {mutated} of its {len(genome)} genes mutated.",
    }[Origin(lineage.origin[member])]
    genomes = (
        tuple(lineage.parent_genomes[parents]) if lineage.origin[member] == Origin.CHILD else ()
    )
    return Portrait(*known, descent, genomes, unmutated)
