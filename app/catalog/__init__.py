"""Every world and algorithm by name. Each is imported when first used."""

from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from algorithms.api import Algorithm, InputError, Optimiser, SearchSpace
from app.student_code import Plugin
from app.text.validation import unknown, validate
from sim.api import World


class Entry(NamedTuple):
    """An algorithm: its full and short titles, its family, and its class."""

    title: str
    short: str
    family: str
    """A lab may list a whole family in place of its members."""
    source: str
    """Its module within `algorithms`, and its class."""
    like: str = ""
    """A plug-in goes wherever a lab lists this built-in."""


ALGORITHMS = {
    "ga": Entry("Genetic algorithm", "Genetic", "optimisers", "evolution.ga:GeneticAlgorithm"),
    "es": Entry("Evolution strategy", "ES", "optimisers", "evolution.es:EvolutionStrategy"),
    "cma-es": Entry("CMA-ES", "CMA-ES", "optimisers", "evolution.cma_es:CmaEs"),
    "novelty": Entry("Novelty search", "Novelty", "optimisers", "evolution.novelty:NoveltySearch"),
    "map-elites": Entry("MAP-Elites", "MAP-Elites", "optimisers", "evolution.map_elites:MapElites"),
    "neat": Entry("NEAT", "NEAT", "graphs", "evolution.neat:Neat"),
    "trial-and-error": Entry(
        "Trial and error",
        "Trial and error",
        "repertoires",
        "evolution.trial_and_error:TrialAndError",
    ),
    "value-iteration": Entry(
        "Value iteration", "Value iteration", "planners", "learning.value_iteration:ValueIteration"
    ),
    "policy-iteration": Entry(
        "Policy iteration",
        "Policy iteration",
        "planners",
        "learning.policy_iteration:PolicyIteration",
    ),
    "q-learning": Entry("Q-learning", "Q-learning", "tables", "learning.q_learning:QLearning"),
    "sarsa": Entry("SARSA", "SARSA", "tables", "learning.sarsa:Sarsa"),
    "dyna-q": Entry("Dyna-Q", "Dyna-Q", "tables", "learning.dyna_q:DynaQ"),
    "dqn": Entry("Deep Q-network", "DQN", "networks", "learning.dqn:Dqn"),
    "td": Entry("Temporal-difference learning", "TD learning", "predictors", "learning.td:Td"),
    "epsilon-greedy": Entry(
        "Epsilon-greedy", "ε-greedy", "bandits", "learning.epsilon_greedy:EpsilonGreedy"
    ),
    "softmax": Entry("Softmax", "Softmax", "bandits", "learning.softmax:Softmax"),
    "ucb": Entry("Upper confidence bound", "UCB", "bandits", "learning.ucb:Ucb"),
    "random": Entry(
        "Random search", "Random", "optimisers", "evolution.random_search:RandomSearch"
    ),
}
_BUILT_IN_TITLES = [title for entry in ALGORITHMS.values() for title in (entry.title, entry.short)]

PLUGINS: dict[str, Plugin] = {}
"""Students' files that have been loaded. A worker is sent its parent's."""


def add_plugin(plugin: Plugin) -> None:
    """Add a plug-in, in place of any of the same name."""
    set_plugins([*(PLUGINS | {plugin.name: plugin}).values()])


def set_plugins(plugins: Iterable[Plugin]) -> None:
    """Hold exactly these plug-ins. None of their code is run."""
    wanted = {plugin.name: plugin for plugin in plugins}
    for name in PLUGINS.keys() - wanted.keys():  # never all at once: other threads are looking
        del PLUGINS[name]
        ALGORITHMS.pop(name, None)
    PLUGINS.update(wanted)
    for name, plugin in wanted.items():
        label = plugin_label(plugin, _BUILT_IN_TITLES)
        if plugin.kind == "optimiser":
            ALGORITHMS[name] = Entry(label, label, "optimisers", "")
        elif plugin.kind == "learner":
            ALGORITHMS[name] = Entry(label, label, "tables", "", "q-learning")
        else:
            ALGORITHMS.pop(name, None)


def plugin_label(plugin: Plugin, built_in_titles: Iterable[str]) -> str:
    """A plug-in's title, followed by its file's name if something else has that title too."""
    others = [other.title for other in list(PLUGINS.values()) if other.name != plugin.name]
    taken = {title.strip().casefold() for title in (*others, *built_in_titles)}
    if plugin.title.strip().casefold() in taken:
        return f"{plugin.title} ({plugin.name}.py)"
    return plugin.title


def algorithm_entry(name: str) -> Entry:
    """The catalog's line for an algorithm."""
    if name not in ALGORITHMS:
        raise unknown("algorithm", name, ALGORITHMS)
    return ALGORITHMS[name]


def algorithm_type(name: str) -> type[Algorithm[Any]]:
    """The class of an algorithm."""
    found: type[Algorithm[Any]] = _resolve(name, f"algorithms.{algorithm_entry(name).source}")
    return found


def world_type(name: str) -> type[World[Any]]:
    """The class of a world, which its lab's file names."""
    from app.catalog.labs import GYM, lab

    if name.startswith(GYM):
        from sim.gym.world import world_for

        return world_for(name.removeprefix(GYM))
    found: type[World[Any]] = _resolve(name, lab(name).source)
    return found


def _resolve(name: str, source: str) -> Any:
    if name not in PLUGINS:
        return resolve_name(source)
    from app.student_code.classes import class_of

    return class_of(PLUGINS[name])


def make_optimiser(name: str, genes: int, seed: int = 0, **settings: Any) -> Optimiser[Any]:
    """An optimiser for your own problem: `ask` for `(n, genes)` in the unit cube, then `tell`."""
    kind = algorithm_type(name)
    if ALGORITHMS[name].family != "optimisers" or not issubclass(kind, Optimiser):
        valid = [key for key, entry in ALGORITHMS.items() if entry.family == "optimisers"]
        raise unknown("optimiser", name, valid)
    if not isinstance(genes, int | np.integer) or not 1 <= genes <= 10_000:
        raise InputError(f"genes must be a whole number from 1 to 10,000, not {genes!r}.")
    checked = validate(kind.settings_type, settings, "algorithm")
    return kind(checked, SearchSpace(int(genes)), np.random.default_rng(seed))
