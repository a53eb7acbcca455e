"""A lab is data: a world, its algorithms, their tuning and the words that explain them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveFloat, PositiveInt

from app.catalog.entries import ALGORITHMS, PLUGINS, plugin_label
from app.student_code import Kind, Plugin
from app.text.validation import parse, unknown
from resources import FOLDER
from sim.api import World

Pace = Literal["full", "live", "flat", "hand"]
GYM = "gym:"
"""A world named `gym:ID` is that Gymnasium environment."""
CAVEAT_TITLE = "Against chance"


class Data(BaseModel):
    """The base of everything that is read from a data file. An unknown key is refused."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


D = TypeVar("D", bound=Data)


class Chart(Data):
    """Columns of the history, drawn against the round."""

    title: str
    lines: dict[str, str]
    """Each column and its label."""
    unit: str = ""
    band: tuple[str, str] | None = None
    """Two columns to shade between."""
    smooth: bool = False
    """Draw a running mean over a faint raw line."""
    log: bool = False
    floor: float | None = None
    """The axis goes no lower, so that a few terrible rounds do not flatten the rest."""
    aside: dict[str, str] = {}
    """A column between 0 and 1, such as epsilon, drawn dashed on a scale of its own."""


class Tuning(Data):
    """Defaults for some of a lab's pairings. Later ones override earlier ones."""

    algorithms: tuple[str, ...] = ()
    """The algorithms or families that it is for; all, if empty."""
    when: dict[str, Any] = {}
    """World settings that must have this value, or one of this list."""
    world: dict[str, Any] = {}
    algorithm: dict[str, Any] = {}
    evaluations: int = 3000
    """The budget of `twoclocks run`."""
    rate: float = 2.0
    """Rounds a second at the live pace."""
    tips: tuple[str, ...] = ()
    """Things to try."""
    caveat: str = ""
    """If the defaults do little or no better than chance, a sentence that says why."""
    against_chance: Literal["worse", "no better", "little better"] = "no better"
    """What the caveat claims. `benchmarks.claims.chance` checks it."""
    charts: tuple[Chart, ...] = ()
    """These replace the loop's usual charts."""
    views: tuple[str, ...] = ()
    """The names of views to offer after the algorithm's own."""
    lead_views: tuple[str, ...] = ()
    """The names of views to offer before the algorithm's own."""
    unused: tuple[str, ...] = ()
    """World settings that have no effect in this pairing. The form leaves them out."""
    pace: Pace = "live"
    """The pace that the lab opens at."""
    round_name: str = ""
    """What to call a round, such as `trial`, in place of the loop's usual word."""


class Mark(Data):
    """An entry of a stage's legend."""

    colour: str
    """A colour of the theme, by name."""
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
    source: str
    """The world's class."""
    stage: str
    """Its folder in `ui/labs`."""
    algorithms: tuple[str, ...]
    """Algorithms or families. The lab opens on the first."""
    unsuited: dict[str, str] = {}
    """Members of those families that cannot run here, each with the reason."""
    unit: str = ""
    """The unit of fitness and of return."""
    measure: Measure
    explain: str
    """Markdown."""
    legend: tuple[Mark, ...] = ()
    tuning: tuple[Tuning, ...] = ()
    shows_first: tuple[Kind, ...] = ()
    """The kinds of plug-in that open in this lab, unless the open lab suits them."""
    gymnasium_id: str = ""
    """The name under which `app.gym` registers the world."""
    fitness_settings: tuple[str, ...] = ()
    """World settings that only shape the fitness, so that a student's own may make them unused."""

    def offered(self) -> list[str]:
        """The names of the algorithms that run in this lab."""
        wanted = [name for word in self.algorithms for name in ALGORITHMS if _means(word, name)]
        suited = [name for name in dict.fromkeys(wanted) if not self.why_not(name)]
        return sorted(suited, key=lambda name: name == "random")

    def why_not(self, algorithm: str) -> str:
        """The reason, if the algorithm is among the `unsuited`."""
        return next((why for word, why in self.unsuited.items() if _means(word, algorithm)), "")

    def tuned(
        self, algorithm: str, defaults: Mapping[str, Any], world: Mapping[str, Any]
    ) -> Tuning:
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
    lane: Literal[0, 1] | None = None
    """In a race, the one run that it is for, from 0. Otherwise it is for both."""


class Preset(Data):
    """A file of `resources/presets`: a ready-made run, or a race of two."""

    title: str
    about: str
    world: str
    algorithm: str
    set: dict[str, Any] = {}
    """As after `--set`: `"world.legs" = 6`."""
    evaluations: PositiveInt | None = None
    pace: Pace | None = None
    rate: PositiveFloat | None = None
    """Rounds a second at the live pace."""
    changes: tuple[PlannedChange, ...] = ()
    chart: str = ""
    """The title of the chart that it opens on."""
    view: str = ""
    """The insight view that it opens on."""
    beside: bool = False
    """Whether present mode puts the card beside the stage, so that both are tall."""
    notes: dict[str, Any] = {}
    """The first values of fields of the stage's view state."""
    rival: str | None = None
    """The algorithm that it races."""
    rival_set: dict[str, Any] = {}
    """Settings for the rival alone. The world is shared, unless this says otherwise."""
    names: tuple[str, str] | None = None
    """What to call the two, in place of their algorithms' names."""


class Explanation(Data):
    """A file of `resources/algorithms`: an algorithm in plain words."""

    explain: str
    """Markdown."""
    rule: tuple[str, ...] = ()
    """The update rule in LaTeX, a short line each."""
    symbols: str = ""
    """Markdown: what the rule's letters stand for."""
    tips: tuple[str, ...] = ()


def _means(word: str, algorithm: str) -> bool:
    """Whether a word in a lab's file stands for this algorithm, by name or by family."""
    entry = ALGORITHMS[algorithm]
    return word in (algorithm, entry.family, entry.like)


@cache
def _files(folder: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted((FOLDER / folder).glob("*.toml"))}


def _read(model: type[D], kind: str, folder: str, name: str) -> D:
    if name not in _files(folder):
        raise unknown(kind, name, _files(folder))
    return _read_file(model, _files(folder)[name])


def _read_file(model: type[D], path: Path) -> D:
    return parse(model, tomllib.loads(path.read_text(encoding="utf-8")), path.name)


def lab(world: str) -> Lab:
    """The lab of a world."""
    plugin = PLUGINS.get(world)
    if plugin and plugin.world:
        built_in_titles = [_lab(name).title for name in _files("labs")]
        return _fitness_lab(plugin, plugin_label(plugin, built_in_titles))
    return _lab(world)


@cache
def _lab(world: str) -> Lab:
    if world.startswith(GYM):
        return _gym_lab(world.removeprefix(GYM))
    return _read(Lab, "world", "labs", world)


def _gym_lab(name: str) -> Lab:
    """The lab of a Gymnasium environment offers only the algorithms that suit it."""
    from algorithms.evolution.cma_es import MAX_GENES
    from sim.gym.world import sample_of

    template, sample = _read_file(Lab, FOLDER / "templates" / "gym.toml"), sample_of(name)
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
    evolving = ("optimisers", "graphs")
    algorithms = [
        word
        for word in base.algorithms
        if (ALGORITHMS[word].family if word in ALGORITHMS else word) in evolving
    ]
    explain = f"{plugin.about}\n\nThis is the world of the {base.title} lab, with your own fitness."
    changed: dict[str, Any] = {
        "title": title,
        "unit": "",
        "explain": explain,
        "algorithms": algorithms,
    }
    if built_in_world_type(plugin.world).is_only_its_fitness:
        changed["measure"] = Measure(key=base.measure.key, title="Your fitness")
    own = Tuning(tips=(), caveat="", charts=())
    if base.fitness_settings and not plugin.reads_fitness:
        own = own.model_copy(update={"unused": base.fitness_settings})
    return base.model_copy(update=changed | {"tuning": (*base.tuning, own)})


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
    """A preset by name."""
    return _read(Preset, "preset", "presets", name)


def presets() -> dict[str, Preset]:
    """Every preset."""
    return {name: preset(name) for name in _files("presets")}


def explanation(algorithm: str) -> Explanation:
    """What the Explain tab says of an algorithm; nothing, if nobody has written it."""
    if algorithm in PLUGINS:
        return Explanation(explain=PLUGINS[algorithm].about)
    if algorithm not in _files("algorithms"):
        return Explanation(explain="")
    return _read(Explanation, "algorithm", "algorithms", algorithm)
