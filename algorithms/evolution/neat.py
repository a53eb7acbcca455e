"""NEAT: evolve a network's shape along with its weights.

Start with the smallest networks and let mutation add nodes and links. New structure usually makes
a network worse before it makes it better, so similar networks are grouped into species and
compete mostly with their own kind. The operations on single genomes are in `neat_genes.py`.

Stanley and Miikkulainen (2002), "Evolving neural networks through augmenting topologies".
Departures: networks have no loops and use tanh; the threshold between species moves to keep
their number near a target; and parents always come from one species.
"""

import numpy as np

from algorithms.api import (
    Array,
    Evaluate,
    InputError,
    Optimiser,
    Scores,
    SearchSpace,
    Settings,
    setting,
)
from algorithms.api.species import Speciation, Species
from algorithms.evolution.behaviour_archive import BehaviourArchive
from algorithms.evolution.neat_genes import LineUp, Markings, add_link, add_node
from algorithms.networks.controllers import ENABLED, MARKING, WEIGHT, graph_diagram, graph_sizes

MAX_LINKS = 150
MAX_WEIGHT = 8.0
PARENTS = 0.2
"""The share of each species that breeds."""
NEIGHBOURS, ADMITTED, ARCHIVE_LIMIT = 15, 4, 5000
"""For novelty, as in `novelty.py`."""
CENSUS_ROWS = 4000


class NeatSettings(Settings):
    population: int = setting(150, "Population", "Networks in a generation.", low=10, high=1000)
    reward: str = setting(
        "objective",
        "Select for",
        "Whether parents are the fittest or the most unusual.",
        choices={"objective": "Fitness", "novelty": "Novelty"},
    )
    species: int = setting(
        10,
        "Species",
        "How many to aim for, up to a fifth of the population. One gives new shapes no shelter.",
        low=1,
        high=30,
        live=True,
    )
    add_node: float = setting(
        0.03,
        "Chance of a new node",
        "For each child: a link is split in two.",
        low=0,
        high=1,
        live=True,
    )
    add_link: float = setting(
        0.1,
        "Chance of a new link",
        "For each child: two nodes are joined.",
        low=0,
        high=1,
        live=True,
    )
    weight_rate: float = setting(
        0.15,
        "Chance per weight",
        "How likely each weight of a child is to change.",
        low=0,
        high=1,
        live=True,
    )
    sigma: float = setting(
        0.06,
        "Mutation size σ",
        "The usual change in a weight, as a share of its range, −8 to 8.",
        low=0.001,
        high=0.5,
        log=True,
        live=True,
    )
    crossover: float = setting(
        0.75,
        "Crossover chance",
        "How likely a child is to have two parents.",
        low=0,
        high=1,
        live=True,
    )
    patience: int = setting(
        15,
        "Patience",
        "A species that goes this long without improving dies, unless it leads.",
        low=1,
        high=200,
        unit="generations",
        live=True,
        only_if={"reward": ("objective",)},
    )


class Neat(Optimiser[NeatSettings]):
    """Breed within species, sort the children into species, and judge them."""

    settings_type = NeatSettings
    genome_kind = "graphs"
    remembers_best = True
    STATE = (
        "rng",
        "genomes",
        "fitness",
        "merit",
        "membership",
        "records",
        "threshold",
        "issued",
        "founded",
        "generation",
        "census",
        "census_stride",
        "archive",
    )

    def __init__(
        self, settings: NeatSettings, space: SearchSpace, rng: np.random.Generator
    ) -> None:
        super().__init__(settings, space, rng)
        if space.network is None:
            raise InputError(
                "NEAT evolves networks, and this controller is not one. "
                "In the maze, set world.controller to sensors."
            )
        self.ends = space.network
        self.inputs, self.outputs = map(len, self.ends)
        self.genomes: Array = np.empty((0, 0, 5))
        self.fitness = self.merit = np.empty(0)  # merit is what is selected: fitness or novelty
        self.membership = np.empty(0, int)  # each genome's species
        self.records = np.empty((0, 3))  # a species, its best merit, and when it reached that
        self.threshold = 1.0
        self.issued = self.founded = self.generation = 0  # markings, species, generations so far
        self.census, self.census_stride = np.empty((0, 3), int), 1
        self.archive = BehaviourArchive(0, space.behaviours)

    def ask(self) -> Array:
        markings = Markings(self.genomes, self.issued, self.inputs, self.outputs)
        if self.generation:
            species = self._ranked()
            room = min(3, max(0, MAX_LINKS - self.genomes.shape[1]))  # for a link and a node
            parents = np.pad(self.genomes, ((0, 0), (0, room), (0, 0)))
            children = self._breed(parents, list(species.values()), markings)
            self._speciate(children, {s: parents[ranked[0]] for s, ranked in species.items()})
        else:
            children = self._smallest_networks(markings)
            self._speciate(children, {})
        self.issued = markings.issued
        self.genomes = children[:, children[..., MARKING].any(axis=0)]
        return self.genomes.copy()

    def tell(self, scores: Scores) -> None:
        self.generation += 1
        self._judge(scores)
        self._take_census()

    def rescore(self, evaluate: Evaluate) -> None:
        if self.generation:
            self.records = self.records[:0]
            self.archive = BehaviourArchive(0, self.space.behaviours)  # it kept no genomes
            self._judge(evaluate(self.genomes))

    def _smallest_networks(self, markings: Markings) -> Array:
        """Every input and the bias joined straight to every output, with random weights."""
        sources = range(self.inputs + 1)
        outputs = range(sources.stop, sources.stop + self.outputs)
        links = [markings.link(source, target, 0) for source in sources for target in outputs]
        genomes = np.tile(links, (self.settings.population, 1, 1))
        genomes[..., WEIGHT] = self.rng.normal(size=genomes.shape[:2])
        return genomes

    def _speciate(self, children: Array, leaders: dict[int, Array]) -> None:
        """Each child joins the first species whose leader it is close to, or founds its own."""
        count, wanted = len(children), min(self.settings.species, len(children) // 5)
        lined_up = LineUp(np.concatenate([children, *(one[None] for one in leaders.values())]))
        waiting = list(enumerate(leaders, start=count))
        self.membership = np.zeros(count, int)
        while (homeless := self.membership == 0).any():
            if not waiting:
                self.founded += 1
                self.membership[founder := int(homeless.argmax())] = self.founded
                waiting.append((founder, self.founded))
            leader, species = waiting.pop(0)
            close = lined_up.distance(leader)[:count] < (self.threshold if wanted > 1 else np.inf)
            self.membership[homeless & close] = species
        surplus = len(np.unique(self.membership)) / wanted
        self.threshold = max(0.1, self.threshold * surplus**0.3)

    def _judge(self, scores: Scores) -> None:
        self.fitness = self.merit = scores.comparable
        if self.settings.reward == "novelty":
            self.merit = self.archive.novelty(scores, NEIGHBOURS)
            newest = np.argsort(-self.merit, kind="stable")[: min(ADMITTED, scores.sound.sum())]
            self.archive.add(np.empty((len(newest), 0)), scores.behaviour[newest], ARCHIVE_LIMIT)
        before = {species: (best, when) for species, best, when in self.records.tolist()}
        records = []
        for species, ranked in self._ranked().items():
            best, when = before.get(species, (-np.inf, self.generation))
            now = self.merit[ranked[0]]
            records.append((species, now, self.generation) if now > best else (species, best, when))
        self.records = np.array(records)

    def _ranked(self) -> dict[int, Array]:
        """Each species' members, best first."""
        order = np.argsort(-self.merit, kind="stable")
        return {s: order[self.membership[order] == s] for s in np.unique(self.membership).tolist()}

    def _breed(self, parents: Array, species: list[Array], markings: Markings) -> Array:
        settings, rng = self.settings, self.rng

        # Fitness sharing: a species earns children by its mean, so size alone wins it nothing.
        sound = np.isfinite(self.merit)
        above_worst = np.where(sound, self.merit - min(self.merit[sound], default=0), 0) + 1e-9
        earned = np.array([above_worst[ranked].sum() / len(ranked) for ranked in species])
        leading = self.merit[[ranked[0] for ranked in species]].argmax()
        stagnant = self.generation - self.records[:, 2] >= settings.patience
        stagnant[leading] = False
        if settings.reward == "objective":
            earned[stagnant] = 0
        places = np.cumsum(earned / earned.sum()) * (settings.population - 1)
        broods = np.diff(np.round(places), prepend=0).astype(int)
        broods[leading] += 1  # so that the best network is never lost

        # Each species keeps its leader as it is, and breeds the rest from its best members.
        leaders, couples = [], []
        for ranked, brood in zip(species, broods, strict=True):
            if brood:
                ranks = np.sort(rng.random((brood - 1, 2))) * (int(PARENTS * len(ranked)) + 1)
                leaders.append(ranked[0])
                couples.append(ranked[ranks.astype(int)])
        fitter, weaker = np.concatenate(couples).T
        alone = rng.random(len(fitter)) >= settings.crossover
        weaker[alone] = fitter[alone]
        children = LineUp(parents).cross(fitter, weaker, rng)

        # Mutate the weights, then the shape.
        weights = children[..., WEIGHT]
        changed = (rng.random(weights.shape) < settings.weight_rate) & (children[..., MARKING] > 0)
        weights[changed] += rng.normal(0, settings.sigma * 2 * MAX_WEIGHT, changed.sum())
        weights.clip(-MAX_WEIGHT, MAX_WEIGHT, out=weights)
        for child in np.flatnonzero(rng.random(len(children)) < settings.add_link):
            add_link(children[child], markings, rng)
        for child in np.flatnonzero(rng.random(len(children)) < settings.add_node):
            if len(working := np.flatnonzero(children[child, :, ENABLED])):
                add_node(children[child], rng.choice(working), markings)
        return np.concatenate([parents[leaders], children])

    def _take_census(self) -> None:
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
        for number, ranked in self._ranked().items():
            leader = ranked[self.fitness[ranked].argmax()]
            diagram = graph_diagram(self.genomes[leader], *self.ends)
            living.append(Species(number, len(ranked), float(self.fitness[leader]), diagram))
        living.sort(key=lambda one: -one.fitness)
        return Speciation(tuple(living), self.census, self.archive.behaviour.copy())
