"""Holds the open run, or the two runs of a race, and plays them."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from algorithms.api import Floats, InputError
from app.catalog.labs import Pace
from app.lessons.scenes import Scene
from app.opening import Opening, race_axis
from app.run import Budget
from app.run.frames import FirstLook
from app.run.record import Record
from app.spec import Spec
from ui.kit.curves import CHART_ROWS
from ui.run.channel import Channels
from ui.run.race import Race
from ui.run.session import Session

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
TICK = 15  # milliseconds


class OpenRuns(QObject):
    """Its signals outlive the sessions, which are replaced whenever other runs are opened."""

    leaving = Signal()
    """The runs are about to be closed, or to lose their later rounds."""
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
        """Each run's settings, counting the changes that are still on their way."""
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
        """An `InputError` ends the block, and is shown to the user."""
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

    def _new_session(self, lane: int, record: Record) -> Session:
        session = Session(self.channels, lane, record, self.opening.plan.rate)
        session.pacer.speed = self.speed
        session.first_notes = self.opening.plan.notes
        session.forking.connect(self._forking)
        session.advanced.connect(self._advanced)
        session.said.connect(self.said)
        session.failed.connect(self.failed)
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
