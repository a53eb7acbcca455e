"""A genetic algorithm: the fitter become parents, and their children are mixed and mutated.

After Holland (1975) and Goldberg (1989), with real numbers for genes.
The operators themselves are in operators.py.
"""

from typing import Any, ClassVar, TypeVar

import numpy as np

from algorithms.api import Evaluate, Floats, Optimiser, Scores, SearchSpace, Settings, setting
from algorithms.api.populations import Breeding, Lineage, Origin
from algorithms.evolution import operators
from algorithms.evolution.common import Designs, population_setting

SELECTIONS = {"roulette": "Roulette", "tournament": "Tournament", "truncation": "Truncation"}


class GaSettings(Settings):
    population: int = population_setting(48, "How many individuals make a generation.")
    selection: str = setting(
        "tournament", "Selection", "How parents are picked.", choices=SELECTIONS, live=True
    )
    tournament: int = setting(
        3,
        "Tournament size",
        "How many compete for each pick, up to the whole population.",
        low=1,
        high=64,
        log=True,
        live=True,
        only_if={"selection": ("tournament",)},
    )
    truncation: float = setting(
        0.25,
        "Share that breeds",
        "The best share of a generation that may become parents.",
        low=0.01,
        high=1,
        live=True,
        only_if={"selection": ("truncation",)},
    )
    crossover: str = setting(
        "uniform",
        "Crossover",
        "How two parents' genes are mixed.",
        live=True,
        choices={"blend": "Blend", "uniform": "Uniform", "one-point": "One-point", "none": "None"},
    )
    mutation: str = setting(
        "gene",
        "Mutation",
        "Whether chance strikes single genes, or all of a child's at once.",
        choices={"gene": "Per gene", "child": "Per child"},
        live=True,
    )
    mutation_chance: float = setting(
        0.2,
        "Mutation chance",
        "The chance that a gene, or a child, mutates.",
        low=0,
        high=1,
        live=True,
    )
    sigma: float = setting(
        0.1,
        "Mutation size σ",
        "A mutation's standard deviation, as a share of the gene's range.",
        low=0,
        high=1,
        live=True,
    )
    elites: int = setting(
        1,
        "Elites kept",
        "How many of the best pass on unchanged. One place is left for a child.",
        low=0,
        high=20,
        live=True,
    )


G = TypeVar("G", bound=GaSettings)


class GeneticAlgorithm(Optimiser[G]):
    """Select, recombine, mutate; and keep the elites."""

    settings_type: ClassVar[type[Settings]] = GaSettings

    def __init__(self, settings: G, space: SearchSpace, rng: np.random.Generator) -> None:
        super().__init__(settings, space, rng)
        self.population = self.children = np.empty((0, space.genes))  # scored, and not yet scored
        self.fitness = self.merit = np.empty(0)  # selection goes by merit, which here is fitness
        self.lineage = Lineage.founders(self.population)
        self.designs = Designs(space.genes)

    def ask(self) -> Floats:
        elites = 0
        if len(self.population):
            elites = min(self.settings.elites, self.settings.population - 1)
            self.children, self.lineage = self.breed(elites)
        else:
            self.children = self.space.sample(self.rng, self.settings.population)
            self.lineage = Lineage.founders(self.children)
        self.designs.place(self.children, self.lineage, keep=elites)
        return self.children.copy()

    def breed(self, elites: int) -> tuple[Floats, Lineage]:
        """The next generation, and where each of its members came from."""
        s, rng, count = self.settings, self.rng, len(self.population)
        parents = rng.choice(count, size=(count, 2), p=self.odds(s.selection))
        mothers, fathers = self.population[parents.T]
        crossed = operators.crossover(s.crossover, mothers, fathers, rng)
        children = operators.mutate(crossed, s.mutation, s.mutation_chance, s.sigma, rng)
        best = np.argsort(-self.merit, kind="stable")[:elites]
        children[:elites] = crossed[:elites] = self.population[best]

        parents[:elites, 0] = best
        parents[: count if s.crossover == "none" else elites, 1] = -1
        origin = np.where(np.arange(count) < elites, Origin.ELITE, Origin.CHILD)
        return children, Lineage(origin, parents, self.population, self.fitness, crossed)

    def odds(self, selection: str) -> Floats:
        """Each individual's chance of being picked as a parent."""
        if selection == "roulette":
            return operators.roulette_odds(self.merit)
        if selection == "tournament":
            return operators.tournament_odds(self.merit, self.settings.tournament)
        return operators.truncation_odds(self.merit, self.settings.truncation)

    def tell(self, scores: Scores) -> None:
        self.fitness = self.merit = scores.checked(len(self.children)).comparable
        self.population, self.children = self.children, self.children[:0]

    def rescore(self, evaluate: Evaluate) -> None:
        if len(self.population):
            self.fitness = self.merit = evaluate(self.population).comparable

    def adopt(self, genome: Any) -> None:
        """Put the user's design into the next generation."""
        self.designs.add(genome)

    COMMANDS = ("adopt",)
    STATE: ClassVar[tuple[str, ...]] = (
        "rng",
        "population",
        "children",
        "fitness",
        "merit",
        "lineage",
        "designs",
    )

    def insight(self) -> Breeding:
        odds = {kind: self.odds(kind) for kind in SELECTIONS if len(self.merit)}
        return Breeding(
            self.space,
            self.population,
            self.fitness,
            self.lineage,
            self.merit,
            odds,
            self.settings.selection,
        )
