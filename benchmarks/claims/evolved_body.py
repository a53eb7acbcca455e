"""Where the two bodies of the tour's last scene come from, and whether they are a fair pair.

A body is two genes: leg length and stride angle. Its fitness is all the reward that Q-learning
earns in it during one life, as long as the scene's. Nothing that is learned is inherited.
"""

from statistics import median

import numpy as np

from algorithms.api import Scores, declarations
from app.catalog import make_optimiser
from app.lessons.scenes import tour
from app.run import Budget, Run, run_to
from app.spec import make_spec
from benchmarks.claims import Verdict, at_least
from sim.walker.settings import WalkerSettings

SCENE = tour().scenes[tour().place("two-clocks-together")]
DECIMALS = {"leg_length": 2, "stride": 0}
POPULATION, GENERATIONS = 12, 8


def body_of(genome):
    """Metres and degrees, over the whole range of each setting."""
    known = declarations(WalkerSettings)
    return tuple(
        round(known[name].low + float(gene) * (known[name].high - known[name].low), decimals)
        for (name, decimals), gene in zip(DECIMALS.items(), genome, strict=True)
    )


def random_body(seed):
    return body_of(np.random.default_rng(seed).random(len(DECIMALS)))


def life(body, seed):
    """The mean reward of an episode, over one life of learning in this body."""
    settings = SCENE.set | {f"world.{name}": v for name, v in zip(DECIMALS, body, strict=True)}
    run = Run(make_spec(SCENE.world, SCENE.algorithm, seed, settings))
    return float(run_to(run, Budget(SCENE.evaluations)).record.history.column("return").mean())


def evolve(tally):
    """The last generation's median genes, and the first generation's body of median fitness.

    Medians, because one life is too much a matter of luck to crown a best.
    """
    ga = make_optimiser("ga", genes=len(DECIMALS), seed=0, population=POPULATION, crossover="blend")
    typical = []
    for generation in range(1, GENERATIONS):
        genomes = ga.ask()
        lives = enumerate(map(body_of, genomes), generation * POPULATION)
        fitness = np.array(tally.map(life, [(body, seed) for seed, body in lives]))
        ga.tell(Scores(fitness, genomes))
        typical.append(genomes[fitness.argsort()[POPULATION // 2]])
    return body_of(np.median(ga.ask(), axis=0)), body_of(typical[0])


def _shown(settings):
    return tuple(settings[f"world.{name}"] for name in DECIMALS)


def _words(body):
    return "legs of {:g} m, a stride of {:g}°".format(*body)


def claim_the_scenes_bodies_are_what_it_says(tally):
    if tally.quick:
        return
    evolved, drawn = evolve(tally)
    claim = f"The evolved body is what {GENERATIONS} generations give from seed 0"
    yield Verdict(claim, _words(evolved), evolved == _shown(SCENE.set))
    claim = "The random body is the middling one of the first generation"
    yield Verdict(claim, _words(drawn), drawn == _shown(SCENE.rival_set))


def claim_the_evolved_body_beats_other_random_ones(tally):
    seeds = tally.seeds(20, quick=6)
    evolved = tally.map(life, [(_shown(SCENE.set), seed) for seed in seeds])
    drawn = tally.map(life, [(random_body(seed), seed) for seed in seeds])
    wins = [ours > theirs for ours, theirs in zip(evolved, drawn, strict=True)]
    yield at_least("A life in the evolved body earns more than one in a random body", wins, 15, 20)
    yield Verdict(
        "The median life in it earns 1.5 times as much",
        f"{median(evolved):.1f} against {median(drawn):.1f} an episode",
        median(evolved) >= 1.5 * median(drawn),
    )
