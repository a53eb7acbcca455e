"""Works out whether a change of settings can be made mid-run, and the settings for a restart."""

from collections.abc import Mapping
from typing import Any

from app.catalog.labs import Preset
from app.lessons.scenes import Scene
from app.spec import SECTIONS, Section, Spec

Changes = dict[Section, dict[str, Any]]


def live_changes(
    old: Spec, new: Spec, section: Section, asked: Mapping[str, Any]
) -> Changes | None:
    """The changes that take a run from `old` to `new`, or None if it must start again.

    `asked` is what the user set in `section`. Its live settings count even where they are
    unchanged. Choosing a built-in map always starts again.
    """
    changes: Changes = {}
    for part in SECTIONS:
        for key, declared in old.declared(part).items():
            value = new.settings[part][key]
            was_asked = part == section and key in asked
            if was_asked and declared.from_file and asked[key] in declared.choices:
                return None
            if value != old.settings[part][key] or (was_asked and declared.live):
                if not declared.live:
                    return None
                changes.setdefault(part, {})[key] = value
    return changes


def without_scripted_changes(spec: Spec, start: Spec, plan: Preset) -> Spec:
    """Put each setting that a preset or scene changed by itself back to its value in `start`."""
    scripted = {(cue.target, cue.name): cue.value for cue in plan.changes if not cue.command}
    if isinstance(plan, Scene):
        for name, value in plan.reveal.items():
            section, _, key = name.partition(".")
            scripted["world" if section == "world" else "algorithm", key] = value
    for (target, key), value in scripted.items():
        if target != "loop" and spec.settings[target].get(key) == value:
            spec = spec.changed(target, {key: start.settings[target][key]})
    return spec
