"""One run in the window: paces its search, and carries out what its stage asks."""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import astuple, replace
from typing import Any, Literal

from PySide6.QtCore import Signal

from algorithms.api import Array, InputError, declarations
from app.catalog.labs import Pace
from app.run import Budget, Run, frames
from app.run.frames import Frame
from app.run.loops import loop_type
from app.run.record import Moment, Record
from app.spec import Section
from sim.records import Answer, Question
from ui.run.channel import Channels, Job
from ui.run.handle import RunHandle
from ui.run.player import Cut, ReplayPlayer
from ui.run.search import Request, Search

FRAME_GAP = 0.08
"""The least time between two requests for more rounds."""
HAND_GAP = 0.7
"""Seconds between steps when playing at the pace `hand`, unless the run has its own rate."""


class Session(RunHandle):
    """The window pulls: nothing is computed that a tick or the user has not asked for."""

    state_changed = Signal()
    """`playing` or `pace` has changed."""
    settings_wanted = Signal(str, object)
    restart_wanted = Signal(object)
    switch_wanted = Signal(str, object)
    forking = Signal()
    """A change is about to replace the rounds after this one."""
    failed = Signal(object)

    def __init__(self, channels: Channels, lane: int, record: Record) -> None:
        super().__init__(record)
        self.speed = 1.0
        self.leader: Session | None = None
        """In a race, the run that this one follows. Playing and stepping go through it."""
        self.waiting = False
        """In a race, the leader waits while its rival catches up."""
        self.chasing: Budget | None = None
        """In a race, how far the rival is to go, in place of its own pace."""
        self.limit = Budget()
        """Where a scene's search stops. The stage then plays the result again and again."""
        self.rate: float | None = None
        """Rounds a second at the live pace, if not the lab's."""
        self.by_hand = "move" in loop_type(record.spec.algorithm).COMMANDS
        self._channels = channels
        self.tuning = record.current.tuning()
        self._credit, self._since_request = 1.0, math.inf
        self._goal: tuple[Budget, Cut | None] | None = None
        self._questions: dict[type, Job] = {}
        self.player = ReplayPlayer(self, channels.replay, self._fail)
        self.search = Search(channels, lane, record, self._arrived, self._fail)

    @property
    def settled(self) -> bool:
        """Whether everything asked for has arrived."""
        return self.search.idle and self.player.idle

    @property
    def at_limit(self) -> bool:
        """Whether the search has gone as far as it may or can."""
        return self.latest is not None and _reaches(self.latest, self.limit)

    def take_look(self, look: frames.FirstLook) -> None:
        """Show a first picture that was made in advance."""
        self.latest = look.frame
        self.player.show(look.frame, look.replay, Cut.STILL)
        self.advanced.emit()

    def close(self) -> None:
        """Drop all work under way, and any that a stage on its way out may still ask for."""
        self.playing = False
        self.blockSignals(True)
        self.search.close()
        self.player.close()
        for job in self._questions.values():
            self._channels.replay.cancel(job)

    def play(self, playing: bool = True) -> None:
        if not playing:
            self._goal = None
        (self.leader or self).set_playing(playing)

    def set_playing(self, playing: bool) -> None:
        """Play or pause this run alone."""
        self.playing = playing
        self.player.freeze()
        if playing and self.label:
            self.spotlight(None)
        self.state_changed.emit()

    def set_pace(self, pace: Pace) -> None:
        """Change the pace, to `hand` only where the loop has single steps."""
        self.pace = "live" if pace == "hand" and not self.by_hand else pace
        self.state_changed.emit()

    def set(self, section: Section, values: Mapping[str, Any]) -> None:
        self.settings_wanted.emit(section, dict(values))

    def can_change(self, section: Section, values: Mapping[str, Any]) -> bool:
        """Whether these settings can change mid-run."""
        known = declarations(self.record.spec.model(section))
        return all(known[name].live for name in values)

    def change(self, section: Section, values: Mapping[str, Any]) -> None:
        """Change live settings."""
        mark = section, tuple(values)
        self._edit(Request([(Run.change, section, dict(values))], edit=True, replaces=mark))

    def command(
        self, target: Literal["world", "algorithm", "loop"], name: str, value: Any = None
    ) -> None:
        self._edit(Request([(Run.command, target, name, value)], edit=True))

    def move(self, action: int) -> None:
        if self.player.twin:
            self.said.emit("End the race to move by hand.")
            return
        self.set_pace("hand")
        self.play(False)
        self._edit(Request([(Run.command, "loop", "move", action), (Run.step,)], Cut.END))

    def _edit(self, request: Request) -> None:
        if self.record.moment.round < len(self.record.history) and not self.search.editing:
            self.forking.emit()
        self.search.request(request)

    def step(self) -> None:
        if self.leader:
            self.leader.step()
            return
        if self.playing:
            self.play(False)
        if self.pace == "hand":
            self.search.request(Request([(Run.step,)], Cut.END))
        elif not self.player.to_next_stop():
            self.search.request(Request([(Run.next_round,)], Cut.STEP))

    def step_back(self) -> None:
        self.play(False)
        if self.pace == "hand":
            self.search.request(Request([(Run.step_back,)], Cut.END))
        else:
            self.seek(self.record.moment.round - (not self.record.moment.step))

    def seek(self, round_number: int) -> None:
        """Pause, and go to a round that the run has been through."""
        self._goal = None
        self.set_playing(False)
        first = max(min(1, len(self.record.history)), self.record.earliest)
        moment = Moment(max(first, round_number))
        self.search.request(Request([(Run.seek, moment)], Cut.PLAY, replaces="seek"))

    def run_to(self, budget: Budget, cut: Cut | None = Cut.PLAY) -> None:
        """Go flat out to a budget, and cut to the result. The curves grow on the way."""
        self._goal = budget, cut
        self.search.request(Request([(Run.advance, budget, 0.25)], replaces="rush"))

    def restart(self, world: Mapping[str, Any] | None = None) -> None:
        self.restart_wanted.emit(dict(world or {}))

    def switch(self, algorithm: str, world: Mapping[str, Any] | None = None) -> None:
        self.switch_wanted.emit(algorithm, dict(world or {}))

    def spotlight(
        self, genomes: Array | None, label: str = "", world: Mapping[str, Any] | None = None
    ) -> None:
        settings = self.record.current.settings["world"] | dict(world or {})
        self.player.spotlight(genomes, label, settings)

    def ask_world(self, question: Question[Answer], then: Callable[[Answer], None]) -> None:
        if self.search.closed:
            return
        if earlier := self._questions.get(type(question)):
            earlier.cancelled = True
        spec = self.record.current
        arguments = spec.world, spec.settings["world"], question
        job = Job(frames.ask_world, arguments, then, self.failed.emit, retry=True)
        self._questions[type(question)] = self._channels.replay.submit(job)

    def tick(self, seconds: float) -> None:
        """Move the clocks on."""
        over = (self.leader or self).at_limit and self.pace != "hand"
        self.player.tick(
            seconds, self.speed, again=over and (self.leader or self).limit != Budget()
        )
        self._since_request += seconds
        if self.playing:
            rate = (self.rate or self.tuning.rate) * self.speed
            self._credit = min(self._credit + rate * seconds, max(1.0, rate / 2))
            if self.latest and self.search.idle:
                self._ask_search(self.latest)

    def _ask_search(self, latest: Frame) -> None:
        played = self.player.played_out
        if latest.finished:
            if played and not (self.waiting or self.chasing):
                self.play(False)
            return
        if self.waiting or self.at_limit:
            return
        if self.chasing:
            if not _reaches(latest, self.chasing):
                self._send(Request([(Run.advance, self.chasing, 0.15)]))
        elif self.pace == "hand":
            if self._since_request >= (1 / self.rate if self.rate else HAND_GAP) / self.speed:
                self._send(Request([(Run.step,)], Cut.END))
        elif self.pace == "full":
            if (played or not latest.moment.round) and self._since_request >= 0.3 / self.speed:
                self._send(Request([(Run.next_round,)]))
        elif self.pace == "flat":
            self._send(Request([(Run.advance, self.limit, 0.15)]))
        elif self._credit >= 1 and self._since_request >= FRAME_GAP:
            rounds, self._credit = divmod(self._credit, 1)
            budget = replace(self.limit, rounds=latest.moment.round + rounds)
            self._send(Request([(Run.advance, budget, 0.15)]))

    def _send(self, request: Request) -> None:
        self._since_request = 0.0
        self.search.request(request)

    def _arrived(self, frame: Frame, request: Request | None) -> None:
        if request is None:  # the run has just been taken up
            if self.latest:  # and its first look is already on stage
                return
            if frame.request is None and not self.playing and self.search.idle:
                self.search.request(Request([(frames.ensure_something_to_show,)], Cut.STILL))
        if self.latest and self.latest.spec != frame.spec:
            self.tuning = frame.spec.tuning()
        was_at_limit, self.latest = self.at_limit, frame
        cut = request.cut if request else Cut.PLAY
        if request and request.edit and not cut:  # at once, unless that interrupts a replay
            cut = Cut.END if self.pace == "hand" else None if self.playing else Cut.STILL
        if self._goal and _reaches(frame, self._goal[0]):
            cut, self._goal = self._goal[1], None
        elif self._goal:
            self.run_to(*self._goal)
        elif not cut and self._outdates_stage(frame, was_at_limit):
            cut = Cut.PLAY
        self.player.cut(cut)
        self.advanced.emit()

    def _outdates_stage(self, frame: Frame, was_at_limit: bool) -> bool:
        """Whether what is playing should not be left to finish."""
        shown = self.shown
        if self.label or frame.request is None:
            return False
        if shown is None or shown.request is None or shown.moment == Moment():
            return True
        result = self.at_limit and not was_at_limit and self.pace != "full"
        return result or shown.request.settings != frame.request.settings

    def _fail(self, error: BaseException) -> None:
        self._goal = None
        if self.playing or not isinstance(error, InputError):
            self.play(False)
        self.failed.emit(error)


def _reaches(frame: Frame, budget: Budget) -> bool:
    spent = frame.evaluations, frame.steps, frame.moment.round
    return frame.finished or any(map(operator.ge, spent, astuple(budget)))
