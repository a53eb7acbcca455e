"""The user's commands that choose what is open: a lab, an algorithm, a race, its settings."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject

from algorithms.api import InputError
from app.catalog.labs import lab
from app.opening import Opening, fresh, from_preset, scripted
from app.run.record import Record
from app.spec import Section, Spec, make_spec, rival_spec
from ui.run.changes import live_changes, without_scripted_changes
from ui.run.channel import Channels
from ui.run.inactive import InactiveRuns, with_file
from ui.run.open_runs import OpenRuns
from ui.run.session import Session


class Workspace(OpenRuns):
    """Remembers the runs that the user has left, and resumes them where it can."""

    def __init__(self, channels: Channels, parent: QObject | None = None) -> None:
        super().__init__(channels, parent)
        self.inactive = InactiveRuns()

    def close(self) -> None:
        if self.sessions and self.in_lab:  # a scene or a challenge keeps its own run
            self.inactive.add(replace(self.opening, pace=self.leader.pace))
        super().close()

    def set_file(self, records: list[Record], path: Path) -> None:
        """Note that these runs, whether open or inactive, are saved in this file."""
        self.opening = with_file(self.opening, records, path)
        self.inactive.set_file(records, path)

    def switch_lab(self, world: str) -> None:
        """Go to a lab's run as it was left, or else to a new run of its first algorithm."""
        if not (self.sessions and self.in_lab and world == self.specs[0].world):
            left = self.inactive.of_lab(world)
            self.open(left or fresh([make_spec(world, lab(world).offered()[0])]))

    def switch_algorithm(self, algorithm: str, world: Mapping[str, Any] | None = None) -> None:
        """Try another algorithm. Its last run is resumed if that had the same seed and world."""
        first, *rivals = self.specs
        if algorithm == first.algorithm:
            return
        try:
            spec = rival_spec(first, algorithm)
        except InputError as error:
            self.said.emit(f"{error} The world is back at its defaults.")
            spec = make_spec(first.world, algorithm, first.seed)
        specs = [each.changed("world", world or {}) for each in (spec, *rivals)]
        left = self.inactive.of_pairing(spec.world, algorithm)
        if left and not rivals and _same_problem(left.records[0].current, specs[0]):
            self.open(left)
        else:
            self.open(fresh(specs))

    def race(self, algorithm: str | None) -> None:
        """Start again beside a rival. None ends the race and carries on with the first run."""
        first = self.specs[0]
        if algorithm is None:
            self.open(Opening(self.records[:1]), self.leader.playing)
            return
        with self.reporting():
            rival = first if algorithm == first.algorithm else rival_spec(first, algorithm)
            self.open(fresh([first, rival]))

    def set(
        self, lane: int, section: Section, values: Mapping[str, Any], restart: bool = False
    ) -> None:
        """Change one lane's algorithm or every lane's world: mid-run, or else by starting again."""
        specs, changes = self.specs, {}
        with self.reporting():
            for each in range(len(specs)) if section == "world" else [lane]:
                old = specs[each]
                specs[each] = old.retuned(section, values)
                changes[each] = live_changes(old, specs[each], section, values)
            if restart or None in changes.values():
                self._start_again(specs)
                return
            for each, sections in changes.items():
                for part, changed in (sections or {}).items():
                    self.sessions[each].change(part, changed)

    def restart(self, world: Mapping[str, Any] | None = None) -> None:
        """Start again with the present settings, and any of the world's changed."""
        with self.reporting():
            self._start_again([spec.changed("world", world or {}) for spec in self.specs])

    def reset_settings(self) -> None:
        self._start_again([make_spec(spec.world, spec.algorithm) for spec in self.specs])

    def reseed(self, seed: int | None = None) -> None:
        """Start again with another seed, which is random unless given."""
        seed = secrets.randbelow(9999) + 1 if seed is None else seed
        self._start_again([spec.model_copy(update={"seed": seed}) for spec in self.specs])

    def open_preset(self, name: str) -> None:
        self.open(from_preset(name))

    def _new_session(self, lane: int, record: Record) -> Session:
        session = super()._new_session(lane, record)
        session.settings_wanted.connect(partial(self.set, lane))
        session.restart_wanted.connect(self.restart)
        session.switch_wanted.connect(self.switch_algorithm)
        return session

    def _start_again(self, specs: Sequence[Spec]) -> None:
        leader, plan = self.leader, self.opening.plan
        pairs = zip(specs, self.records, strict=True)
        specs = [without_scripted_changes(spec, record.spec, plan) for spec, record in pairs]
        playing = leader.playing or bool(leader.latest and leader.latest.finished)
        self.open(Opening(scripted(specs, plan), plan, leader.pace), playing, keep_ghost=True)


def _same_problem(first: Spec, second: Spec) -> bool:
    return first.seed == second.seed and first.settings["world"] == second.settings["world"]
