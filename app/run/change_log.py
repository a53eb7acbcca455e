"""Checks a log of changes from a lesson or an edited file, before any run depends on it."""

from collections.abc import Iterator, Sequence
from functools import cache

from algorithms.api import InputError
from app.run.loops import new_loop
from app.run.record import Change, batches
from app.spec import Spec


def check_settings(spec: Spec, changes: Sequence[Change]) -> list[Change]:
    """Validate the changed settings. Return the changes as a run would have logged them."""
    return [change for change, _ in _validated(spec, changes)]


def check_commands(spec: Spec, changes: Sequence[Change]) -> None:
    """Try each command and each new map on a throwaway loop, which refuses the invalid ones."""
    loop = cache(lambda: new_loop(spec))
    maps = [name for name, known in spec.declared("world").items() if known.from_file]
    for change, after in _validated(spec, changes):
        if change.is_edit and spec.plugins:
            continue
        if change.command:
            loop().send_command(change.target, change.name, change.value)
        elif change.target == "world" and change.name in maps:
            loop().change_world(after)


def _validated(spec: Spec, changes: Sequence[Change]) -> Iterator[tuple[Change, Spec]]:
    """Yield each change with its value validated, and the spec after it."""
    for batch in batches(changes):
        first = batch[0]
        if first.command:
            yield first, spec
        elif first.target == "loop":
            raise InputError(
                f"The loop has no setting {first.name[:80]!r}. "
                "Something done by hand needs command = true."
            )
        else:
            spec = spec.live_changed(first.target, {change.name: change.value for change in batch})
            for change in batch:
                yield change._replace(value=spec.settings[first.target][change.name]), spec
