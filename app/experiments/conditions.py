"""Makes an experiment's conditions: each algorithm at each point of the sweeps."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from algorithms.api import InputError
from app import catalog
from app.experiments.budgets import evolves
from app.experiments.lists import COMMA_ADVICE
from app.experiments.plan import Condition, Entrant, Place, Sweep
from app.experiments.settings import is_file_text, matters, own_settings, settings_of, value_of
from app.spec import Spec, make_spec
from app.text.labels import show_value


@dataclass
class ConditionMaker:
    """Makes the conditions of some algorithms, which share a world, a seed and settings."""

    world: str
    algorithms: Sequence[str]
    seed: int
    settings: Mapping[str, Any]
    swept: Mapping[str, Sequence[Any]]
    file_names: Mapping[str, str]

    def __post_init__(self) -> None:
        self.sweeps = tuple(self._sweep(name) for name in self.swept)
        self.shared: set[str] = set()  # as text, world settings tuned for one and given to others
        self._tuned: dict[str, dict[str, Any]] = {}

    def conditions_of(self, algorithm: str, label: str) -> list[Condition]:
        """An algorithm's conditions. Invalid ones are marked as refused; if all are, it raises."""
        own = own_settings(self.world, algorithm, self.swept)
        ranges = [range(len(each.values)) if each.name in own else [None] for each in self.sweeps]
        found = []
        for place in itertools.product(*ranges):
            chosen = [(s, n) for s, n in zip(self.sweeps, place, strict=True) if n is not None]
            point = {sweep.name: sweep.values[n] for sweep, n in chosen}
            words = ", ".join([label, *(f"{sweep.short} {sweep.labels[n]}" for sweep, n in chosen)])
            try:
                spec = self._in_the_shared_world(algorithm, point)
            except InputError as error:
                found.append(self.refused(algorithm, words, str(error), place))
            else:
                found.append(Condition(spec=spec, label=words, place=place))
        if all(condition.refusal for condition in found):
            raise InputError(found[0].refusal)
        return found

    def refused(self, algorithm: str, label: str, reason: str, place: Place = ()) -> Condition:
        """A condition that cannot be run."""
        spec = Spec(world=self.world, algorithm=algorithm, seed=self.seed, settings={})
        place = place or (None,) * len(self.sweeps)
        return Condition(spec=spec, label=label, place=place, refusal=reason)

    def entrant(self, algorithm: str, label: str, conditions: Iterable[Condition]) -> Entrant:
        """An algorithm, with every value that its settings take in its conditions."""
        specs = [each.spec for each in conditions if not each.refusal]
        rows = []
        for name, declared in settings_of(self.world, [algorithm]).items():
            values = dict.fromkeys(show_value(declared, value_of(spec, name)) for spec in specs)
            rows.append((declared.title, name, ", ".join(values)))
        title = label if algorithm in catalog.PLUGINS else catalog.algorithm_entry(algorithm).title
        return Entrant(title=title, label=label, evolves=evolves(algorithm), settings=tuple(rows))

    def _spec(self, algorithm: str, more: Mapping[str, Any]) -> Spec:
        own = own_settings(self.world, algorithm, {**self.settings, **more})
        return make_spec(self.world, algorithm, self.seed, own)

    def _in_the_shared_world(self, algorithm: str, point: Mapping[str, Any]) -> Spec:
        """An algorithm's spec, with any world settings that the lab tunes for the others."""
        spec = self._spec(algorithm, point)
        lacking = {
            name: value
            for name, value in self._tuned_for_any(point).items()
            if value_of(spec, name) != value and matters(spec, name)
        }
        known = settings_of(self.world, [])
        self.shared |= {f"{known[k].title}: {show_value(known[k], v)}" for k, v in lacking.items()}
        return self._spec(algorithm, {**lacking, **point}) if lacking else spec

    def _tuned_for_any(self, point: Mapping[str, Any]) -> dict[str, Any]:
        """The world settings that the lab tunes for any algorithm. Earlier algorithms win."""
        known = settings_of(self.world, [])
        given = {k: v for k, v in {**self.settings, **point}.items() if k in known}
        if repr(given) not in self._tuned:
            tuned: dict[str, Any] = {}
            for algorithm in reversed(self.algorithms):
                with suppress(InputError):
                    spec = make_spec(self.world, algorithm, self.seed, given)
                    tuned |= {f"world.{k}": spec.settings["world"][k] for k in spec.tuning().world}
            free = {k: v for k, v in tuned.items() if k not in given and not known[k].hidden}
            self._tuned[repr(given)] = free
        return self._tuned[repr(given)]

    def _sweep(self, name: str) -> Sweep:
        """A sweep, with its values parsed and checked."""
        owners = [each for each in self.algorithms if name in settings_of(self.world, [each])]
        declared, given = settings_of(self.world, owners)[name], self.swept[name]
        try:
            values = tuple(self._read(name, value, owners) for value in given)
            if len(set(map(repr, values))) < len(values):
                raise InputError(f"The sweep of {name} has the same value twice.")
        except InputError as error:
            if any(isinstance(value, str) and value.isdigit() for value in given[1:]):
                read_as = f"It was read as {len(given)} values: {'; '.join(map(str, given))}."
                raise InputError(f"{error} {read_as} {COMMA_ADVICE}") from None
            raise
        typed = tuple(
            self._copy_name(name, number, value) if is_file_text(declared, value) else value
            for number, value in enumerate(values, 1)
        )
        labels = distinct([self.file_names.get(v) or show_value(declared, v) for v in values])
        return Sweep(name=name, title=declared.title, values=values, labels=labels, typed=typed)

    def _copy_name(self, setting: str, number: int, text: str) -> str:
        """What the report calls its copy of a swept file: the file's own name, if that is free."""
        names = [PurePath(typed).name for typed in self.file_names.values()]
        own = PurePath(self.file_names.get(text, "")).name
        is_free = [each.casefold() for each in names].count(own.casefold()) == 1
        is_plain = re.fullmatch(r"\w[\w -]*\.(txt|csv|tsv|lay|map)", own)
        return own if is_free and is_plain else f"{setting}-{number}.txt"

    def _read(self, name: str, value: Any, owners: Sequence[str]) -> Any:
        """Parse a value as the first algorithm that accepts it does, at any point of the sweeps."""
        others = [[(k, each) for each in values] for k, values in self.swept.items() if k != name]
        refusals = []
        for owner, *rest in itertools.product(owners, *others):
            try:
                return value_of(self._spec(str(owner), {**dict(rest), name: value}), name)
            except InputError as error:
                refusals.append(error)
        raise refusals[0]


def distinct(labels: Sequence[str]) -> tuple[str, ...]:
    """The labels, with a number after each of those that would otherwise read alike."""
    plain = [" ".join(label.casefold().split()) for label in labels]
    if len(set(plain)) == len(plain):
        return tuple(labels)
    numbered = [
        f"{label} {plain[: place + 1].count(same)}" if plain.count(same) > 1 else label
        for place, (label, same) in enumerate(zip(labels, plain, strict=True))
    ]
    return distinct(numbered)
