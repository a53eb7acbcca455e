"""Keeps the two runs of a race level, and their replays in step."""

from typing import Protocol

import numpy as np

from app.run import Budget
from app.run.frames import Frame
from app.run.record import Record
from sim.records import Replay
from ui.run.pacer import Pacer, reached
from ui.run.requests import Playback


class Lane(Protocol):
    """The part of a `Session` that a race uses."""

    record: Record
    latest: Frame | None
    replay: Replay | None
    playing: bool
    interrupted: bool
    pacer: Pacer

    @property
    def computing(self) -> bool: ...
    @property
    def making_replay(self) -> bool: ...
    def set_playing(self, playing: bool) -> None: ...
    def seek(self, round_number: int) -> None: ...
    def run_to(self, budget: Budget, playback: Playback | None) -> None: ...


class Race:
    """The leader goes at the user's pace, and waits while the rival catches up on `axis`."""

    def __init__(self, leader: Lane, rival: Lane, axis: str) -> None:
        self.leader = leader
        self.rival = rival
        self.axis = axis  # what the runs are kept level in: `evaluations` or `steps`

    def follow_leader(self) -> None:
        """Make the rival play or pause as the leader does."""
        self.rival.set_playing(self.leader.playing)
        self.keep_level()

    def keep_level(self) -> None:
        """Decide which lane may advance. Call this whenever either lane has a new frame."""
        leader, rival = self.leader, self.rival
        if not (leader.latest and rival.latest):
            leader.pacer.waiting = rival.pacer.waiting = True
            return
        experience = getattr(leader.latest, self.axis)
        target = Budget(**{self.axis: experience})
        behind = not reached(rival.latest, target)
        rival.pacer.waiting = False
        if leader.latest.finished and not behind:  # the rival goes on alone, at its own pace
            rival.pacer.limit = leader.pacer.limit
            rival.pacer.target = None
            leader.pacer.waiting = not reached(rival.latest, leader.pacer.limit)
            return
        rival.pacer.limit = Budget()
        rival.pacer.target = target
        leader.pacer.waiting = behind
        if leader.playing or leader.computing or rival.computing:
            return
        # The user has paused, stepped or rewound the leader, so move the rival to match.
        totals = rival.record.history.column(self.axis)
        level_round = int(np.searchsorted(totals, experience)) + 1
        if experience and level_round <= len(totals) and level_round != rival.latest.moment.round:
            rival.seek(level_round)
        elif behind:
            rival.run_to(target, Playback.WHOLE if leader.interrupted else None)

    def replay_may_play(self, lane: Lane) -> bool:
        """False while a playing lane must wait for the other lane's first replay to arrive."""
        return not lane.playing or self._other(lane).replay is not None

    def next_replay_may_start(self, lane: Lane) -> bool:
        """False while the other lane's next replay is still being made."""
        return not self._other(lane).making_replay

    def _other(self, lane: Lane) -> Lane:
        return self.rival if lane is self.leader else self.leader
