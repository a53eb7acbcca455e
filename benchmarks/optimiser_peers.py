"""Our optimisers and their peers behind one call each, on the same problems and settings."""

import math

import numpy as np

from algorithms.api import Scores
from app.catalog import make_optimiser
from sim import landscape

GENES = 10
SIGMA = 0.2
MAP = {"population": 100, "bins": 100, "sigma": 0.05}
QD_FLOOR = -GENES * 0.7**2
"""Below every fitness of `illuminated`."""


def shifted(name, seed):
    """A function of genes to maximise, whose optimum of 0 lies somewhere off the centre."""
    rng = np.random.default_rng([seed, 1])
    summit = rng.uniform(0.3, 0.7, GENES)
    turn, _ = np.linalg.qr(rng.standard_normal((GENES, GENES)))
    stretch = np.geomspace(1, 1000, GENES)
    height = {
        "sphere": landscape.sphere,
        "ellipsoid": lambda x: landscape.sphere(x * stretch),
        "rotated ellipsoid": lambda x: landscape.sphere(x @ turn * stretch),
        "rosenbrock": lambda x: landscape.rosenbrock(x + 1),
        "rotated rosenbrock": lambda x: landscape.rosenbrock(x @ turn + 1),
    }[name]
    return lambda genomes: height(10 * (np.asarray(genomes) - summit))


def our_cma(function, seed, **settings):
    """A call that runs one generation and returns its fitness."""
    search = make_optimiser("cma-es", GENES, seed, sigma=SIGMA, **settings)

    def generation():
        genomes = search.ask()
        search.tell(Scores(fitness := function(genomes), genomes[:, :2]))
        return fitness

    return generation


def pycma(function, seed):
    """As `our_cma`."""
    import cma

    options = {"bounds": [0, 1], "seed": seed + 1, "verbose": -9}
    search = cma.CMAEvolutionStrategy([0.5] * GENES, SIGMA, options)

    def generation():
        genomes = search.ask()
        search.tell(genomes, (-(fitness := function(genomes))).tolist())
        return fitness

    return generation


def cmaes(function, seed):
    """As `our_cma`."""
    from cmaes import CMA

    search = CMA(np.full(GENES, 0.5), SIGMA, bounds=np.tile([0.0, 1.0], (GENES, 1)), seed=seed)

    def generation():
        genomes = [search.ask() for _ in range(search.population_size)]
        search.tell(list(zip(genomes, -(fitness := function(genomes)), strict=True)))
        return fitness

    return generation


def evaluations_to_target(generation, target=-1e-8, limit=12_000):
    """How many evaluations it takes to pass the target; infinite if the limit comes first."""
    spent = 0
    while spent < limit:
        fitness = generation()
        spent += len(fitness)
        if fitness.max() > target:
            return spent
    return math.inf


def illuminated(genomes):
    """Fitness and behaviour: a sphere, with the mean of each half of the genes for behaviour."""
    return landscape.sphere(genomes - 0.7), genomes.reshape(-1, 2, GENES // 2).mean(axis=2)


def our_map_elites(seed, mutation, problem=illuminated):
    """A call that runs one generation, and one that gives the QD score."""
    search = make_optimiser("map-elites", GENES, seed, mutation=mutation, **MAP)

    def generation():
        search.tell(Scores(*problem(search.ask())))

    return generation, lambda: float((search.elites.fitness - QD_FLOOR).sum())


def pyribs(seed, mutation, problem=illuminated):
    """As `our_map_elites`, from the same first population."""
    from ribs.archives import GridArchive
    from ribs.emitters import GaussianEmitter, IsoLineEmitter
    from ribs.schedulers import Scheduler

    archive = GridArchive(
        solution_dim=GENES,
        dims=[MAP["bins"]] * 2,
        ranges=[(0, 1)] * 2,
        seed=seed,
        qd_score_offset=QD_FLOOR,
    )
    shared = {
        "initial_solutions": make_optimiser("map-elites", GENES, seed, **MAP).ask(),
        "bounds": [(0, 1)] * GENES,
        "batch_size": MAP["population"],
        "seed": seed + 1,
    }
    if mutation == "line":
        emitter = IsoLineEmitter(archive, iso_sigma=MAP["sigma"], line_sigma=0.2, **shared)
    else:
        emitter = GaussianEmitter(archive, sigma=MAP["sigma"], **shared)
    scheduler = Scheduler(archive, [emitter])

    def generation():
        scheduler.tell(*problem(scheduler.ask()))

    return generation, lambda: float(archive.stats.qd_score)
