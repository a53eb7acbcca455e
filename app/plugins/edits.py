"""A saved run meets the plug-ins that are loaded now, which may have been edited since."""

import re
from bisect import bisect_right
from typing import Any

from algorithms.api import declarations
from app import catalog
from app.plugins import Plugin
from app.record import EDITED, Change, Moment, Record
from app.spec import SECTIONS, Spec


def match_plugins(spec: Spec) -> tuple[Spec, list[Plugin]]:
    """The spec with its plug-ins' present names, and those of them that have been edited."""
    found = {name: _loaded(name, digest) for name, digest in spec.plugins.items()}
    names = {name: plugin.name for name, plugin in found.items() if plugin}
    edited = [
        plugin
        for name, plugin in found.items()
        if plugin and plugin.digest_as(name) != spec.plugins[name]
    ]
    renamed: dict[str, Any] = {
        "world": names.get(spec.world, spec.world),
        "algorithm": names.get(spec.algorithm, spec.algorithm),
        "plugins": {names.get(name, name): digest for name, digest in spec.plugins.items()},
    }
    return spec.model_copy(update=renamed), edited


def _loaded(name: str, digest: str) -> Plugin | None:
    """The plug-in meant. Files of one name are numbered in the order of loading, which varies."""

    def unnumbered(name: str) -> str:
        return re.sub(r"-\d+$", "", name)

    alike = [each for each in catalog.PLUGINS.values() if unnumbered(each.name) == unnumbered(name)]
    unedited = [each for each in alike if each.digest_as(name) == digest]
    return next(iter(unedited), catalog.PLUGINS.get(name))


def without_lost_settings(spec: Spec, changes: list[Change]) -> tuple[Spec, list[Change]]:
    """Leave out the settings that an edit has removed, and any changes to them."""
    known: dict[str, Any] = {section: declarations(spec.model(section)) for section in SECTIONS}
    settings = {
        section: {key: value for key, value in values.items() if key in known[section]}
        for section, values in spec.settings.items()
    }
    kept = [each for each in changes if each.command or each.name in known.get(each.target, ())]
    return spec.model_copy(update={"settings": settings}), kept


def log_edits(record: Record, edited: list[Plugin]) -> None:
    """Mark the edits at the newest checkpoint. The code that led up to that is gone."""
    newest = max(record.checkpoints, default=0)
    record.history.cut(newest)
    record.checkpoints = {newest: record.checkpoints[newest]} if newest else {}
    record.moment = at = Moment(newest)
    record.applied = place = bisect_right(record.changes, at, key=lambda change: change.at)
    if newest:
        marks = [{"name": plugin.name, "digest": plugin.digest} for plugin in edited]
        record.changes[place:place] = [Change(at, "loop", EDITED, mark, True) for mark in marks]
        record.applied += len(marks)
