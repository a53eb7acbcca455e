"""Which replay is on a run's stage, and how far it has played."""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any

from algorithms.api import Array, State
from app.run import frames
from app.run.frames import Frame
from sim.records import Replay
from ui.run.channel import Channel, Job
from ui.run.handle import RunHandle

HOLD = 0.5
"""Seconds that a replay's last pose stays up, while the next replay is being made."""


class Cut(Enum):
    """How the newest frame takes the stage at once, without waiting for the replay to end."""

    PLAY = auto()
    """From its start, and to its end even while paused."""
    STEP = auto()
    """As `PLAY`, but only as far as the stage's first stop."""
    END = auto()
    """At its end: the step just taken."""
    STILL = auto()
    """Standing where the last one stood."""


class ReplayPlayer:
    """Keeps its link's `shown`, `replay`, `time`, `age` and `label`. It makes one at a time."""

    def __init__(
        self, run: RunHandle, channel: Channel, failed: Callable[[BaseException], None]
    ) -> None:
        self.run, self._channel, self._failed = run, channel, failed
        self.stops: Callable[[], tuple[float, ...]] = tuple
        self.twin: ReplayPlayer | None = None
        """The other lane of a race. Each waits for the other's replay, so they start together."""
        self._until = 0.0  # while paused, the replay still plays up to this time
        self._held = 0.0  # how long the replay has stood at its end
        self._job: Job | None = None
        self._cut: Cut | None = None
        self._next: tuple[Frame, Replay] | None = None
        self._spotlight: tuple[Array, str, State] | None = None
        self._closed = False
        self.following = False
        """Whether the last thing asked for was a cut to the newest frame."""

    @property
    def idle(self) -> bool:
        """Whether every replay asked for has arrived."""
        return not (self._job or self._cut or self._spotlight)

    @property
    def played_out(self) -> bool:
        """Whether the newest frame has been played to its end, if it has anything to play."""
        run = self.run
        if run.replay is None:
            return run.latest is not None and run.latest.request is None
        return run.time >= run.replay.duration and run.shown is run.latest

    def close(self) -> None:
        """Drop the replay being made, and make no more."""
        self._closed = True
        self._channel.cancel(self._job)

    def freeze(self) -> None:
        """Stand still from now on, unless the run is playing."""
        self._until = 0.0

    def to_next_stop(self) -> bool:
        """Play on to the stage's next stop, if the newest frame has one left."""
        later = [time for time in self.stops() if time > max(self.run.time, self._until)]
        if self.run.shown is not self.run.latest or not later:
            return False
        self._until = later[0]
        return True

    def cut(self, how: Cut | None) -> None:
        """There is a new frame: show it at once like this, or else when its turn comes."""
        self.following = how is not None
        if how in (Cut.PLAY, Cut.STEP, Cut.END):
            self.run.label = ""
        if not self.run.label:
            self._cut = how or self._cut
        self._ask()

    def spotlight(self, genomes: Array | None, label: str, world: State) -> None:
        """See `RunHandle.spotlight`."""
        if genomes is not None:
            self._spotlight = genomes, label or "Spotlight", world
            self._ask()
        elif self.run.label or self._spotlight or self._job:
            self._spotlight = None
            self.cut(Cut.PLAY)

    def tick(self, seconds: float, speed: float, again: bool) -> None:
        """Move the clock on. With `again`, the newest replay repeats once it has ended."""
        run, twin = self.run, self.twin
        if run.replay is None or (run.playing and twin and twin.run.replay is None):
            return
        duration, before, running = run.replay.duration, run.time, run.playing or run.label
        end = duration if running else min(duration, self._until)
        run.time = max(before, min(end, before + seconds * speed * run.tempo))
        run.age += seconds
        self._held = self._held + seconds * speed if run.time >= duration else 0.0
        if run.time != before or run.age < 2:
            run.ticked.emit()
        if run.time < duration or not running:
            return
        if run.label or (again and run.shown is run.latest):
            if self._held >= 3 * HOLD:
                run.time = self._held = 0.0
        elif self._next:
            if self._held >= min(HOLD, duration / 4) and (twin is None or twin.idle):
                self.show(*self._next, Cut.PLAY)
        elif run.shown is not run.latest:
            self._ask(in_turn=True)

    def show(self, frame: Frame, replay: Replay, how: Cut) -> None:
        """Put a replay on stage."""
        run = self.run
        stays = how is Cut.STILL and run.shown is not None and run.shown.moment == frame.moment
        run.shown, run.replay, run.stepped = frame, replay, how is Cut.STEP
        run.age, self._held, self._next = 0.0, 0.0, None
        if how is Cut.END or run.pace == "hand":
            run.time = replay.duration
        else:
            run.time = min(run.time, replay.duration) if stays else 0.0
        self._until = 0.0 if how is Cut.STILL or not frame.moment.round else math.inf
        run.replay_changed.emit()
        if how is Cut.STEP:
            self._until = next(iter(self.stops()), math.inf)

    def _ask(self, in_turn: bool = False) -> None:
        """Start the most urgent replay, unless one is on its way."""
        frame, world = self.run.latest, self.run.record.spec.world
        if self._closed or self._job or frame is None:
            return
        how, self._cut = self._cut, None
        if self._spotlight:
            (genomes, label, settings), self._spotlight = self._spotlight, None

            def lit(answer: Any) -> None:
                if not self._cut:
                    self.run.label = label
                    self.show(replace(frame, request=answer[0]), answer[1], Cut.PLAY)

            self._submit(frames.score_and_replay, (world, settings, genomes), lit)
        elif frame.request and (how or in_turn):

            def made(replay: Replay) -> None:
                if how:
                    self.show(frame, replay, how)
                else:
                    self._next = frame, replay

            self._submit(frames.replay, (world, frame.request), made)

    def _submit(
        self, function: Callable[..., Any], args: tuple[Any, ...], done: Callable[[Any], None]
    ) -> None:
        def finish(then: Callable[[Any], None], answer: Any) -> None:
            self._job = None
            then(answer)
            self._ask()

        job = Job(function, args, partial(finish, done), partial(finish, self._failed), retry=True)
        self._job = self._channel.submit(job)
