"""What to run: a world, an algorithm, their settings in full, and a seed."""

from typing import Any, Literal, Self

from pydantic import Field

from algorithms.api import Declaration, InputError, Settings, declarations
from app import catalog
from app.catalog.labs import Data, Preset, Tuning, Values, lab
from app.text.validation import match_choice, unknown, validate

Section = Literal["world", "algorithm"]
BySection = dict[Section, dict[str, Any]]  # the settings of each section, by key
SECTIONS: tuple[Section, ...] = ("world", "algorithm")
MAX_SEED = 2**31 - 1


class Spec(Data):
    """The start of a run. With the log of changes, it fixes everything that follows."""

    world: str
    algorithm: str
    seed: int
    settings: BySection
    plugins: dict[str, str] = Field(default_factory=dict)
    """The students' files that it needs, each with the digest of the version that began it."""

    def require_plugins(self) -> None:
        """Raise `InputError` if a plug-in is missing. Plug-ins are never loaded automatically."""
        for name in self.plugins:
            if name not in catalog.PLUGINS:
                raise InputError(
                    f"This run needs the plug-in {name[:80]}.py. If you trust that file, load it "
                    "first: in the Your code menu, or with --plugin FILE."
                )

    def model(self, section: Section) -> type[Settings]:
        """The class that declares a section's settings."""
        if section == "world":
            return catalog.world_type(self.world).settings_type
        return catalog.algorithm_type(self.algorithm).settings_type

    def declared(self, section: Section) -> dict[str, Declaration]:
        return declarations(self.model(section))

    def checked(self, section: Section) -> Settings:
        """A section's settings, validated, as the object that its world or algorithm takes."""
        return validate(self.model(section), self.settings[section], section)

    def changed(self, section: Section, values: Values) -> Self:
        """A copy with some settings changed, and checked."""
        merged = validate(self.model(section), {**self.settings[section], **values}, section)
        settings = {**self.settings, section: merged.model_dump(mode="json")}
        return self.model_copy(update={"settings": settings})

    def live_changed(self, section: Section, values: Values) -> Self:
        """Like `changed`, but refuse a setting that cannot change mid-run."""
        spec = self.changed(section, values)
        for name in values:
            if not self.declared(section)[name].live:
                raise InputError(f"{section}.{name} cannot change mid-run.")
        return spec

    def retuned(self, section: Section, values: Values) -> "Spec":
        """Like `changed`, but picking a world's option also applies the lab's defaults for it."""
        known = self.declared(section)
        chosen = {key for key in values if key in known and values[key] in known[key].choices}
        rules = [rule for rule in lab(self.world).tuning if chosen & rule.when.keys()]
        if section != "world" or not rules:
            return self.changed(section, values)
        tuned = {f"world.{key}" for rule in rules for key in rule.world}
        tuned |= {f"algorithm.{key}" for rule in rules for key in rule.algorithm}
        kept = {name: value for name, value in self.overrides().items() if name not in tuned}
        given = {f"world.{key}": value for key, value in values.items()}
        return make_spec(self.world, self.algorithm, self.seed, kept | given)

    def tuning(self) -> Tuning:
        """The lab's defaults for this pairing in this kind of world."""
        return lab(self.world).tuned(self.algorithm, {}, self.settings["world"])

    def caveat(self) -> str:
        """Why this pairing barely beats chance, if so. It applies only with default settings."""
        words = self.tuning().caveat
        return words if words and not self.overrides() else ""

    def overrides(self) -> dict[str, Any]:
        """The fewest settings that give this spec again through `make_spec`."""
        found: dict[str, Any] = {}
        for section in SECTIONS:
            for _ in self.settings[section]:  # one setting may bring other defaults with it
                usual = _tuned(self.world, self.algorithm, found)[section]
                mine = self.settings[section]
                differing = next((key for key in mine if mine[key] != usual[key]), None)
                if differing is None:
                    break
                found[f"{section}.{differing}"] = mine[differing]
        return found


def make_spec(world: str, algorithm: str, seed: int = 0, settings: Values | None = None) -> Spec:
    """A spec from the pairing's defaults and settings such as `{"world.legs": 6}`."""
    offered = lab(world).offered()
    if algorithm not in catalog.ALGORITHMS:
        raise unknown("algorithm", algorithm, offered)
    if algorithm not in offered:
        refusal = f"{algorithm} does not run on {world}. {lab(world).why_not(algorithm)}".strip()
        raise InputError(f"{refusal} Valid: {', '.join(offered)}.")
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED:,}, not {seed}.")
    values = _tuned(world, algorithm, settings or {})
    used = [catalog.PLUGINS[name] for name in (algorithm, world) if name in catalog.PLUGINS]
    plugins = {plugin.name: plugin.digest for plugin in used}
    spec = Spec(world=world, algorithm=algorithm, seed=seed, settings=values, plugins=plugins)
    return spec.changed("world", {}).changed("algorithm", {})


def preset_specs(preset: Preset, seed: int = 0, settings: Values | None = None) -> list[Spec]:
    """A preset's run, and its rival if it is a race."""
    given = {**preset.set, **(settings or {})}
    specs = [make_spec(preset.world, preset.algorithm, seed, given)]
    if preset.rival:
        specs.append(rival_spec(specs[0], preset.rival, preset.rival_set))
    return specs


def rival_spec(spec: Spec, algorithm: str, settings: Values | None = None) -> Spec:
    """Another algorithm in the same world, with the same seed."""
    given = spec.overrides()
    shared = {key: value for key, value in given.items() if key.startswith("world.")}
    theirs = declarations(catalog.algorithm_type(algorithm).settings_type)
    if "algorithm.gamma" in given and "gamma" in theirs:  # the discount is part of the task
        shared["algorithm.gamma"] = spec.settings["algorithm"]["gamma"]
    return make_spec(spec.world, algorithm, spec.seed, {**shared, **(settings or {})})


def _tuned(world: str, algorithm: str, settings: Values) -> BySection:
    """Every setting: what the user gave, else the lab's tuning, else the declared default."""
    given: BySection = {"world": {}, "algorithm": {}}
    for name, value in settings.items():
        section, _, key = name.partition(".")
        if section not in SECTIONS:
            raise unknown("setting", name, (f"{part}.{key or name}" for part in SECTIONS))
        given[section][key] = value
    of_world = declarations(catalog.world_type(world).settings_type)
    of_algorithm = declarations(catalog.algorithm_type(algorithm).settings_type)
    defaults = {key: declared.default for key, declared in of_world.items()}
    chosen = {
        key: match_choice(of_world[key], value) if key in of_world else value
        for key, value in given["world"].items()
    }
    tuning = lab(world).tuned(algorithm, defaults, chosen)
    usual = {key: tuning.algorithm.get(key, each.default) for key, each in of_algorithm.items()}
    return {"world": defaults | tuning.world | chosen, "algorithm": usual | given["algorithm"]}
