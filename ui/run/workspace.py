"""What is open in the lab: one run or a race of two, and what the user can do with them."""

import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from algorithms.api import Floats, InputError, declarations
from app.catalog.labs import Pace, Preset, lab
from app.lessons.scenes import Scene
from app.opening import Opening, fresh, race_axis, scripted
from app.run import Budget
from app.run.frames import FirstLook
from app.run.record import Record
from app.spec import SECTIONS, Section, Spec, make_spec, rival_spec
from ui.kit.curves import CHART_ROWS
from ui.run.channel import Channels
from ui.run.player import Cut
from ui.run.put_aside import PutAside, with_file
from ui.run.session import Session

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
TICK = 15  # milliseconds


class Workspace(QObject):
    """Every control and key acts through here. The first session leads; a rival keeps level."""

    leaving = Signal()
    """The runs are about to be put aside, or to lose their later rounds."""
    opened = Signal()
    """`sessions` are new."""
    advanced = Signal()
    state_changed = Signal()
    said = Signal(str)
    failed = Signal(object)

    def __init__(self, channels: Channels, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.channels = channels
        self.sessions: list[Session] = []
        self.opening = Opening([])
        self.ghost: dict[str, Floats] = {}
        """The history of the run before the last restart."""
        self.speed = 1.0
        self.axis = "evaluations"
        """What a race's lanes are kept level in."""
        self.aside = PutAside()
        self._page_state: dict[str, dict[type, Any]] = {}
        self._last_tick = time.perf_counter()
        self.timer = QTimer(self, interval=TICK, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self._tick)
        self.timer.start()

    @property
    def leader(self) -> Session:
        """The run, or the first of a race."""
        return self.sessions[0]

    @property
    def records(self) -> list[Record]:
        """Each run so far."""
        return [session.record for session in self.sessions]

    @property
    def specs(self) -> list[Spec]:
        """Each run's settings now, counting changes that have yet to arrive."""
        return [session.search.wanted for session in self.sessions]

    @property
    def in_lab(self) -> bool:
        """Whether the open run is its lab's own, and not a scene's or a challenge's."""
        return not isinstance(self.opening.plan, Scene)

    @property
    def settled(self) -> bool:
        """Whether everything asked for has arrived."""
        return all(session.settled for session in self.sessions)

    def open(
        self,
        opening: Opening,
        playing: bool = True,
        keep_ghost: bool = False,
        first_looks: Sequence[FirstLook] | None = None,
    ) -> None:
        """Put the present runs aside and take up these."""
        self.ghost = self._curve() if keep_ghost else {}
        self.close()
        if first_looks:
            opening = replace(opening, records=[look.record for look in first_looks])
        self.opening = opening
        self.sessions = [Session(self.channels, n, r) for n, r in enumerate(opening.records)]
        page = self.specs[0].world if self.in_lab else repr(opening.plan)
        self.leader.page_state = self._page_state.setdefault(page, {})
        self.axis, racing = race_axis(self.specs), len(self.sessions) > 1
        for lane, session in enumerate(self.sessions):
            session.speed, session.rate = self.speed, opening.plan.rate
            session.leader = self.leader if lane else None
            session.player.twin = self.sessions[1 - lane].player if racing else None
            session.settings_wanted.connect(partial(self.set, lane))
            session.restart_wanted.connect(self.restart)
            session.switch_wanted.connect(self.switch_algorithm)
            session.first_notes = opening.plan.notes
            session.forking.connect(self._forking)
            session.advanced.connect(self._advanced)
            session.said.connect(self.said)
            session.failed.connect(self.failed)
        self.leader.state_changed.connect(self._state_changed)
        self.opened.emit()
        self.set_pace(opening.pace or self.leader.tuning.pace)
        self.play(playing and self.leader.pace != "hand")
        for session, look in zip(self.sessions, first_looks or (), strict=False):
            session.take_look(look)

    def close(self) -> None:
        """Put the present runs aside."""
        if self.sessions:
            self.leaving.emit()
            if self.in_lab:  # a scene or a challenge is kept by its own page
                self.aside.put(replace(self.opening, pace=self.leader.pace))
        for session in reversed(self.sessions):
            session.close()
            session.deleteLater()
        self.sessions = []

    def give_file(self, records: list[Record], path: Path) -> None:
        """Make a file that of these runs, whether they are open or have been put aside."""
        self.opening = with_file(self.opening, records, path)
        self.aside.give_file(records, path)

    def switch_lab(self, world: str) -> None:
        """Go to a lab's own run, as it was left if the lab has been open."""
        if not (self.sessions and self.in_lab and world == self.specs[0].world):
            self.open(self.aside.lab(world) or fresh([make_spec(world, lab(world).offered()[0])]))

    def switch_algorithm(self, algorithm: str, world: Mapping[str, Any] | None = None) -> None:
        """Try another algorithm in this world; it goes on from where it was left, if it can."""
        first, *rivals = self.specs
        if algorithm == first.algorithm:
            return
        spec = self._in_this_world(algorithm).changed("world", world or {})
        rivals = [rival.changed("world", world or {}) for rival in rivals]
        left = self.aside.run(spec.world, algorithm)
        was = left.records[0].current if left and not rivals else None
        if (
            left
            and was
            and (was.seed, was.settings["world"]) == (spec.seed, spec.settings["world"])
        ):
            self.open(left)
        else:
            self.open(fresh([spec, *rivals]))

    def race(self, algorithm: str | None) -> None:
        """Start again beside a rival. None ends the race and carries on with the first run."""
        first = self.specs[0]
        if algorithm is None:
            self.open(Opening(self.records[:1]), self.leader.playing)
            return
        try:
            twin = first if algorithm == first.algorithm else rival_spec(first, algorithm)
        except InputError as error:
            self.failed.emit(error)
        else:
            self.open(fresh([first, twin]))

    def set(
        self, lane: int, section: Section, values: Mapping[str, Any], again: bool = False
    ) -> None:
        """Change settings: mid-run if all that changes is live, else by starting `again`."""
        before = self.specs
        try:
            after = [
                spec.retuned(section, values) if section == "world" or n == lane else spec
                for n, spec in enumerate(before)
            ]
        except InputError as error:
            self.failed.emit(error)
            return
        known = declarations(before[lane].model(section))
        new_map = any(known[k].from_file and v in known[k].choices for k, v in values.items())
        changes = [
            (session, part, differing)
            for n, (session, old, new) in enumerate(zip(self.sessions, before, after, strict=True))
            for part in SECTIONS
            if (
                differing := {
                    key: value
                    for key, value in new.settings[part].items()
                    if value != old.settings[part][key]
                    or (part == section and key in values and new is not old and known[key].live)
                }
            )
        ]
        if (
            again
            or new_map
            or not all(session.can_change(part, new) for session, part, new in changes)
        ):
            self._start_again(after)
        else:
            for session, part, differing in changes:
                session.change(part, differing)

    def restart(self, world: Mapping[str, Any] | None = None) -> None:
        """Start again with the present settings, and any of the world's changed."""
        try:
            specs = [spec.changed("world", world or {}) for spec in self.specs]
        except InputError as error:
            self.failed.emit(error)
        else:
            self._start_again(specs)

    def reset_settings(self) -> None:
        """Start again with every default."""
        self._start_again([make_spec(spec.world, spec.algorithm) for spec in self.specs])

    def reseed(self, seed: int | None = None) -> None:
        """Start again with another seed; a random one if none is given."""
        seed = secrets.randbelow(9999) + 1 if seed is None else seed
        self._start_again([spec.model_copy(update={"seed": seed}) for spec in self.specs])

    def play(self, playing: bool = True) -> None:
        """Play or pause."""
        self.leader.play(playing)

    def step(self) -> None:
        """Pause, and play one round."""
        self.leader.step()

    def step_back(self) -> None:
        """Pause, and go back one round."""
        self.leader.step_back()

    def seek(self, round_number: int) -> None:
        """Pause, and go to an earlier or later round."""
        self.leader.seek(round_number)

    def stop_at(self, limit: Budget | None) -> None:
        """Let the search go only so far, or without end."""
        self.leader.limit = limit or Budget()
        self._advanced()

    @property
    def at_limit(self) -> bool:
        """Whether the result has been reached, by a rival too."""
        idle = all(session.search.idle for session in self.sessions)
        return idle and self.leader.at_limit and not self.leader.waiting

    def skip(self) -> None:
        """Go flat out to the limit."""
        for session in self.sessions if self.axis == "evaluations" else self.sessions[:1]:
            if not session.at_limit:
                session.run_to(self.leader.limit)

    def set_pace(self, pace: Pace) -> None:
        """Change how the search keeps up with the stage. A race has no pace `hand`."""
        for session in self.sessions:
            session.set_pace("live" if pace == "hand" and len(self.sessions) > 1 else pace)

    def set_speed(self, speed: float) -> None:
        """Change the speed of playback, and with it the live pace."""
        self.speed = speed
        for session in self.sessions:
            session.speed = speed
        self.state_changed.emit()

    def _start_again(self, specs: Sequence[Spec]) -> None:
        leader, plan = self.leader, self.opening.plan
        specs = [_unscripted(plan, *pair) for pair in zip(specs, self.records, strict=True)]
        playing = leader.playing or bool(leader.latest and leader.latest.finished)
        again = replace(self.opening, records=scripted(specs, self.opening.plan), path=None)
        self.open(replace(again, pace=self.leader.pace), playing, keep_ghost=True)

    def _in_this_world(self, algorithm: str) -> Spec:
        first = self.specs[0]
        try:
            return rival_spec(first, algorithm)
        except InputError as error:
            self.said.emit(f"{error} The world is back at its defaults.")
            return make_spec(first.world, algorithm, first.seed)

    def _curve(self) -> dict[str, Floats]:
        """The leader's history as a ghost; of a run that has hardly begun, the earlier ghost."""
        history = self.leader.record.history
        return history.sample(CHART_ROWS) if len(history) > 2 else self.ghost

    def _forking(self) -> None:
        self.ghost = self._curve()
        self.leaving.emit()

    def _state_changed(self) -> None:
        for rival in self.sessions[1:]:
            rival.set_playing(self.leader.playing)
            self._keep_level(self.leader, rival)
        self.state_changed.emit()

    def _advanced(self) -> None:
        if len(self.sessions) > 1:
            self._keep_level(*self.sessions)
        self.advanced.emit()

    def _keep_level(self, leader: Session, rival: Session) -> None:
        if not (leader.latest and rival.latest):
            leader.waiting = rival.waiting = True
            return
        goal = getattr(leader.latest, self.axis)
        behind = getattr(rival.latest, self.axis) < goal and not rival.latest.finished
        alone = leader.latest.finished and not behind
        rival.limit = leader.limit if alone else Budget()
        leader.waiting, rival.waiting = behind or (alone and not rival.at_limit), False
        rival.chasing = None if alone else Budget(**{self.axis: goal})
        if not leader.playing and rival.search.idle and leader.search.idle:
            spent = rival.record.history.column(self.axis)
            level = int(np.searchsorted(spent, goal)) + 1
            if goal and level <= len(spent) and level != rival.latest.moment.round and not alone:
                rival.seek(level)
            elif behind and rival.chasing:
                rival.run_to(rival.chasing, Cut.PLAY if leader.player.following else None)

    def _tick(self) -> None:
        now = time.perf_counter()
        seconds, self._last_tick = min(now - self._last_tick, 0.1), now
        for session in self.sessions:
            session.tick(seconds)


def _unscripted(plan: Preset, spec: Spec, record: Record) -> Spec:
    """Settings that a plan changed by itself go back to how the run began."""
    made = {(cue.target, cue.name): cue.value for cue in plan.changes if not cue.command}
    for name, value in plan.reveal.items() if isinstance(plan, Scene) else ():
        section, _, key = name.partition(".")
        made["world" if section == "world" else "algorithm", key] = value
    for (target, key), value in made.items():
        if target != "loop" and spec.settings[target].get(key) == value:
            spec = spec.changed(target, {key: record.spec.settings[target][key]})
    return spec
