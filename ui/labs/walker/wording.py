"""Puts a walker's distance, fitness and fall into words."""

import math

from app.text.numbers import decimals, number
from sim.records.walker import Entrant


def metres(value: float) -> str:
    return f"{decimals(value, 1)} m"


def score(value: float, unit: str) -> str:
    """A fitness in the lab's unit. A student's own fitness has no unit, and may be of any size."""
    return metres(value) if unit == "m" and math.isfinite(value) else number(value, unit)


def shown_terms(entrant: Entrant) -> dict[str, float]:
    """The terms of the fitness to a tenth, rounded so that they add up to the rounded total."""
    if len(entrant.terms) == 1:
        return entrant.terms
    shown = {name: round(amount, 1) for name, amount in entrant.terms.items()}
    missing = round(round(entrant.fitness, 1) - sum(shown.values()), 1)
    # The first term is the distance, which the stage also shows, so adjust one of the others.
    _, *others = shown
    largest = max(others, key=lambda name: abs(entrant.terms[name]))
    shown[largest] += missing
    return shown


def sum_in_words(entrant: Entrant, unit: str, total: str = "Fitness") -> str:
    """The fitness as a sum, such as `Fitness 8.0 m = distance 8.5 m − tilting 0.5 m`."""
    (first, amount), *rest = shown_terms(entrant).items()
    whole = f"{total} {score(entrant.fitness, unit)}"
    if not rest:
        return f"{whole}, by {first.lower()}"
    words = f"{whole} = {first.lower()} {score(amount, unit)}"
    for name, part in rest:
        words += f" {'+' if part > 0 else '−'} {name.lower()} {score(abs(part), unit)}"
    return words


def fate(entrant: Entrant) -> str:
    """Say whether the walker fell, and if so when and why."""
    walk = entrant.walk
    if walk.fall:
        return f"Fell after {walk.seconds:.1f} s: {walk.fall}."
    return f"Still on its feet after {walk.seconds:.1f} s."


def with_arrow(label: str, x: float, right: float) -> str:
    """Add an arrow to a walker's label if the walker's `x` is off either side of the stage."""
    if x < 0:
        return f"← {label}"
    return f"{label} →" if x > right else label
