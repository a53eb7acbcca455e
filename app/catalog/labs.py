"""A lab is data: a world, its algorithms, their tuning and the words that explain them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveFloat, PositiveInt

from algorithms.api import InputError
from app.catalog.entries import ALGORITHMS, PLUGINS, plugin_label
from app.student_code import Kind, Plugin
from app.text.validation import parse, unknown
from resources import FOLDER
from sim.api import World

Pace = Literal["full", "live", "flat", "hand"]
Values = Mapping[str, Any]  # the values of some settings, by name
GYM = "gym:"  # a world named `gym:ID` is that Gymnasium environment
CAVEAT_TITLE = "Against chance"
EVOLVING = ("optimisers", "graphs")  # the families that can use a student's fitness function


class Data(BaseModel):
    """The base of everything that is read from a data file. An unknown key is refused."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


D = TypeVar("D", bound=Data)


class Chart(Data):
    """Columns of the history, drawn against the round."""

    title: str
    lines: dict[str, str]  # each column and its label
    unit: str = ""
    band: tuple[str, str] | None = None  # two columns to shade between
    smooth: bool = False  # draw a running mean over a faint raw line
    log: bool = False
    floor: float | None = None  # the axis's lower limit, so that bad rounds do not flatten the rest
    aside: dict[str, str] = {}  # columns from 0 to 1, such as ε, drawn dashed on their own scale


class Tuning(Data):
    """Defaults for some of a lab's pairings. A later `Tuning` overrides an earlier one."""

    algorithms: tuple[str, ...] = ()  # the algorithms or families that it is for; all, if empty
    when: dict[str, Any] = {}  # it applies if each world setting has this value, or one of these
    world: dict[str, Any] = {}
    algorithm: dict[str, Any] = {}
    evaluations: int = 3000  # the budget of `twoclocks run`
    rate: float = 2.0  # rounds a second at the live pace
    tips: tuple[str, ...] = ()  # things to try
    caveat: str = ""  # why the defaults do little or no better than chance, if that is so
    # What the caveat claims. `benchmarks.claims.chance` checks it.
    against_chance: Literal["worse", "no better", "little better"] = "no better"
    charts: tuple[Chart, ...] = ()  # these replace the loop's usual charts
    views: tuple[str, ...] = ()  # the names of views to offer after the algorithm's own
    lead_views: tuple[str, ...] = ()  # the names of views to offer before the algorithm's own
    unused: tuple[str, ...] = ()  # world settings with no effect here, which the form leaves out
    pace: Pace = "live"  # the pace that the lab opens at
    round_name: str = ""  # what to call a round, such as `trial`, in place of the loop's usual word


class Mark(Data):
    """An entry of a stage's legend."""

    colour: str  # a colour of the theme, by name
    shape: Literal["dot", "ring", "line", "cross", "square", "arrow", "star"] = "dot"
    text: str


class Measure(Data):
    """The metric on which all of a lab's algorithms are compared."""

    key: str
    title: str
    unit: str = ""


class Lab(Data):
    """A file of `resources/labs`, named for its world."""

    title: str
    chapter: Literal["Evolution", "Learning"]
    order: int
    source: str  # the world's class
    stage: str  # its folder in `ui/labs`
    algorithms: tuple[str, ...]  # algorithms or families; the lab opens on the first
    unsuited: dict[str, str] = {}  # members of those families that cannot run here, and why
    unit: str = ""  # the unit of fitness and of return
    measure: Measure
    explain: str  # Markdown
    legend: tuple[Mark, ...] = ()
    tuning: tuple[Tuning, ...] = ()
    shows_first: tuple[Kind, ...] = ()  # kinds of plug-in that open in this lab by default
    gymnasium_id: str = ""  # the name under which `app.gym` registers the world
    fitness_settings: tuple[str, ...] = ()  # world settings that shape only the built-in fitness

    def offered(self) -> list[str]:
        """The names of the algorithms that run in this lab."""
        wanted = [name for word in self.algorithms for name in ALGORITHMS if _means(word, name)]
        suited = [name for name in dict.fromkeys(wanted) if not self.why_not(name)]
        return sorted(suited, key=lambda name: name == "random")

    def why_not(self, algorithm: str) -> str:
        """Why the algorithm cannot run in this lab, from `unsuited`; empty if it can."""
        return next((why for word, why in self.unsuited.items() if _means(word, algorithm)), "")

    def tuned(self, algorithm: str, defaults: Values, world: Values) -> Tuning:
        """All tuning that applies, given the world's own defaults and the user's settings."""
        merged: dict[str, Any] = {"world": {}, "algorithm": {}}
        for rule in self.tuning:
            now = {**defaults, **merged["world"], **world}
            if rule.algorithms and not any(_means(word, algorithm) for word in rule.algorithms):
                continue
            if all(now[k] in (v if isinstance(v, list) else [v]) for k, v in rule.when.items()):
                for key in rule.model_fields_set:
                    value = getattr(rule, key)
                    merged[key] = {**merged.get(key, {}), **value} if type(value) is dict else value
        if algorithm in PLUGINS:  # The tuning and the tips are for the built-in algorithms.
            merged |= {"algorithm": {}, "tips": (), "caveat": ""}
        return Tuning.model_construct(**merged)


class PlannedChange(Data):
    """A change that a preset or a scene makes by itself, at a given round and step."""

    round: NonNegativeInt = 0
    step: NonNegativeInt = 0
    target: Literal["world", "algorithm", "loop"]
    name: str
    value: Any = None
    command: bool = False
    lane: Literal[0, 1] | None = None  # in a race, the one run that it is for; otherwise both


class Preset(Data):
    """A file of `resources/presets`: a ready-made run, or a race of two."""

    title: str
    about: str
    world: str
    algorithm: str
    set: dict[str, Any] = {}  # as after `--set`: `"world.legs" = 6`
    evaluations: PositiveInt | None = None
    pace: Pace | None = None
    rate: PositiveFloat | None = None  # rounds a second at the live pace
    changes: tuple[PlannedChange, ...] = ()
    chart: str = ""  # the title of the chart that it opens on
    view: str = ""  # the insight view that it opens on
    beside: bool = False  # whether present mode puts the chart or view beside the stage
    notes: dict[str, Any] = {}  # the first values of fields of the stage's view state
    rival: str | None = None  # the algorithm that it races
    rival_set: dict[str, Any] = {}  # the rival's own settings; otherwise it shares the world's
    names: tuple[str, str] | None = None  # what to call the two, in place of their algorithms


class Explanation(Data):
    """A file of `resources/algorithms`: an algorithm in plain words."""

    explain: str  # Markdown
    rule: tuple[str, ...] = ()  # the update rule in LaTeX, a short line each
    symbols: str = ""  # Markdown: what the rule's letters stand for
    tips: tuple[str, ...] = ()


def _means(word: str, algorithm: str) -> bool:
    """Whether a word in a lab's file stands for this algorithm, by name or by family."""
    entry = ALGORITHMS[algorithm]
    return word in (algorithm, entry.family, entry.like)


@cache
def _files(folder: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted((FOLDER / folder).glob("*.toml"))}


def _read(model: type[D], folder: str, name: str, kind: str = "file") -> D:
    """Read a file from `resources`. If it is missing, the error message calls it a `kind`."""
    if name not in _files(folder):
        raise unknown(kind, name, _files(folder))
    path = _files(folder)[name]
    return parse(model, tomllib.loads(path.read_text(encoding="utf-8")), path.name)


def lab(world: str) -> Lab:
    plugin = PLUGINS.get(world)
    if plugin and plugin.world:
        built_in_titles = [_lab(name).title for name in _files("labs")]
        return _fitness_lab(plugin, plugin_label(plugin, built_in_titles))
    return _lab(world)


@cache
def _lab(world: str) -> Lab:
    if world.startswith(GYM):
        return _gym_lab(world.removeprefix(GYM))
    found = _read(Lab, "labs", world, "world")
    valid = {*ALGORITHMS, *(entry.family for entry in ALGORITHMS.values())}
    for word in set(found.algorithms) - valid:
        raise InputError(f"{world}.toml: {unknown('algorithm or family', word, sorted(valid))}")
    return found


def _gym_lab(name: str) -> Lab:
    """The lab of a Gymnasium environment offers only the algorithms that suit it."""
    from algorithms.evolution.cma_es import MAX_GENES
    from sim.gym.world import sample_of

    template, sample = _read(Lab, "templates", "gym"), sample_of(name)
    reasons = {"tables": sample.why_not(features=False), "networks": sample.why_not(features=True)}
    if sample.suits_tables and sample.states > MAX_GENES:
        reasons["cma-es"] = f"{name} needs {sample.states:,} genes, which is too many for it."
    unsuited = {word: reason for word, reason in reasons.items() if reason}
    tuning = (Tuning(world={"id": name}), *template.tuning)
    return template.model_copy(update={"title": name, "tuning": tuning, "unsuited": unsuited})


@cache
def _fitness_lab(plugin: Plugin, title: str) -> Lab:
    """A student's fitness function gets a copy of its world's lab, with only the optimisers."""
    base = _lab(plugin.world)
    families = {name: entry.family for name, entry in ALGORITHMS.items()}
    algorithms = [word for word in base.algorithms if families.get(word, word) in EVOLVING]
    explain = f"{plugin.about}\n\nThis is the world of the {base.title} lab, with your own fitness."
    own = Tuning(tips=(), caveat="", charts=())
    if base.fitness_settings and not plugin.reads_fitness:
        own = own.model_copy(update={"unused": base.fitness_settings})
    changed: dict[str, Any] = {"algorithms": algorithms, "tuning": (*base.tuning, own)}
    if built_in_world_type(plugin.world).is_only_its_fitness:
        changed["measure"] = Measure(key=base.measure.key, title="Your fitness")
    return base.model_copy(update={"title": title, "unit": "", "explain": explain, **changed})


def built_in_world_type(name: str) -> type[World[Any]]:
    """The class of a world that is not a plug-in."""
    if name.startswith(GYM):
        from sim.gym.world import world_for

        return world_for(name.removeprefix(GYM))
    found: type[World[Any]] = resolve_name(_lab(name).source)
    return found


def labs() -> dict[str, Lab]:
    """Every lab, in the course's order."""
    names = [*_files("labs"), *(name for name, plugin in PLUGINS.items() if plugin.world)]
    return {name: lab(name) for name in sorted(names, key=lambda name: lab(name).order)}


def pairings() -> list[tuple[str, str]]:
    """Every world with every algorithm that its lab offers."""
    return [(world, name) for world, found in labs().items() for name in found.offered()]


@cache
def preset(name: str) -> Preset:
    return _read(Preset, "presets", name, "preset")


def presets() -> dict[str, Preset]:
    return {name: preset(name) for name in _files("presets")}


def explanation(algorithm: str) -> Explanation:
    """What the Explain tab says of an algorithm; nothing, if nobody has written it."""
    if algorithm in PLUGINS:
        return Explanation(explain=PLUGINS[algorithm].about)
    if algorithm not in _files("algorithms"):
        return Explanation(explain="")
    return _read(Explanation, "algorithms", algorithm)
