"""NEAT on XOR beside neat-python: the same population, mutation rates and generations."""

import configparser
import random
import tempfile
from pathlib import Path

from app.run import Budget, Run
from app.spec import make_spec
from benchmarks.speed import rates, ratio
from sim.records.xor import CASES
from sim.xor import RULES

SEEDS, GENERATIONS = range(3), 30


def _peer_config(neat, ours):
    """Our settings in neat-python's terms. Like ours, its networks never lose a node or a link."""
    genome = {
        "num_inputs": 2,
        "num_outputs": 1,
        "num_hidden": 0,
        "feed_forward": True,
        "initial_connection": "full",
        "activation_default": "sigmoid",
        "activation_options": "sigmoid",
        "activation_mutate_rate": 0,
        "aggregation_default": "sum",
        "aggregation_options": "sum",
        "aggregation_mutate_rate": 0,
        "compatibility_disjoint_coefficient": 1,
        "compatibility_weight_coefficient": 0.4,
        "conn_add_prob": ours["add_link"],
        "conn_delete_prob": 0,
        "node_add_prob": ours["add_node"],
        "node_delete_prob": 0,
        "enabled_default": True,
        "enabled_mutate_rate": 0,
    }
    for name, centre, varies in ("weight", 0, 1), ("bias", 0, 1), ("response", 1, 0):
        genome |= {
            f"{name}_init_mean": centre,
            f"{name}_init_stdev": varies,
            f"{name}_min_value": -8,
            f"{name}_max_value": 8,
            f"{name}_replace_rate": 0,
            f"{name}_mutate_rate": varies * ours["weight_rate"],
            f"{name}_mutate_power": varies * 16 * ours["sigma"],
        }
    parser = configparser.ConfigParser()
    parser["NEAT"] = {
        "pop_size": ours["population"],
        "fitness_criterion": "max",
        "fitness_threshold": 5,
        "reset_on_extinction": True,
        "no_fitness_termination": True,
    }
    parser["DefaultGenome"] = genome
    parser["DefaultSpeciesSet"] = {"compatibility_threshold": 3}
    parser["DefaultStagnation"] = {
        "species_fitness_func": "max",
        "max_stagnation": ours["patience"],
        "species_elitism": 1,
    }
    parser["DefaultReproduction"] = {"elitism": 1, "survival_threshold": 0.2, "min_species_size": 1}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "xor.ini"
        with path.open("w") as file:
            parser.write(file)
        kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet
        return neat.Config(*kinds, neat.DefaultStagnation, str(path))


def measure_xor():
    import neat

    settings = make_spec("xor", "neat").settings["algorithm"]
    cases = list(zip(CASES.tolist(), RULES["xor"], strict=True))

    def ours():
        runs = [Run(make_spec("xor", "neat", seed)) for seed in SEEDS]
        for run in runs:
            run.advance(Budget(rounds=GENERATIONS))
        return sum(run.loop.evaluations for run in runs)

    def theirs():
        sizes = []

        def evaluate(genomes, config):
            sizes.append(len(genomes))
            for _, genome in genomes:
                network = neat.nn.FeedForwardNetwork.create(genome, config)
                genome.fitness = 4 - sum((network.activate(x)[0] - y) ** 2 for x, y in cases)

        for seed in SEEDS:
            random.seed(seed)
            neat.Population(_peer_config(neat, settings)).run(evaluate, GENERATIONS)
        return sum(sizes)

    yield ratio("NEAT on XOR, against neat-python", *rates(ours, theirs), "evaluations a second", 2)
