"""One open run. It passes the requests of the stage and the controls to the workers."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Signal

from algorithms.api import Array, InputError
from app.catalog.labs import Pace
from app.run import Budget, Run, frames
from app.run.frames import Frame
from app.run.loops import loop_type
from app.run.record import Moment, Record
from app.spec import Section
from sim.records import Answer, Question
from ui.run.channel import Channels, Job
from ui.run.handle import RunHandle, Target
from ui.run.pacer import Pacer, reached
from ui.run.player import ReplayPlayer
from ui.run.race import Race
from ui.run.remote_run import RemoteRun
from ui.run.requests import Playback, Request


class Session(RunHandle):
    """Nothing is computed until a tick or the user asks for it, so no backlog can build up."""

    state_changed = Signal()  # `playing` or `pace` has changed
    settings_wanted = Signal(str, object)
    restart_wanted = Signal(object)
    switch_wanted = Signal(str, object)
    forking = Signal()  # a change made after rewinding is about to discard the later rounds
    failed = Signal(object)

    def __init__(self, channels: Channels, lane: int, record: Record, rate: float | None) -> None:
        super().__init__(record)
        self.race: Race | None = None
        self.leader = self  # the session that controls play and step: in a race, the first lane
        self.can_step_by_hand = "move" in loop_type(record.spec.algorithm).COMMANDS
        self.tuning = record.current.tuning()
        self.pacer = Pacer(rate)
        self.player = ReplayPlayer(self, channels.replay, self._fail)
        self.remote = RemoteRun(channels, lane, record, self._arrived, self._fail)
        self._channels = channels
        self._goal: tuple[Budget, Playback | None] | None = None
        self._questions: dict[type, Job] = {}

    @property
    def computing(self) -> bool:
        return self.remote.job is not None

    @property
    def making_replay(self) -> bool:
        return self.player.busy

    @property
    def at_limit(self) -> bool:
        """Whether the run has reached its limit, or has nothing left to do."""
        return self.latest is not None and reached(self.latest, self.pacer.limit)

    def show_first_look(self, look: frames.FirstLook) -> None:
        """Show a first frame and its replay, which were computed in advance."""
        self.latest = look.frame
        self.player.show(look.frame, look.replay, Playback.STILL)
        self.advanced.emit()

    def close(self) -> None:
        """Cancel all work, and ignore any later requests from the old stage."""
        self.playing = False
        self.blockSignals(True)
        self.remote.close()
        self.player.close()
        for job in self._questions.values():
            self._channels.replay.cancel(job)

    def play(self, playing: bool = True) -> None:
        if not playing:
            self._goal = None
        self.leader.set_playing(playing)

    def set_playing(self, playing: bool) -> None:
        """Play or pause this run alone, even in a race."""
        self.playing = playing
        self.player.freeze()
        if playing and self.label:
            self.spotlight(None)
        self.state_changed.emit()

    def paces(self) -> list[Pace]:
        if self.can_step_by_hand and not self.race:
            return ["full", "live", "flat", "hand"]
        return ["full", "live", "flat"]

    def set_pace(self, pace: Pace) -> None:
        self.pace = pace if pace in self.paces() else "live"
        self.state_changed.emit()

    def set(self, section: Section, values: Mapping[str, Any]) -> None:
        self.settings_wanted.emit(section, dict(values))

    def change(self, section: Section, values: dict[str, Any]) -> None:
        self._edit(Request([(Run.change, section, values)], edit=True, key=(section, *values)))

    def command(self, target: Target, name: str, value: Any = None) -> None:
        self._edit(Request([(Run.command, target, name, value)], edit=True))

    def move(self, action: int) -> None:
        if self.race:
            self.said.emit("End the race to move by hand.")
            return
        self.set_pace("hand")
        self.play(False)
        self._edit(Request([(Run.command, "loop", "move", action), (Run.step,)], Playback.AT_END))

    def _edit(self, request: Request) -> None:
        if self.record.moment.round < len(self.record.history) and not self.remote.editing:
            self.forking.emit()
        self.remote.request(request)

    def step(self) -> None:
        leader = self.leader
        if leader.playing:
            leader.play(False)
        if leader.pace == "hand":
            leader.remote.request(Request([(Run.step,)], Playback.AT_END))
        elif not leader.player.play_to_next_stop():
            leader.remote.request(Request([(Run.next_round,)], Playback.TO_FIRST_STOP))

    def step_back(self) -> None:
        self.play(False)
        moment = self.record.moment
        if self.pace == "hand":
            self.remote.request(Request([(Run.step_back,)], Playback.AT_END))
        else:
            self.seek(moment.round if moment.step else moment.round - 1)

    @property
    def first_round(self) -> int:
        """The earliest round that the user can rewind to."""
        return max(min(1, len(self.record.history)), self.record.earliest)

    def seek(self, round_number: int) -> None:
        """Pause, and go to a round that the run has been through."""
        self._goal = None
        self.set_playing(False)
        moment = Moment(max(self.first_round, round_number))
        self.remote.request(Request([(Run.seek, moment)], Playback.WHOLE, key="seek"))

    def run_to(self, budget: Budget, playback: Playback | None = Playback.WHOLE) -> None:
        """Run at full speed until a budget is used up, and show the result. The chart keeps up."""
        self._goal = budget, playback
        self.remote.request(Request([(Run.advance, budget, 0.25)], key="run to"))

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
        if self.remote.closed:
            return
        if earlier := self._questions.get(type(question)):
            earlier.cancelled = True
        spec = self.record.current
        arguments = spec.world, spec.settings["world"], question
        job = Job(frames.ask_world, arguments, then, self.failed.emit, retry=True)
        self._questions[type(question)] = self._channels.replay.submit(job)

    def tick(self, seconds: float) -> None:
        """Advance the replay, and ask for more rounds if they are due."""
        race, pacer = self.race, self.pacer
        if not race or race.replay_may_play(self):
            at_result = self.leader.at_limit and self.leader.pacer.limit != Budget()
            repeat = at_result and self.pace != "hand"
            may_start_next = not race or race.next_replay_may_start(self)
            self.player.tick(seconds, pacer.speed, repeat, may_start_next)
        pacer.tick(seconds, self.playing, self.tuning.rate)
        if not (self.playing and self.latest) or self.computing:
            return
        if request := pacer.next_request(self.latest, self.pace, self.player.ended):
            self.remote.request(request)
        elif self.latest.finished and self.player.ended and not (pacer.waiting or pacer.target):
            self.play(False)

    def _arrived(self, frame: Frame, request: Request | None) -> None:
        """Handle a new frame. `request` is None if the run has only just been loaded."""
        if request is None:
            if self.latest:  # `show_first_look` has already shown this frame
                return
            if frame.request is None and not (self.playing or self.computing):
                self.remote.request(Request([(frames.ensure_something_to_show,)], Playback.STILL))
        if self.latest and self.latest.spec != frame.spec:
            self.tuning = frame.spec.tuning()
        was_at_limit = self.at_limit
        self.latest = frame
        playback = self._playback_for(request)
        if self._goal and reached(frame, self._goal[0]):
            playback = self._goal[1]
            self._goal = None
        elif self._goal:
            self.run_to(*self._goal)
        elif not playback and self._outdates_stage(frame, was_at_limit):
            playback = Playback.WHOLE
        self.player.show_latest(playback)
        self.advanced.emit()

    def _playback_for(self, request: Request | None) -> Playback | None:
        if request is None:
            return Playback.WHOLE
        if not request.edit:
            return request.playback
        if self.pace == "hand":
            return Playback.AT_END
        return None if self.playing else Playback.STILL  # an edit never interrupts a replay

    def _outdates_stage(self, frame: Frame, was_at_limit: bool) -> bool:
        """Whether a new frame should interrupt the replay on stage, though no request says so."""
        shown = self.shown
        if self.label or frame.request is None:
            return False
        if shown is None or shown.request is None or shown.moment == Moment():
            return True
        is_result = self.at_limit and not was_at_limit and self.pace != "full"
        return is_result or shown.request.settings != frame.request.settings

    def _fail(self, error: BaseException) -> None:
        self._goal = None
        if self.playing or not isinstance(error, InputError):
            self.play(False)
        self.failed.emit(error)
