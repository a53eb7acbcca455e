"""Which replay is on a run's stage, and how far it has played."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from algorithms.api import Array, State
from app.run import frames
from app.run.frames import Frame
from sim.records import Replay
from ui.run.channel import Channel, Job, OnError
from ui.run.handle import RunHandle
from ui.run.requests import Playback

PAUSE_BEFORE_NEXT, PAUSE_BEFORE_REPEAT = 0.5, 1.5  # seconds to wait at the end of a replay


class ReplayPlayer:
    """Has a worker make one replay at a time, and sets the run's `shown`, `replay` and `time`."""

    def __init__(self, run: RunHandle, channel: Channel, failed: OnError) -> None:
        self.run, self._channel, self._failed = run, channel, failed
        self.stops: Callable[[], tuple[float, ...]] = tuple  # the times at which Step pauses
        self._play_until = 0.0  # while paused, the replay still plays up to this time
        self._time_at_end = 0.0
        self._job: Job | None = None
        self._interruption: Playback | None = None
        self._spotlight: tuple[Array, str, State] | None = None
        self._next: tuple[Frame, Replay] | None = None
        self._closed = False

    @property
    def busy(self) -> bool:
        """Whether a replay that was asked for has yet to arrive."""
        return bool(self._job or self._interruption or self._spotlight)

    @property
    def ended(self) -> bool:
        """Whether the newest frame has been played to its end, or has nothing to play."""
        run = self.run
        if run.replay is None:
            return run.latest is not None and run.latest.request is None
        return run.time >= run.replay.duration and run.shown is run.latest

    def close(self) -> None:
        self._closed = True
        self._channel.cancel(self._job)

    def freeze(self) -> None:
        """Stop the replay where it is, unless the run is playing."""
        self._play_until = 0.0

    def play_to_next_stop(self) -> bool:
        """Play on to the stage's next stop. Return False if the newest frame has no stop left."""
        later = [time for time in self.stops() if time > max(self.run.time, self._play_until)]
        if self.run.shown is not self.run.latest or not later:
            return False
        self._play_until = later[0]
        return True

    def show_latest(self, playback: Playback | None) -> None:
        """Show the newest frame at once or, if `playback` is None, after the current replay."""
        self.run.interrupted = playback is not None
        if playback and playback is not Playback.STILL:
            self.run.label = ""
        if playback and not self.run.label:
            self._interruption = playback
        self._make_replay()

    def spotlight(self, genomes: Array | None, label: str, world: State) -> None:
        if genomes is not None:
            self._spotlight = genomes, label or "Spotlight", world
            self._make_replay()
        elif self.run.label or self._spotlight or self._job:
            self._spotlight = None
            self.show_latest(Playback.WHOLE)

    def tick(self, seconds: float, speed: float, repeat: bool, may_start_next: bool) -> None:
        """Advance the replay. With `repeat`, the newest replay starts again once it has ended."""
        run = self.run
        if run.replay is None:
            return
        duration, before = run.replay.duration, run.time
        running = run.playing or run.label
        end = duration if running else min(duration, self._play_until)
        run.time = max(before, min(end, before + seconds * speed * run.tempo))
        run.age += seconds
        self._time_at_end = self._time_at_end + seconds * speed if run.time >= duration else 0.0
        if run.time != before or run.age < 2:
            run.ticked.emit()
        if run.time < duration or not running:
            return
        if run.label or (repeat and run.shown is run.latest):
            if self._time_at_end >= PAUSE_BEFORE_REPEAT:
                run.time = self._time_at_end = 0.0
        elif self._next:
            if may_start_next and self._time_at_end >= min(PAUSE_BEFORE_NEXT, duration / 4):
                self.show(*self._next, Playback.WHOLE)
        elif run.shown is not run.latest:
            self._make_replay(stage_is_free=True)

    def show(self, frame: Frame, replay: Replay, playback: Playback) -> None:
        run, still = self.run, playback is Playback.STILL
        if playback is Playback.AT_END or run.pace == "hand":
            run.time = replay.duration
        elif still and run.shown and run.shown.moment == frame.moment:
            run.time = min(run.time, replay.duration)
        else:
            run.time = 0.0
        run.shown, run.replay = frame, replay
        run.stepped = playback is Playback.TO_FIRST_STOP
        run.age = self._time_at_end = 0.0
        self._next = None
        self._play_until = 0.0 if still or frame.moment.round == 0 else math.inf
        run.replay_changed.emit()
        if playback is Playback.TO_FIRST_STOP:
            self._play_until = next(iter(self.stops()), math.inf)

    def _make_replay(self, stage_is_free: bool = False) -> None:
        """Ask the worker for the most urgent replay, unless it is already making one."""
        frame, world = self.run.latest, self.run.record.spec.world
        if self._closed or self._job or frame is None:
            return
        playback, self._interruption = self._interruption, None
        if self._spotlight:
            genomes, label, settings = self._spotlight
            self._spotlight = None
            done = partial(self._spotlight_made, frame, label)
            self._submit(Job(frames.score_and_replay, (world, settings, genomes), done, retry=True))
        elif frame.request and (playback or stage_is_free):
            done = partial(self._replay_made, frame, playback)
            self._submit(Job(frames.replay, (world, frame.request), done, retry=True))

    def _spotlight_made(self, frame: Frame, label: str, answer: Any) -> None:
        request, replay = answer
        if not self._interruption:
            self.run.label = label
            self.show(replace(frame, request=request), replay, Playback.WHOLE)

    def _replay_made(self, frame: Frame, playback: Playback | None, replay: Replay) -> None:
        if playback:
            self.show(frame, replay, playback)
        else:
            self._next = frame, replay

    def _submit(self, job: Job) -> None:
        def finish(then: Callable[[Any], None], answer: Any) -> None:
            self._job = None
            then(answer)
            self._make_replay()

        job.done, job.failed = partial(finish, job.done), partial(finish, self._failed)
        self._job = self._channel.submit(job)
