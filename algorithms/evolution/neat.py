"""NEAT: evolve a network's shape along with its weights.

Start with the smallest networks and let mutation add nodes and links. New structure usually makes
a network worse before it makes it better, so similar networks are grouped into species and
compete mostly with their own kind. The operations on single genomes are in `neat_genes.py`.

Stanley and Miikkulainen (2002), "Evolving neural networks through augmenting topologies".
Departures: networks have no loops and use tanh; the threshold between species moves to keep
their number near a target; both parents always come from one species; every species keeps its
best network; and all unshared links count alike in the distance between two networks.
"""

from collections.abc import Collection

import numpy as np

from algorithms.api import Array, Evaluate, InputError, Optimiser, Scores, SearchSpace
from algorithms.api.settings import Settings, live_fraction, live_number, setting
from algorithms.api.species import Speciation, Species
from algorithms.evolution.behaviour_archive import BehaviourArchive
from algorithms.evolution.neat_genes import LineUp, Markings, add_link, add_node
from algorithms.networks.graphs import ENABLED, MARKING, WEIGHT, graph_diagram, graph_sizes

MAX_LINKS = 150
MAX_WEIGHT = 8.0
PARENTS = 0.2  # the share of each species that breeds
NEIGHBOURS = 15  # novelty is the mean distance to this many nearest behaviours
ADMITTED, ARCHIVE_LIMIT = 4, 5000  # behaviours archived in each generation, and the most kept
CENSUS_ROWS = 4000  # past this, the table of the species' sizes is thinned


class NeatSettings(Settings):
    population: int = setting(150, "Population", "Networks in a generation.", low=10, high=1000)
    reward: str = setting(
        "objective",
        "Select for",
        "Whether parents are the fittest or the most unusual.",
        choices={"objective": "Fitness", "novelty": "Novelty"},
    )
    species: int = live_number(
        10,
        "Species",
        "How many to aim for, up to a fifth of the population. One gives new shapes no shelter.",
        (1, 30),
    )
    add_node: float = live_fraction(
        0.03, "Chance of a new node", "For each child: a link is split in two."
    )
    add_link: float = live_fraction(
        0.1, "Chance of a new link", "For each child: two nodes are joined."
    )
    weight_rate: float = live_fraction(
        0.15, "Chance per weight", "How likely each weight of a child is to change."
    )
    sigma: float = live_number(
        0.06,
        "Mutation size σ",
        "The usual change in a weight, as a share of its range, −8 to 8.",
        (0.001, 0.5),
        log=True,
    )
    crossover: float = live_fraction(
        0.75, "Crossover chance", "How likely a child is to have two parents."
    )
    patience: int = live_number(
        15,
        "Patience",
        "A species that goes this long without improving dies, unless it leads.",
        (1, 200),
        unit="generations",
        only_if={"reward": ("objective",)},
    )


class Neat(Optimiser[NeatSettings]):
    """Breed within each species, sort the children into species, and score them."""

    settings_type = NeatSettings
    genome_kind = "graphs"
    remembers_best = True

    def __init__(
        self, settings: NeatSettings, space: SearchSpace, rng: np.random.Generator
    ) -> None:
        super().__init__(settings, space, rng)
        if space.network is None:
            raise InputError(
                "NEAT evolves networks, and this controller is not one. "
                "In the maze, set world.controller to sensors."
            )
        self.ends = space.network  # the names of the inputs and of the outputs
        self.inputs, self.outputs = map(len, self.ends)
        self.genomes: Array = np.empty((0, 0, 5))  # for each network, a row of 5 for each link
        self.fitness = self.merit = np.empty(0)  # selection uses merit: fitness or novelty
        self.membership = np.empty(0, int)  # each genome's species, counted from 1
        self.records = np.empty((0, 3))  # rows of species, its best merit, and when it was reached
        self.threshold = 1.0  # networks closer than this are of one species
        self.issued = self.founded = self.generation = 0  # counts of markings, species, generations
        self.archive = BehaviourArchive(0, space.behaviours)
        self.census, self.census_stride = np.empty((0, 3), int), 1

    def ask(self) -> Array:
        markings = Markings(self.genomes, self.issued, self.inputs, self.outputs)
        if self.generation == 0:
            children = self.smallest_networks(markings)
            self.speciate(children, {})
        else:
            species = self.ranked_species()
            room = min(3, max(0, MAX_LINKS - self.genomes.shape[1]))  # rows for new links
            parents = np.pad(self.genomes, ((0, 0), (0, room), (0, 0)))

            # 1. Share out the places in the next generation among the species.
            places = self.share_places(species.values())
            # 2. Each species keeps its leader, and picks couples from among its best members.
            survivors, fitter, weaker = self.select(species.values(), places)
            # 3. Cross each couple, lining up their links by historical marking.
            children = LineUp(parents).cross(fitter, weaker, self.rng)
            # 4. Mutate the children's weights and shapes.
            self.mutate(children, markings)
            # 5. Sort the new generation into species, by likeness to the old leaders.
            children = np.concatenate([parents[survivors], children])
            leaders = {number: parents[members[0]] for number, members in species.items()}
            self.speciate(children, leaders)

        self.issued = markings.issued
        self.genomes = children[:, children[..., MARKING].any(axis=0)]  # without the unused rows
        return self.genomes.copy()

    def tell(self, scores: Scores) -> None:
        # 6. Judge each network, and note which species have improved.
        self.generation += 1
        self.judge(scores)
        self.take_census()

    def share_places(self, species: Collection[Array]) -> Array:
        """Fitness sharing: a species' share of children depends on its mean merit, not size."""
        scored = np.isfinite(self.merit)
        worst = min(self.merit[scored], default=0)
        above_worst = np.where(scored, self.merit - worst, 0) + 1e-9
        earned = np.array([above_worst[members].sum() / len(members) for members in species])

        # A species that has stopped improving earns nothing, unless it has the best network.
        leading = np.argmax([self.merit[members[0]] for members in species])
        if self.settings.reward == "objective":
            stagnant = self.generation - self.records[:, 2] >= self.settings.patience
            stagnant[leading] = False
            earned[stagnant] = 0

        # Rounding the running total, rather than each share, keeps the population's size exact.
        running_total = np.cumsum(earned / earned.sum()) * (self.settings.population - 1)
        places: Array = np.diff(np.round(running_total), prepend=0).astype(int)
        places[leading] += 1  # so that the best network is never lost
        return places

    def select(self, species: Collection[Array], places: Array) -> tuple[list[int], Array, Array]:
        """The leaders that survive unchanged, and each child's fitter and weaker parent."""
        survivors, couples = [], []
        for members, count in zip(species, places, strict=True):
            if count:
                survivors.append(members[0])
                breeders = int(PARENTS * len(members)) + 1
                ranks = (self.rng.random((count - 1, 2)) * breeders).astype(int)
                couples.append(members[np.sort(ranks)])
        fitter, weaker = np.concatenate(couples).T
        one_parent = self.rng.random(len(fitter)) >= self.settings.crossover
        weaker[one_parent] = fitter[one_parent]  # crossing a network with itself copies it
        return survivors, fitter, weaker

    def mutate(self, children: Array, markings: Markings) -> None:
        """Nudge some weights, then give some children a new link, and some a new node."""
        settings, rng = self.settings, self.rng
        weights = children[..., WEIGHT]
        changed = (rng.random(weights.shape) < settings.weight_rate) & (children[..., MARKING] > 0)
        weights[changed] += rng.normal(0, settings.sigma * 2 * MAX_WEIGHT, changed.sum())
        weights.clip(-MAX_WEIGHT, MAX_WEIGHT, out=weights)
        for child in np.flatnonzero(rng.random(len(children)) < settings.add_link):
            add_link(children[child], markings, rng)
        for child in np.flatnonzero(rng.random(len(children)) < settings.add_node):
            enabled = np.flatnonzero(children[child, :, ENABLED])
            if len(enabled):
                add_node(children[child], rng.choice(enabled), markings)

    def speciate(self, children: Array, leaders: dict[int, Array]) -> None:
        """Each child joins the first species whose leader it is close to, or founds its own."""
        count = len(children)
        wanted = min(self.settings.species, count // 5)
        threshold = self.threshold if wanted > 1 else np.inf
        lined_up = LineUp(np.concatenate([children, *(one[None] for one in leaders.values())]))
        waiting = list(enumerate(leaders, start=count))  # each leader's index, and its species
        self.membership = np.zeros(count, int)  # 0 until a child has a species
        while not self.membership.all():
            unplaced = self.membership == 0
            if waiting:
                leader, species = waiting.pop(0)
            else:  # the first child that is left founds a species
                self.founded += 1
                leader, species = int(unplaced.argmax()), self.founded
                self.membership[leader] = species
            close = lined_up.distance(leader)[:count] < threshold
            self.membership[unplaced & close] = species

        # Raise the threshold if there are too many species, and lower it if there are too few.
        surplus = len(np.unique(self.membership)) / wanted
        self.threshold = max(0.1, self.threshold * surplus**0.3)

    def judge(self, scores: Scores) -> None:
        """Give each network its merit, and update each species' record."""
        self.fitness = self.merit = scores.comparable
        if self.settings.reward == "novelty":
            self.merit = self.archive.novelty(scores, NEIGHBOURS)
            count = min(ADMITTED, scores.sound.sum())
            most_novel = np.argsort(-self.merit, kind="stable")[:count]
            self.archive.add(np.empty((count, 0)), scores.behaviour[most_novel], ARCHIVE_LIMIT)
        before = {species: (best, when) for species, best, when in self.records.tolist()}
        records = []
        for species, members in self.ranked_species().items():
            best, when = before.get(species, (-np.inf, self.generation))
            if self.merit[members[0]] > best:
                best, when = self.merit[members[0]], self.generation
            records.append((species, best, when))
        self.records = np.array(records)

    def smallest_networks(self, markings: Markings) -> Array:
        """The first generation: every input and the bias joined straight to every output."""
        sources = range(self.inputs + 1)
        outputs = range(sources.stop, sources.stop + self.outputs)
        links = [markings.link(source, target, 0) for source in sources for target in outputs]
        genomes = np.tile(links, (self.settings.population, 1, 1))
        genomes[..., WEIGHT] = self.rng.normal(size=genomes.shape[:2])
        return genomes

    def ranked_species(self) -> dict[int, Array]:
        """The indices of each species' members, best first. The first is its leader."""
        order = np.argsort(-self.merit, kind="stable")
        numbers = np.unique(self.membership).tolist()
        return {number: order[self.membership[order] == number] for number in numbers}

    # The rest serves the window.

    BY_SPECIES = ("membership", "records", "threshold", "founded", "census", "census_stride")
    STATE = ("rng", "genomes", "fitness", "merit", "issued", "generation", "archive", *BY_SPECIES)

    def rescore(self, evaluate: Evaluate) -> None:
        if self.generation:
            self.records = self.records[:0]
            self.archive = BehaviourArchive(0, self.space.behaviours)  # no genomes to score again
            self.judge(evaluate(self.genomes))

    def take_census(self) -> None:
        """Record each species' size. When the table is full, drop every second generation."""
        if len(self.census) > CENSUS_ROWS:
            self.census_stride *= 2
        kept = self.census[(self.census[:, 0] - 1) % self.census_stride == 0]
        species, sizes = np.unique(self.membership, return_counts=True)
        self.census = np.vstack([kept, np.c_[np.full(len(sizes), self.generation), species, sizes]])

    def readings(self) -> dict[str, float]:
        hidden, links = graph_sizes(self.genomes, self.inputs, self.outputs)
        return {"species": len(self.records), "hidden_nodes": hidden.mean(), "links": links.mean()}

    def insight(self) -> Speciation:
        living = []
        for number, members in self.ranked_species().items():
            fittest = members[self.fitness[members].argmax()]
            diagram = graph_diagram(self.genomes[fittest], *self.ends)
            living.append(Species(number, len(members), float(self.fitness[fittest]), diagram))
        living.sort(key=lambda species: -species.fitness)
        return Speciation(tuple(living), self.census, self.archive.behaviour.copy())
