"""A genetic algorithm: the fitter become parents, and their children are mixed and mutated.

An individual is one candidate answer. Its genome is a list of numbers from 0 to 1, its genes. Its
fitness is its score, and higher is better. A population is an array with a row for each individual.
The program calls `ask` for a generation, scores it in the world, and passes the scores to `tell`.

Start reading at `breed`. The settings before it only describe the window's controls.
After Holland (1975) and Goldberg (1989), with real numbers for genes.
"""

from typing import Any, ClassVar, TypeVar

import numpy as np

from algorithms.api import Array, Evaluate, Floats, Optimiser, Scores, SearchSpace, Settings
from algorithms.api.populations import Breeding, Lineage, Origin
from algorithms.api.settings import live_fraction, live_number, live_setting
from algorithms.evolution import operators
from algorithms.evolution.common import Designs, population_setting

SELECTIONS = {"roulette": "Roulette", "tournament": "Tournament", "truncation": "Truncation"}


class GaSettings(Settings):
    population: int = population_setting(48, "How many individuals make a generation.")
    selection: str = live_setting(
        "tournament", "Selection", "How parents are picked.", choices=SELECTIONS
    )
    tournament: int = live_number(
        3,
        "Tournament size",
        "How many compete for each pick, up to the whole population.",
        (1, 64),
        only_if={"selection": ("tournament",)},
        log=True,
    )
    truncation: float = live_number(
        0.25,
        "Share that breeds",
        "The best share of a generation that may become parents.",
        (0.01, 1),
        only_if={"selection": ("truncation",)},
    )
    crossover: str = live_setting(
        "uniform",
        "Crossover",
        "How two parents' genes are mixed.",
        choices={"blend": "Blend", "uniform": "Uniform", "one-point": "One-point", "none": "None"},
    )
    mutation: str = live_setting(
        "gene",
        "Mutation",
        "Whether chance strikes single genes, or all of a child's at once.",
        choices={"gene": "Per gene", "child": "Per child"},
    )
    mutation_chance: float = live_fraction(
        0.2, "Mutation chance", "The chance that a gene, or a child, mutates."
    )
    sigma: float = live_fraction(
        0.1, "Mutation size σ", "A mutation's standard deviation, as a share of the gene's range."
    )
    elites: int = live_number(
        1,
        "Elites kept",
        "How many of the best pass on unchanged. One place is left for a child.",
        (0, 20),
    )


G = TypeVar("G", bound=GaSettings)  # only for the type checker


class GeneticAlgorithm(Optimiser[G]):
    """Select, cross, mutate, and keep the elites."""

    settings_type: ClassVar[type[Settings]] = GaSettings
    genome_kind = "any"  # it also works on genomes that are not plain lists of numbers

    def __init__(self, settings: G, space: SearchSpace, rng: np.random.Generator) -> None:
        super().__init__(settings, space, rng)
        self.population = np.empty((0, space.genes))  # the newest generation that has been scored
        self.children = np.empty((0, space.genes))  # the next one, while it waits for its scores
        self.fitness = np.empty(0)
        self.merit = np.empty(0)  # what selection goes by. Here it is the same as fitness
        self.lineage = Lineage.founders(self.population)  # the family tree that the window draws
        self.designs = Designs(space.genes)  # genomes that the user has made by hand

    def breed(self) -> Floats:
        """Make the next generation from the present one."""
        settings, rng = self.settings, self.rng
        encoding = operators.encoding_of(self.space)  # knows how to cross and mutate these genomes
        size = len(self.population)

        # 1. Select a mother and a father for each child. The fitter are picked more often.
        parents = self.select(2 * size).reshape(size, 2)
        mothers = self.population[parents[:, 0]]
        fathers = self.population[parents[:, 1]]

        # 2. Cross each pair (see operators.py). Uniform: a coin picks the parent of each gene.
        # One-point: the mother's genes up to a cut, then the father's. Blend: values in between.
        crossed = encoding.cross(settings.crossover, mothers, fathers, rng)

        # 3. Mutate: by chance, add bell-curve noise of size σ. This makes genes that are new.
        chance = settings.mutation_chance
        children = encoding.mutate(crossed, settings.mutation, chance, settings.sigma, rng)

        # 4. Copy the best few, the elites, over the first children, so that the best is never lost.
        best_first = np.argsort(-self.merit, kind="stable")  # it sorts upwards, hence the minus
        elites = best_first[: min(settings.elites, size - 1)]
        children[: len(elites)] = self.population[elites]

        self.record_lineage(parents, crossed, elites)  # for the window
        return children

    def select(self, picks: int) -> Array:
        """Pick parents, and return their row numbers. An individual can be picked many times."""
        settings, size = self.settings, len(self.population)

        if settings.selection == "tournament":
            # For each pick, a few individuals are drawn at random, and the best of them wins.
            # `rivals` has a row for each tournament, which lists the individuals that are in it.
            rivals = operators.draw_groups(size, picks, min(settings.tournament, size), self.rng)
            best = self.merit[rivals].argmax(axis=1)  # in each row, the column of the highest merit
            winners: Array = rivals[np.arange(picks), best]  # from each row, take that column
            return winners

        if settings.selection == "roulette":
            # A wheel is spun, on which each individual has a slice as wide as its merit.
            # If any merit is negative, all are first raised until the worst is 0.
            odds = operators.roulette_odds(self.merit)
        else:
            # Truncation: only the best share may breed, and they all have the same chance.
            odds = operators.truncation_odds(self.merit, settings.truncation)
        return self.rng.choice(size, size=picks, p=odds)

    def ask(self) -> Floats:
        """The genomes to score next. The first generation is random."""
        if len(self.population) == 0:
            self.children = self.space.sample(self.rng, self.settings.population)
            self.lineage = Lineage.founders(self.children)  # for the window
        else:
            self.children = self.breed()
        self.place_designs()  # for the window
        return self.children.copy()

    def tell(self, scores: Scores) -> None:
        """The children have been scored, so they replace their parents."""
        scores = scores.checked(len(self.children))  # there must be one score for each child
        self.fitness = self.merit = scores.comparable  # the fitness, with any NaN ranked last
        self.population = self.children
        self.children = np.empty((0, self.space.genes))

    # The rest serves the window.

    STATE: ClassVar[tuple[str, ...]] = (
        "rng",
        "population",
        "children",
        "fitness",
        "merit",
        "lineage",
        "designs",
    )
    COMMANDS = ("adopt",)

    def adopt(self, genome: Any) -> None:
        """Put the user's design into the next generation."""
        self.designs.add(genome, self.space.encoding)

    def place_designs(self) -> None:
        """The user's designs take the places of children, but never of elites."""
        elites = np.count_nonzero(self.lineage.origin == Origin.ELITE)
        self.designs.place(self.children, self.lineage, keep=int(elites))

    def rescore(self, evaluate: Evaluate) -> None:
        if len(self.population):
            self.fitness = self.merit = evaluate(self.population).comparable

    def record_lineage(self, parents: Array, crossed: Floats, elites: Array) -> None:
        """Note where each child came from. A second parent of -1 means that there is none."""
        first = slice(len(elites))
        origin = np.full(len(parents), Origin.CHILD)
        origin[first] = Origin.ELITE
        crossed[first] = self.population[elites]
        parents[first, 0] = elites
        parents[first, 1] = -1
        if self.settings.crossover == "none":
            parents[:, 1] = -1
        self.lineage = Lineage(origin, parents, self.population, self.fitness, crossed)

    def odds(self) -> dict[str, Floats]:
        """Under each kind of selection, each individual's chance of winning one pick."""
        return {
            "roulette": operators.roulette_odds(self.merit),
            "tournament": operators.tournament_odds(self.merit, self.settings.tournament),
            "truncation": operators.truncation_odds(self.merit, self.settings.truncation),
        }

    def insight(self) -> Breeding:
        odds = self.odds() if len(self.merit) else {}
        generation = self.space, self.population, self.fitness, self.lineage
        return Breeding(*generation, self.merit, odds, self.settings.selection)
