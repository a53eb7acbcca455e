"""Checks a log of changes that was written by hand, before any run depends on it."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from algorithms.api import InputError, declarations
from app.pool import Pool
from app.run.loops import loop_type
from app.run.record import Change
from app.spec import Spec


def checked(spec: Spec, changes: Sequence[Change]) -> list[Change]:
    """The changes, with each setting's value as a run would have logged it."""
    return [change for change, _ in _in_turn(spec, changes)]


def rehearse(spec: Spec, changes: Sequence[Change]) -> None:
    """Put commands and new maps to a loop made for the purpose: only it knows which it can take."""
    loop = cache(lambda: loop_type(spec.algorithm)(spec, Pool()))
    maps = [name for name, known in declarations(spec.model("world")).items() if known.from_file]
    for change, after in _in_turn(spec, changes):
        if change.is_edit and spec.plugins:
            continue
        if change.command:
            loop().send_command(change.target, change.name, change.value)
        elif change.target == "world" and change.name in maps:
            loop().change_world(after)


def _in_turn(spec: Spec, changes: Sequence[Change]) -> Iterator[tuple[Change, Spec]]:
    """Each change with the settings after it. A world's may be valid only together."""
    for (_, target, command), group in groupby(changes, lambda c: (c.at, c.target, c.command)):
        together = list(group)
        if command:
            yield from ((change, spec) for change in together)
            continue
        if target == "loop":
            raise InputError(
                f"The loop has no setting {together[0].name[:80]!r}. "
                "Something done by hand needs command = true."
            )
        for batch in [together] if target == "world" else [[change] for change in together]:
            spec = spec.live_changed(target, {change.name: change.value for change in batch})
            yield from ((c._replace(value=spec.settings[target][c.name]), spec) for c in batch)
