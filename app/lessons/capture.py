"""Turns the open runs into a scene, with the fewest fields that reproduce them."""

from collections.abc import Mapping, Sequence
from typing import Any

from algorithms.api import InputError
from app.lessons.scenes import NOTES, Scene
from app.run.record import Change, Record
from app.spec import SECTIONS, Spec, rival_spec
from app.text.validation import parse

Table = dict[str, Any]  # a scene as a lesson file holds it

_OTHER_FIELDS = {"name", "title", "about", "chapter", "question", "takeaway", "explain", "controls"}
RUN_FIELDS = Scene.model_fields.keys() - _OTHER_FIELDS
"""The fields of a scene that define its runs, or that apply only to those runs."""


def table_of(scene: Scene) -> Table:
    """A scene as a table, with its preset's fields written out and its defaults left out."""
    table = scene.model_dump(mode="json", exclude_defaults=True, exclude={"about"})
    return {key: table[key] for key in ("name", "title")} | table


def specs_of(table: Table) -> list[Spec]:
    """The specs of a scene's runs. This works even if the scene's text fields have a mistake."""
    fields = {key: value for key, value in table.items() if key in RUN_FIELDS and key != "check"}
    return parse(Scene, {"name": "-", "title": "-"} | fields, "This scene").specs()


def capture(records: Sequence[Record], showing: Mapping[str, Any] | None = None) -> Table:
    """The fields that reproduce these runs so far. `showing` adds the pace, chart and view."""
    specs = [record.spec for record in records]
    if any(spec.plugins for spec in specs):
        raise InputError("A lesson holds no code, so it cannot hold a run that uses your own.")
    table = _spec_fields(specs)
    table |= {"changes": _change_tables(records), "evaluations": _evaluations_so_far(records[0])}
    table |= showing or {}
    notes = table.get("notes", {}).items()
    table["notes"] = {key: note for key, note in notes if key in NOTES and note is not None}
    return _without_empty(table)


def from_the_start(scene: Scene) -> Table:
    """The scene's table, with changed settings applied from the start and commands dropped."""
    specs = [record.spec_after(len(record.changes)) for record in scene.opening().records]
    outdated = "set", "rival_set", "changes", "check", "odds"
    kept = {key: value for key, value in table_of(scene).items() if key not in outdated}
    return kept | _without_empty(_spec_fields(specs))


def _without_empty(table: Table) -> Table:
    return {key: value for key, value in table.items() if value}


def _spec_fields(specs: Sequence[Spec]) -> Table:
    first, *rivals = specs
    table: Table = {"world": first.world, "algorithm": first.algorithm, "seed": first.seed}
    table["set"] = first.overrides()
    for rival in rivals:
        if rival.seed != first.seed:
            raise InputError("A scene's two runs share one seed. Restart with a new seed first.")
        table |= {"rival": rival.algorithm, "rival_set": _rival_set(first, rival)}
    return table


def _rival_set(first: Spec, rival: Spec) -> dict[str, Any]:
    """The rival's own settings, including those that it must not inherit from the first run."""
    shared = {name: value for name, value in first.overrides().items() if name.startswith("world.")}
    own = {name: value for name, value in rival.overrides().items() if shared.get(name) != value}
    made = rival_spec(first, rival.algorithm, own)
    return own | {
        f"{section}.{key}": value
        for section in SECTIONS
        for key, value in rival.settings[section].items()
        if value != made.settings[section][key]
    }


def _change_tables(records: Sequence[Record]) -> list[Table]:
    logs = [record.changes for record in records]
    if all(log == logs[0] for log in logs):
        return [_change_table(change) for change in logs[0]]
    return [
        _change_table(change) | {"lane": lane} for lane, log in enumerate(logs) for change in log
    ]


def _change_table(change: Change) -> Table:
    table = _without_empty(change.at._asdict()) | {"target": change.target, "name": change.name}
    if change.value is not None:
        table["value"] = change.value
    return table | {"command": True} if change.command else table


def _evaluations_so_far(record: Record) -> int | None:
    """The evaluations so far; None, for the lab's usual budget, if the run has hardly begun."""
    now = record.moment
    by_hand = any(change.command for change in record.changes)
    if now.round < 2 and not by_hand:
        return None
    spent = int(record.history.row(now.round - 1)["evaluations"]) if now.round else 0
    unfinished = now.step or any(change.at.round == now.round for change in record.changes)
    return spent + 1 if unfinished else spent
