"""The list of algorithms: the built-in ones, and any plug-ins that have been loaded."""

from collections.abc import Iterable
from typing import NamedTuple

from app.student_code import Plugin
from app.text.validation import unknown


class Entry(NamedTuple):
    """What the catalog knows about an algorithm without importing it."""

    title: str
    short: str
    family: str  # a lab may list a whole family in place of its members
    source: str  # its module within `algorithms`, and its class
    like: str = ""  # for a plug-in: it is offered in every lab that offers this built-in algorithm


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

PLUGINS: dict[str, Plugin] = {}  # the students' files that are loaded; each worker gets a copy


def add_plugin(plugin: Plugin) -> None:
    """Add a plug-in, in place of any of the same name."""
    set_plugins([*PLUGINS.values(), plugin])


def set_plugins(plugins: Iterable[Plugin]) -> None:
    """Replace the loaded plug-ins with these. None of their code is run."""
    wanted = {plugin.name: plugin for plugin in plugins}
    for name in PLUGINS.keys() - wanted.keys():  # not `clear`: other threads may be reading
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
    if name not in ALGORITHMS:
        raise unknown("algorithm", name, ALGORITHMS)
    return ALGORITHMS[name]
