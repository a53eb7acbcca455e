"""The open run or race, and the user's commands that choose it and play it."""

import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from algorithms.api import Floats, InputError
from app.catalog.labs import Pace, lab
from app.lessons.scenes import Scene
from app.opening import Opening, fresh, from_preset, race_axis, scripted
from app.run import Budget
from app.run.frames import FirstLook
from app.run.record import Record
from app.spec import Section, Spec, make_spec, rival_spec
from ui.kit.curves import CHART_ROWS
from ui.run.changes import live_changes, without_scripted_changes
from ui.run.channel import Channels
from ui.run.inactive import InactiveRuns, with_file
from ui.run.race import Race
from ui.run.session import Session

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
TICK = 15  # milliseconds between animation ticks


class Workspace(QObject):
    """Widgets use these signals, because the sessions are replaced whenever runs are opened."""

    leaving = Signal()  # the runs are about to be closed, or to lose their later rounds
    opened = Signal()  # `sessions` are new
    advanced = Signal()
    state_changed = Signal()
    said = Signal(str)
    failed = Signal(object)

    def __init__(self, channels: Channels, parent: QObject) -> None:
        super().__init__(parent)
        self.channels = channels
        self.sessions: list[Session] = []
        self.opening = Opening([])
        self.inactive = InactiveRuns()
        self.ghost: dict[str, Floats] = {}  # the history of the run before the last restart
        self.speed = 1.0
        self._page_state: dict[str, dict[type, Any]] = {}
        self._last_tick = time.perf_counter()
        self.timer = QTimer(self, interval=TICK, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self._tick)
        self.timer.start()

    @property
    def leader(self) -> Session:
        """The only run, or the first of a race."""
        return self.sessions[0]

    @property
    def racing(self) -> bool:
        return len(self.sessions) > 1

    @property
    def records(self) -> list[Record]:
        return [session.record for session in self.sessions]

    @property
    def specs(self) -> list[Spec]:
        """Each run's current settings, including changes that the worker has yet to apply."""
        return [session.remote.spec for session in self.sessions]

    @property
    def in_lab(self) -> bool:
        """Whether the open run belongs to its lab, and not to a scene or a challenge."""
        return not isinstance(self.opening.plan, Scene)

    @property
    def computing(self) -> bool:
        return any(session.computing for session in self.sessions)

    @property
    def settled(self) -> bool:
        """Whether every frame and replay asked for has arrived."""
        return not any(session.computing or session.making_replay for session in self.sessions)

    @property
    def at_limit(self) -> bool:
        """Whether every run has reached the limit that `stop_at` set."""
        return not self.computing and self.leader.at_limit and not self.leader.pacer.waiting

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A context manager that catches an `InputError` and shows it to the user."""
        try:
            yield
        except InputError as error:
            self.failed.emit(error)

    def open(
        self,
        opening: Opening,
        playing: bool = True,
        keep_ghost: bool = False,
        first_looks: Sequence[FirstLook] = (),
    ) -> None:
        """Close the open runs, and open these in their place."""
        self.ghost = self._new_ghost() if keep_ghost else {}
        self.close()
        if first_looks:
            opening = replace(opening, records=[look.record for look in first_looks])
        self.opening = opening
        self.sessions = [self._new_session(*lane) for lane in enumerate(opening.records)]
        page = self.specs[0].world if self.in_lab else repr(opening.plan)
        self.leader.page_state = self._page_state.setdefault(page, {})
        if self.racing:
            leader, rival = self.sessions
            rival.leader = leader
            leader.race = rival.race = Race(leader, rival, race_axis(self.specs))
            leader.state_changed.connect(leader.race.follow_leader)
        self.leader.state_changed.connect(self.state_changed)
        self.opened.emit()
        self.set_pace(opening.pace or self.leader.tuning.pace)
        self.play(playing and self.leader.pace != "hand")
        for session, look in zip(self.sessions, first_looks, strict=False):
            session.show_first_look(look)

    def close(self) -> None:
        if self.sessions:
            if self.in_lab:  # a scene or a challenge keeps its own run
                self.inactive.add(replace(self.opening, pace=self.leader.pace))
            self.leaving.emit()
        for session in reversed(self.sessions):
            session.close()
            session.deleteLater()
        self.sessions = []

    def play(self, playing: bool = True) -> None:
        self.leader.play(playing)

    def toggle_play(self) -> None:
        self.play(not self.leader.playing)

    def step(self) -> None:
        self.leader.step()

    def stop_at(self, limit: Budget) -> None:
        self.leader.pacer.limit = limit
        self._advanced()

    def skip_to_limit(self) -> None:
        """Go flat out to the limit. In a race on steps, the rival follows the leader there."""
        race = self.leader.race
        for session in [self.leader] if race and race.axis == "steps" else self.sessions:
            if not session.at_limit:
                session.run_to(self.leader.pacer.limit)

    def set_pace(self, pace: Pace) -> None:
        for session in self.sessions:
            session.set_pace(pace)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        for session in self.sessions:
            session.pacer.speed = speed
        self.state_changed.emit()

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
        if left and not rivals:
            old, new = left.records[0].current, specs[0]
            if old.seed == new.seed and old.settings["world"] == new.settings["world"]:
                self.open(left)
                return
        self.open(fresh(specs))

    def race(self, algorithm: str | None) -> None:
        """Start again beside a rival. None ends the race and carries on with the first run."""
        if algorithm is None:
            self.open(Opening(self.records[:1]), self.leader.playing)
            return
        with self.reporting():
            first = self.specs[0]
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
        """Start again with the current settings, after applying any changes in `world`."""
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

    def _start_again(self, specs: Sequence[Spec]) -> None:
        leader, plan = self.leader, self.opening.plan
        pairs = zip(specs, self.records, strict=True)
        specs = [without_scripted_changes(spec, record.spec, plan) for spec, record in pairs]
        playing = leader.playing or bool(leader.latest and leader.latest.finished)
        self.open(Opening(scripted(specs, plan), plan, leader.pace), playing, keep_ghost=True)

    def _new_session(self, lane: int, record: Record) -> Session:
        session = Session(self.channels, lane, record, self.opening.plan.rate)
        session.pacer.speed = self.speed
        session.first_notes = self.opening.plan.notes
        session.forking.connect(self._forking)
        session.advanced.connect(self._advanced)
        session.said.connect(self.said)
        session.failed.connect(self.failed)
        session.settings_wanted.connect(partial(self.set, lane))
        session.restart_wanted.connect(self.restart)
        session.switch_wanted.connect(self.switch_algorithm)
        return session

    def _new_ghost(self) -> dict[str, Floats]:
        """The leader's history, or the present ghost if the run has hardly begun."""
        history = self.leader.record.history
        return history.sample(CHART_ROWS) if len(history) > 2 else self.ghost

    def _forking(self) -> None:
        self.ghost = self._new_ghost()
        self.leaving.emit()

    def _advanced(self) -> None:
        if self.leader.race:
            self.leader.race.keep_level()
        self.advanced.emit()

    def _tick(self) -> None:
        now = time.perf_counter()
        seconds = min(now - self._last_tick, 0.1)
        self._last_tick = now
        for session in self.sessions:
            session.tick(seconds)
